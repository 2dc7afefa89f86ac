"""The ways in which an army could spend its actions: wheeling, marching, charging, attacking."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from rules.systems.skirmish.autoplay.exchange import Exchange
from rules.systems.skirmish.autoplay.marches import Marches
from rules.systems.skirmish.autoplay.odds import halves_in, is_shooter
from rules.systems.skirmish.autoplay.poses import Pose
from rules.systems.skirmish.conduct import ACTIONS, Aim
from rules.systems.skirmish.formations import plan_fallback, room_to_wheel
from rules.systems.skirmish.piece import Army
from rules.systems.skirmish.shapes import Facing

# What it gains to be one move nearer to a foe, and the least that any move must gain.
PROGRESS, RESTLESSNESS = 0.04, 0.002
# The cost of a way over spikes, or through a foe's threat.
RISKY_WAY = 0.12
# How many foes it thinks of closing with, and how many places it weighs for each kind of move.
QUARRIES, PLACES = 3, 3


class Plan(NamedTuple):
    """A wheel to `turn`, then a move to the pose if it `moves`, then the attack.

    ready: whether a standard action is left after the wheel and the move.
    bonus: its progress toward a foe, less the risks of getting there.
    """

    pose: Pose
    aim: Aim | None
    ready: bool
    bonus: float = 0
    turn: Facing | None = None
    moves: bool = False


class Plans:
    """With `rooted` the army stays where it is, and with `fleeing` it makes away from its foes."""

    def __init__(self, exchange: Exchange, *, rooted: bool = False, fleeing: bool = False) -> None:
        self.exchange, self.here, self.army = exchange, exchange.here, exchange.here.army
        self._rooted, self._fleeing = rooted or not self.army.pace, fleeing
        self._shoots = is_shooter(self.army)
        self._pace = max(2, halves_in(self.army.pace) - 1)

    def score(self, plan: Plan) -> float:
        return plan.bonus + self.exchange.score(plan.pose, plan.aim, ready=plan.ready)

    @cached_property
    def idle(self) -> Plan:
        return Plan(self.here, None, self.army.has_standard)

    @cached_property
    def ranked(self) -> list[tuple[float, Plan]]:
        """Each plan with its score, best first."""
        plans = [self.idle, *self.attacks(self.idle)]
        if not (self._rooted or self.army.rooted):
            plans += self._withdrawals() if self.army.tactic == "withdrawal" else self._maneuvers()
        return sorted(((self.score(plan), plan) for plan in plans), key=lambda entry: -entry[0])

    @property
    def lost(self) -> bool:
        """Whether no way is open to any of the nearest foes."""
        return not self._engaged and not self._distances

    def attacks(self, plan: Plan) -> Iterator[Plan]:
        """The plan with each weapon's best attack added."""
        exchange, pose = self.exchange, plan.pose
        for weapon in exchange.weapons(pose.army) if plan.ready else ():
            shoots = pose.army.phase_of(weapon) == "ranged"
            near = (n for n, foe in exchange.foes.items() if shoots or pose.gap(foe.pose) <= 2)
            aims = [Aim(target=name, weapon=weapon) for name in near]
            values = [exchange.dealt(pose, aim) for aim in aims]
            if any(values):
                risk = exchange.free_attacks(pose) if shoots else 0
                yield plan._replace(aim=aims[values.index(max(values))], bonus=plan.bonus - risk)

    def backsteps(self, army: Army) -> Iterator[Plan]:
        """Stepping back under a Withdrawal, and then shooting."""
        marches = Marches(self.exchange, self.here._replace(army=army), 1)
        for pose in marches.poses(marches.backstep()):
            yield from self.attacks(Plan(pose, None, ready=True, moves=True))

    def _withdrawals(self) -> Iterator[Plan]:
        return self.backsteps(self.army) if not self.army.conduct.acted else iter(())

    @cached_property
    def _engaged(self) -> bool:
        masks, foes = self.exchange.masks, self.exchange.foes.values()
        return any(self.here.touch(masks, foe.pose)[0] for foe in foes)

    @cached_property
    def _quarries(self) -> list[Pose]:
        """The nearest foes. Those that are routing count only if no other is left."""
        foes = [foe.pose for foe in self.exchange.foes.values()]
        return ([pose for pose in foes if not pose.army.has("routing")] or foes)[:QUARRIES]

    @cached_property
    def _marches(self) -> Marches:
        exchange, army = self.exchange, self.army
        fallback = plan_fallback(exchange.battlefield, army)
        start = Pose.of(exchange.masks, fallback.stand_in(army)) if fallback else self.here
        return Marches(exchange, start, army.conduct.actions)

    @cached_property
    def _distances(self) -> list[int]:
        return self._marches.distances(self._quarries, self._pace)

    def _maneuvers(self) -> Iterator[Plan]:
        exchange, army, actions = self.exchange, self.army, self.army.conduct.actions
        cost = RESTLESSNESS + exchange.free_attacks(self.here)
        for plan in self._moves(self._marches, self._distances, actions):
            yield plan._replace(bonus=plan.bonus - cost)
        if actions >= ACTIONS and "melee" in exchange.weapons(army) and not self._fleeing:
            yield from (plan._replace(bonus=plan.bonus - cost) for plan in self._charges())
        beside = (foe.pose for foe in exchange.foes.values() if self.here.gap(foe.pose) <= 2)
        ways = dict.fromkeys(self.here.way_to(foe) for foe in (*beside, self._quarries[0]))
        for way in ways:
            if way != army.facing and not self._fleeing:
                yield from self._wheels(way, cost)

    def _wheels(self, way: Facing, leaving: float) -> Iterator[Plan]:
        exchange, army, actions = self.exchange, self.army, self.army.conduct.actions - 1
        room = room_to_wheel(exchange.battlefield, army, way)
        if room is None:
            return
        turned = army.model_copy(update={"facing": way, "at": room.at, "body": room.body})
        marches = Marches(exchange, Pose.of(exchange.masks, turned), actions)
        distances = marches.distances(self._quarries, self._pace)
        bonus = self._progress(marches.start, distances) - RESTLESSNESS
        still = Plan(marches.start, None, bool(actions) and army.has_standard, bonus, way)
        yield still
        yield from self.attacks(still)
        for plan in self._moves(marches, distances, actions) if actions else ():
            yield plan._replace(turn=way, bonus=plan.bonus - leaving)

    def _moves(self, marches: Marches, distances: list[int], actions: int) -> Iterator[Plan]:
        for spent in range(1, actions + 1):
            ready = spent < actions and self.army.has_standard
            places = marches.within[spent] & ~marches.within[spent - 1]
            chosen = self._nearest(marches, distances, places)
            if self._fleeing or (self._shoots and ready):
                chosen |= marches.spread() & places
            if not (self._fleeing or self._shoots) and ready:
                chosen |= self._contacts(marches) & places
            for pose in marches.poses(chosen):
                bonus = self._progress(pose, distances) - self._risk(marches, pose)
                plan = Plan(pose, None, ready, bonus, moves=True)
                yield from list(self.attacks(plan)) or [plan]

    def _charges(self) -> Iterator[Plan]:
        marches, exchange = self._marches, self.exchange
        for name, foe in islice(exchange.foes.items(), QUARRIES + 1):
            places = marches.touching(foe.pose, self.army.facing) & marches.within[ACTIONS]
            if not places or marches.start.touch(exchange.masks, foe.pose)[0]:
                continue
            poses = sorted(
                marches.poses(places), key=lambda p: -p.touch(exchange.masks, foe.pose)[0]
            )
            for pose in islice((p for p in poses if marches.can_charge(p.corner)), PLACES):
                bonus = self._progress(pose, self._distances) - self._risk(marches, pose)
                yield Plan(pose, Aim(target=name, charge=True), False, bonus, moves=True)

    def _contacts(self, marches: Marches) -> int:
        places = 0
        for foe in self.exchange.foes.values():
            places |= marches.touching(foe.pose, marches.start.army.facing)
        return places

    def _nearest(self, marches: Marches, distances: list[int], places: int) -> int:
        """A few of those places that are nearest to a foe, and the nearest with a safe way."""
        chosen = 0
        for among in {places, places & ~marches.risky} if not self._fleeing else ():
            best = next((level & among for level in distances[:-1] if level & among), 0)
            chosen |= marches.masks.of(islice(marches.masks.cells(best), PLACES))
        return chosen

    def _risk(self, marches: Marches, pose: Pose) -> float:
        risky = marches.risky >> marches.masks.offset(pose.corner) & 1
        return RISKY_WAY * self.exchange.wariness * risky

    def _progress(self, pose: Pose, distances: list[int]) -> float:
        if self._fleeing:
            gaps = (min(p.gap(foe) for foe in self._quarries) for p in (pose, self.here))
            return 10 * PROGRESS * (next(gaps) - next(gaps)) / self._pace
        if not self._distances or (self._shoots and self._has_shot):
            return 0
        place = 1 << self.exchange.masks.offset(pose.corner)
        left = next((n for n, level in enumerate(distances) if level & place), None)
        gained = len(self._distances) - 1 - left if left is not None else -self._pace
        if self._shoots:
            # Getting nearer than its range is no use, unless a wall hides the foe.
            gained = min(
                gained, max(2, self.here.gap(self._quarries[0]) - halves_in(self.army.range) + 4)
            )
        return PROGRESS * gained / self._pace

    @cached_property
    def _has_shot(self) -> bool:
        return any(self.attacks(self.idle._replace(ready=True)))
