"""Healing, blessings and class features, as the autoplayer's deeds."""

from collections.abc import Iterator
from functools import partial

from rules.geometry.cells import CELL_FEET
from rules.systems.fifth.autoplay.estimates import best_weapon, mean, raw_damage, usual_damage
from rules.systems.fifth.autoplay.outlook import Option, Outlook
from rules.systems.fifth.autoplay.statuses import (
    HINDRANCES,
    UNTIL_SAVED,
    attack_boost,
    defence_boost,
)
from rules.systems.fifth.battlefield import FifthBattlefield
from rules.systems.fifth.casting import uses_left
from rules.systems.fifth.effects import Status
from rules.systems.fifth.features import LAY_ON_HANDS
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.targeting import longest_range, objection, revives
from rules.tactics.autoplay.candidates import Deed, Effect, healing

# Raising an ally comes before almost any attack.
RAISING = 1.2
# A standing ally is healed once its health is down to this share, if it is cheap and if not.
LOW_HEALTH, VERY_LOW_HEALTH = 0.5, 0.35
# What is left of a gain that takes the action, since a bonus action could be had as well.
WHOLE_ACTION = 0.75
# What making an ally stable gains, by the death saves that it has failed.
STABILISING = (0.02, 0.1, 0.6, 0)
REVIVABLE_ROUNDS = 10


def stabilising(ally: Combatant) -> float:
    dying = ally.in_party and not ally.hp and ally.takes_turns
    return STABILISING[ally.death_failures] if dying else 0


class Support:
    """The deeds for one option that helps its targets."""

    def __init__(self, outlook: Outlook, option: Option) -> None:
        self.outlook, self.option, self.piece = outlook, option, outlook.piece
        self.use, self.deed = option.use, option.use.deed

    def deeds(self) -> Iterator[Deed]:
        outlook, deed = self.outlook, self.deed
        feet = longest_range(deed) or (deed.area.size if deed.area else 0)
        near = (a for a in outlook.allies if outlook.gap(a) <= feet + outlook.feet_left)
        allies = near if feet else [self.piece]
        scale = WHOLE_ACTION if deed.cost == "action" else 1
        helped = [Effect(ally, -scale * gain) for ally in allies if (gain := self._gain(ally)) > 0]
        helped.sort(key=lambda effect: effect.harm)
        if deed.targets > 1 and not deed.area:
            able = [e for e in helped if self._effects([e], outlook.battlefield, self.piece)]
            if len(able) > 1:
                yield self._deed(able[: deed.targets], feet)
        yield from (self._deed([effect], feet) for effect in helped[:2])

    def _deed(self, helped: list[Effect], feet: int) -> Deed:
        outlook, first = self.outlook, self.outlook.state.pieces[helped[0].piece.name]
        names, more = [effect.piece.name for effect in helped], {}
        if self.deed.name == LAY_ON_HANDS:
            more["amount"] = str(round(self._healing(first)))
        # It moves only to get in range.
        in_range = self._effects(helped, outlook.battlefield, self.piece)
        return Deed(
            outlook.label(self.option, names),
            outlook.command(self.option, names, **more),
            partial(self._effects, helped),
            None if in_range else first,
            feet,
            melee=feet <= CELL_FEET,
            gain=0 if self.deed.heal else -outlook.price(self.use),
            tag=self.option.payment,
        )

    def _effects(
        self, helped: list[Effect], battlefield: FifthBattlefield, actor: Combatant
    ) -> list[Effect]:
        targets = (battlefield.pieces[effect.piece.name] for effect in helped)
        barred = any(objection(battlefield, actor, self.deed, target) for target in targets)
        # Of two cures that would do, it takes the one with the lower slot.
        thrift = 1 - 0.05 * self.use.slot
        return [] if barred else [Effect(piece, harm * thrift) for piece, harm in helped]

    def _gain(self, ally: Combatant) -> float:
        deed, outlook = self.deed, self.outlook
        if ally.dead or revives(deed):
            died = ally.died_in
            lately = died is not None and outlook.state.round - died <= REVIVABLE_ROUNDS
            return RAISING * (ally.dead and revives(deed) and lately)
        gain = self._healed(ally) if deed.heal else 0
        if deed.temp_hp and not ally.temp_hp and outlook.battlefield.threats_to(ally):
            gain += min(1, mean(deed.temp_hp) / ally.pool.full) / 4
        for effect in deed.effects:
            cured = [HINDRANCES.get(name, 0) for name in effect.cures if ally.has(name)]
            gain += UNTIL_SAVED * max(cured, default=0)
            gain += stabilising(ally) * (effect.outcome == "stable_at_zero")
            gain += self._blessed(effect.status, ally) if effect.status else 0
        return gain

    def _healing(self, ally: Combatant) -> float:
        if self.deed.name == LAY_ON_HANDS:
            return min(uses_left(self.piece, self.deed) or 0, ally.full_hp - ally.hp)
        return mean(self.deed.heal)

    def _healed(self, ally: Combatant) -> float:
        # Second Wind helps nobody else, so there is no reason to save it.
        low = VERY_LOW_HEALTH if longest_range(self.deed) else LOW_HEALTH
        if ally.hp > low * ally.full_hp or ally.flagged("no_healing"):
            return 0
        gain = -healing(ally, self._healing(ally), ally.pool).harm
        return gain if ally.hp else RAISING + gain / 4

    def _blessed(self, status: Status, ally: Combatant) -> float:
        outlook = self.outlook
        if ally.has(status.name) or ally.incapacitated or status.ends_on or not outlook.foes:
            return 0
        attack = attack_boost(status, hit_damage(ally)) * outlook.turn_of(ally)
        # The foes' blows are taken to be shared out evenly.
        blows = sum(map(usual_damage, outlook.targets)) / max(2, len(outlook.standing)) / 2
        defence = defence_boost(status, ally) * min(0.5, blows / ally.pool.full)
        # Against a big foe every gain is small, and armor must not crowd out attacks.
        return (attack + min(defence, outlook.turn / 3)) * max(0, outlook.rounds - 1)


def hit_damage(piece: Combatant) -> float:
    weapon = best_weapon(piece)
    return raw_damage(weapon) if weapon else usual_damage(piece)


def mark(outlook: Outlook, option: Option, status: Status) -> Iterator[Deed]:
    """Hex or Hunter's Mark goes on the nearest foe that will last, before the attack."""
    piece, use = outlook.piece, option.use
    gain = attack_boost(status, hit_damage(piece)) * outlook.turn * outlook.rounds
    lasting = (foe for foe in outlook.targets if use.again or foe.hp > hit_damage(piece))
    for foe in lasting:
        if not objection(outlook.battlefield, piece, use.deed, foe):
            label, call = outlook.label(option, [foe.name]), outlook.command(option, [foe.name])
            yield Deed(label, call, gain=gain - outlook.price(use), free=True)
            return
