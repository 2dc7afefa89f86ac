"""A fifth edition piece's ways to move, and its deeds gathered together."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from rules.engine.system import AnySystem
from rules.geometry.cells import CELL_FEET, Cell
from rules.state.position import Question
from rules.systems.fifth.autoplay import answers, maneuvers
from rules.systems.fifth.autoplay.estimates import guessed_sheet, mean
from rules.systems.fifth.autoplay.offense import Offense
from rules.systems.fifth.autoplay.outlook import Option, Outlook
from rules.systems.fifth.autoplay.support import Support, mark
from rules.systems.fifth.casting import entry_for, prepared, spell_of
from rules.systems.fifth.economy import action_payment, has_bonus_action
from rules.systems.fifth.features import bonus_action_options
from rules.systems.fifth.movement import FifthPlanner
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.state import FifthState, SpellZone
from rules.systems.fifth.targeting import is_harmful
from rules.tactics.autoplay.candidates import Choice, Deed, Pace, Place
from rules.tactics.autoplay.tactician import CONDITION_RISK, GRADE_SHARES
from rules.visibility.known import Known

# What a Dash or a Disengage must gain over a plain move.
PACE_PRICE = 0.01
# A spell's zone is never thought so deadly that a piece would wait outside it for ever.
MOST_ZONE_RISK = 0.6
BONUS_PAYMENTS = ("bonus_action", "light")


class FifthTactician(Outlook):
    # Nearly every party has bows and cantrips, so waiting for a charge only gets a piece shot.
    patient_rounds = 0

    def __init__(self, system: AnySystem, known: Known[FifthState], piece: Combatant) -> None:
        super().__init__(system, known, piece)
        self.state.spell_zones = [self._recalled(zone) for zone in self.state.spell_zones]

    def _recalled(self, zone: SpellZone) -> SpellZone:
        """A monster's zone is known only by its looks, but its caster knows what it cast."""
        own = zone.source == self.piece.name and not self.piece.in_party
        if not (entry := own and entry_for(self.piece, zone.deed.name)):
            return zone
        spell = spell_of(entry)
        deed = prepared(self.piece, spell, spell.level or 0, next(iter(spell.choices), None))
        return zone.model_copy(update={"deed": deed})

    @classmethod
    def stand_in(cls, piece: Combatant) -> Combatant:
        guess = super().stand_in(piece).model_copy(update=guessed_sheet(piece))
        grade = piece.pool.grade
        guess.hp = max(grade > 0, round(guess.full_hp * GRADE_SHARES[grade]))
        return guess

    def answer(self, question: Question) -> str:
        return question.default if question.for_gm else answers.answer(self, question)

    # Deeds

    def deeds(self) -> Iterator[Deed]:
        if self.piece.at is None or self.piece.incapacitated:
            return
        yield from maneuvers.recoveries(self)
        yield from maneuvers.features(self)
        for option in self.options:
            yield from self._deeds_of(option)

    def _deeds_of(self, option: Option) -> Iterator[Deed]:
        deed = option.use.deed
        marks = [e.status for e in deed.effects if e.status and e.status.marked_damage]
        if marks and not (deed.is_attack or deed.save):
            yield from mark(self, option, marks[0])
        elif is_harmful(deed):
            yield from Offense(self, option).deeds()
        elif deed.teleport:
            yield from maneuvers.teleport(self, option)
        elif deed.name not in maneuvers.FEATURES:
            yield from Support(self, option).deeds()

    def last_resorts(self) -> Iterator[Deed]:
        if self.piece.at and not self.piece.incapacitated:
            for option in self.options:
                yield from Offense(self, option).throws()
            yield from maneuvers.leftovers(self)

    def is_armed(self, deeds: Sequence[Deed]) -> bool:
        return bool(self.piece.action)

    def uses(self, deed: Deed, place: Place) -> float:
        """A deed's effects already count the further attacks of its action."""
        if place.pace is None or place.stand is None:
            return 1
        feet = self.battlefield.space.feet
        if self._feared and any(feet(place.stand, f.stand) < self.gap(f) for f in self._feared):
            return 0
        if place.pace.first is None:
            return 1
        if self._is_quick(place.pace.first.label):
            return int(deed.tag not in BONUS_PAYMENTS)
        return int(deed.tag == "bonus_action")

    # Moves

    def paces(self) -> Iterator[Pace]:
        piece = self.piece
        cowed = self.foes and self.foes[0] in self._feared and not self.favourite_range
        if piece.at is None or not piece.best_speed or (cowed and not self._flees):
            return
        if self.feet_left:
            yield Pace(self.planner)
        if self._can_take("dash") and self._wants_to_dash():
            faster = FifthPlanner(self.known, piece.model_copy(update={"dashes": piece.dashes + 1}))
            yield Pace(faster, first=self._basic("dash"), price=PACE_PRICE)
        slips_away = piece.has("disengaged") or (piece.knows("Flyby") and piece.flying_speed)
        pinned = self.feet_left and self.battlefield.threats_to(piece) and not slips_away
        if pinned and self._can_take("disengage") and (self._flees or self._is_quick("disengage")):
            first = self._basic("disengage")
            yield Pace(self.planner, provokes=False, first=first, price=PACE_PRICE)

    def _basic(self, action: str) -> Choice:
        return Choice(self.piece.name, self.call(f"5e {action}"), action)

    def _is_quick(self, action: str) -> bool:
        return action in self._quick_actions

    @cached_property
    def _quick_actions(self) -> tuple[str, ...]:
        return bonus_action_options(self.piece) if has_bonus_action(self.piece) else ()

    def _can_take(self, action: str) -> bool:
        able = self._is_quick(action) or action_payment(self.piece, simple=True)
        return bool(able) and not self.piece.incapacitated

    def _wants_to_dash(self) -> bool:
        """Only if a plain move will not bring an attack. Walls can show that only after it."""
        if not self.foes or self._flees:
            return bool(self.foes)
        piece, foe, battlefield = self.piece, self.foes[0], self.battlefield
        stopped = self.feet_left < 2 * CELL_FEET
        usual = (o.use.deed for o in self.options if Offense(self, o).is_sidearm)
        feet = self.favourite_range or max((deed.range or 0 for deed in usual), default=0)
        if self._is_quick("dash") and not self.favourite_range:
            feet = 0
        if stopped:
            return not battlefield.within(piece, foe, int(max(feet, battlefield.reach(piece))))
        return self.gap(foe) > self.feet_left + max(feet, battlefield.reach(piece))

    @property
    def _flees(self) -> bool:
        return self.health() <= self.style.flees_at

    @cached_property
    def _feared(self) -> list[Combatant]:
        return self.battlefield.feared(self.piece)

    def shooting_range(self) -> float:
        """With Flyby, a piece that has struck gets out of reach until its next turn."""
        piece = self.piece
        swoops = piece.knows("Flyby") and piece.flying_speed and piece.attacks_made
        return self.favourite_range or (piece.flying_speed / 2 if swoops else 0)

    def passes(self, other: Combatant) -> bool:
        return other.side == self.piece.side or other.incapacitated

    def hazards(self) -> Mapping[Cell, float]:
        risks = dict(super().hazards())
        for zone in self.state.spell_zones:
            if risk := self._zone_risk(zone):
                tiles = self.state.zone_tiles(zone.name).union(zone.fringe)
                risks |= {tile: max(risks.get(tile, 0), risk) for tile in tiles}
        return risks

    def _zone_risk(self, zone: SpellZone) -> float:
        deed, source = zone.deed, self.state.pieces.get(zone.source or "")
        friendly = source is not None and source.side == self.piece.side
        if not (deed.zone and deed.area and set(deed.zone.triggers) - {"appears"}):
            return 0
        if friendly and deed.area.affects == "foes":
            return 0
        return min(MOST_ZONE_RISK, max(CONDITION_RISK, self.share(mean(deed.damage))))
