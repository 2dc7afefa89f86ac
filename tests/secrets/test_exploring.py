"""While exploring, and in the fight that follows, secrets stay as safe as in any fight."""

import pytest

from rules.systems import SYSTEM_IDS, system_named
from tests.secrets import arena
from tests.secrets.arena import FOGS, PLAYER
from tests.secrets.leaks import Search
from tests.secrets.twins import FACES, difference, posted, received

EXPLORERS = [name for name in SYSTEM_IDS if system_named(name).explores]


@pytest.fixture
def exploring(monkeypatch):
    monkeypatch.setattr(arena, "begin", lambda twins: twins.do("encounter explore"))


@pytest.mark.usefixtures("exploring")
@pytest.mark.parametrize("fog", FOGS)
@pytest.mark.parametrize("system", EXPLORERS)
def test_probing_while_exploring_finds_nothing_for_free(twins, system, fog):
    search = Search(twins, system, fog)
    twins.do("gm add Friend D2 owner:bob")
    leaks = list(map(str, search.leaks()))
    assert not leaks, "\n".join(leaks)
    assert twins.secret.state.exploring
    assert search.ran["real", "accepted"] >= 3
    if fog == "off":
        assert search.ran["lead", "revealing"]
    if fog == "sight":
        assert search.ran["door", "revealing"]


@pytest.mark.parametrize("system", EXPLORERS)
def test_unmet_foes_and_hidden_walkers_change_nothing_that_players_get(twins, system):
    arena.set_up(twins, system, "sight")
    twins.do("gm add Friend D2 owner:bob")
    twins.do("gm condition Hero blessed, 2 rounds")
    twins.do("encounter explore")
    for line in ('move A3 piece:"Quiet Scout"', 'move E2 piece:"Quiet Scout"') * 2:
        assert twins.secret.do(line).posts == []
    assert twins.secret.do("move G6 piece:Lurker1").posts == []
    for line in ("@alice lead E6", "@alice attack Orc", "encounter begin", "@alice status"):
        heard = [desk.send(line, *FACES) for desk in twins.desks]
        compared = received if line.startswith(f"@{PLAYER}") else posted
        assert difference(*map(compared, twins.desks, heard)) is None, line
    assert "Lurker1" not in twins.secret.state.order
    assert twins.secret.state.round == 1
