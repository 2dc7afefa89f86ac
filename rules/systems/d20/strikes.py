"""One attack on one target: whether it can be made, its modifiers, and the roll."""

import math
from typing import NamedTuple

from rules.dice.modifiers import Modifiers
from rules.geometry.cells import Stand
from rules.geometry.cover import Concealment, Cover
from rules.systems.d20.battlefield import D20Battlefield
from rules.systems.d20.harm import inflict, topple
from rules.systems.d20.piece import Attack, Fighter
from rules.systems.d20.sight import concealment, cover, sees
from rules.systems.d20.state import D20Context
from rules.tactics.battlefield import visible
from rules.tactics.bonuses import RollBonus

CRITICAL_EFFECT = 5
OFF_BALANCE = -2
# To hit when prone or disarmed, and to Defense in melee when prone.
HAMPERED = -2
# For cover or partial concealment. Hard cover and total concealment count it twice.
OBSCURED = -2
PER_RANGE = -2
INTO_MELEE = -2


class Odds(NamedTuple):
    """`extra` is what a hit adds to its effect. A perception attack is `certain` to hit."""

    bonus: RollBonus
    defense: Modifiers
    extra: Modifiers
    certain: bool

    def hits(self, face: int, total: int) -> bool:
        return face == 20 or (face > 1 and total >= self.defense.total)

    def chance(self) -> float:
        return 1.0 if self.certain else self.bonus.d20_mean(self.hits)


def objection(
    battlefield: D20Battlefield, attacker: Fighter, target: Fighter, attack: Attack
) -> str | None:
    """Why this attack cannot be made on this target."""
    if attack.range == "touch":
        reach = attacker.reach_of(attack)
        if attacker.at is None and not battlefield.in_reach(attacker, target, reach):
            return f"{attacker.name} is not engaged with {target.name}. `/d20 engage` first."
        if not battlefield.in_reach(attacker, target, reach):
            return (
                f"{target.name} is out of {attacker.name}'s {reach} ft reach, or behind a wall. "
                f"`/move to:{target.name}` goes next to it."
            )
    elif attacker.at and cover(battlefield.space, attacker.stand, target) is Cover.TOTAL:
        return f"{target.name} has total cover from {attacker.name}. Move to get a clear line."
    elif attacker.at and (
        far := attack.beyond_range(battlefield.space.feet(attacker.stand, target.stand))
    ):
        return far
    elif attack.range == "perception" and not sees(battlefield.space, attacker, target):
        return f"{attack.name} needs {attacker.name} to see {target.name}."
    return unmet_need(battlefield, attacker, target, attack)


def unmet_need(
    battlefield: D20Battlefield, attacker: Fighter, target: Fighter, attack: Attack
) -> str | None:
    needs_it = attack.requires_combat_advantage and battlefield.state.options.combat_advantage
    if not (needs_it or attack.surprise) or battlefield.susceptible(target, attacker):
        return None
    if not battlefield.state.options.combat_advantage:
        seen = sees(battlefield.space, target, attacker)
        return f"{attack.name} is a surprise attack, and {target.name} sees it." if seen else None
    kind = "is a surprise attack, and needs" if attack.surprise else "requires"
    return f"{attack.name} {kind} combat advantage over {target.name}. Flank it, or maneuver."


def odds(
    battlefield: D20Battlefield,
    attacker: Fighter,
    target: Fighter,
    attack: Attack,
    burst: Stand | None = None,
) -> Odds:
    """For a burst, cover is judged from its middle, and range is measured to it."""
    options = battlefield.state.options
    melee = attack.range == "touch"
    if attack.bonus is not None:
        bonus = Modifiers().plus(attack.bonus, attack.name)
    elif melee:
        bonus = Modifiers().plus(attacker.melee, "melee")
    else:
        bonus = Modifiers().plus(attacker.ranged or 0, "ranged")
    bonus += Modifiers(tuple(attacker.bonuses("attack")))
    for hindrance in ("prone", "disarmed"):
        bonus = bonus.plus(HAMPERED * attacker.has(hindrance), hindrance)
    bonus = bonus.plus(*_obscured(battlefield, attacker, target, attack, burst))
    if not melee:
        bonus += _shooting(battlefield, attacker, target, attack, burst)
    if not options.combat_advantage and not sees(battlefield.space, target, attacker):
        bonus = bonus.plus(2, "unseen")
    sneaks = options.combat_advantage and battlefield.susceptible(target, attacker)
    extra = Modifiers().plus(attacker.sneak_attack * sneaks, "sneak attack")
    defense = defense_of(battlefield, target, attacker)
    defense = defense.plus(HAMPERED * (melee and target.has("prone")), "prone")
    to_hit = RollBonus(bonus, attacker.bonus_dice("attack"))
    return Odds(to_hit, defense, extra, certain=attack.range == "perception")


def defense_of(
    battlefield: D20Battlefield, target: Fighter, attacker: Fighter | None = None
) -> Modifiers:
    defense = Modifiers().plus(10).plus(target.defense, "defense").plus(target.dex, "dex")
    defense += Modifiers(tuple(target.bonuses("defense")))
    lost = max(-OFF_BALANCE, target.defense)
    if target.defeated:
        return defense.plus(-lost - max(0, target.dex), "helpless")
    if battlefield.flat_footed(target):
        return defense.plus(-lost, "flat-footed")
    if attacker and (held := battlefield.advantage(attacker, target)):
        why = f"{held.level}: {', '.join(held.sources)}"
        return defense.plus(OFF_BALANCE if held.level == "off-balance" else -lost, why)
    return defense


def _obscured(
    battlefield: D20Battlefield,
    attacker: Fighter,
    target: Fighter,
    attack: Attack,
    burst: Stand | None,
) -> tuple[int, str]:
    """The worse of cover and concealment. An area does not need to be aimed by sight."""
    eye = burst or (attacker.stand if attacker.at and not attack.plain else None)
    shelter = cover(battlefield.space, None if attack.special else eye, target)
    veil = Concealment.NONE if attack.area else concealment(battlefield.space, attacker, target)
    penalties = [
        (OBSCURED * min(shelter, Cover.HARD), "cover" if shelter is Cover.SOME else "hard cover"),
        (OBSCURED * veil, "concealment" if veil is Concealment.PARTIAL else "total concealment"),
    ]
    return min(penalties, key=lambda penalty: penalty[0])


def _shooting(
    battlefield: D20Battlefield,
    attacker: Fighter,
    target: Fighter,
    attack: Attack,
    burst: Stand | None,
) -> Modifiers:
    penalties = Modifiers()
    if attacker.at and target.at:
        feet = battlefield.space.feet(attacker.stand, burst or target.stand)
        beyond = max(0, math.ceil(feet / (attack.increment or attacker.range)) - 1)
        penalties = penalties.plus(PER_RANGE * beyond, f"range {feet:g} ft")
    if attack.area:
        return penalties
    friends = (
        piece
        for piece in visible(battlefield.pieces.values())
        if piece.side == attacker.side and piece.name not in (attacker.name, target.name)
        if not piece.defeated
    )
    crowded = any(
        battlefield.threatens(f, target) or battlefield.threatens(target, f) for f in friends
    )
    return penalties.plus(INTO_MELEE * crowded, "into melee")


def strike(
    context: D20Context,
    attacker: Fighter,
    target: Fighter,
    attack: Attack,
    given: Odds,
    verb: str,
) -> None:
    """Rolls the attack, and then its effect."""
    context.reveal(attacker)
    named = "" if attack.name == "melee" else f" ({attack.name})"
    opening = f"{attacker.name} {verb} {target.name}{named}"
    extra = given.extra
    if given.certain:
        context.say(f"{opening}: it cannot miss.", target)
    else:
        face, total, roll = given.bonus.d20(context)
        critical = face == 20 and total >= given.defense.total
        verdict = "a critical hit" if critical else "a hit" if given.hits(face, total) else "a miss"
        against = given.defense.named("Defense")
        context.say(f"{opening}: {verdict}.", target, roll=roll, against=against)
        if not given.hits(face, total):
            return
        extra = extra.plus(CRITICAL_EFFECT * critical, "critical")
    if attack.special:
        topple(context, attacker, target, "prone" if attack.special == "trip" else "disarmed")
    else:
        inflict(context, attacker, target, attack, extra)


def strike_now(
    context: D20Context,
    attacker: Fighter,
    target: Fighter,
    attack: Attack,
    verb: str = "attacks",
) -> None:
    strike(
        context,
        attacker,
        target,
        attack,
        odds(D20Battlefield(context.state), attacker, target, attack),
        verb,
    )
