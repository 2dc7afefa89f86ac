"""Whatever is typed is rolled soundly or refused."""

import random
import re

import pytest

from rules.dice.notation import LONGEST_SHOWN, read_dice
from rules.dice.odds import distribution
from rules.dice.source import SeededDice
from rules.refusals import Unreadable
from tests.rules.dice.forms import FORMS

PIECES = [
    *"+-*/x()[]{}#,.:!<>=%–−×≥ \n\x00²٣İ01269dDfFkhlres",
    *("1d20", "d6", "2d4", "4dF", "30d8", "+2", "-1", "/2", "*3", "99999"),
    *("kh", "kl2", "d1", "r1", "rr<3", "ro2", "!!", "e4", "mi2", "max3", ">=3", "cs", "f1"),
    *("[[", "]]", "floor(", "ceil(", "abs(", "max(", "[fire]", "[cold]"),
    *(" adv", " dis", " fire", " to hit", " 2nd", " + ", " - ", " at D4"),
]
DROPPED = re.compile(r"\d[dD]\d|[-+*/–−×]\s*\d")


def typed(rng):
    """A common form with a few pieces put in or cut out."""
    text = rng.choice(FORMS)[0] if rng.random() < 0.9 else ""
    for _ in range(rng.randint(1, 4)):
        at = rng.choice([len(text), rng.randint(0, len(text))])
        text = text[:at] + rng.choice(PIECES) + text[at + (rng.random() < 0.2) :]
    return text


def check(text, *, odds):
    """Whether the text could be rolled."""
    try:
        expression = read_dice(text)
    except Unreadable:
        return False
    total, shown, by_label = expression.roll_by_label(SeededDice(text))
    assert not any(map(DROPPED.search, (expression.comment, *expression.labels))), text
    assert expression.minimum <= total <= expression.maximum, text
    assert sum(by_label.values()) == total, text
    assert set(by_label) - {""} == set(expression.labels), text
    assert len(shown) <= LONGEST_SHOWN, text
    if odds and (chances := distribution(expression)):
        assert total in chances, text
        assert sum(chances.values()) == pytest.approx(1), text
    return True


def test_fuzzed_rolls_are_sound_or_refused():
    rng = random.Random(1)
    read = sum(check(typed(rng), odds=number % 10 == 0) for number in range(5000))
    assert 300 < read < 4000
