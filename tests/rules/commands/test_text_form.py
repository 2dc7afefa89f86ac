"""Commands as people type them."""

import random
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.actions.dispatch import actions_of
from rules.commands.command import Call
from rules.dice.notation import read_dice
from rules.dice.source import SeededDice
from rules.refusals import Refusal, Unreadable
from rules.systems import system_named
from tests.rules.seeded import quick

read = actions_of(system_named("d20")).read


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
