"""One piece's turn in a war: where it heads, and which deeds and paces it considers."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from functools import cached_property
from typing import ClassVar, cast

from rules.commands.command import Call
from rules.geometry.cells import CELL_FEET, cell_name
from rules.state.position import Question
from rules.systems.wars.autoplay import ferries
from rules.systems.wars.autoplay.deeds import Deeds
from rules.systems.wars.autoplay.front import ALARM, LATE, Front
from rules.systems.wars.autoplay.odds import effects_of, rough_share, worth_of
from rules.systems.wars.autoplay.powers import power_to_use
from rules.systems.wars.autoplay.regions import gait_of
from rules.systems.wars.autoplay.shopping import Order, building_order, unit_order
from rules.systems.wars.battlefield import WarsBattlefield
from rules.systems.wars.budget import has_standard
from rules.systems.wars.piece import ACTIONS, Unit
from rules.systems.wars.routes import WarsPlanner
from rules.systems.wars.scores import slowed
from rules.systems.wars.state import WarsState
from rules.systems.wars.strikes import counter, strike
from rules.systems.wars.tables import UNITS
from rules.tactics.autoplay.candidates import Deed, Pace, Place
from rules.tactics.autoplay.tactician import Tactician
from rules.tactics.sides import is_neutral

# An intruder is worth this many times as much, and units this near home turn back for it.
INTRUDER, RECALL = 1.6, 2 * ALARM + 1
# What an order gains that has no effect to add up: a purchase, a power, boarding or landing.
ORDER = 0.8
DEFENDING = 0.01
# How much a unit minds the harm that it could take, for each infantry unit that it is worth.
WARINESS = 0.5
# The scorer takes a risk of 1 for certain defeat, and rules the move out.
WORST_BLOW = 0.9


class WarsTactician(Tactician[WarsState, Unit]):
    planner_type = WarsPlanner
    # The kinds of unit that it will buy.
    buys: ClassVar[Collection[str]] = UNITS

    def deeds(self) -> Iterator[Deed]:
        return iter(self._deeds)

    def paces(self) -> Iterator[Pace]:
        """A double move only when there is nothing to do, and no foe to meet on the way."""
        piece = self.piece
        if piece.building or not piece.at or not piece.actions:
            return
        if piece.acted and not piece.hidden:
            return
        if piece.can("transport") and not self.objectives():
            return
        speed, room = self.planner.speed(), self.front.room(piece)
        if piece.actions == ACTIONS and self.battlefield.threats_to(piece):
            # One step always fits a budget, and provokes nobody.
            yield Pace(self.planner, budget=0.5, provokes=False)
        if self._deeds:
            yield Pace(self.planner)
        elif piece.actions == ACTIONS and (room >= 2 * speed or piece.can("transport")):
            yield Pace(WarsPlanner(self.known, piece, "double"), options={"pace": "double"})
        elif room < 0 or not (any(map(self.danger, self.foes)) and self.front.holds_back(piece)):
            yield Pace(self.planner)
        elif room > 1:
            # One diagonal step can shorten a range by 2.
            yield Pace(self.planner, budget=min(speed, room - 1))

    def uses(self, deed: Deed, place: Place) -> float:
        if place.pace and (self.piece.actions < ACTIONS or place.pace.options):
            return 0
        if deed.target and place.stand and not deed.melee:
            nearest, _ = self.state.figures.range_of(self.piece.kind)
            return self.front.apart(place.stand.at, deed.target.stand.at) >= nearest
        return 1

    def objectives(self) -> list[Unit]:
        return self._objectives

    @property
    def targets(self) -> list[Unit]:
        """For a ranged unit that has no shot yet, what to get in range of."""
        return self._objectives[:2]

    def shooting_range(self) -> float:
        furthest = self.front.range(self.piece)
        return furthest * CELL_FEET if furthest > 1 else 0

    def danger(self, foe: Unit) -> float:
        if is_neutral(foe.side) or not self.state.can_attack(foe):
            return 0
        return rough_share(self.state.figures, foe, self.piece) * self._stake

    def free_attack(self, foe: Unit) -> float:
        return min(WORST_BLOW, self.danger(foe) / WARINESS)

    def stride(self, piece: Unit) -> float:
        return (self.front.stride(piece) - 1) * CELL_FEET * self.state.can_attack(piece)

    def worth(self, piece: Unit) -> float:
        if is_neutral(piece.side) and not piece.can("blockade"):
            return 0
        if piece.can("command"):
            return worth_of(self.state.figures, piece) * max(1, self.state.round / LATE) ** 2
        return worth_of(self.state.figures, piece) * (INTRUDER if self.front.intrudes(piece) else 1)

    def answer(self, question: Question) -> str:
        """It lets a foe go by if the counter would cost more than the free attack gains."""
        step = next(step for step in self.state.pending if step.question == question)
        piece, foe = self.piece, self.state.pieces.get(step.other or "")
        if foe is None or piece.training.reflexes:
            return super().answer(question)
        blow = effects_of(strike(self.battlefield, piece, [foe], ""))
        answers = map(effects_of, counter(self.battlefield, foe, piece))
        gain = sum(effect.harm for effect in blow) * self.worth(foe)
        loss = sum(effect.harm for answer in answers for effect in answer) * self.worth(piece)
        return "yes" if gain >= loss else "no"

    def passes(self, other: Unit) -> bool:
        return self.battlefield.may_pass(self.piece, other)

    def stops_on(self, other: Unit) -> bool:
        return self.battlefield.may_share(self.piece, other)

    def gait(self) -> Hashable:
        return gait_of(self.piece), slowed(self.state, self.piece), self.front.regions.layout

    def scenery(self) -> Iterable[Unit]:
        return self.front.regions.fixtures

    @classmethod
    def priority(cls, piece: Unit) -> int:
        """A unit finishes its turn first. Shots come before blows, and landings after sailing."""
        if not piece.actions or piece.acted:
            return 9
        if piece.aboard or piece.can("transport"):
            return 7 if piece.aboard else 6
        if piece.actions < ACTIONS:
            return 0
        if piece.can("build") or piece.can("create-unit"):
            return 1 if piece.can("build") else 2
        if piece.can("ranged") or piece.can("blast"):
            return 3
        return 8 if piece.building else 5 if piece.can("capture") else 4

    @cached_property
    def battlefield(self) -> WarsBattlefield:
        if self.piece.building or self.piece.aboard:
            return WarsBattlefield.seen_by(self.known, self.piece)
        return cast(WarsPlanner, self.planner).battlefield

    @cached_property
    def front(self) -> Front:
        return Front(self.battlefield, self.piece.side, self.foes)

    @cached_property
    def foes(self) -> list[Unit]:
        """Nearest first, without roads, which are nobody's target."""
        piece, apart = self.piece, self.battlefield.space.cells_between
        here = self.state.pieces[piece.aboard].square if piece.aboard else piece.square
        others = (p for p in self.battlefield.pieces.values() if p.side != piece.side and p.at)
        found = (other for other in others if not other.secret and not other.can("road"))
        return sorted(found, key=lambda other: apart(here, other.square))

    @cached_property
    def _stake(self) -> float:
        return WARINESS * worth_of(self.state.figures, self.piece)

    @cached_property
    def _deeds(self) -> list[Deed]:
        piece = self.piece
        deeds = list(self._power()) if piece.can("command") else []
        if piece.aboard:
            return list(self._landing()) if piece.actions else []
        if not has_standard(piece):
            return deeds
        front, walks = self.front, piece.actions == ACTIONS and not piece.building
        maker = Deeds(front, piece, self.call, int(self.planner.speed()) if walks else 0)
        if piece.can("create-unit"):
            deeds += self._purchase("create", unit_order(front, piece, self.buys))
        if piece.can("build"):
            deeds += self._purchase("build", building_order(front, piece))
        deeds += maker.attacks(self._quarry())
        deeds += (*maker.captures(), *maker.mending(), *maker.hiding())
        if self._ferry and front.apart(piece.square, self._ferry.square) <= front.stride(piece):
            deeds.append(maker.beside("load", self._ferry, "board", gain=ORDER))
        if not walks and not piece.building and not piece.hidden and front.room(piece) < 0:
            deeds.append(Deed("defend", self.call("wars defend"), gain=DEFENDING))
        return deeds

    def _power(self) -> Iterator[Deed]:
        if name := power_to_use(self.front):
            call = Call(path="wars power", options={"name": name})
            yield Deed(f"order a {name}", call, gain=ORDER, free=True)

    def _purchase(self, verb: str, order: Order | None) -> Iterator[Deed]:
        if order:
            feat = {"feat": order.feat} if order.feat else {}
            call = self.call(f"wars {verb}", kind=order.kind, at=cell_name(order.at), **feat)
            yield Deed(f"{verb} {order.kind}", call, gain=ORDER)

    def _landing(self) -> Iterator[Deed]:
        transport = self.state.pieces[self.piece.aboard or ""]
        if cell := ferries.landing(self.front, self.piece, transport):
            where = cell_name(cell)
            yield Deed(f"land at {where}", self.call("wars unload", to=where), gain=ORDER)

    def _quarry(self) -> list[Unit]:
        """What it may attack: a wall only when the wall is what it is heading for."""
        walls = [goal for goal in self._objectives[:1] if goal.can("blockade")]
        return [foe for foe in self.front.enemies if self.piece.can_hit(foe)] + walls

    @cached_property
    def _ferry(self) -> Unit | None:
        """The transport that it should board, if it needs one."""
        ships = ferries.transports_for(self.front, self.piece)
        return ships[0] if ships and ferries.is_stranded(self.front, self.piece) else None

    @cached_property
    def _objectives(self) -> list[Unit]:
        piece, front = self.piece, self.front
        if piece.building or not piece.at:
            return []
        if piece.can("transport"):
            return ferries.course(front, piece)
        region = front.regions.around(piece, piece.square)
        goals = front.nearest(piece.square, front.goals(piece, region))
        if not goals:
            walls = [p for p in self.foes if p.can("blockade") and region.reaches(p.square)]
            return [self._ferry] if self._ferry else (walls or front.enemies)[:1]
        intruders = list(filter(front.intrudes, goals))
        if intruders and front.from_home(piece) <= (ALARM if front.is_late else RECALL):
            return intruders[:1]
        if front.is_late and (homes := [goal for goal in goals if goal.can("command")]):
            return homes[:1]
        if piece.can("capture"):
            prizes = [goal for goal in goals if goal.building and not front.is_guarded(goal)]
            return (prizes or goals)[:1]
        return goals[:1]
