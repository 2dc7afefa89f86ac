"""Every order can start with the unit that gives it."""

import pytest

from tests.rules.systems.wars.armies import blue, red, war


def camp():
    game = war(
        red("HQ", "B2", "headquarters"),
        red("Camp", "B4", "base"),
        red("Spade", "E2", "construction"),
        red("Geo", "E4", "geomancer"),
        red("Doc", "G2", "medic"),
        red("Pike", "H2", hp=4, feat="reckless-attack"),
        red("Truck", "H6", "troop-transport"),
        red("Bolt", "H7"),
        red("Dart", "G7"),
        red("Spy", "A9", "stealth"),
        blue("Moss", "I1", "troop-transport"),
    )
    game.do("load Truck piece:Bolt")
    return game


@pytest.mark.parametrize("seat", ["@alice ", ""])
@pytest.mark.parametrize(
    ("first", "named"),
    [
        ("create Camp infantry", "create infantry piece:Camp"),
        ("create Camp infantry C5", "create infantry C5 piece:Camp"),
        ("create Camp medic C5 regenerator", "create medic C5 regenerator piece:Camp"),
        ("create Camp medic feat:regenerator", "create medic feat:regenerator piece:Camp"),
        ("create Camp medic regenerator at:C5", "create medic C5 regenerator piece:Camp"),
        ("build Spade wall F2", "build wall F2 piece:Spade"),
        ("build Spade wall at:F2", "build wall F2 piece:Spade"),
        ("alter Geo E5 forest", "alter E5 forest piece:Geo"),
        ("heal Doc Pike", "heal Pike piece:Doc"),
        ("heal Pike Doc", "heal Pike piece:Doc"),
        ("load Dart Truck", "load Truck piece:Dart"),
        ("unload Bolt I6", "unload I6 piece:Bolt"),
        ("feat Dart improved-health", "feat improved-health piece:Dart"),
        ("defend Pike", "defend piece:Pike"),
        ("trade Pike", "trade piece:Pike"),
        ("hide Spy", "hide piece:Spy"),
        ("move Spy A5 double", "move A5 pace:double piece:Spy"),
        ("move Spy C9 B8 run", "move C9 via:B8 pace:run piece:Spy"),
        ("attack Pike Moss reckless", "attack Moss with:reckless piece:Pike"),
        ("attack Pike Moss reckless full", "attack Moss with:reckless full:true piece:Pike"),
    ],
)
def test_an_order_that_starts_with_its_unit_does_the_same(seat, first, named):
    games = camp(), camp()
    for game, line in zip(games, (first, named), strict=True):
        game.do(seat + line)
    assert games[0].state == games[1].state != camp().state


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("build Spade castle F2", "castle"),
        ("create Camp dragon", "dragon"),
        ("create dragon C5", "dragon"),
        ("build Pike wall H3", "Pike cannot build"),
        ("@bob create Camp infantry", "Camp"),
    ],
)
def test_a_refusal_names_the_word_that_is_wrong(line, cause):
    assert cause in camp().refused(line)


def test_the_unit_that_is_named_first_stays_when_two_combine():
    game = war(red("Pike", "C3", hp=4), red("Bolt", "C4", hp=3))
    game.do("combine Pike Bolt")
    assert [(p.name, p.hp) for p in game.state.forces("red")] == [("Pike", 7)]


@pytest.mark.parametrize("words", ["Doc Ann", "Ann Doc"])
def test_of_two_medics_the_hurt_one_is_healed(words):
    game = war(red("Doc", "C3", "medic"), red("Ann", "C4", "medic", hp=3))
    game.do(f"heal {words}")
    assert game.state.pieces["Ann"].hp == 6
