"""The orders that would suit the moment, each with what it is expected to gain."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from rules.refusals import Illegal
from rules.systems.skirmish.autoplay.exchange import LATER
from rules.systems.skirmish.autoplay.odds import chance, is_shooter
from rules.systems.skirmish.autoplay.plans import Plan, Plans
from rules.systems.skirmish.autoplay.poses import Pose
from rules.systems.skirmish.charges import ordered_charge
from rules.systems.skirmish.conduct import Order
from rules.systems.skirmish.formations import FORMATIONS, body_for, room_for, rooms_in_place
from rules.systems.skirmish.morale import morale_for, morale_of
from rules.systems.skirmish.piece import Army
from rules.systems.skirmish.requirements import NEEDS, knows
from rules.systems.skirmish.routes import SkirmishPlanner
from rules.systems.skirmish.strikes import melee_actions
from rules.systems.skirmish.tactics import DEFENSES, MANEUVERS, TACTICS

POSTURES = (
    ("standard", ""),
    ("full-defense", ""),
    ("defensive-wall", ""),
    ("shield-wall", "front"),
    ("shield-wall", "above"),
    ("cautious-combat", ""),
    ("feint", ""),
    ("pike-square", ""),
)
# The least that an order must gain.
WORTH_ORDERING = 0.003
# What it gains to go back to Standard or to closed formation when nothing else tells.
TIDINESS = 0.004
# For each maneuver, the share of a round of the foe's blows that it saves, and the share that it
# adds to each ally's blows.
HOLDS = {"disarm": (1, 0), "trip": (0.45, 0.45), "overrun": (0.45, 0.45), "sunder": (0.6, 0)}
HELD = ("disarmed", "prone", "sundered")
# How many times an army that is weak enough to rout is expected to check for it.
ROUT_CHECKS = 1.5


class Proposal(NamedTuple):
    gain: float
    order: Order


class Orders:
    """What `leader`'s commander could order for the army that the plans are for."""

    def __init__(self, plans: Plans, leader: Army) -> None:
        self.plans, self.exchange, self.army, self.leader = (
            plans,
            plans.exchange,
            plans.army,
            leader,
        )
        self.round = self.exchange.state.round
        self.score, self.best = plans.ranked[0]

    def proposals(self) -> Iterator[Proposal]:
        found = (*self._postures(), *self._formations(), *self._charges(), *self._close_work())
        for gain, order in (*found, *self._spellbreakers(), *self._withdrawal()):
            if gain > WORTH_ORDERING:
                yield Proposal(gain * self.heeds(order), order)

    def can_take(self, order: Order) -> bool:
        needs = TACTICS[order.tactic].needs
        return knows(self.army, self.leader, order) and not any(NEEDS[n](self.army) for n in needs)

    def heeds(self, order: Order) -> float:
        bonus = morale_for(self.army, self.leader, order.tactic, self.round)
        return chance(bonus.total - TACTICS[order.tactic].dc)

    def _under(self, order: Order, round_: int | None = None) -> Army:
        given = order.model_copy(update={"round": self.round if round_ is None else round_})
        return self.army.model_copy(update={"tactic": order.tactic, "order": given})

    def _scored(self, plan: Plan, order: Order, round_: int | None = None) -> float:
        """The plan's score if the army, as the plan has it, were under that order."""
        heeding = self._under(order, round_)
        if plan.pose.army is not self.army:
            heeding = plan.pose.army.model_copy(
                update={"tactic": order.tactic, "order": heeding.order}
            )
        return self.plans.score(plan._replace(pose=plan.pose._replace(army=heeding)))

    def _postures(self) -> Iterator[Proposal]:
        army, idle = self.army, self.plans.idle
        # A maneuver takes the place of its blows, and so is given up unless it is ordered again.
        wrestling = army.tactic == "combat-maneuver" and not any(self._holds(army.order.form))
        for tactic, form in POSTURES:
            order = Order(tactic=tactic, form=form)
            if (tactic, form) == (army.tactic, army.order.form) or not self.can_take(order):
                continue
            if tactic == "feint" and not (self.best.aim and self.best.aim.weapon == "melee"):
                continue
            score = self._scored(self.best, order)
            if tactic == "pike-square" and self.best is not idle:
                score = max(score, self._scored(idle, order))
            gain = score - self.score + self._nerve(tactic) - self._nerve(army.tactic)
            if tactic == "standard":
                gain += TIDINESS + wrestling
            yield Proposal(gain, order)

    def _nerve(self, tactic: str) -> float:
        """What a tactic's morale bonus is worth to an army that is hurt enough to rout."""
        army = self.army
        if not TACTICS[tactic].morale or 2 * army.soldiers > army.full_strength:
            return 0
        hurt = any(self.exchange.danger(name, self.best.pose) for name in self.exchange.foes)
        saved = TACTICS[tactic].morale / 20 * ROUT_CHECKS * hurt
        return self.exchange.wariness * saved * self.exchange.odds.value(army, math.inf)

    def _formations(self) -> Iterator[Proposal]:
        army, exchange = self.army, self.exchange
        form = "hedgehog" if army.formation == "closed" else "closed"
        order = Order(tactic="change-formation", form=form)
        if army.pinned or not self.can_take(order):
            return
        body = body_for(army, form)
        room = next(rooms_in_place(exchange.battlefield, army, body), None)
        if room is None and form == "closed":
            room = room_for(exchange.battlefield, army, body)
        if room is None:
            return
        shape = {"at": room.at, "body": room.body, "squares": len(room.body)}
        formed = army.model_copy(
            update=shape | {"formation": FORMATIONS[form], "density": army.density_in(form)}
        )
        still = Plan(Pose.of(exchange.masks, formed), None, ready=True)
        attacks = list(self.plans.attacks(still))
        gain = max(map(self.plans.score, [still, *attacks])) - self.score
        gain -= exchange.free_attacks(exchange.here)
        if form == "hedgehog":
            # It takes another order to move again, so it is only for a fight that has come.
            gain = gain - 5 * TIDINESS if attacks else 0
        elif army.formation == "hedgehog" and not self.best.aim:
            gain = 1
        elif army.formation != "hedgehog" and not self.best.aim:
            gain = 5 * TIDINESS
        yield Proposal(gain, order.model_copy(update={"at": room.at}))

    def _charges(self) -> Iterator[Proposal]:
        aim = self.best.aim
        if not (aim and aim.charge):
            return
        foe, end = self.exchange.foes[aim.target].pose.army, self.best.pose.corner
        for tactic, gain in (("furious-charge", 1), ("overwhelming-onslaught", 10)):
            order = Order(tactic=tactic, targets=(foe.name,), at=end)
            if self.can_take(order) and (tactic == "furious-charge" or foe.tactic in DEFENSES):
                yield Proposal(self._scored(self.best, order) - self.score + gain * TIDINESS, order)

    def rides(self, planner: SkirmishPlanner) -> Iterator[Proposal]:
        """Cavalry Charges past any two of the nearest foes."""
        exchange, order = self.exchange, Order(tactic="cavalry-charge")
        if not self.can_take(order) or NEEDS["ride-by-attack"](self.leader):
            return
        near = [f.pose for f in exchange.foes.values() if self._is_on_its_way(f.pose)]
        for pair in combinations(near, 2):
            with suppress(Illegal):
                end = ordered_charge(planner, order, [foe.army for foe in pair]).route.cells[-1]
                pose, dealt = exchange.here.moved(exchange.masks, end), 0.0
                for foe in pair:
                    squares = min(pose.breadth(self.army.facing), foe.breadth(self.army.facing))
                    dealt += (
                        exchange.odds.blow(self.army, foe.army, squares, "flank", charge=True) / 2
                    )
                score = dealt + exchange.score(pose, None, ready=False)
                if (gain := score - exchange.free_attacks(exchange.here) - self.score) > 0:
                    targets = tuple(foe.army.name for foe in pair)
                    yield Proposal(
                        gain * self.heeds(order), order.model_copy(update={"targets": targets})
                    )

    def _is_on_its_way(self, foe: Pose) -> bool:
        here = self.exchange.here
        if self.army.facing in "ns":
            return foe.left - 1 <= here.right and here.left <= foe.right + 1
        return foe.top - 1 <= here.bottom and here.top <= foe.bottom + 1

    def _close_work(self) -> Iterator[Proposal]:
        """False Retreat and the maneuvers, against the foe that it would stand and strike."""
        aim, exchange = self.best.aim, self.exchange
        if not aim or aim.weapon != "melee" or self.best.moves or self.best.turn:
            return
        order = Order(tactic="false-retreat", targets=(aim.target,))
        threatened = exchange.foes[aim.target].pose.touch(exchange.masks, exchange.here)[0]
        if threatened and self.army.tactic != order.tactic and self.can_take(order):
            sprung = (self._scored(self.best, order, self.round - 1) - self.score) / (1 + LATER)
            yield Proposal(sprung - exchange.dealt(self.best.pose, aim), order)
        for form in MANEUVERS:
            if form != self.army.order.form:
                yield from self._holds(form)

    def _holds(self, form: str) -> Iterator[Proposal]:
        """Only where an ally can profit, or two armies could hold each other for ever."""
        aim, exchange, here = self.best.aim, self.exchange, self.exchange.here
        if not aim or form not in HOLDS:
            return
        order = Order(tactic="combat-maneuver", form=form, targets=(aim.target,))
        foe = exchange.foes[aim.target].pose
        if not self.can_take(order) or any(map(foe.army.has, HELD)):
            return
        helpers = sum(bool(ally.touch(exchange.masks, foe)[0]) for ally in exchange.allies)
        tries = melee_actions(self.army, here.touch(exchange.masks, foe)[0])
        works = _half_succeed(tries, chance(self.army.cmb - foe.army.cmd))
        (saved, added), blow = HOLDS[form], exchange.dealt(here, aim)
        gain = works * (saved * exchange.danger(aim.target, here) + added * blow * (1 + helpers))
        if helpers and gain > blow:
            yield Proposal(gain - blow, order)

    def _spellbreakers(self) -> Iterator[Proposal]:
        army, exchange = self.army, self.exchange
        if not self.can_take(Order(tactic="spellbreaker")):
            return
        aim = self.best.aim
        foe = exchange.foes[aim.target].pose.army if aim else None
        if not (aim and foe and foe.spell) or foe.phase_of("spell") != army.phase_of(aim.weapon):
            return
        if army.tactic != "spellbreaker" or foe.name not in army.order.targets:
            adv = exchange.odds.terms(army, foe, aim.weapon).adv
            spoilt = 1 - chance(foe.concentration - 10 - foe.spell.level - math.floor(adv))
            gain = spoilt * exchange.odds.value(foe, math.inf) / 4
            yield Proposal(gain, Order(tactic="spellbreaker", targets=(foe.name,)))

    def _withdrawal(self) -> Iterator[Proposal]:
        army, exchange, order = self.army, self.exchange, Order(tactic="withdrawal")
        risk = exchange.free_attacks(exchange.here)
        if not risk or not is_shooter(army) or not self.can_take(order):
            return
        bonus = morale_for(army, self.leader, order.tactic, self.round)
        wins = math.prod(
            bonus.chance_against(morale_of(f)) for f in exchange.battlefield.threats(army)
        )
        for plan in self.plans.backsteps(self._under(order)):
            # If it loses, it is struck for trying, but can then shoot without being struck again.
            held = max(
                map(self.plans.score, [self.plans.idle, *self.plans.attacks(self.plans.idle)])
            )
            gain = wins * self.plans.score(plan) + (1 - wins) * (held - risk / 2) - self.score
            yield Proposal(gain, order)


def _half_succeed(tries: int, each: float) -> float:
    """By the normal approximation, which is close enough for a choice."""
    spread = math.sqrt(2 * tries * each * (1 - each))
    short = math.ceil(tries / 2) - 0.5 - tries * each
    return math.erfc(short / spread) / 2 if spread else float(each == 1)
