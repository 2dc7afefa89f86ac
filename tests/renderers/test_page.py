"""The turn strip and the legend."""

from dataclasses import replace

import pytest

from renderers.board.layers import draw_board
from renderers.grid.framing import viewport_for
from renderers.page.legend import legend_entries
from renderers.page.turns import turns
from renderers.picture import draw_map
from rules.geometry.board import Board
from rules.geometry.cells import Cell, Point
from rules.state.seats import PUBLIC
from rules.view.model import Focus, Health, Mark, Zone
from tests.renderers.views import cells, piece, view_of
from tests.rules import table

BIG = Board(columns=60, rows=60)


def fight(names, active, done=(), party=("Aria", "Borin"), **fields):
    tokens = [piece(BIG, name, "A1", in_party=name in party) for name in names]
    return view_of(BIG, *tokens, order=names, active=(active,), done=frozenset(done), **fields)


def strip(view, most=12):
    return [
        ("+".join(token.name for token in turn.tokens) or turn.skipped, turn.cue)
        for turn in turns(view, most)
    ]


def test_the_strip_starts_with_the_actor_and_joins_like_foes():
    view = fight(("Aria", "Ogre", "Borin", "Orc1", "Orc2"), "Ogre", done=["Aria"])
    assert strip(view) == [("Ogre", "now"), ("Borin", "next"), ("Orc1+Orc2", ""), ("Aria", "")]


@pytest.mark.parametrize(("reorders", "cue"), [(False, "next"), (True, "")])
def test_after_the_last_turn_nobody_is_next_if_the_order_may_change(reorders, cue):
    view = fight(("Aria", "Ogre"), "Ogre", done=["Aria"], overlay={"reorders": reorders})
    assert strip(view) == [("Ogre", "now"), ("Aria", cue)]


def test_a_crowded_strip_keeps_the_party_and_counts_the_rest():
    view = fight((*"ABCDEFGH", "Aria", "Borin"), "A")
    assert strip(view, 6) == [
        *(("A", "now"), ("B", "next"), ("C", "")),
        *(("Aria", ""), ("Borin", ""), (5, "")),
    ]


def test_a_fallen_hero_stays_on_the_strip_and_a_fallen_foe_does_not():
    view = replace(fight(("Aria", "Orc", "Borin"), "Borin"), order=("Borin",))
    assert strip(view) == [("Borin", "now"), ("Aria", "")]


def test_the_partys_hit_points_are_printed():
    def with_hp(left):
        aria = piece(BIG, "Aria", None, in_party=True, health=Health(left, 900, "", left))
        return draw_map(view_of(BIG, aria))

    assert with_hp(700) != with_hp(701)


def d20(*more, orc_hp=30):
    aria = table.piece("Aria", "heroes", "B2", owner="alice", initiative=20, hp=31)
    orc = table.piece("Skeleton1", "foes", "D2", initiative=5, hp=orc_hp, max_hp=40)
    options = {"harm": "hit_points"}
    return table.Game("d20", aria, *more, orc, map={"size": "40x40"}, options=options)


def test_a_foes_picture_tells_no_more_than_its_words():
    hurt, also_hurt, worse = (draw_map(d20(orc_hp=hp).view(PUBLIC)) for hp in (39, 28, 20))
    assert hurt == also_hurt != worse


def test_a_heros_bar_is_exact():
    game = d20()
    game.do("gm set Aria hp 11")
    assert (game["Aria"].health.left, game["Aria"].health.full) == (11, 31)


def test_a_hidden_piece_changes_nothing_in_the_players_picture():
    lurker = table.piece("Skelter1", "beasts", "P14", initiative=10, hidden=True)
    assert draw_map(d20(lurker).view(PUBLIC)) == draw_map(d20().view(PUBLIC))


def legend(*tokens, **fields):
    view = view_of(BIG, piece(BIG, "Aria", "B2"), *tokens, active=("Aria",), **fields)
    viewport = viewport_for(view, Focus())
    _, contents = draw_board(view, viewport, None)
    return [entry.words for entry in legend_entries(view, viewport, contents, 30)]


def test_the_legend_lists_only_what_is_in_the_picture():
    near = piece(BIG, "Orc", "C3", conditions=("prone",))
    far = piece(BIG, "Bat", "BA50", conditions=("stunned",))
    zones = (
        Zone("threat", "near", cells=cells(BIG, "D4")),
        Zone("threat", "far", cells=cells(BIG, "BA51")),
        Zone("threat", "fogged", cells=cells(BIG, "E5")),
        Zone("threat", "far ring", rings=((Point(50, 50), Point(55, 50), Point(50, 55)),)),
        Zone("tint", "all round", rings=((Point(-9, -9), Point(99, -9), Point(-9, 99)),)),
    )
    marks = (Mark(Cell(1, 3), "1", legend="here"), Mark(Cell(50, 3), "1", legend="there"))
    listed = legend(near, far, overlay={"zones": zones, "marks": marks}, fog=cells(BIG, "E5"))
    assert listed == ["prone", "near", "all round", "here"]


def test_the_legend_names_a_building_that_a_unit_stands_in():
    base = piece(BIG, "RedHQ", "B2", form="building", icon="headquarters")
    assert legend(base) == ["Aria is in RedHQ"]


def test_the_legend_leaves_out_conditions_that_are_only_counted():
    # A piece of one cell has four places, and the last holds the count.
    worn = "blessed", "charmed", "poisoned", "prone", "stunned"
    assert legend(piece(BIG, "Orc", "C3", conditions=worn[:4])) == list(worn[:4])
    assert legend(piece(BIG, "Orc", "C3", conditions=worn)) == list(worn[:3])


def test_the_legend_leaves_out_conditions_that_an_army_has_no_room_for():
    def army(shape):
        held = tuple(cells(BIG, shape))
        return piece(BIG, "Pikes", "C3", form="body", cells=held, conditions=("routing",))

    assert (legend(army("C3:E5")), legend(army("C3"))) == (["routing"], [])


def three_sides(*more):
    rolls = {"Aria": "heroes", "Orc1": "foes", "Wolf": "beasts", "Borin": "heroes", "Orc2": "foes"}
    pieces = [
        table.piece(name, side, f"A{n + 1}", initiative=20 - n)
        for n, (name, side) in enumerate(rolls.items())
    ]
    return table.Game("d20", *pieces, *more, options={"side_initiative": True})


def test_with_side_initiative_the_strip_follows_the_sides():
    game = three_sides()
    heroes = [("Aria", "now"), ("Borin", "now")]
    assert strip(game.view()) == [*heroes, ("Orc1+Orc2", "next"), ("Wolf", "")]
    assert game.view().overlay.subline == "next: foes"
    game.do("gm turn Wolf")
    heroes = [("Aria", "next"), ("Borin", "next")]
    assert strip(game.view()) == [("Wolf", "now"), *heroes, ("Orc1+Orc2", "")]


def test_a_hidden_piece_does_not_bring_its_side_forward_on_the_gms_strip():
    game = three_sides(table.piece("Bat", "beasts", "J1", initiative=30, hidden=True))
    assert [name for name in game.view().order if name != "Bat"] == list(game.view(PUBLIC).order)
    assert game.view().overlay.subline == "next: foes"


def test_a_large_side_that_is_next_does_not_crowd_out_the_party():
    view = fight((*"ABCDEF", "Aria", "Borin"), "A", by_side=True)
    assert [name for name, _ in strip(view, 5)] == ["A", "B", "Aria", "Borin", 4]
