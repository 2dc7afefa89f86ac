"""A fifth edition piece's ways to move, and its deeds gathered together."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from rules.engine.system import AnySystem
from rules.geometry.cells import CELL_FEET, Cell
from rules.state.position import Question
from rules.systems.fifth.autoplay import answers, maneuvers
from rules.systems.fifth.autoplay.estimates import guessed_sheet, weapons_of
from rules.systems.fifth.autoplay.hazards import bearable_feet, zone_risks
from rules.systems.fifth.autoplay.offense import Offense
from rules.systems.fifth.autoplay.outlook import Option, Outlook
from rules.systems.fifth.autoplay.support import Support, mark
from rules.systems.fifth.battlefield import melee_reach
from rules.systems.fifth.casting import entry_for, prepared, spell_of
from rules.systems.fifth.economy import action_payment, has_bonus_action
from rules.systems.fifth.features import bonus_action_options
from rules.systems.fifth.movement import FifthPlanner
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.state import FifthState, SpellZone
from rules.systems.fifth.targeting import is_harmful, longest_range
from rules.tactics.autoplay.candidates import Choice, Deed, Pace, Place
from rules.tactics.autoplay.tactician import GRADE_SHARES
from rules.visibility.known import Known

# What a move must gain. A second in a row, or a Dash or a Disengage, must gain more.
MOVE_PRICE, SECOND_PRICE = 0.008, 0.02
# What is left of a foe's danger for a piece that means to stand next to it.
BOLDNESS = 0.2
MOST_STEPS = 24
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
        if not self._is_able:
            return
        yield from maneuvers.recoveries(self)
        yield from maneuvers.features(self)
        for option in self.options:
            yield from self._deeds_of(option)

    @property
    def _is_able(self) -> bool:
        return not (self.piece.incapacitated or self.state.is_off_board(self.piece))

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
        if self._is_able:
            for option in self.options:
                yield from Offense(self, option).throws()
            yield from maneuvers.leftovers(self)

    def is_armed(self, deeds: Sequence[Deed]) -> bool:
        return bool(self.piece.action)

    def uses(self, deed: Deed, place: Place) -> float:
        """A deed's effects already count the further attacks of its action."""
        if place.pace is None or place.pace.first is None:
            return 1
        if self._is_quick(place.pace.first.label):
            return int(deed.tag not in BONUS_PAYMENTS)
        return int(deed.tag == "bonus_action")

    # Moves

    def paces(self) -> Iterator[Pace]:
        piece = self.piece
        if self.state.is_off_board(piece) or not piece.best_speed or self._is_done():
            return
        if not self.state.has_map:
            # Here a move's risk is not worked out, so it stays by a foe that it is next to.
            free = self.feet_left and not self.battlefield.threats_to(piece)
            yield from [Pace(self.planner)] if free else []
            return
        bearable = bearable_feet(self)
        price = SECOND_PRICE if piece.run_from else MOVE_PRICE
        if self.feet_left:
            yield Pace(self.planner, budget=bearable, price=price)
        slips_away = piece.has("disengaged") or (piece.knows("Flyby") and piece.can_fly)
        pinned = self.feet_left and self.battlefield.threats_to(piece) and not slips_away
        if pinned and self._can_take("disengage") and (self._flees or self._is_quick("disengage")):
            first = self._basic("disengage")
            yield Pace(self.planner, provokes=False, first=first, price=price + MOVE_PRICE)
        elif self._can_take("dash") and bearable is None and self._wants_to_dash():
            faster = FifthPlanner(self.known, piece.model_copy(update={"dashes": piece.dashes + 1}))
            yield Pace(faster, first=self._basic("dash"), price=price + MOVE_PRICE)

    def _is_done(self) -> bool:
        """Most turns end beside a foe, and there it saves time not to look for a move."""
        if self.piece.action or self._flees or not self.has_closed():
            return False
        aimed = (longest_range(o.use.deed) or o.use.deed.area for o in self.options)
        return not any(aimed) and not self.shooting_range()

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
        thrown = (o.use.deed.range or 0 for o in self.options if Offense(self, o).is_sidearm)
        farthest = 0 if self._is_quick("dash") else max(thrown, default=0)
        feet = max(self.favourite_range, farthest, self._reach)
        if self.feet_left < 2 * CELL_FEET:
            return not self.battlefield.within(self.piece, self.foes[0], int(feet))
        return self.gap(self.foes[0]) > self.feet_left + feet

    @cached_property
    def _reach(self) -> int:
        """That of its weapons that do damage. A roper's tentacles only hold."""
        damaging = (weapon for weapon in weapons_of(self.piece) if weapon.damage)
        return max([CELL_FEET, *map(melee_reach, damaging)])

    def has_closed(self) -> bool:
        return any(self.battlefield.in_reach(self.piece, f, self._reach) for f in self.foes[:1])

    @property
    def _flees(self) -> bool:
        return self.health() <= self.style.flees_at

    def barred(self) -> Iterator[Cell]:
        """A frightened piece cannot go nearer to what it fears."""
        board, space, here = self.state.board, self.battlefield.space, self.piece.stand
        for foe in self.battlefield.feared(self.piece):
            steps, gap = min(MOST_STEPS, 2 * self.piece.best_speed // CELL_FEET), self.gap(foe)
            for tile in board.tiles.within(board.tiles.at(space.centre(here)), steps + here.span):
                place = board.grid.at(board.tiles.centre(tile))
                if space.feet(here._replace(at=place), foe.stand) < gap:
                    yield place

    def danger(self, foe: Combatant) -> float:
        """A bold piece that fights in melee has no use for a safer place."""
        bold = self.style.caution < 1 and not self.shooting_range()
        return super().danger(foe) * (BOLDNESS if bold else 1)

    def shooting_range(self) -> float:
        """With Flyby, a piece that has struck gets out of reach until its next turn."""
        piece = self.piece
        swoops = piece.knows("Flyby") and piece.flying_speed and piece.attacks_made
        return self.favourite_range or (piece.flying_speed / 2 if swoops else 0)

    def passes(self, other: Combatant) -> bool:
        return other.side == self.piece.side or other.incapacitated

    def hazards(self) -> Mapping[Cell, float]:
        return {**super().hazards(), **zone_risks(self, ("enters", "step", "start", "end"))}

    def lasting_hazards(self) -> Mapping[Cell, float]:
        return zone_risks(self, ("start", "end"))
