"""What a deed is expected to do to a target. It is exact, rolls nothing and changes nothing.

Reactions that someone may choose, such as Shield, are not counted.
"""

from typing import NamedTuple

from rules.geometry.cells import Stand
from rules.systems.fifth.advantage import always_critical, armor_class_against, attack_test, hits
from rules.systems.fifth.areas import Template
from rules.systems.fifth.battlefield import FifthBattlefield
from rules.systems.fifth.catches import area_targets
from rules.systems.fifth.damage import doubled, mean_damage, parts_of
from rules.systems.fifth.effects import Effect, Save
from rules.systems.fifth.hits import (
    damage_with,
    effects_on,
    graze_damage,
    hit_damage,
    mastery_effect,
    own_damage,
)
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.requirements import holds
from rules.systems.fifth.rolls import certain_failure, certain_success, evades, save_test
from rules.systems.fifth.spellbook import MISSILE
from rules.systems.fifth.state import Use
from rules.systems.fifth.statuses import is_immune


class Expectation(NamedTuple):
    """`chance` is that it hits, or that the target fails its save. The rest are means.

    conditions: the chance of each condition that it can give.
    """

    chance: float
    damage: float
    healing: float
    conditions: dict[str, float]


def targets_of(battlefield: FifthBattlefield, user: Combatant, use: Use) -> list[Combatant]:
    """Those whom an aimed use would reach. A target of several rays is listed for each."""
    if use.deed.area:
        return area_targets(battlefield, user, use)
    return [] if use.deed.teleport else [battlefield.pieces[name] for name in use.targets]


def expect(
    battlefield: FifthBattlefield, user: Combatant, use: Use, target: Combatant
) -> Expectation:
    """For one roll against one target. The deed must be `casting.prepared`."""
    deed = use.deed
    if not holds(deed.only, battlefield, user, target):
        return Expectation(0, 0, 0, {})
    effects, chance = effects_on(battlefield, user, deed, target), 1.0
    if deed.is_attack:
        chance, damage, effects = _attack(battlefield, user, use, target)
    elif deed.save:
        origin = origin_of(battlefield, user, use, target)
        cover = battlefield.cover(origin, target) if deed.save.ability == "dex" else 0
        chance = failure_chance(target, deed.save, magical=deed.is_magical, cover=cover)
        damage = _saved_damage(target, deed.save, deed.damage, effects, chance)
    else:
        warded = deed.name == MISSILE and target.has("shielded")
        damage = 0 if warded else mean_damage(own_damage(deed, effects), target)
    conditions: dict[str, float] = {}
    for effect in effects:
        fails = failure_chance(target, effect.save, magical=deed.is_magical) if effect.save else 1
        if effect.save and effect.damage:
            damage += chance * _saved_damage(target, effect.save, effect.damage, [], fails)
        status = None if effect.on_user or effect.fails_by else effect.status
        for name in (status.name, *status.also) if status else ():
            conditions[name] = 0 if is_immune(target, name) else chance * fails
    healing = mean_damage(parts_of(deed.heal), None) if deed.heal else 0
    return Expectation(chance, damage, healing, conditions)


def origin_of(
    battlefield: FifthBattlefield, user: Combatant, use: Use, target: Combatant
) -> Stand | None:
    """Where cover is judged from. A bolt that leaps comes from its first target."""
    first = battlefield.pieces.get(use.targets[0]) if use.deed.spread and use.targets else None
    if first and first.name != target.name:
        return first.place
    return Template(battlefield, user, use.deed, use.places).origin if use.deed.area else user.place


def _attack(
    battlefield: FifthBattlefield, user: Combatant, use: Use, target: Combatant
) -> tuple[float, float, list[Effect]]:
    deed = use.deed
    test = attack_test(battlefield, user, deed, target, use.roll)
    ac = armor_class_against(battlefield, user, deed, target).total
    chance = test.chance(lambda face, total: hits(face, total, ac))
    certain = always_critical(battlefield, user, target)
    critical = chance if certain else test.chance(lambda face, _: face == 20)
    parts = hit_damage(battlefield, user, use, target, test.mode)
    damage = (
        (chance - critical) * mean_damage(parts, target)
        + critical * mean_damage(doubled(parts), target)
        + (1 - chance) * mean_damage(graze_damage(user, deed), target)
    )
    effects = effects_on(battlefield, user, deed, target, test.mode)
    return chance, damage, [*effects, *filter(None, [mastery_effect(user, deed, damaged=True)])]


def failure_chance(target: Combatant, save: Save, *, magical: bool, cover: int = 0) -> float:
    if certain_success(target, save):
        return 0
    if certain_failure(target, save):
        return 1
    test = save_test(target, save, magical=magical, cover=cover)
    return test.chance(lambda _, total: total < (save.dc or 0))


def _saved_damage(
    target: Combatant, save: Save, dice: str | None, effects: list[Effect], fails: float
) -> float:
    parts = damage_with(dice, effects)
    whole, half = (mean_damage(parts, target, half=halved) for halved in (False, True))
    if evades(target, save):
        return fails * half
    return fails * whole + (1 - fails) * half * save.half
