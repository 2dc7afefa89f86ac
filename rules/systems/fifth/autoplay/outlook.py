"""How the fight looks to one piece: what it can use, whom it fears, and what a turn is worth."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from rules.commands.command import Call
from rules.geometry.cells import CELL_FEET
from rules.systems.fifth.autoplay.estimates import (
    USUAL_CHANCE,
    action_damage,
    best_weapon,
    hit_chance,
    raw_damage,
    usual_damage,
    weapons_of,
)
from rules.systems.fifth.autoplay.statuses import is_out_of_it
from rules.systems.fifth.battlefield import FifthBattlefield, melee_reach
from rules.systems.fifth.casting import entry_for, spell_of
from rules.systems.fifth.commands import OFFERED
from rules.systems.fifth.economy import Payment, is_strike, payment_for, shortage
from rules.systems.fifth.effects import Deed
from rules.systems.fifth.movement import FifthPlanner
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.repertoire import deed_use, own_deeds, spell_use, usual_attacks
from rules.systems.fifth.spellbook import SHIELD
from rules.systems.fifth.state import FifthState, Use
from rules.systems.fifth.weapons import UNARMED
from rules.tactics.autoplay.tactician import Tactician

MOST_ROUNDS = 4
MOST_SHARE = 0.9
# Added to the risk of an opportunity attack, so that a slightly better target does not tempt it.
RELUCTANCE = 0.2
# In turns of its usual attacks: what any slot or daily use is worth, and each level of a slot.
SLOT_PRICE, LEVEL_PRICE = 0.2, 0.15
# A cantrip is preferred to a weapon that is this much stronger, and a bow to an equal sword.
CANTRIP_BIAS, BOW_BIAS = 1.4, 1.01
# A weapon that can be swung or thrown counts as a bow if it has this range.
BOW_RANGE = 60
# The GM would have to move a piece for it, as for a trample, a leap or an engulfing.
NEEDS_A_MOVE = re.compile(r"\b(moves up to|to jump|throws|in the [\w ]+'s space)\b")


class Option(NamedTuple):
    """A use that the piece can afford now. `listed` is for one of its `spells`."""

    use: Use
    payment: Payment
    listed: bool


def is_left_to_gm(deed: Deed) -> bool:
    """Whether the point of it is in its note. An attack with a note on the side is not."""
    if not deed.note or deed.is_attack:
        return False
    return not (deed.damage or deed.heal) or bool(NEEDS_A_MOVE.search(deed.note))


def is_shot(deed: Deed) -> bool:
    return (deed.range or 0) >= (BOW_RANGE if melee_reach(deed) else 3 * CELL_FEET)


class Outlook(Tactician[FifthState, Combatant]):
    planner_type = FifthPlanner

    @cached_property
    def battlefield(self) -> FifthBattlefield:
        """Not the planner's, whose slow ground changes as foes move and would spoil the cache."""
        return FifthBattlefield(self.state)

    @cached_property
    def foes(self) -> list[Combatant]:
        """Those who are out of it are left alone while any other stands."""
        foes = self.battlefield.foes(self.piece)
        foes = foes if self.state.has_map else sorted(foes, key=self.gap)
        return [foe for foe in foes if not is_out_of_it(foe)] or foes

    def worth(self, piece: Combatant) -> float:
        if piece.side == self.piece.side or not piece.conditions:
            return 1
        if is_out_of_it(piece) and not is_out_of_it(self.foes[0]):
            return 0
        return 1.25 if piece.concentrating_on else 1

    def stride(self, piece: Combatant) -> float:
        return piece.best_speed

    def free_attack(self, foe: Combatant) -> float:
        weapon = best_weapon(foe)
        damage = raw_damage(weapon) * hit_chance(weapon, self.piece) if weapon else 1
        return min(MOST_SHARE, RELUCTANCE + self.share(damage))

    def danger(self, foe: Combatant) -> float:
        return 0 if foe.incapacitated else self.share(usual_damage(foe) * USUAL_CHANCE)

    def share(self, damage: float) -> float:
        """Of its health. It stays under 1, since a blow can miss."""
        return min(MOST_SHARE, damage / max(1, self.piece.hp + self.piece.temp_hp))

    # What it can use

    @cached_property
    def options(self) -> list[Option]:
        found = []
        for use, listed in self._uses():
            if not self.state.has_map and (use.deed.zone or use.deed.teleport):
                continue
            deed = use.deed
            endless = deed.cost == "free" and not (deed.uses or deed.recharge or deed.once_a_round)
            if endless or is_left_to_gm(deed) or shortage(self.state, self.piece, use):
                continue
            if deed.concentration and not use.again and self._keeps_concentration:
                continue
            payment = payment_for(self.state, self.piece, deed)
            assert payment is not None
            off_hand = payment in ("light", "nick")
            found.append(
                Option(
                    use.model_copy(update={"extra": "light"}) if off_hand else use, payment, listed
                )
            )
        return found

    def _uses(self) -> Iterator[tuple[Use, bool]]:
        piece = self.piece
        punches = piece.knows("Martial Arts") or not any(map(melee_reach, weapons_of(piece)))
        for deed in own_deeds(piece).values():
            unfit = deed.trigger or deed.performs or deed.cost in ("reaction", "legendary")
            fists = deed.name == UNARMED and deed not in piece.attacks
            if not unfit and (punches or not fists) and payment_for(self.state, piece, deed):
                yield deed_use(piece, deed), False
        for name in dict.fromkeys(entry.name for entry in piece.spells):
            if name not in OFFERED and (entry := entry_for(piece, name)):
                spell = spell_of(entry)
                if spell.cost != "reaction" and payment_for(self.state, piece, spell):
                    yield spell_use(self.state, piece, entry), True

    @cached_property
    def _keeps_concentration(self) -> bool:
        """It gives up only a fixed zone that no foe is in."""
        name = self.piece.concentrating_on
        for zone in self.state.spell_zones:
            rule, area = zone.deed.zone, zone.deed.area
            if (zone.source, zone.deed.name) == (self.piece.name, name) and rule and area:
                follows = rule.moves or area.shape == "emanation"
                return bool(follows) or any(foe.name in zone.inside for foe in self.foes)
        return name is not None

    def command(self, option: Option, targets: Sequence[str] = (), **more: str) -> Call:
        deed = option.use.deed
        if targets:
            more["target"] = (";" if "," in "".join(targets) else ",").join(targets)
        if option.listed:
            return self.call("5e cast", spell=deed.name, **more)
        if is_strike(deed) and len(targets) == 1:
            return self.call("attack", with_=deed.name, **more)
        return self.call("5e use", feature=deed.name, **more)

    def label(self, option: Option, targets: Iterable[str] = (), word: str = "on") -> str:
        deed, whom = option.use.deed, ", ".join(targets)
        verb = "move" if option.use.again else "cast" if deed.is_spell else "use"
        aimed = whom and whom != self.piece.name
        return f"{verb} {deed.name} {word} {whom}" if aimed else f"{verb} {deed.name}"

    # Its way of fighting

    @cached_property
    def favourite_range(self) -> float:
        """That of its best attack at will, or 0 if that is made in melee."""
        piece = self.piece

        def strength(deed: Deed) -> float:
            bias = CANTRIP_BIAS if deed.is_spell else BOW_BIAS
            return action_damage(piece, deed) * (bias if is_shot(deed) else 1)

        own = (zone.deed.area for zone in self.state.spell_zones if zone.source == piece.name)
        if piece.has("raging") or any(area and area.shape == "emanation" for area in own):
            return 0
        usual = (use.deed for use in usual_attacks(self.state, piece))
        best = max(usual, key=lambda deed: (strength(deed), raw_damage(deed)), default=None)
        return (best.range or 0) if best and is_shot(best) else 0

    @cached_property
    def feet_left(self) -> float:
        return max(self.planner.speed(), self.planner.fly_speed() or 0)

    def gap(self, other: Combatant) -> float:
        """In feet. With no map, any piece that it is not next to is one short move away."""
        if self.state.has_map:
            return self.battlefield.distance(self.piece, other)
        near = other.name == self.piece.name or self.battlefield.in_reach(self.piece, other)
        return CELL_FEET if near else 2 * CELL_FEET

    @cached_property
    def allies(self) -> list[Combatant]:
        return [ally for ally in super().allies if not self.state.is_off_board(ally)]

    # The scale of the fight

    def turn_of(self, ally: Combatant) -> float:
        """What one turn of the ally's usual attacks gains."""
        health = fmean(max(1, foe.hp) for foe in self.targets) if self.targets else 1
        return USUAL_CHANCE * min(1, usual_damage(ally) / health)

    @cached_property
    def turn(self) -> float:
        return self.turn_of(self.piece)

    @cached_property
    def standing(self) -> list[Combatant]:
        """The piece and its nearest allies that can act."""
        able = (ally for ally in self.allies if not ally.incapacitated)
        return sorted(able, key=self.gap)[:6]

    @cached_property
    def _side_damage(self) -> float:
        return max(1, USUAL_CHANCE * sum(map(usual_damage, self.standing)))

    @cached_property
    def rounds(self) -> float:
        """How many more rounds the fight is likely to last."""
        return min(MOST_ROUNDS, sum(foe.hp for foe in self.targets) / self._side_damage)

    def round_share(self, foe: Combatant) -> float:
        """Under 1 for a foe that will last so long that losing a round matters less to it."""
        return min(1, MOST_ROUNDS * self._side_damage / max(1, foe.hp))

    def price(self, use: Use) -> float:
        """What it gives up by spending the slot or the daily use."""
        deed, piece = use.deed, self.piece
        if not (use.slot or (deed.uses and not use.again)):
            return 0
        last_shield = use.slot and sum(piece.slots) == 1 and entry_for(piece, SHIELD)
        return self.turn * (SLOT_PRICE + LEVEL_PRICE * use.slot + bool(last_shield))
