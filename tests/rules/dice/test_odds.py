"""Chances, against icepool and against the rolls themselves."""

from collections import Counter
from math import prod

import icepool
import pytest
from icepool import Die, d4, d6, d8, d10, d20

from rules.dice.notation import read_dice
from rules.dice.odds import chance_at_least, distribution

EXPLODING_D4 = d4.explode(depth=25)
FRESH_SUCCESSES = Die([0] * 7 + [1, 1, 1 + icepool.Again], again_depth=15)


def kept_fours_explode(faces):
    return sum((4 + EXPLODING_D4 if face == 4 else Die([face]) for face in faces), Die([0]))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2d6+1d8-1", 2 @ d6 + d8 - 1),
        ("40d6", 40 @ d6),
        ("(1d8+2)*1d4", (d8 + 2) * d4),
        ("3d6/2", (3 @ d6) // 2),
        ("ceil(3d6/2)", (3 @ d6 + 1) // 2),
        ("abs(1d6-1d8)", abs(d6 - d8)),
        ("max(1d6,1d8,3)", icepool.highest(d6, d8, 3)),
        ("1d20+5 adv", d20.highest(2) + 5),
        ("1d20-1d4 dis", d20.lowest(2) - d4),
        ("4d6d1", d6.highest(4, 3)),
        ("10d10kl4", d10.lowest(10, 4)),
        ("2d6ro<3", 2 @ d6.reroll([1, 2], depth=1)),
        ("4d6rr1kh3", d6.reroll([1], depth="inf").highest(4, 3)),
        ("3d6mi2", 3 @ d6.clip(2, None)),
        ("3d4!", 3 @ EXPLODING_D4),
        ("1d6!>=5", d6.explode([5, 6], depth=30)),
        ("3d4!kh2", EXPLODING_D4.highest(3, 2)),
        ("4d4kh2!", d4.pool(4).highest(2).expand().map(kept_fours_explode, star=False)),
        ("6d10>=8", 6 @ d10.map(lambda face: int(face >= 8))),
        ("6d10>=8f1", 6 @ d10.map(lambda face: (face >= 8) - (face == 1))),
        ("3d10>=8!", 3 @ FRESH_SUCCESSES),
        ("4dF", 4 @ Die([-1, 0, 1])),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_chances_agree_with_icepool(text, expected):
    chances = distribution(read_dice(text))
    for total in {*chances, *expected.outcomes()}:
        assert chances.get(total, 0) == pytest.approx(float(expected.probability(total)), abs=1e-11)


class Unscripted(Exception):
    pass


class Scripted:
    def __init__(self, script):
        self.script = iter(script)

    def roll(self, sides):
        for face, _ in self.script:
            return face
        raise Unscripted(sides)


def every_roll(expression, least_chance):
    """The chance of each total from rolling every run of faces, and the chance left untried."""
    totals, untried, scripts = Counter(), 0, [()]
    while scripts:
        script = scripts.pop()
        chance = 1 / prod(sides for _, sides in script)
        try:
            totals[expression.roll(Scripted(script)).total] += chance
        except Unscripted as more:
            [sides] = more.args
            if chance < least_chance:
                untried += chance
            else:
                scripts += [(*script, (face, sides)) for face in range(1, sides + 1)]
    return totals, untried


@pytest.mark.parametrize(
    "text",
    [
        "1d20ro1 adv",
        "3d4r1dh1",
        "3d4kh2r<3",
        "2d4rr1mi3",
        "3d3kl2!",
        "2d4r1!kh1",
        "2d4!ma3",
        "3d4ma3kh2rr3",
        "3d4kh2>=3f1",
        "2d4>=3!",
        "3dFkh2",
        "2d4kh0",
        "round(1d6/4+1d4/3)-1d3*2",
    ],
)
def test_rolling_every_run_of_faces_gives_the_same_chances(text):
    expression = read_dice(text)
    chances, (totals, untried) = distribution(expression), every_roll(expression, 1e-6)
    assert untried < 1e-3
    assert set(totals) <= set(chances)
    for total, chance in chances.items():
        assert chance == pytest.approx(totals[total], abs=untried + 1e-11)


def test_the_chance_of_meeting_a_target():
    assert chance_at_least(read_dice("1d20+4"), 12) == pytest.approx(13 / 20)
    assert chance_at_least(read_dice("1d20 adv"), 11) == pytest.approx(3 / 4)
    assert [chance_at_least(read_dice("3d6"), target) for target in (3, 19)] == [1, 0]


@pytest.mark.parametrize("text", ["200d1000", "200d1000kh100", "1d1000*1d1000", "200d6!"])
def test_too_much_work_gives_no_chance(text):
    assert distribution(read_dice(text)) is None
    assert chance_at_least(read_dice(text), 700) is None
