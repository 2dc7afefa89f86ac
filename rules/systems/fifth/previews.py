"""A deed's preview. For a player, it rests only on what the party knows of a GM's piece.

AC is a target number: every attack's post shows it, unless the GM has set `hide_targets`. A save
bonus or a resistance is a secret until the party has seen it in play, so no chance or expected
damage is worked out from it before then. Whether it can see an attacker is no secret: the source
lets a creature tell that of anyone whom it can see.
"""

from collections import Counter

from rules.systems.fifth.advantage import armor_class_against, attack_test
from rules.systems.fifth.areas import Template
from rules.systems.fifth.battlefield import FifthBattlefield
from rules.systems.fifth.damage import mean_damage
from rules.systems.fifth.deed_lines import save_phrase
from rules.systems.fifth.effects import Deed
from rules.systems.fifth.expectation import expect, targets_of
from rules.systems.fifth.hits import own_damage
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.state import FifthPlanning, Use
from rules.systems.fifth.targeting import is_harmful
from rules.systems.fifth.terms import ABILITIES
from rules.tactics.areas import visible_names
from rules.words import counted

MOST_LINES = 12


def as_party_knows(piece: Combatant, deed: Deed) -> Combatant:
    """A copy of a GM's piece without the figures that the party has not seen in play."""
    if piece.in_party:
        return piece
    seen = piece.seen
    facts: dict[str, object] = {
        field: [kind for kind in getattr(piece, field) if kind in seen]
        for field in ("resist", "immune", "vulnerable")
    }
    facts |= dict.fromkeys(ABILITIES, 10) | {"ac": piece.base_ac}
    facts["saves"] = {a: piece.save_bonus(a) for a in ABILITIES if f"{a} save" in seen}
    facts["features"] = [name for name in ("Magic Resistance", "Evasion") if name in seen]
    # It is taken to be whatever the deed needs, and as hurt as it looks.
    facts["type"] = deed.only.types[0] if deed.only and deed.only.types else "creature"
    facts |= {"hp": 25 * piece.pool.grade, "max_hp": 100, "drained": 0}
    return piece.model_copy(update=facts)


def forecast_deed(context: FifthPlanning, user: Combatant, use: Use) -> None:
    battlefield, deed, forecast = FifthBattlefield(context.known.state), use.deed, context.forecast
    targets = targets_of(battlefield, user, use)
    if use.slot:
        forecast.notes.append(f"It spends a level {use.slot} slot.")
    if deed.concentration and not use.again and user.concentrating_on:
        forecast.notes.append(f"It ends {user.name}'s {user.concentrating_on}.")
    if is_harmful(deed) or (deed.area and deed.roll):
        forecast.harmed += dict.fromkeys(target.name for target in targets)
    if deed.area and deed.zone and deed.damage:
        _forecast_later(context, Template(battlefield, user, deed, use.places, use.choice))
    if deed.waits:
        forecast.notes.append(f"Inside it: {visible_names(targets)}. Nothing is rolled yet.")
        return
    rolls = Counter(target.name for target in targets)
    chance = None
    for name, count in list(rolls.items())[:MOST_LINES]:
        target = battlefield.pieces[name]
        known = target if context.seat.gm else as_party_knows(target, deed)
        chance = _forecast_target(context, battlefield, user, use, known, count)
    if len(rolls) == 1 and chance is not None:
        forecast.chance = lambda: chance


def _forecast_later(context: FifthPlanning, template: Template) -> None:
    """Names those on a wall's hot side."""
    hot = {
        p.name: p for tile in template.fringe for p in template.battlefield.at(tile) if not p.dead
    }
    if hot:
        context.forecast.notes.append(f"On its hot side: {visible_names(list(hot.values()))}.")
        context.forecast.harmed += [name for name in hot if name not in context.forecast.harmed]


def _forecast_target(
    context: FifthPlanning,
    battlefield: FifthBattlefield,
    user: Combatant,
    use: Use,
    target: Combatant,
    count: int,
) -> float | None:
    """Writes one target's lines. Returns the chance, if there is a roll and it may be shown."""
    deed, forecast, name = use.deed, context.forecast, target.name
    open_book = context.seat.gm or target.in_party
    abilities = [deed.save.ability, deed.save.or_ability] if deed.save else []
    if deed.save and not open_book and any(a and a not in target.saves for a in abilities):
        mean = mean_damage(own_damage(deed, []), target)
        harm = f" A failure takes {mean:.1f} damage on average." * bool(mean)
        forecast.notes.append(f"{name}: {save_phrase(deed.save)}, with a bonus not yet seen.{harm}")
        return None
    expected = expect(battlefield, user, use, target)
    parts = []
    if deed.is_attack:
        test = attack_test(battlefield, user, deed, target, use.roll)
        reasons = f", {test.reasons}" * bool(test.reasons)
        rolls = f", {counted(count, 'time')}" * (count > 1)
        forecast.notes.append(f"{deed.name} on {name}: {test.bonus.signed} to hit{reasons}{rolls}.")
        ac = armor_class_against(battlefield, user, deed, target).named("AC")
        parts.append(f"{expected.chance:.0%} to hit {ac}")
    elif deed.save:
        parts.append(f"{expected.chance:.0%} to fail the {save_phrase(deed.save).split(' for')[0]}")
    if expected.damage or deed.damage:
        parts.append(f"{expected.damage * count:.2f} damage expected")
    if expected.healing:
        parts.append(f"{expected.healing:.1f} healing expected")
    rolled = deed.is_attack or deed.save is not None
    if parts:
        (forecast.targets if rolled else forecast.notes).append(f"{name}: {', '.join(parts)}.")
    return expected.chance if rolled else None
