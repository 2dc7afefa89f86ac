import pytest

from rules.refusals import Refusal
from rules.state.seats import PUBLIC
from tests.rules.systems.d20.fights import cost, fight, foe, hero, patch
from tests.rules.table import Game

FIRE = {"name": "Fire", "range": "ranged", "area": "burst 10"}
GRIDS = ["square", "hex", "pointy-hex", "gridless"]


def ambush(*others, **more):
    return fight(
        hero("Aria", "B4"), foe("Lurker", "D4", hidden=True), foe("Orc", "K9"), *others, **more
    )


@pytest.mark.parametrize("grid", [*GRIDS, "none"])
def test_a_hidden_piece_changes_nothing_that_others_see_or_are_told(grid):
    lines = [
        "@alice attack Lurker",
        "@alice move C7",
        "@alice attack F4 Fire",
        "@alice end",
        "move Aria",
        "end",
        "@alice move L12",
        "@alice attack Orc",
        "@alice end",
    ]

    def watch(*secret):
        seen = hero("Aria", "C2", attacks=[FIRE], initiative=9), foe("Orc", "H8", initiative=5)
        game = fight(*seen, *secret, grid=grid)
        story = [game.told()]
        for line in lines:
            game.counter = 0
            try:
                story.append((game.do(line), game.view(PUBLIC)))
            except Refusal as refusal:
                story.append(str(refusal))
        return story

    passive = {"opportunities": 0, "toughness": 40}
    assert watch() == watch(foe("Lurker", "E4", hidden=True, initiative=7, reach=10, **passive))


def test_a_hidden_piece_rolls_initiative_last():
    game = Game("d20", foe("Lurker", "D4", hidden=True), hero("Aria", "A1"), dice=(7, 19))
    assert "Aria: initiative 7" in game.told()


@pytest.mark.parametrize("grid", GRIDS)
def test_it_hampers_nobody_even_when_the_gm_moves_them(grid):
    game = fight(hero("Aria", "C2"), foe("Lurker", "D4", hidden=True), grid=grid)
    assert cost(game, "C7 piece:Aria") == 25


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("sender", ["@alice ", ""])
def test_walking_into_it_reveals_it_and_stops_the_move(grid, sender):
    # Pointy-topped hexes line up in rows, not columns.
    start, goal, stop = ("A4", "G4", "C4") if grid == "pointy-hex" else ("D1", "D7", "D3")
    game = fight(hero("Aria", start), foe("Lurker", "D4", hidden=True), grid=grid)
    told = game.do(f"{sender}move {goal} piece:Aria")
    assert "Lurker is revealed" in told
    assert game["Aria"].at == ("17.5,12.5" if grid == "gridless" else stop)


def test_stopping_on_a_hidden_ally_reveals_it_but_passing_it_does_not():
    game = ambush(hero("Scout", "B5", hidden=True, owner="bob"))
    assert "Scout" not in game.do("@alice move B6")
    assert "Scout is revealed" in game.do("@alice move B5")


def test_it_takes_an_opening_unasked_which_reveals_it():
    game = ambush()
    game.do("orders ask Lurker")
    told = game.do("@alice move C6 via:C4,C5 pace:full", 2)
    assert "Lurker is revealed" in told
    assert "vulnerable: concealment, movement" in told
    assert game.waiting == []


def test_it_acts_with_its_owners_next_piece_and_attacks_with_advantage():
    game = ambush()
    game.do("@alice end")
    assert game.view(PUBLIC).active == ("Orc",)
    assert game.do("move C4 piece:Lurker") == ""
    assert "off-balance: concealment" in game.do("attack Aria piece:Lurker", 2)
    assert not game["Lurker"].hidden


def test_it_lends_no_flank():
    game = fight(foe("Orc", "C4"), hero("Aria", "D4"), foe("Lurker", "E4", hidden=True))
    assert "flanking" not in game.do("attack Aria piece:Orc", 2)


def test_a_burst_rolls_for_it_last_and_in_secret():
    mira = hero("Mira", "A1", attacks=[FIRE])
    game = fight(
        mira, foe("Lurker", "H4", hidden=True), foe("Orc", "H5"), terrain=[patch("L1", "smoke")]
    )
    told = game.do("@alice attack H4 Fire", 2, 15, 10)
    assert "Lurker" not in told
    assert "d20 (2)" in told
    assert game["Lurker"].stats["injuries"] == 1
