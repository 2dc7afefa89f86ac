"""What people type: commands, dice and names."""

import random
from contextlib import suppress

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.actions.dispatch import actions_of
from rules.commands.command import Call
from rules.dice.notation import read_dice
from rules.dice.source import SeededDice, face_of
from rules.refusals import Ambiguous, Refusal, Unreadable
from rules.state.pieces import Piece
from rules.systems import system_named
from rules.view.labels import labels
from rules.words import fold, pick

read = actions_of(system_named("d20")).read
quick = settings(derandomize=True, database=None, max_examples=200, deadline=None)


@pytest.mark.parametrize(
    ("text", "path", "options"),
    [
        ("/move D4", "move", {"to": "D4"}),
        ("MOVE pace:full d4 C3, C4", "move", {"to": "d4", "via": "C3, C4", "pace": "full"}),
        ("move to: D4 piece: “Old Tom”", "move", {"to": "D4", "piece": "Old Tom"}),
        (
            "attack D'Artagnan with:'Great Axe'",
            "attack",
            {"target": "D'Artagnan", "with": "Great Axe"},
        ),
        ("maneuver Orc fast", "d20 maneuver", {"target": "Orc", "fast": "true"}),
        ("remove Orc", "gm remove", {"piece": "Orc"}),
        ("d20 man Orc", "d20 maneuver", {"target": "Orc"}),
        ("gm terrain C3:E5 difficult", "gm terrain", {"cells": "C3:E5", "kind": "difficult"}),
        (
            "gm add Orc D4 melee:3 Hero_Dice=1",
            "gm add",
            {"name": "Orc", "at": "D4", "stats": "melee:3 Hero_Dice=1"},
        ),
        ("act drinks a potion piece:Aria", "d20 act", {"what": "drinks a potion", "piece": "Aria"}),
    ],
)
def test_the_text_form_fills_options_in_order_or_by_name(text, path, options):
    assert read(text) == Call(path=path, options=options)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("atack Orc", "Did you mean attack"),
        ("move D4 speed:9", "no option “speed”"),
        ("end Old Tom", "Put quotes around"),
        ('attack "Old Tom', "never closed"),
        ("move to:D4 to:D5", "given twice"),
        ("gm", "needs one of"),
        ("move " + "x" * 5000, "4000 characters"),
    ],
)
def test_an_unreadable_command_is_refused_with_its_cause(text, cause):
    with pytest.raises(Unreadable, match=cause):
        read(text)


@quick
@given(st.text(min_size=1))
def test_any_value_survives_being_written_out_and_read_again(value):
    call = Call(path="attack", options={"target": value, "with": value})
    assert read(str(call)) == call


def test_names_match_by_prefix_and_without_case_or_accents():
    names = ["Élodie", "Orc", "Orc Chief", "Ωμέγα"]
    assert [pick(text, names, "piece") for text in ("elo", "ORC", "orc c", "ΩΜΕΓΑ")] == names
    with pytest.raises(Ambiguous, match="Orc or Orc Chief"):
        pick("or", names, "piece")


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("4d6kh3", (6, 1, 4, 5), 15),
        ("4d6dl1", (6, 1, 4, 5), 15),
        ("2D20KL1+5", (17, 3), 8),
        ("1d6 + -1", (4,), 3),
        ("d20 − 2 to hit", (9,), 7),
        ("(1d8 + 2) * 2 + 7/2", (3,), 13),
        ("d%", (73,), 73),
        ("2d6r<3", (1, 2, 5), 7),
        ("d6!", (6, 6, 2), 14),
    ],
)
def test_dice_are_read_as_people_write_them(text, faces, total):
    dice = SeededDice("", queued=faces)
    assert read_dice(text).roll(dice).total == total
    assert (dice.queued, dice.counter) == ([], 0)


@pytest.mark.parametrize(
    "text",
    ["", "fire", "1d", "1d1", "201d6", "1d6 +", "1d6/0", "(1d6", "2d6kh3", "1d6 2", "(" * 50 + "1"],
)
def test_a_bad_roll_is_refused_before_any_die_falls(text):
    with pytest.raises(Unreadable):
        read_dice(text)


def test_an_average_agrees_with_icepool():
    assert read_dice("2d6 + 1d8 - 1").average == (2 @ icepool.d6 + icepool.d8 - 1).mean()


def test_the_seeds_dice_are_even():
    faces = [face_of("seed", number, 20) for number in range(20_000)]
    chi_squared = sum((faces.count(face) - 1000) ** 2 / 1000 for face in range(1, 21))
    # The 99.9th percentile for 19 degrees of freedom.
    assert chi_squared < 43.8


def test_fuzzed_commands_and_rolls_are_read_or_refused():
    rng = random.Random(1)
    words = [
        *"\"'“”;,:=\\ ()+-*/!%<0123456789dkhlr²٣\n\x00é",
        "move ",
        "gm add ",
        "to:",
        "d6",
        "stats:",
    ]
    outcomes = set()
    for _ in range(5000):
        text = "".join(rng.choices(words, k=rng.randint(0, 10)))
        with suppress(Refusal):
            outcomes.add(type(read(text)))
        with suppress(Refusal):
            outcomes.add(type(read_dice(text).roll(SeededDice("")).total))
    assert outcomes == {Call, int}


def label(*names):
    return list(labels(Piece(name=name, side="foes") for name in names).values())


def test_labels_are_short_and_say_which_is_which():
    assert label("Aria", "Goblin1", "Goblin2", "Дракон3") == ["Aria", "GO1", "GO2", "ДР3"]
    assert label("Goblin1", "Golem1") == ["GOB1", "GOL1"]


@quick
@given(st.lists(st.text("Gobßİ 12-", min_size=1, max_size=9).filter(str.strip), unique_by=fold))
def test_labels_are_always_distinct(names):
    made = label(*names)
    assert len({fold(text) for text in made}) == len(names)
    assert all(0 < len(text) <= 5 for text in made)


@quick
@given(st.text() | st.text("-_ 1ᴬ℃ß"))
def test_folding_twice_changes_nothing_more(text):
    assert fold(fold(text)) == fold(text)
