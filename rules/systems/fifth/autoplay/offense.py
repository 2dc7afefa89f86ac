"""Attacks, harmful spells and areas, as the autoplayer's deeds."""

from collections.abc import Iterator
from functools import cached_property, partial

from rules.geometry.cells import CELL_FEET, Cell, Stand
from rules.systems.fifth.areas import needs_aim, starts_from_user
from rules.systems.fifth.autoplay.estimates import (
    hit_chance,
    raw_damage,
    whole_action,
)
from rules.systems.fifth.autoplay.outlook import Option, Outlook
from rules.systems.fifth.autoplay.statuses import hindrance
from rules.systems.fifth.battlefield import FifthBattlefield, is_charmed_by, melee_reach
from rules.systems.fifth.economy import is_strike
from rules.systems.fifth.effects import Deed as RuleDeed
from rules.systems.fifth.engagements import for_this_board
from rules.systems.fifth.expectation import expect, targets_of
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.requirements import plain_objection
from rules.systems.fifth.saves import immunity
from rules.systems.fifth.state import Use
from rules.systems.fifth.targeting import longest_range, objection
from rules.systems.fifth.zones import own_zone, weapon_place
from rules.tactics.autoplay.areas import MOST_AIMS, aims
from rules.tactics.autoplay.candidates import Deed, Effect

# What is left of a deed's gain if part of it needs the GM, as an attack and otherwise.
NOTED_ATTACK, NOTED = 0.95, 0.6
# The chance that a zone harms a foe again in each later round.
LINGERING = 0.5
# A foe that is down and not dead may regenerate, and only these are likely to stop that.
CAUTERISING = ("fire", "acid")
USUAL_CATCH = 2


class Offense:
    """The deeds for one harmful option."""

    def __init__(self, outlook: Outlook, option: Option) -> None:
        self.outlook, self.option, self.piece = outlook, option, outlook.piece
        self.use, self.deed = option.use, option.use.deed

    def deeds(self) -> Iterator[Deed]:
        """Those that it would move for. A piece that fights in melee does not move to throw."""
        deed, outlook = self.deed, self.outlook
        if deed.area:
            yield from self._areas() if outlook.state.has_map else self._area_with_no_map()
            return
        shoots = deed.range and (outlook.favourite_range or not self.is_sidearm)
        for foe in self._targets:
            if shoots:
                too_far = outlook.gap(foe) > (deed.range or 0) + outlook.feet_left
                yield self._single(foe, longest_range(deed) if too_far else deed.range or 0)
            elif melee_reach(deed) or not deed.range:
                yield self._single(foe, melee_reach(deed) or CELL_FEET, melee=True)

    def throws(self) -> Iterator[Deed]:
        """For a piece that has come as near as it can."""
        if self.is_sidearm:
            yield from (self._single(foe, longest_range(self.deed)) for foe in self._targets)

    @property
    def is_sidearm(self) -> bool:
        deed = self.deed
        limited = deed.level or deed.uses or deed.recharge or deed.area
        usual = deed.range and deed.damage and deed.cost == "action" and not limited
        return bool(usual) and not self.outlook.favourite_range

    @cached_property
    def _targets(self) -> list[Combatant]:
        outlook = self.outlook
        feet = longest_range(self.deed) + CELL_FEET + outlook.feet_left
        feet += self.piece.best_speed * self.piece.knows("Cunning Action")
        fit = (f for f in outlook.targets if not plain_objection(self.deed.only, self.piece, f))
        return [foe for foe in fit if outlook.gap(foe) <= feet]

    # One target, or a few

    def _single(self, foe: Combatant, feet: float, *, melee: bool = False) -> Deed:
        outlook, deed = self.outlook, self.deed
        foes = [foe, *self._further(foe)]
        names = [each.name for each in foes]
        plain = (is_strike(deed) or deed.level == 0) and len(foes) == 1
        return Deed(
            f"attack {foe.name} with {deed.name}" if plain else outlook.label(self.option, names),
            outlook.command(self.option, names),
            partial(self._aimed, foes),
            foe,
            feet,
            melee=melee,
            gain=-outlook.price(self.use),
            tag=self.option.payment,
        )

    def _further(self, first: Combatant) -> list[Combatant]:
        deed, battlefield = self.deed, self.outlook.battlefield
        if deed.repeats or deed.targets == 1:
            return []
        others = (foe for foe in self._targets if foe is not first)
        if deed.spread:
            near = [foe for foe in others if battlefield.within(first, foe, deed.spread)]
        else:
            near = [foe for foe in others if not objection(battlefield, self.piece, deed, foe)]
        return near[: deed.targets - 1]

    def _aimed(
        self, foes: list[Combatant], battlefield: FifthBattlefield, actor: Combatant
    ) -> list[Effect]:
        zone = self.use.again and own_zone(battlefield.state, actor, self.deed.name)
        if zone and zone.at:
            place = weapon_place(battlefield, Stand(zone.at), foes[0])
            if place is None or not self._can_aim(battlefield, actor, place):
                return []
        elif objection(battlefield, actor, self.deed, foes[0]):
            return []
        if actor.at != self.piece.at:
            # A charge is measured from where the move began.
            actor = actor.model_copy(update={"run_from": self.piece.at})
        return self._effects(battlefield, actor, self.use, foes)

    # Areas

    def _areas(self) -> Iterator[Deed]:
        outlook, deed, area = self.outlook, self.deed, self.deed.area
        assert area is not None
        spots = [(foe.stand.at, foe) for foe in outlook.targets[: MOST_AIMS + 1]]
        ranges = [longest_range(deed)]
        if starts_from_user(deed):
            # From further off it is safer, and from nearer it catches those behind.
            ranges = sorted({area.size, max(CELL_FEET, area.size // 10 * CELL_FEET)})
        elif area.shape != "wall" and outlook.foes:
            radius = area.size if area.shape == "sphere" else area.size // 2
            best = aims(outlook, f"burst {radius}")
            spots = best if area.affects != "foes" else best + spots
        for cell, foe in spots:
            where = foe.name if cell == foe.at else outlook.state.board.grid.name(cell)
            aim = [where] * needs_aim(deed)
            for feet in (feet for feet in ranges if outlook.gap(foe) <= feet + outlook.feet_left):
                yield Deed(
                    outlook.label(self.option, aim, "to" if self.use.again else "at"),
                    outlook.command(self.option, aim),
                    partial(self._blast, cell),
                    foe,
                    feet,
                    gain=-outlook.price(self.use),
                    tag=self.option.payment,
                )

    def _area_with_no_map(self) -> Iterator[Deed]:
        """It claims no more than two foes, and none that is next to an ally."""
        outlook, piece = self.outlook, self.piece
        use, battlefield = for_this_board(outlook.state, self.use), outlook.battlefield
        allies = [a for a in outlook.allies if a.name != piece.name and not a.dead]
        apart = (f for f in outlook.targets if not any(battlefield.in_reach(f, a) for a in allies))
        foes = [f for f in apart if not objection(battlefield, piece, use.deed, f)][:USUAL_CATCH]
        if names := [foe.name for foe in foes]:
            yield Deed(
                outlook.label(self.option, names),
                outlook.command(self.option, names),
                partial(self._effects, use=use, foes=foes),
                gain=-outlook.price(use),
            )

    def _can_aim(self, battlefield: FifthBattlefield, actor: Combatant, cell: Cell) -> bool:
        deed, feet, aim = self.deed, battlefield.space.feet, Stand(cell)
        zone = self.use.again and own_zone(battlefield.state, actor, deed.name)
        if zone and zone.at and deed.zone:
            return feet(Stand(zone.at), aim) <= deed.zone.moves
        in_range = feet(actor.stand, aim) <= longest_range(deed)
        return in_range and battlefield.has_line(actor.stand, aim)

    def _blast(self, cell: Cell, battlefield: FifthBattlefield, actor: Combatant) -> list[Effect]:
        """Nothing, if it would harm an ally."""
        if not starts_from_user(self.deed) and not self._can_aim(battlefield, actor, cell):
            return []
        use = self.use.model_copy(update={"places": (cell,) * needs_aim(self.deed)})
        caught = targets_of(battlefield, actor, use)
        for ally in (piece for piece in caught if piece.side == actor.side):
            expected = expect(battlefield, actor, use, ally)
            if expected.damage or any(expected.conditions.values()):
                return []
        zone = use.again and own_zone(battlefield.state, actor, self.deed.name)
        # A zone that is moved harms only those who were not in it.
        spared = zone.inside if zone else []
        foes = [p for p in caught if p.side != actor.side and not p.defeated]
        foes = [foe for foe in foes if foe.name not in spared and not is_charmed_by(actor, foe)]
        return self._effects(battlefield, actor, use, foes)

    # What it does to those that it reaches

    def _effects(
        self, battlefield: FifthBattlefield, actor: Combatant, use: Use, foes: list[Combatant]
    ) -> list[Effect]:
        deed = self.deed
        foes = [foe for foe in foes if immunity(actor, deed.name) not in foe.immune_to]
        scale = (NOTED_ATTACK if deed.is_attack else NOTED) if deed.note else 1
        if deed.damage and self.outlook.price(use):
            # A Fireball is wasted on one goblin.
            scale *= min(1, sum(foe.hp for foe in foes) / max(1, raw_damage(deed)))
        return [Effect(foe, scale * self._harm(battlefield, actor, use, foe)) for foe in foes]

    def _harm(
        self, battlefield: FifthBattlefield, actor: Combatant, use: Use, foe: Combatant
    ) -> float:
        deed, left = self.deed, max(1, foe.hp + foe.temp_hp)
        expected = expect(battlefield, actor, use, foe)
        if not foe.hp:
            return 1 if any(kind in (deed.damage or "") for kind in CAUTERISING) else 0.01
        lands = expected.chance if deed.is_attack or not (deed.save and deed.save.half) else 1
        harm = min(lands, expected.damage / left) * self._times
        if not harm and not any(expected.conditions.values()):
            return 0
        for other in self._action[1:]:
            reaches = self.outlook.gap(foe) <= longest_range(other) + self.outlook.feet_left
            if other is not deed and reaches:
                harm += hit_chance(other, foe) * min(1, raw_damage(other) / left)
        statuses = (effect.status for effect in deed.effects if effect.status)
        hindered = sum(expected.conditions.get(s.name, 0) * hindrance(s, foe) for s in statuses)
        # What is dealt past the foe's last hit point may go to another foe instead.
        return min(harm, 1 + harm / 10) + max(0, 1 - harm) * hindered * self.outlook.round_share(
            foe
        )

    @cached_property
    def _action(self) -> list[RuleDeed]:
        """All the attacks that its action would still hold, if this were the next."""
        payment, piece = self.option.payment, self.piece
        if payment not in ("action", "sequence"):
            return [self.deed]
        return whole_action(piece, self.deed, piece.attacks_made if payment == "sequence" else ())

    @cached_property
    def _times(self) -> float:
        """How often its damage is expected to be dealt to one foe."""
        deed = self.deed
        times: float = sum(each is deed for each in self._action)
        if deed.zone and deed.concentration and not self.use.again:
            times += LINGERING * max(0, self.outlook.rounds - 1)
        return times * (deed.targets if deed.repeats else 1)
