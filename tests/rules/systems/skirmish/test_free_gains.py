"""Ground, safety and second tries that an army must not get for nothing."""

from contextlib import closing

import pytest

from tests.bench.scenes import as_toml
from tests.bot.desk import Desk
from tests.rules.systems.skirmish.armies import (
    FAIL,
    PASS,
    battle,
    blue,
    cells,
    end_round,
    red,
    rolls,
)

DRILLED = ["hedgehog", "shaped", "scatter"]
OPPORTUNITY = "Red takes an attack of opportunity on Blue"


def rows(game):
    return sorted({int(cell[1:]) for cell in cells(game)})


def test_two_moves_go_no_further_than_a_double_move():
    game = battle(blue(), red(at="U1"))
    # Two diagonals and four straight steps.
    assert "That is 70 ft" in game.refused("move J4")
    game.do("move I7")
    assert "That is 40 ft, and Blue can move 30 ft" in game.refused("move J4")
    game.do("move I4")


def test_a_diagonal_is_short_again_in_the_next_round():
    game = battle(blue(), red(at="U1"))
    game.do("move I7")
    end_round(game)
    assert "moves 30 ft" in game.do("move J4")


def test_an_army_does_not_slide_along_a_wall_that_would_split_it():
    # The wall runs north from between its first two files. Straight ahead would be 60 ft.
    game = battle(blue(), red(at="U1"), map={"walls": ["I7-I10"]})
    assert "That is 80 ft" in game.refused("move H4")


def test_a_charge_does_not_end_astride_a_wall():
    game = battle(blue(), red(at="H3"), map={"walls": ["I6-I10", "K6-K10"]})
    assert "cannot charge Red" in game.refused("charge Red")


@pytest.mark.parametrize("turns", [["south"], ["east", "south"]])
def test_a_column_gains_no_ground_by_turning_about_and_closing_up(turns):
    game = battle(blue(tactics=DRILLED), red(at="U1"))
    game.do("order column", PASS)
    assert rows(game) == list(range(10, 19))
    for way in turns:
        game.do(f"turn {way}")
    end_round(game)
    game.do("order closed", PASS)
    assert rows(game) == [8, 9, 10]


@pytest.mark.parametrize(("facing", "foe"), [("n", "H7"), ("s", "H13"), ("e", "K10"), ("w", "E10")])
def test_a_hedgehog_stays_against_the_foe_whichever_way_it_faced(facing, foe):
    game = battle(blue(facing=facing, tactics=DRILLED), red(at=foe))
    game.do("orders never Red")
    game.do("order hedgehog", PASS)
    assert "24 army actions" in game.do("attack Red")


def test_a_shot_that_is_ordered_after_the_armys_turn_provokes():
    archers = blue(ranged=2, tactics=["covering-fire"], commander=False)
    game = battle(archers, blue("Ward", "K10", initiative=2), red(at="I7"))
    game.do("end")
    assert OPPORTUNITY in game.do("order covering-fire target:Red armies:Blue", PASS, *rolls(0, 8))


@pytest.fixture
def desk(tmp_path):
    """Red is to move, and then Blue, whose commander can order Levy too."""
    drill = {"tactics": ["other-action:dig"]}
    armies = [red(initiative=0), blue(**drill), blue("Levy", "L10", commander=False, **drill)]
    with closing(Desk(f"sqlite:///{tmp_path}/game.db")) as desk:
        desk.start(as_toml({"system": "skirmish", "map": {"size": "20x20"}, "pieces": armies}))
        yield desk


@pytest.mark.parametrize(
    ("armies", "faces"),
    [("Blue", [FAIL]), ("Blue,Levy", [FAIL, PASS]), ("Blue,Levy", [PASS, FAIL])],
)
@pytest.mark.parametrize("verb", ["queue", "do"])
def test_a_failed_other_action_stops_the_commands_after_it(desk, verb, armies, faces):
    if verb == "do":
        desk.do("end")
    desk.do(f"{verb} order other-action dig armies:{armies} piece:Blue; move 10s", seat="alice")
    if verb == "queue":
        desk.do("end")
    for army, face in zip(armies.split(","), faces, strict=True):
        desk.do(f"react 15 piece:{army}", face)
    assert (desk["Blue"].at, desk.active) == ("H10", ["Blue"])


def test_a_queued_turn_goes_on_after_an_other_action_that_is_heeded(desk):
    desk.do("queue order other-action dig piece:Blue; move 10e", seat="alice")
    desk.do("end")
    desk.do("react 15", PASS)
    assert "Blue" in desk.state.done


@pytest.mark.parametrize(
    ("traits", "rule", "actions"),
    [(["mounted"], True, 6), (["mounted"], False, 3), (["mounted", "reach"], True, 9)],
)
def test_a_second_rank_of_riders_strikes_only_in_the_charge(traits, rule, actions):
    riders = blue(at="H13", soldiers=9, traits=traits)
    game = battle(riders, red(), options={"mounted_charge": rule})
    game.do("charge Red")
    assert f"0 hits of {actions}" in end_round(game, *rolls(0, actions))
    assert f"{6 if 'reach' in traits else 3} army actions" in game.do("attack Red")


@pytest.mark.parametrize("fields", [{"ranged": 2}, {"traits": ["caster"]}])
def test_a_shot_in_contact_has_no_more_actions_than_melee_and_provokes(fields):
    game = battle(blue(**fields), red())
    assert "12 army actions" in game.do("attack Red with:melee")
    told = game.do(f"attack Red with:{'ranged' if 'ranged' in fields else 'spell'}", *rolls(0))
    assert "12 army actions" in told
    assert OPPORTUNITY in told


def test_a_charge_is_shot_at_by_the_whole_army():
    game = battle(blue(ranged=2), red(at="H4"))
    game.do("attack Red")
    game.do("end")
    game.do("charge Blue")
    assert "0 hits of 36" in game.do("end", *rolls(0, 48))


def test_no_order_follows_a_wheel_or_total_cover():
    for first in ("turn west", "cover"):
        game = battle(blue(traits=["tower-shields"], tactic="shield-wall", tactics=DRILLED), red())
        game.do(first)
        assert "orders come before" in game.refused("order hedgehog")


def test_scattering_out_of_a_threat_provokes():
    game = battle(blue(formation="open", tactics=DRILLED), red())
    assert OPPORTUNITY in game.do("order scatter at:H12", PASS, *rolls(0))


def test_a_charge_from_the_east_takes_the_whole_front():
    game = battle(blue(at="O10", facing="w"), red(facing="e"))
    game.do("charge Red")
    assert game["Blue"].at == "K7"


def test_casters_that_fail_to_retreat_do_not_cast():
    game = battle(blue(traits=["caster"]), red())
    game.do("order retreat", FAIL, PASS, *rolls(0))
    assert "no attacks" in game.refused("attack Red with:spell")


def test_a_failed_formation_stops_a_list(desk):
    desk.do("end")
    desk.do("@alice do order open formation; move 10s; end", FAIL)
    assert (desk["Blue"].at, desk.active) == ("H10", ["Blue"])


def test_the_map_offers_an_order_only_until_the_army_acts():
    game = battle(blue(), red())
    assert "an order to give" in game.view().overlay.subline
    game.do("attack Red")
    assert "an order to give" not in game.view().overlay.subline
