"""What a piece brings to a roll: its modifiers, its choice of skill, and its odds."""

from collections.abc import Iterable, Mapping

from rules.dice.modifiers import Modifiers
from rules.systems.wuxia.piece import CLOSE_SKILLS, Skill, Warrior
from rules.systems.wuxia.sets import average, odds
from rules.systems.wuxia.state import Resistance, RiverOrder

Odds = Mapping[int, float]
RESISTS_WITH: Mapping[Resistance, tuple[Skill, ...]] = {
    "oppose": CLOSE_SKILLS,
    "defend": ("dodge", *CLOSE_SKILLS),
}


def modifiers(piece: Warrior, skill: Skill, *others: tuple[int, str]) -> Modifiers:
    """Of its conditions and these others, the largest bonus and the largest penalty."""
    every = [*others, *piece.bonuses(skill), *piece.bonuses("rolls")]
    best = max((part for part in every if part[0] > 0), default=(0, ""))
    worst = min((part for part in every if part[0] < 0), default=(0, ""))
    return Modifiers().plus(*best).plus(*worst)


def resisting_modifiers(piece: Warrior, skill: Skill, kind: Resistance) -> Modifiers:
    return modifiers(piece, skill, *(piece.bonuses("defense") if kind == "defend" else ()))


def typical(piece: Warrior, skill: Skill) -> float:
    return average(piece.dice(skill)) + modifiers(piece, skill).total


def best_first(piece: Warrior, skills: Iterable[Skill]) -> list[Skill]:
    return sorted(skills, key=lambda skill: -typical(piece, skill))


def results(
    piece: Warrior, skill: Skill, added: Modifiers, order: RiverOrder | None = None
) -> Odds:
    """The chance of each total. The piece draws its best, unless told not to use the River."""
    never = (piece.orders.get("river") or piece.orders.get("all")) == "never"
    river = () if order == "none" or (never and not order) else tuple(sorted(piece.river))
    return {value + added.total: chance for value, chance in odds(piece.dice(skill), river).items()}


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
