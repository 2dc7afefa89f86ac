"""Side initiative, when pieces come, go and are revealed."""

import pytest

from tests.rules.systems.freeform.tables import ARIA, BORIN, ORC, table
from tests.rules.table import piece


def test_a_latecomer_acts_with_a_side_whose_turn_is_still_to_come():
    game = table(ORC | {"initiative": 30}, ARIA, piece("Wolf", "foes", "G2", initiative=1))
    game.do("gm add Cy at:A5 side:heroes stats:initiative:25")
    game.do("end")
    assert (game.state.round, game.active) == (1, ["Cy", "Aria"])


def test_a_latecomer_gives_its_side_no_second_turn():
    game = table()
    game.do("gm add Cy at:A5 side:heroes stats:initiative:0")
    for line in ("@alice end", "@bob end", "end"):
        game.do(line)
    assert (game.state.round, game.active) == (2, ["Aria", "Borin", "Cy"])


def test_a_piece_revealed_in_its_sides_turn_still_acts_with_it():
    lurker = piece("Lurker", "foes", "G5", initiative=1, hidden=True)
    game = table(ORC | {"initiative": 30}, ARIA, lurker)
    game.do("gm reveal Lurker")
    assert game.active == ["Orc", "Lurker"]


@pytest.mark.parametrize("ends", ["start", "end"])
def test_removing_the_piece_that_timed_them_changes_no_duration(ends):
    def history(remove):
        game = table(ARIA, BORIN | {"initiative": 15}, ORC)
        game.do("gm zone Web D4 rounds:2")
        game.do(f"gm condition Orc name:slow rounds:2 ends:{ends}")
        game.do("gm remove Aria" if remove else "end piece:Aria")
        seen = []
        for _ in range(6):
            for name in game.active:
                game.do(f"end piece:{name}")
            seen.append((len(game.state.zones), len(game.state.pieces["Orc"].conditions)))
        return seen

    assert history(remove=True) == history(remove=False)


def test_an_ally_takes_over_the_count_even_if_a_foe_is_next_in_the_order():
    game = table()
    game.do("gm zone Web D4 rounds:1")
    game.do("gm remove Aria")
    game.do("@bob end")
    game.do("end")
    assert (game.active, len(game.state.zones)) == (["Orc"], 1)
    assert "Web is gone." in game.do("end")
