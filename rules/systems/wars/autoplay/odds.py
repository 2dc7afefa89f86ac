"""The average result of a strike, and what a piece is worth."""

from collections.abc import Iterator
from functools import lru_cache

from rules.dice.odds import D20_FACES
from rules.systems.wars.piece import Unit
from rules.systems.wars.scores import ANTI_AIR, PIERCED_DEFENSE
from rules.systems.wars.strikes import Strike, damage_of
from rules.systems.wars.tables import Figures
from rules.tactics.autoplay.candidates import Effect

# Defeating a piece outright adds this share of it to the damage.
FINISHING = 0.3
# In infantry units.
HEADQUARTERS_WORTH, EARNER_WORTH, BUILDING_WORTH = 7, 1.5, 0.6
UNARMED_WORTH, RANGED_WORTH = 0.8, 1.3
# The average damage to infantry is about in proportion to this plus the attack score.
ATTACK_SCALE = 5


@lru_cache(maxsize=4096)
def share_lost(margin: int, hp: int, *, flanked: bool = False, halved: bool = False) -> float:
    """The share of `hp` that d20 + `margin` takes on average. A defeat counts for extra."""
    hits = [damage_of(face + margin, flanked=flanked, halved=halved) for face in D20_FACES]
    return sum(1 + FINISHING if hit >= hp else hit / hp for hit in hits) / len(hits)


def effects_of(struck: Strike, weight: float = 1) -> Iterator[Effect]:
    for blow in struck.blows:
        margin, halved = struck.attack.total - blow.defense.total, blow.halved
        bearers = [blow.target, blow.shield] if blow.shield else [blow.target]
        for bearer in bearers:
            hp = bearer.hp * len(bearers)
            yield Effect(
                bearer, weight * share_lost(margin, hp, flanked=blow.flanked, halved=halved)
            )


def rough_share(figures: Figures, attacker: Unit, target: Unit) -> float:
    """As `share_lost`, from the two kinds alone: no terrain, feat or condition counts."""
    attack, defense = figures.attack_of(attacker.kind), target.profile.defense
    if attack is None or not attacker.can_hit(target):
        return 0
    flying = target.can("flying")
    if flying and attacker.can("anti-air"):
        defense += ANTI_AIR
    if attacker.can("armor-piercing"):
        defense = min(defense, PIERCED_DEFENSE)
    return share_lost(attack - defense, target.hp, halved=attacker.can("altitude") and not flying)


def worth_of(figures: Figures, piece: Unit) -> float:
    """In infantry units. A unit is worth the harm that it does, which wounds hardly lessen."""
    if piece.can("command"):
        return HEADQUARTERS_WORTH
    if piece.building:
        earns = figures.income.get(piece.kind) or piece.can("create-unit")
        return EARNER_WORTH if earns else BUILDING_WORTH * (1 if piece.capturable else 0.3)
    if (attack := figures.attack_of(piece.kind)) is None:
        return UNARMED_WORTH
    reach = RANGED_WORTH if piece.can("ranged") or piece.can("blast") else 1
    return reach * max(1, ATTACK_SCALE + attack) / (ATTACK_SCALE + 1)
