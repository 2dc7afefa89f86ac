import pytest

from rules.core.seats import PUBLIC, Viewer
from tests.rules.systems.wuxia.arena import ally, arena, foe, hard, hero, lane

ALICE = Viewer("alice", frozenset({"heroes"}))


def lurker(at, **fields):
    return foe(at, "Lurker", **{"hidden": True, "initiative": 15, **fields})


def test_a_secret_piece_changes_nothing_that_others_see():
    plain, haunted = (
        arena(hero(), foe("C7"), *more, terrain=[hard("C2", 5)])
        for more in ([], [lurker("D2", tactics=2, river=[4])])
    )

    def both(line, *faces):
        for game in plain, haunted:
            game.do(line, *faces)
        assert plain.told(ALICE) == haunted.told(ALICE)
        same_views()

    def same_views():
        for viewer in PUBLIC, ALICE:
            assert plain.view(viewer) == haunted.view(viewer)

    for line in "@alice move D2", "@alice stretch E5", "@alice stretch D5 via:D2":
        assert plain.preview(line).path == haunted.preview(line).path
        assert plain.preview(line).provokes == haunted.preview(line).provokes == []
    assert plain.refused("@alice attack Lurker") == haunted.refused("@alice attack Lurker")
    both("@alice constrain B1", 3)
    both("@alice end")
    for line, faces in ("constrain C2,C3 piece:Lurker", (4, 4)), ("stretch F5 piece:Lurker", (9,)):
        assert haunted.do(line, *faces) == ""
        same_views()
    both("move C6")
    both("end")
    both("@alice move C3", 7)


def test_secret_pieces_roll_initiative_last():
    game = arena(lurker("F6", initiative=None), hero(initiative=None), foe(), dice=(3, 9))
    assert "Hero 13" in game.told()
    assert "Lurker" not in game.told()


def test_a_secret_constraint_holds_once_its_maker_is_revealed():
    game = arena(foe(initiative=40), hero(), lurker("D2", initiative=50))
    game.do("constrain C3 piece:Lurker", 9)
    game.do("end")
    assert game.preview("move C3").chance is None
    game.do("gm reveal Lurker")
    assert game.preview("move C3").chance() == 0


@pytest.mark.parametrize("line", ["move C3", "stretch C4 as:full"])
def test_walking_into_a_secret_foe_reveals_it_and_stops_the_move(line):
    game = lane(hero(), foe(), lurker("C3"))
    assert "Lurker is revealed at C3" in game.do(f"@alice {line}", *[9] * ("stretch" in line))
    assert (game["Hero"].at, game.counter) == ("C2", 0)


def test_nobody_ends_a_move_on_a_secret_ally():
    game = lane(hero(), foe(), ally("C3", hidden=True))
    assert "Ally is revealed" in game.do("@alice move C3")
    assert game["Hero"].at == "C2"


@pytest.mark.parametrize("line", ["attack Hero", "stretch C1 as:full"])
def test_attacking_or_pushing_past_a_foe_reveals_a_piece(line):
    game = lane(foe(initiative=40), hero("C2"), lurker("C3", initiative=50))
    assert "Lurker is revealed" in game.do(f"{line} piece:Lurker", 9, 1)
