"""What a piece brings to a roll: its modifiers, its choice of skill, and its odds."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rules.dice.modifiers import Modifiers
from rules.dice.source import Dice
from rules.systems.wuxia.piece import CLOSE_SKILLS, Skill, Warrior
from rules.systems.wuxia.sets import average, odds
from rules.systems.wuxia.state import Resistance, RiverOrder
from rules.tactics.bonuses import RollBonus, chances_of, combined, roll_part

Odds = Mapping[int, float]
RESISTS_WITH: Mapping[Resistance, tuple[Skill, ...]] = {
    "oppose": CLOSE_SKILLS,
    "defend": ("dodge", *CLOSE_SKILLS),
}


class SkillModifiers(NamedTuple):
    """Numbers and dice with their sources. Only the largest bonus and the largest penalty count."""

    fixed: list[tuple[int, str]]
    dice: list[tuple[str, str]]

    def roll(self, dice: Dice) -> tuple[Modifiers, tuple[str, ...]]:
        """The two that count, and words for the dice that were rolled but do not."""
        rolled = [roll_part(dice, *part) for part in self.dice]
        counting = _largest([*self.fixed, *rolled])
        return counting, tuple(part[1] for part in rolled if part not in counting.parts)

    def chances(self) -> Odds:
        """The chance of each amount that they can add."""
        amounts = [0, *(amount for amount, _ in self.fixed)]
        best: Odds = {max(amounts): 1.0}
        worst: Odds = {min(amounts): 1.0}
        for text, _ in self.dice:
            if text[0] == "-":
                worst = combined(worst, chances_of(text), min)
            else:
                best = combined(best, chances_of(text), max)
        return combined(best, worst)

    @property
    def words(self) -> str:
        """For a preview. Empty if there is nothing to add."""
        fixed = _largest(self.fixed)
        return str(RollBonus(fixed, self.dice)) if fixed.parts or self.dice else ""


def _largest(parts: list[tuple[int, str]]) -> Modifiers:
    best = max((part for part in parts if part[0] > 0), default=(0, ""))
    worst = min((part for part in parts if part[0] < 0), default=(0, ""))
    return Modifiers().plus(*best).plus(*worst)


def modifiers(
    piece: Warrior, skill: Skill, *others: tuple[int, str], stat: str = ""
) -> SkillModifiers:
    """These others, and what its conditions add to the skill, to all rolls and to `stat`."""
    stats = (stat, skill, "rolls")
    fixed = [*others, *(part for each in stats for part in piece.bonuses(each))]
    return SkillModifiers(fixed, [part for each in stats for part in piece.bonus_dice(each)])


def resisting_modifiers(piece: Warrior, skill: Skill, kind: Resistance) -> SkillModifiers:
    return modifiers(piece, skill, stat="defense" if kind == "defend" else "")


def typical(piece: Warrior, skill: Skill) -> float:
    added = modifiers(piece, skill).chances()
    return average(piece.dice(skill)) + sum(amount * chance for amount, chance in added.items())


def best_first(piece: Warrior, skills: Iterable[Skill]) -> list[Skill]:
    return sorted(skills, key=lambda skill: -typical(piece, skill))


def results(
    piece: Warrior, skill: Skill, added: SkillModifiers, order: RiverOrder | None = None
) -> Odds:
    """The chance of each total. The piece draws its best, unless told not to use the River."""
    never = (piece.orders.get("river") or piece.orders.get("all")) == "never"
    river = () if order == "none" or (never and not order) else tuple(sorted(piece.river))
    return combined(odds(piece.dice(skill), river), added.chances())


def resisting_results(piece: Warrior, kind: Resistance) -> Odds:
    skill = best_first(piece, RESISTS_WITH[kind])[0]
    return results(piece, skill, resisting_modifiers(piece, skill, kind))


def chance_to_meet(own: Odds, least: float, opposed: Iterable[Odds] = ()) -> float:
    """The chance that one roll meets both `least` and every opposed roll."""
    chances = {total: chance for total, chance in own.items() if total >= least}
    for other in opposed:
        for total in chances:
            chances[total] *= sum(chance for rolled, chance in other.items() if rolled <= total)
    return min(1.0, sum(chances.values()))
