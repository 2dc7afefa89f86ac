"""Totals, comments, labels, refusals and limits."""

import re

import pytest

from renderers.narration import Line, markdown
from rules.dice.notation import read_dice
from rules.dice.source import SeededDice
from rules.refusals import Unreadable
from tests.rules.dice.forms import FORMS


def rolled(text, *faces):
    dice = SeededDice("", queued=faces)
    result = read_dice(text).roll_by_label(dice)
    assert (dice.queued, dice.counter) == ([], 0)
    return result


@pytest.mark.parametrize(("text", "faces", "total"), FORMS)
def test_common_forms_give_their_totals(text, faces, total):
    assert rolled(text, *faces).total == total


@pytest.mark.parametrize(
    ("after", "comment"),
    [
        (" to hit", "to hit"),
        ("#to hit", "to hit"),
        (", stealth", "stealth"),
        (": stealth", "stealth"),
        (" 2nd attack", "2nd attack"),
        (" to hit AC 15", "to hit AC 15"),
        (" vs 15", "vs 15"),
        (" (Stealth)", "(Stealth)"),
        (" *sneaks*", "*sneaks*"),
        (" — stealth", "— stealth"),
        (" two-handed swing at D4", "two-handed swing at D4"),
        (" disarm", "disarm"),
        (" PL 10", "PL 10"),
        (" Goblin2", "Goblin2"),
        (" # fire + ice", "fire + ice"),
        (" # to gain advantage", "to gain advantage"),
        (" Скрытность", "Скрытность"),
    ],
)
def test_words_after_the_dice_are_a_comment(after, comment):
    assert read_dice(f"1d20+5{after}").comment == comment
    assert rolled(f"1d20+5{after}", 10)[:2] == (15, "1d20 (10) + 5")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1d20+5 to hit, 1d8+3 damage", "“1d8” looks like part of the roll"),
        ("1d20 and d4", "“d4”"),
        ("1d20 d4", "“d4”"),
        ("1d20 # then 2d6", "“2d6”"),
        ("1d20+5 with my +1 sword", "“+1”"),
        ("1d20+5 Goblin-2", "“-2”"),
        ("1d20 plus 5", "“plus 5”"),
        ("1d20 attack x2", "“x2”"),
        ("1d20 ^2", "“^2”"),
        ("1d8[and 1d6 fire]", "is in the label"),
        ("2d20+5 kh1", "“kh1”"),
        ("4d6 K3", "“K3”"),
        ("4d6 drop lowest", "“drop lowest”"),
        ("1d20 +STR", "not “STR”"),
        ("1d20 – STR", "not “STR”"),
        ("1d8 slashing + STR", "“+ STR” has no number"),
        ("1d20+@abilities.str.mod", "not “@abilities"),
        ("1d20 5", "“5” needs a + or -"),
        ("2(1d6)", "“1d6”"),
        ("1d20)", "“)” cannot be read"),
        ("2d6*1.5", "whole numbers"),
        ("1d6+1,000", "whole numbers"),
        ("1d6!p", "“1d6!p” cannot be read"),
        ("1d6ra6", "“1d6ra6” cannot be read"),
        ("{1d8,1d6}kh1", "max(1d8, 1d6)"),
        ("1d20+5>=15", "“>=15” can only count"),
        ("1d20+1d4>=3", "can only count"),
        ("2d6>=7", "no face would"),
        ("3d6<=10", "every face would"),
        ("1d20cs>19+5", "critical range"),
        ("6d10f1", "no successes"),
        ("6d10>=8!!", "single !"),
        ("1d6x6", "multiply or explode"),
        ("1d8+3 x2", "unclear what “x2” multiplies"),
        ("4d6e6kh3", "explodes before it keeps"),
        ("4d6kh3kl1", "only keep or drop in one way"),
        ("4dF!", "Fudge"),
        ("2d6 adv", "one plain d20"),
        ("2d20 adv", "one plain d20"),
        ("2d20kl1 adv", "one plain d20"),
        ("1d20 adv dis", "both"),
        ("1d20 to gain advantage", "unclear whether “advantage”"),
        ("1d20 no adv", "unclear whether “adv”"),
        ("1d6/1d4", "divided by a plain number"),
        ("max(1d6)", "two or more"),
        ("1d6min7", "not on a d6"),
        ("1d6rr<7", "for ever"),
        ("1d2rr1rr2", "for ever"),
        ("1d6!>0", "for ever"),
        ("1d1!", "2 to 1000 sides"),
        ("1d1001", "2 to 1000 sides"),
        ("150d6+51d6", "201 dice"),
        ("199d6+1d4+1d20 adv", "202 dice"),
        ("1d1000!>1", "one message"),
        ("200d100rr<90", "one message"),
        ("1d6*999999*999999", "too large"),
        ("floor(" * 11 + "1" + ")" * 11, "10 deep"),
        ("1d6 " + "a" * 200, "200 characters"),
    ],
)
def test_what_cannot_be_rolled_as_meant_is_refused_by_name(text, cause):
    with pytest.raises(Unreadable, match=re.escape(cause)):
        read_dice(text)


@pytest.mark.parametrize(
    ("text", "faces", "shown"),
    [
        ("1d20+5 adv", (4, 17), "2d20kh1 (4 dropped, 17) + 5"),
        ("2d6r1!", (1, 6, 2, 3), "2d6r1! (1→6+2, 3)"),
        ("2d6mi2ma5", (1, 6), "2d6mi2ma5 (1↑2, 6↓5)"),
        ("3d10>=8f1", (9, 1, 5), "3d10>=8f1 (9 success, 1 failure, 5)"),
        ("3dF", (1, 2, 3), "3dF (−, 0, +)"),
        ("1d8 slashing + 1d6 fire", (5, 3), "1d8 (5) [slashing] + 1d6 (3) [fire]"),
        ("ceil((1d6-1)/2)*2", (4,), "ceil((1d6 (4) − 1) / 2) × 2"),
    ],
)
def test_every_face_is_shown(text, faces, shown):
    assert rolled(text, *faces).shown == shown


@pytest.mark.parametrize(
    ("text", "faces", "by_label"),
    [
        ("1d8+3", (5,), {"": 8}),
        ("2d6 Fire damage", (5, 3), {"fire": 8}),
        ("1d8+3 slashing", (5,), {"slashing": 8}),
        ("1d8[slashing]+3+1d6[fire]", (5, 2), {"slashing": 8, "fire": 2}),
        ("1d8+3[slashing]+1d6-1[fire]", (5, 2), {"slashing": 8, "fire": 1}),
        ("1d8+1d6[fire]", (5, 2), {"": 5, "fire": 2}),
        ("1d8[fire]+1d6[Fire]+2[cold]", (5, 2), {"fire": 7, "cold": 2}),
        ("(1d8+1d6)[fire]", (5, 2), {"fire": 7}),
        ("2*(1d8[cold]+1d6[fire])", (5, 2), {"cold": 10, "fire": 4}),
        ("(1d8[cold]+1d6[fire])/2", (5, 3), {"cold": 3, "fire": 1}),
        ("max(1, 1d4[fire]-2)", (1,), {"fire": 1}),
    ],
)
def test_a_total_is_shared_among_its_labels(text, faces, by_label):
    assert rolled(text, *faces).by_label == by_label
    assert read_dice(text).labels == tuple(filter(None, by_label))


@pytest.mark.parametrize(
    ("text", "lowest", "highest"),
    [
        ("-1d8-3", -11, -4),
        ("1d6-1d4", -3, 5),
        ("4d6kh3", 3, 18),
        ("2d6rr1", 4, 12),
        ("1d20min10+1", 11, 21),
        ("6d10>=8f1", -6, 6),
        ("4dF*1d4", -16, 16),
        ("abs(1d6-4)", 0, 3),
        ("ceil(3d6/2)", 2, 9),
    ],
)
def test_a_roll_knows_its_lowest_and_highest_totals(text, lowest, highest):
    assert (read_dice(text).minimum, read_dice(text).maximum) == (lowest, highest)


class Stuck:
    """Dice that always show their highest face."""

    thrown = 0

    def roll(self, sides):
        self.thrown += 1
        return sides


@pytest.mark.parametrize(
    "text", ["200d2!", "200d1000kh1", "200d1000!", "1d6rr6", "100d10>=8!", "60d6rr6kh9!"]
)
def test_the_unluckiest_roll_ends_and_shows_every_face_in_one_message(text):
    dice = Stuck()
    total, shown = read_dice(f"{text} # {'_' * 170}").roll(dice)
    assert len(re.findall(r"\d+", shown.removeprefix(text))) == dice.thrown
    line = Line(text=f"{'_' * 32} rolls {total}: {'_' * 170}", style="action", detail=shown)
    assert len(markdown([line], 2000)) == 1
