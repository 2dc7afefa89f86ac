"""Fog, on a board with a wall down the middle and a door in it."""

import pytest

from rules.geometry.cells import read_cell
from rules.state.seats import PUBLIC
from tests.rules.table import Game, piece


def crypt(fog="sight", grid="square"):
    return Game(
        "d20",
        piece("Aria", "heroes", "D3", owner="alice", initiative=20),
        piece("Ghoul", "foes", "H3", initiative=10),
        options={"fog": fog},
        map={
            "grid": grid,
            "size": "10x6",
            "walls": ["E1-E7", "I5-K5"],
            "doors": ["E3-E4"],
            "terrain": [{"kind": "difficult", "cells": "J1"}],
        },
    )


def seen(game):
    return [token.name for token in game.view(PUBLIC).tokens]


def test_the_party_knows_nothing_of_what_lies_behind_a_wall():
    game = crypt()
    view = game.view(PUBLIC)
    assert seen(game) == ["Aria"]
    assert "Ghoul" not in game.told()
    assert view.fog == {cell for cell in view.board.tiles.cells() if cell.x >= 4}
    assert not view.board.terrain
    assert all(wall.start.x == 4 for wall in view.board.walls)


def test_opening_a_door_shows_what_is_there_and_closing_it_remembers_the_ground():
    game = crypt()
    assert "Ghoul is revealed at H3" in game.do("@alice door")
    game.do("@alice door")
    view = game.view(PUBLIC)
    assert seen(game) == ["Aria"]
    assert read_cell("H3") in view.dim - view.fog


@pytest.mark.parametrize("grid", ["square", "gridless"])
def test_a_player_cannot_plan_a_move_into_the_fog(grid):
    game = crypt(grid=grid)
    game.do("@alice door")
    assert "fog" in game.refused("@alice move E1")


def test_a_piece_in_the_fog_moves_unseen_until_it_comes_into_view():
    game = crypt()
    assert game.do("move E3 piece:Ghoul") == ""
    told = game.do("door piece:Ghoul")
    assert told.splitlines() == ["The door at E3 opens.", "Ghoul is revealed at E3."]


def test_the_gm_works_under_the_fog_without_a_word_to_the_channel():
    game = crypt()
    assert game.do("gm add Rat J6 initiative:3") == ""
    assert game.do("gm terrain H5 obstacle") == ""
    assert game.do("gm wall G1-G3") == ""
    assert game.do("gm terrain A1 difficult") == "The map changes."


def test_fog_by_hand_lifts_only_where_the_gm_says():
    game = crypt("manual")
    assert len(game.view(PUBLIC).fog) == 59
    assert "Ghoul is revealed" in game.do("gm fog G1:J6")
    game.do("gm fog H3 cover")
    game.do("@alice end")
    assert seen(game) == ["Aria"]
    game.do("gm option fog off")
    assert seen(game) == ["Aria", "Ghoul"]


def test_a_latecomer_cannot_join_under_the_fog():
    assert "under the fog" in crypt().refused("@bob join Scout H5")


def test_where_a_piece_goes_in_the_fog_is_not_told():
    game = crypt()
    game.do("@alice door")
    game.do("@alice end")
    assert game.do("move E1").splitlines() == ["Ghoul goes out of sight.", "Round 2"]
    assert (seen(game), game.view(PUBLIC).overlay.arrows) == (["Aria"], ())
