import re

import pytest

from rules.state.seats import ALL_SEEING, PUBLIC, Viewer
from rules.visibility.redaction import known_to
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


def test_no_foe_beyond_a_secret_one_rolls():
    game = lane(hero(athletics=2), foe("C4"), lurker("C3"))
    assert "Lurker is in the way" in game.do("@alice stretch C6 as:full river:none", 9, 9)
    assert (game["Hero"].at, game.waiting) == ("C2", [])


def test_a_secret_ally_is_passed_and_stays_secret():
    game = lane(hero(), foe(), ally("C2", hidden=True))
    assert "Ally" not in game.do("@alice move C3")
    assert (game["Hero"].at, game["Ally"].hidden) == ("C3", True)


def test_nobody_ends_a_move_on_a_secret_ally():
    game = lane(hero(), foe(), ally("C3", hidden=True))
    assert "Ally is revealed" in game.do("@alice move C3")
    assert game["Hero"].at == "C2"


@pytest.mark.parametrize("line", ["attack Hero", "stretch C1 as:full"])
def test_attacking_or_pushing_past_a_foe_reveals_a_piece(line):
    game = lane(foe(initiative=40), hero("C2"), lurker("C3", initiative=50))
    assert "Lurker is revealed" in game.do(f"{line} piece:Lurker", 9, 1)


@pytest.mark.parametrize(
    ("left", "words"),
    [(9, "unhurt"), (7, "hurt"), (6, "badly hurt"), (3, "near defeat"), (0, "down")],
)
def test_a_gms_piece_shows_its_health_as_a_word(left, words):
    game = arena(hero(), foe(health=9, chi=3))
    game.do(f"gm set Foe health {left}")
    mine, theirs = game.view(ALICE).tokens
    assert (mine.health.number, theirs.health.number, theirs.health.words) == (10, None, words)
    assert not {"health", "chi"} & theirs.stats.keys()


def test_a_hit_does_not_tell_what_health_a_gms_piece_has_left():
    game = arena(hero(), foe("C2", health=78))
    told = game.do("@alice attack Foe", 5, 5)
    assert "Foe is hit for 1, and is hurt" in told
    known = known_to(game.system, game.state, ALICE).state
    assert not re.search("77|78", told + known.model_dump_json())


def test_hidden_targets_are_in_nothing_that_players_read():
    game = lane(
        hero(athletics=3),
        foe("C3", initiative=40, tactics=2, melee=2),
        terrain=[hard("C5", 47)],
        options={"hide_targets": True, "questions": "all"},
    )
    for line, *faces in [
        ("constrain C2", 6, 6),
        ("react none",),
        ("end",),
        ("@alice stretch C6 as:full", 1, 1, 1),
        ("@alice react none", 9, 9),
        ("react none",),
        ("end",),
        ("gm place Hero C2",),
        ("end",),
        ("@alice attack Foe", 1, 9, 9),
        ("react none",),
    ]:
        shown = [game.do(line, *faces), game.view(ALICE).overlay, game.state.waiting]
        assert not re.search(r"(?<![\d.])(26|29|47)\b", repr(shown[1:])), line
        public = [(e.text, e.roll) for e in game.events if e.audience is None]
        assert not re.search("26|29|47", repr(public)), line
    assert "melee (9 9) 29" in game.told(ALL_SEEING)
    assert game.facts["difficulty"] == {"C5": 47}


def test_unexplored_hexes_are_refused_as_such():
    game = arena(hero(), foe(), walls=["A3-I3"], options={"fog": "sight"})
    assert "C6: it is under the fog" in game.refused("@alice stretch C6")
    assert "fog hides C6" in game.refused("@alice constrain C6")
