"""`/join` is no free probe: the joiner gets what they asked for, and the secret makes way."""

import pytest

from tests.bot.service.duel import DUEL
from tests.secrets.twins import received

NEXT_TO_H5 = ("G5", "H4", "H6", "I5")


def join(twins, line):
    """Returns what the channel is told, having checked that the secrets changed none of it."""
    plain, secret = heard = twins.do(f"@carol join {line}", 5)
    assert received(twins.plain, plain) == received(twins.secret, secret)
    assert twins.plain.view("carol") == twins.secret.view("carol")
    assert heard[1].private == ""
    return heard[1].channel


def log(desk, seat):
    return desk.do("log last:5", seat=seat).private


def test_the_joiner_gets_the_cell_and_only_the_gm_hears_of_the_hidden_foe_moving(twins):
    twins.start(DUEL)
    twins.do("encounter begin")
    table = twins.secret
    table.do("gm add Spy H5 hidden initiative:1")
    assert join(twins, "Cade at:H5").startswith("carol joins as Cade at H5.")
    assert (table["Cade"].at, table["Spy"].hidden) == ("H5", True)
    assert table["Spy"].at in NEXT_TO_H5
    assert f"Spy moves to {table['Spy'].at}, out of Cade's way." in log(table, "gm")
    assert not any("Spy" in log(table, seat) for seat in ("alice", "bob", "carol"))


def test_a_players_hidden_piece_makes_way_and_that_player_is_told(twins):
    twins.start(DUEL)
    twins.do("encounter begin")
    table = twins.secret
    table.do("gm add Cat H5 hidden owner:bob initiative:1")
    assert join(twins, "Cade at:H5").startswith("carol joins as Cade at H5.")
    assert table["Cat"].at in NEXT_TO_H5
    assert f"Cat moves to {table['Cat'].at}, out of Cade's way." in log(table, "bob")
    assert not any("Cat" in log(table, seat) for seat in ("alice", "carol"))


@pytest.mark.parametrize("hidden", ["hidden", ""])
def test_before_the_fight_any_piece_of_the_gms_makes_way_unseen(twins, hidden):
    twins.start(DUEL)
    table = twins.secret
    table.do(f"gm add Troll H5 {hidden}")
    assert join(twins, "Cade at:H5") == "carol joins as Cade at H5."
    assert table["Cade"].at == "H5"
    assert table["Troll"].at in NEXT_TO_H5
    assert "Troll moves to" in log(table, "gm")
    assert not any("Troll" in log(table, seat) for seat in ("alice", "carol"))


def test_a_joiner_with_no_cell_is_placed_as_if_no_secret_piece_were_there(twins):
    twins.start(DUEL)
    twins.do("encounter begin")
    twins.secret.do("gm add Spy A2,B1,B3,C2 hidden initiative:1")
    join(twins, "Cade")
    places = [token.at for token in twins.secret.view().tokens]
    assert twins.secret["Cade"].at in ("A2", "B1", "B3", "C2")
    assert len(set(places)) == len(places) == 8


@pytest.mark.parametrize("begun", [True, False])
def test_a_secret_side_does_not_correct_the_joiners_spelling(twins, begun):
    twins.start(DUEL)
    if begun:
        twins.do("encounter begin")
    table = twins.secret
    table.do("gm add Spy J8 side:Cultists hidden initiative:1")
    join(twins, "Cade at:H5 side:CULTISTS")
    assert (table["Cade"].side, table["Spy"].side) == ("CULTISTS", "CULTISTS")


def test_a_known_side_does_correct_it(duel):
    duel.do("@carol join Cade at:H5 side:HEROES")
    assert duel["Cade"].side == "heroes"


def test_a_visible_piece_does_not_make_way(duel):
    assert "Orc is in the way at E4" in duel.refused("@carol join Cade at:E4")
