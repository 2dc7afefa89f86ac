"""A piece that plays itself chooses the same on twin tables that differ in what it cannot know."""

import pytest

from rules.state.seats import Seat
from rules.state.stats import running_names, stat_names
from rules.systems import SYSTEM_IDS, autoplayer_for, can_autoplay, system_named
from rules.tactics.health import PoolPiece
from tests.secrets.arena import FOGS, SHEETS, begin, close_in, set_up
from tests.secrets.twins import difference

ALICE = Seat("alice", "alice")
SYSTEMS = [name for name in SYSTEM_IDS if can_autoplay(system_named(name))]
# What a piece needs, besides the arena's sheet, to have an attack and health.
ARMED = {"freeform": 'hp:9 attacks:"Club +1 1d4"', "stances": "attribute:3"}


def thinking(system_id, state, name):
    """What the piece is given, and what it makes of it in each style."""
    system, plans = system_named(system_id), []
    for style in ("aggressive", "cautious", "guard"):
        player = autoplayer_for(system, {name: style})
        plans += [player.next_choice(state, [name]), player.describe(state, name)]
    known = player.tactician(state, state.pieces[name]).state
    return {"plans": plans, "pieces": known.pieces, "zones": known.zones, "board": known.board}


def assert_alike(system_id, states, name):
    plain, secret = (thinking(system_id, state, name) for state in states)
    assert plain["plans"][0].call.path != "end"
    for seen in (plain, secret):
        seen["board"] = seen["board"].terrain, sorted(seen["board"].walls), seen["board"].fog
    assert not difference(plain, secret)


@pytest.mark.parametrize("fog", FOGS)
@pytest.mark.parametrize("system_id", SYSTEMS)
def test_a_players_piece_knows_no_hidden_piece_trap_or_secret_door(twins, system_id, fog):
    set_up(twins, system_id, fog)
    begin(twins)
    assert_alike(system_id, (desk.state for desk in twins.desks), "Hero")
    close_in(twins)
    assert_alike(system_id, (desk.state for desk in twins.desks), "Hero")


@pytest.mark.parametrize("system_id", SYSTEMS)
def test_the_gms_piece_knows_less_than_the_gm(twins, system_id):
    set_up(twins, system_id, "off")
    twins.secret.do("gm remove Spy")
    sheet = f"{SHEETS.get(system_id, '')} {ARMED.get(system_id, '')}"
    twins.do(f"gm add Brute B4 side:foes {sheet}")
    # Both are on its straight way to Hero.
    twins.secret.do(f"gm add Sneak C4 side:heroes hidden:true {sheet}")
    twins.secret.do("gm zone Spikes D3:D5 damage:9d6 hidden:true")
    begin(twins)
    twins.do("gm turn Brute")
    assert_alike(system_id, (desk.state for desk in twins.desks), "Brute")


@pytest.mark.parametrize("system_id", SYSTEMS)
def test_a_players_piece_knows_no_private_sheet_or_exact_health(twins, system_id):
    set_up(twins, system_id, "off")
    at = "E5" if system_id == "wars" else "D5"
    twins.do(f"gm add Brute {at} side:foes {SHEETS.get(system_id, '')} {ARMED.get(system_id, '')}")
    begin(twins)
    system, states = system_named(system_id), [twins.plain.state.working_copy() for _ in "ab"]
    if system.seats.reads_sheet(states[0].pieces["Brute"], system.seats.viewer(states[0], ALICE)):
        pytest.skip("every sheet is public in this system")
    for state, more in zip(states, (0, 1), strict=True):
        _vary(state.pieces["Brute"], more)
    assert states[0] != states[1]
    assert_alike(system_id, states, "Hero")


def _vary(piece, more):
    """Raises each private number, and leaves its health at a level that reads the same."""
    kind = type(piece)
    for stat in set(stat_names(kind)) - {*running_names(kind), *kind.evident}:
        if type(value := getattr(piece, stat)) is int:
            setattr(piece, stat, value + more)
    for field in {"max_hp", "max_endurance", "most_health"} & kind.model_fields.keys():
        setattr(piece, field, 60)
    assert isinstance(piece, PoolPiece)
    # Anyone can count an army's soldiers.
    piece.set_pool(22 + 6 * more * ("soldiers" not in running_names(kind)))
