import random

import pytest

from renderers.picture import draw_map
from rules.actions.dispatch import legal_suggestions
from rules.refusals import Refusal
from rules.state.seats import PUBLIC, Seat
from rules.visibility.redaction import known_to
from tests.rules.systems.wars.armies import BLUE, RED, blue, hp, names, next_round, red, war


def test_a_unit_that_hides_is_seen_by_its_own_side_alone():
    game = war(red("S", "C3", "stealth"), red("A", "A1"), blue("B", "H8"))
    assert "stealth" in game.refused("hide piece:A")
    assert game.do("@alice hide") == "S hides."
    assert game.do("@alice move F3 piece:S") == ""
    assert "S" in names(game, RED)
    assert "S" not in names(game, BLUE) | names(game, PUBLIC)
    assert not game.view(PUBLIC).overlay.arrows
    game.do("end")
    assert "no piece called" in game.refused("@bob attack S")


def test_a_submarines_attack_from_hiding_ignores_defense_and_reveals_it():
    game = war(
        red("S", "C3", "submarine", hidden=True),
        blue("B", "D3", "carrier-ship"),
        ground={"aquatic": "C3:D3"},
    )
    assert "S is revealed" in game.do("attack B", 5)
    next_round(game)
    game.do("attack B", 5)
    assert hp(game, "B") == 8


def test_walking_into_a_hidden_unit_reveals_it_and_stops_short_of_any_friend():
    game = war(red("A", "A1"), red("Pal", "C1"), blue("S", "D1", "stealth", hidden=True))
    assert "S is revealed at D1" in game.do("move E1 piece:A")
    assert game["A"].at == "B1"


def test_radar_finds_a_hidden_unit_at_four_squares_and_not_where_it_came_from():
    game = war(red("S", "A1", "stealth", hidden=True), blue("R", "I1", "radar"))
    assert game.do("move D1") == ""
    told = game.do("move F1")
    assert "S is revealed at E1" in told
    assert "D1" not in told
    next_round(game)
    assert "radar" in game.refused("hide")


def test_a_hidden_unit_holds_its_fire_unless_ordered_and_is_never_asked():
    game = war(red("A", "C3"), blue("S", "D3", "stealth", hidden=True))
    game.do("@bob orders ask")
    game.do("move A3")
    assert "S" not in names(game, PUBLIC)
    game.do("@bob orders always kind:ambush")
    game.do("gm place A C3")
    assert "S is revealed" in game.do("move A3", 15, 1)
    assert hp(game, "A") == 5


def test_a_blast_hurts_a_hidden_unit_and_only_its_side_is_told():
    game = war(red("M", "A3", "combat-mage"), blue("S", "D3", "stealth", hidden=True))
    assert "reaches" not in game.do("attack D3", 10)
    assert "reaches S: 4 damage" in game.told(BLUE)


def test_a_hidden_unit_in_the_way_of_a_new_one_is_found_at_no_price():
    game = war(red("HQ", "C3", "headquarters"), blue("S", "D3", "stealth", hidden=True))
    assert "S is revealed" in game.do("create infantry D3")
    assert game.facts["funds"]["red"] == 500


def test_healing_a_hidden_friend_does_not_show_that_the_medic_has_acted():
    game = war(red("M", "A1", "medic"), red("S", "B1", "stealth", hp=2, hidden=True))
    before = game.view(PUBLIC)
    assert game.do("heal S") == ""
    assert game.view(PUBLIC) == before
    assert game["M"].spent


def test_a_hidden_transports_passengers_are_hidden_with_it():
    game = war(red("T", "A1", "troop-transport"), red("A", "B1"))
    game.do("load T")
    game.do("gm hide T")
    assert names(game, BLUE) == {"BW"}


def test_a_submarine_dives_and_a_hidden_transport_keeps_its_passengers_repairs_secret():
    game = war(
        red("S", "H1", "submarine"),
        red("T", "A1", "troop-transport", hidden=True),
        red("M", "B1", "medic", hp=5),
        ground={"aquatic": "H1"},
    )
    game.do("hide")
    game.do("load T")
    assert "Repaired" not in next_round(game)
    assert "M +1" in game.told(RED)
    assert names(game, BLUE) == {"BW"}


@pytest.mark.parametrize(
    "order",
    [
        "move E1 piece:Eng",
        "move F2 pace:run piece:Eng",
        "build road E1",
        "alter E1 aquatic",
        "attack E1 piece:Mage",
        "create infantry E1",
    ],
)
def test_a_refusal_says_nothing_of_the_ground_under_the_fog(order):
    def refusal(ground):
        army = [red("Eng", "D1", "construction"), red("Geo", "D2", "geomancer")]
        army += [red("Mage", "C1", "combat-mage"), red("HQ", "D2", "headquarters")]
        game = war(*army, blue("B", "A9"), ground=ground, options={"fog": "manual"})
        return game.refused(f"@alice {order}")

    assert "under the fog" in refusal({})
    assert refusal({}) == refusal({"aquatic": "E1:F2"})


def experience(game, line):
    """All that red, and the channel, can learn from a command."""
    try:
        game.do(line)
        answer = game.told(RED)
    except Refusal as refusal:
        answer = str(refusal)
    known = known_to(game.system, game.state, RED).state
    return answer, game.counter, game.view(RED), game.view(PUBLIC), known.model_dump_json()


@pytest.mark.parametrize("seed", range(8))
def test_wars_that_differ_only_in_a_secret_look_the_same_to_a_rival(seed):
    chance = random.Random(seed)
    kind = ["stealth", "commander", "escort", "infantry", "city", "radar", "gold-mine", "wall"][
        seed
    ]
    shared = [
        *(red("HQ", "A5", "headquarters"), red("A", "C4"), red("M", "C6", "combat-mage")),
        *(blue("B", "E4"), blue("C", "E6", "city", hp=25), blue("BHQ", "J5", "headquarters")),
    ]
    secret = blue("Inf1", chance.choice(["F4", "F5", "F6"]), kind, hidden=True, initiative=30)
    plain, twin = (
        war(*shared, *extra, options={"officers": True}, seed=str(seed)) for extra in ([], [secret])
    )
    lines = ["@alice create infantry", "@alice attack Inf1-2", "@alice move F9 piece:A"]
    for _ in range(30):
        if not lines:
            actor = chance.choice(plain.active)
            seat = Seat(*[plain[actor].owner] * 2)
            offers = list(legal_suggestions(plain.system, plain.known(seat), seat, actor))
            if seat.id == "alice":
                assert offers == list(legal_suggestions(twin.system, twin.known(seat), seat, actor))
            # Blue knows its own secret, so it only passes.
            commands = [offer.command for offer in offers if seat.id == "alice"]
            lines = [f"@{seat.id} {chance.choice([*commands[:4], 'end'])}"]
        line = lines.pop(0)
        seen = experience(plain, line), experience(twin, line)
        if "is revealed" in seen[1][0]:
            break
        assert seen[0] == seen[1], line
    else:
        if seed < 2:
            assert draw_map(plain.view(PUBLIC)) == draw_map(twin.view(PUBLIC))
