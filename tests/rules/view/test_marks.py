"""How long arrows, blasts and targets stay on the map."""

from rules.state.seats import PUBLIC
from tests.rules.systems.skirmish.armies import battle, blue, red
from tests.rules.table import Game, piece

FIRE = {"name": "Fire", "range": "ranged", "area": "burst 10"}


def fight(*more):
    aria = piece("Aria", "heroes", "A1", owner="alice", initiative=20, ranged=0, attacks=[FIRE])
    return Game("d20", aria, piece("Orc", "foes", "H1", initiative=10), *more)


def marks(game):
    overlay = game.view(PUBLIC).overlay
    return len(overlay.arrows), sum(zone.style == "blast" for zone in overlay.zones)


def test_marks_are_in_their_turns_last_picture_and_go_with_the_next_command():
    game = fight()
    game.do("move B2")
    game.do("attack F6 with:Fire")
    game.do("end")
    assert marks(game) == (1, 1)
    game.do("end")
    assert marks(game) == (0, 0)


def test_a_turns_first_command_keeps_its_own_marks():
    game = fight()
    game.do("end")
    game.do("move H3")
    game.do("gm condition Orc prone")
    assert marks(game) == (1, 0)


def test_a_secret_command_drops_no_mark():
    game = fight(piece("Spy", "foes", "L8", initiative=5, hidden=True))
    game.do("move B2")
    game.do("end")
    before = game.view(PUBLIC)
    game.do("move K8 piece:Spy")
    assert game.view(PUBLIC) == before
    game.do("gm condition Orc prone")
    assert [arrow.side for arrow in game.view().overlay.arrows] == ["foes"]


def test_a_missed_target_is_kept_in_view_until_the_turn_is_over():
    game = fight()
    game.do("attack Orc with:ranged", 1)
    assert game.view(PUBLIC).targets == ("Orc",)
    game.do("end")
    game.do("end")
    assert game.view(PUBLIC).targets == ()


def test_a_charge_is_one_straight_arrow_to_the_armys_middle():
    game = battle(blue(at="J15"), red())
    start = game["Blue"].centre
    game.do("charge Red")
    (arrow,) = game.view().overlay.arrows
    assert arrow.points == (start, game["Blue"].centre)
