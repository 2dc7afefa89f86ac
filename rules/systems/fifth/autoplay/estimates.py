"""Quick guesses at what a piece can do, for when an exact figure would take too long."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from rules.systems.fifth.battlefield import is_plain_attack
from rules.systems.fifth.casting import BLANK
from rules.systems.fifth.damage import mean_damage, parts_of
from rules.systems.fifth.economy import fits_routine, routine_entry
from rules.systems.fifth.effects import Deed
from rules.systems.fifth.entries import Attack
from rules.systems.fifth.features import attacks_per_action
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.previews import as_party_knows
from rules.systems.fifth.terms import ABILITIES

USUAL_CHANCE = 0.6
# The hit points and the attack that a stranger of each size is taken to have.
BY_SIZE = {
    size: (hp, [Attack(name="Attack", bonus=bonus, damage=damage)])
    for size, hp, bonus, damage in (
        ("tiny", 5, 3, "3"),
        ("small", 10, 4, "5"),
        ("medium", 22, 4, "7"),
        ("large", 70, 6, "14"),
        ("huge", 150, 9, "25"),
        ("gargantuan", 300, 13, "35"),
    )
}
LEARNT = ("resist", "immune", "vulnerable", "saves", "features")


def guessed_sheet(piece: Combatant) -> dict[str, Any]:
    """What its size suggests, with the saves and defences that the party has seen it use."""
    hp, attacks = BY_SIZE[piece.size]
    seen = as_party_knows(piece, BLANK)
    usual = {"hp": hp, "max_hp": hp, "drained": 0, "ac": 14, "attacks": attacks, "type": "creature"}
    return usual | dict.fromkeys(ABILITIES, 12) | {field: getattr(seen, field) for field in LEARNT}


@lru_cache(maxsize=512)
def mean(dice: str | None) -> float:
    return mean_damage(parts_of(dice), None) if dice else 0


def raw_damage(deed: Deed) -> float:
    """To one target, if everything hits."""
    riders = sum(mean(effect.damage) for effect in deed.effects if effect.when is None)
    return (mean(deed.damage) + riders) * (deed.targets if deed.repeats else 1)


def hit_chance(deed: Deed, target: Combatant) -> float:
    if deed.bonus is None:
        return USUAL_CHANCE
    return min(0.95, max(0.05, (21 + deed.bonus - target.base_ac) / 20))


def weapons_of(piece: Combatant) -> list[Deed]:
    return [deed for deed in piece.attacks if is_plain_attack(deed) and not deed.only]


def whole_action(piece: Combatant, first: Deed, made: Sequence[str] = ()) -> list[Deed]:
    """The deed, and the attacks that could follow it in one action. `made` have gone before."""
    repeatable = is_plain_attack(first)
    if not piece.multiattack:
        return [first] * (max(1, attacks_per_action(piece) - len(made)) if repeatable else 1)
    others = sorted(weapons_of(piece), key=raw_damage, reverse=True)
    best = [first]
    for routine in piece.multiattack:
        deeds, entries = [first], [*made, routine_entry(first)]
        for deed in [first] * repeatable + others:
            while fits_routine(routine, [*entries, routine_entry(deed)]):
                deeds.append(deed)
                entries.append(routine_entry(deed))
        best = max(best, deeds, key=lambda each: sum(map(raw_damage, each)))
    return best


def action_damage(piece: Combatant, first: Deed) -> float:
    return sum(map(raw_damage, whole_action(piece, first)))


def best_weapon(piece: Combatant) -> Deed | None:
    return max(weapons_of(piece), key=raw_damage, default=None)


def usual_damage(piece: Combatant) -> float:
    """Of one action, if everything hits. A caster is taken to have a cantrip."""
    weapon = best_weapon(piece)
    cantrip = 5 + piece.level if piece.spells else 1
    return max(cantrip, action_damage(piece, weapon) if weapon else 0)
