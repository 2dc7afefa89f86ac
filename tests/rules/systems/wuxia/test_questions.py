"""Which questions are not put, and what is answered in their place."""

import pytest

from tests.rules.systems.wuxia.arena import arena, foe, hard, hero, lane


def attacked(*faces, orders=None, **sheet):
    """Foe's one die, a 9, attacks for 19. Hero dodges with the faces given."""
    game = arena(hero(dodge=len(faces), **sheet), foe("C2", initiative=40))
    if orders:
        game.do(f"@alice orders {orders}")
    game.do("attack Hero", 9, *faces)
    return game


@pytest.mark.parametrize(
    ("faces", "river", "health", "kept"),
    [
        ((4, 2), [4], 10, []),  # Drawing makes 24, which dodges.
        ((2, 3), [8], 9, [8]),  # 18 would be hit just as 13 is.
        ((5, 5), [], 10, []),  # The pair is needed.
        ((5, 5, 3, 3), [], 10, [5, 5]),  # 23 dodges too, so the better pair is spare.
    ],
)
def test_out_of_turn_the_river_is_used_well_and_nobody_is_asked(faces, river, health, kept):
    game = attacked(*faces, river=river)
    stats = game["Hero"].stats
    assert (game.waiting, stats["health"], stats["river"]) == ([], health, kept)


def test_a_player_can_still_be_asked_but_not_about_a_draw_that_changes_nothing():
    assert attacked(5, 5, orders="ask kind:river").waiting == [("Hero", "river")]
    assert attacked(2, 3, river=[8], orders="ask kind:river").waiting == []


@pytest.mark.parametrize("difficulty", [1, 40])
def test_a_hidden_difficulty_does_not_decide_whether_the_river_is_asked_about(difficulty):
    def asked(hide):
        options = {"hide_targets": hide}
        game = lane(hero(river=[3]), foe(), terrain=[hard("C2", difficulty)], options=options)
        game.do("@alice move C2", 3)
        return game.waiting

    assert (asked(False), asked(True)) == ([], [("Hero", "river")])


def test_a_stretch_that_a_free_action_completes_keeps_the_full_action():
    game = lane(hero(athletics=2, river_size=0), foe())
    game.do("@alice stretch C4", 5, 5)
    assert (game.waiting, game["Hero"].at, game["Hero"].stats["full_action"]) == ([], "C4", True)
