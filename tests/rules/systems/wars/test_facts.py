from rules.geometry.cells import cell_name
from rules.state.facts import (
    Damaged,
    Defeated,
    Entered,
    Healed,
    RoundStarted,
    TurnEnded,
    TurnStarted,
)
from tests.rules.systems.wars.armies import blue, carry_out, neutral, red, war


def facts(game, line, *faces):
    return carry_out(game, line, *faces).facts


def test_each_step_of_a_move_is_a_fact_and_so_is_a_landing():
    game = war(red("T", "A1", "troop-transport"), red("A", "A2"))
    game.do("load T")
    moved = facts(game, "move D1 piece:T")
    assert [(type(f), cell_name(f.place)) for f in moved] == [(Entered, f"{c}1") for c in "BCD"]
    (landed,) = facts(game, "unload B2")
    assert (type(landed), landed.piece.name, cell_name(landed.place)) == (Entered, "A", "B2")


def test_an_attack_reports_its_damage_both_ways_and_one_defeat():
    game = war(red("A", "A1"), blue("B", "B1", hp=5))
    blow, defeat, counter = facts(game, "attack B", 15, 16)
    assert blow == Damaged(defeat.piece, 15 + 1 - 10, counter.piece)
    assert (type(defeat), defeat.piece.name) == (Defeated, "B")
    assert (type(counter), counter.piece.name, counter.amount) == (Damaged, "A", 16 + 1 - 5 - 10)


def test_a_capture_is_damage_and_healing_reports_what_was_regained():
    game = war(red("A", "A1", hp=8), red("M", "A2", "medic"), neutral("Town", "B1", "city"))
    (capture,) = facts(game, "capture Town")
    assert (type(capture), capture.amount, capture.kind) == (Damaged, 8, "capture")
    (healing,) = facts(game, "heal A")
    assert (type(healing), healing.amount) == (Healed, 2)


def test_every_piece_of_a_side_starts_and_ends_its_turn_and_a_neutral_one_has_none():
    game = war(red("A", "A1"), red("C", "A3"), blue("B", "H1"), neutral("Town", "E5", "city"))
    told = [(type(fact), fact.piece.name) for fact in facts(game, "end")]
    assert told == [(TurnEnded, "A"), (TurnEnded, "C"), (TurnStarted, "B")]
    game.do("end")
    ended, new_round, *started = facts(game, "end")
    assert (type(ended), ended.piece.name, new_round) == (TurnEnded, "B", RoundStarted(2))
    assert [(type(f), f.piece.name) for f in started] == [(TurnStarted, "A"), (TurnStarted, "C")]
