"""What attacks are expected to do, by the same sums as the rules."""

import math
from typing import NamedTuple

from rules.systems.skirmish.conduct import Face, Weapon
from rules.systems.skirmish.piece import Army, average
from rules.systems.skirmish.routes import HALF_SQUARE
from rules.systems.skirmish.state import SkirmishState
from rules.systems.skirmish.strikes import (
    CHARGE_ATTACK,
    FACE_BONUS,
    Strike,
    feint_dc,
    melee_actions,
)

USUAL_AC = 15
# The share of a spell's damage that gets past a usual Reflex save.
USUAL_SPELL = 0.75
# A routing army may well leave the field by itself.
ROUTING_WORTH = 0.35
# An army keeps its distance if its shots do at least this share of what its melee would.
SHOOTER = 0.8


class Terms(NamedTuple):
    """`lead` is the bonus less the number to meet. For a spell, it is the target's save's."""

    lead: int
    adv: float
    braced_adv: float


def chance(lead: float) -> float:
    """That a d20 plus `lead` is 0 or more."""
    return min(1, max(0, (21 + lead) / 20))


def halves_in(feet: int) -> int:
    """The most half squares that still round down to that many feet."""
    return feet // (2 * HALF_SQUARE) * 2 + 1


def hit_points(army: Army) -> float:
    return max(1, army.soldiers * army.soldier_hp - army.carried)


def weapons_of(army: Army) -> list[Weapon]:
    weapons: tuple[Weapon, ...] = ("melee", "ranged", "spell")
    return [weapon for weapon in weapons if not army.unable_to_use(weapon)]


def usual_damage(army: Army) -> tuple[float, float]:
    """What it deals to a usual foe in a round: in melee, and from afar."""
    adv, front = average(army.damage), math.ceil(math.sqrt(army.squares_in("closed")))
    abreast = min(army.soldiers, army.density_in("closed") * front * (1 + ("reach" in army.traits)))
    melee = abreast * adv * max(0.1, chance(army.melee - USUAL_AC))
    shots = 0 if army.ranged is None else army.soldiers * adv * chance(army.ranged - USUAL_AC)
    if army.spell:
        cast = average(army.spell.damage or army.damage) * USUAL_SPELL
        if army.spell.kind == "melee":
            return max(melee, abreast * cast), shots
        shots = max(shots, army.soldiers * cast)
    return melee, shots


def is_shooter(army: Army) -> bool:
    melee, shots = usual_damage(army)
    return shots >= SHOOTER * melee and shots > 0


def strength(army: Army) -> float:
    """Of two armies that stand and trade blows, the one with more of this wins."""
    return math.sqrt(max(1, *usual_damage(army)) * hit_points(army))


class Odds:
    """Values are in the autoplayer's unit: 1 is destroying an army of the `usual` strength."""

    def __init__(self, state: SkirmishState, armies: list[Army]) -> None:
        self._round, self._mounted_charge = state.round, state.options.mounted_charge
        strengths = [strength(army) for army in armies]
        usual = sum(strengths) / len(strengths)
        self._worths = {
            army.name: (
                own / usual * (ROUTING_WORTH if army.has("routing") else 1),
                hit_points(army),
            )
            for army, own in zip(armies, strengths, strict=True)
        }
        # By identity, since one army is imagined under several orders. The armies are kept alive.
        self._terms: dict[tuple[int, int, Weapon, bool], tuple[Terms, Army, Army]] = {}

    def value(self, target: Army, damage: float) -> float:
        worth, left = self._worths[target.name]
        return worth * min(1, damage / left)

    def terms(self, army: Army, target: Army, weapon: Weapon, *, lobbed: bool = False) -> Terms:
        key = id(army), id(target), weapon, lobbed
        if key not in self._terms:
            strike = Strike(army, target, weapon, 1, self._round, lobbed=lobbed)
            if weapon == "spell":
                lead = strike.save().total - strike.spell_dc().total
            else:
                lead = strike.attack().total - strike.armour().total
            adv = 0 if strike.walled_out else strike.adv
            braced = 2 * adv + target.dr if adv else 0
            self._terms[key] = Terms(lead, adv, braced), army, target
        return self._terms[key][0]

    def blow(
        self,
        army: Army,
        target: Army,
        squares: int,
        face: Face,
        edge: int = 0,
        *,
        charge: bool = False,
        braced: bool = False,
    ) -> float:
        """A melee attack from that many squares. `edge` is what the target's own charge adds."""
        actions = melee_actions(army, squares, charging=charge and self._mounted_charge)
        lead, adv, braced_adv = self.terms(army, target, "melee")
        lead += FACE_BONUS[face] + edge + CHARGE_ATTACK * charge
        hits = chance(lead)
        if army.tactic == "feint" and actions > 1:
            fooled, actions = chance(army.bluff - feint_dc(target)), actions - actions // 2
            hits += fooled * (chance(lead + max(0, target.dex)) - hits)
        return self.value(target, actions * hits * (braced_adv if braced else adv))

    def volley(
        self,
        army: Army,
        target: Army,
        weapon: Weapon,
        actions: int,
        edge: int = 0,
        *,
        lobbed: bool = False,
    ) -> float:
        """A ranged attack or a spell, by that many soldiers."""
        lead, adv, _ = self.terms(army, target, weapon, lobbed=lobbed)
        share = 1 - chance(lead) / 2 if weapon == "spell" else chance(lead + edge)
        return self.value(target, min(actions, army.soldiers) * share * adv)
