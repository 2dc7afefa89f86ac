"""An army's candidates for the autoplayer.

An army is a body with a front, so each of its deeds is the first command of a whole plan.
"""

from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from typing import Any

from rules.geometry.cells import cell_name
from rules.systems.skirmish.autoplay.exchange import Exchange
from rules.systems.skirmish.autoplay.orders import Orders
from rules.systems.skirmish.autoplay.plans import Plan, Plans
from rules.systems.skirmish.battlefield import SkirmishBattlefield, camp_of
from rules.systems.skirmish.command_range import followers
from rules.systems.skirmish.conduct import Order
from rules.systems.skirmish.piece import Army, Spell
from rules.systems.skirmish.requirements import knows
from rules.systems.skirmish.routes import SkirmishPlanner
from rules.systems.skirmish.shapes import COMPASS_WORDS
from rules.systems.skirmish.state import SkirmishState
from rules.systems.skirmish.tactics import title
from rules.tactics.autoplay.candidates import Deed, Pace
from rules.tactics.autoplay.knowledge import blank_sheet
from rules.tactics.autoplay.tactician import MOST_TARGETS, Tactician

# How much an army's own losses count, besides its style's caution. After the patient rounds they
# count for less and less, so that two wary sides always meet.
WARINESS, PATIENT_ROUNDS = 0.5, 8
RALLY_GAIN = 2
MOST_PLANS = 6
TYPICAL_RIDERS = {"soldier_hp": 20, "melee": 7, "damage": "2d8+4", "speed": 50}


class SkirmishTactician(Tactician[SkirmishState, Army]):
    planner_type = SkirmishPlanner
    planner: SkirmishPlanner
    battlefield: SkirmishBattlefield

    def deeds(self) -> Iterator[Deed]:
        army = self.piece
        if army.commander and not army.conduct.gave_order and not army.conduct.acted:
            yield from self._orders()
        if self._can_act and self.foes:
            idle = self.plans.score(self.plans.idle)
            for score, plan in self.plans.ranked[:MOST_PLANS]:
                if score > idle:
                    yield self._first_step(plan, score - idle)

    def paces(self) -> Iterable[Pace]:
        """Only to look for a foe, or for a way to one, which may lie through a door."""
        army = self.piece
        if not self._can_act or army.rooted or army.tactic == "withdrawal":
            return []
        searching = not self.foes or (self.plans.lost and bool(self.state.board.doors))
        return [Pace(self.planner, budget=army.pace)] if searching else []

    def gait(self) -> Hashable:
        return self.piece.body

    @classmethod
    def stand_in(cls, piece: Army) -> Army:
        """Everyone can count its soldiers. It is taken to have a bow only while it aims one."""
        guess: dict[str, Any] = dict(blank_sheet(Army))
        guess |= TYPICAL_RIDERS if "mounted" in piece.traits else {}
        if "caster" in piece.traits:
            guess["spell"] = Spell()
        if any(aim.weapon == "ranged" for aim in piece.conduct.aims):
            guess |= {"ranged": 3, "range": 120}
        return piece.model_copy(update=guess)

    @cached_property
    def plans(self) -> Plans:
        exchange = self._exchange_for(self.piece)
        seen = (exchange.sees(exchange.here, foe.pose) for foe in exchange.foes.values())
        return Plans(exchange, rooted=self.style.waits and not any(seen), fleeing=self._flees)

    @property
    def _can_act(self) -> bool:
        army = self.piece
        running = army.has("routing") or army.tactic == "retreat"
        return bool(army.conduct.actions) and not (running or army.conduct.aims or army.defeated)

    @property
    def _flees(self) -> bool:
        return self.health() <= self.style.flees_at

    def _exchange_for(self, army: Army) -> Exchange:
        foes = self.foes if army is self.piece else self.battlefield.foes(army)
        patience = min(1, PATIENT_ROUNDS / max(1, self.state.round))
        wariness = (WARINESS + self.style.caution) * patience**2
        return Exchange(self.battlefield, army, foes[:MOST_TARGETS], wariness)

    def _first_step(self, plan: Plan, gain: float) -> Deed:
        aim, to = plan.aim, cell_name(plan.pose.corner)
        if plan.turn:
            way = COMPASS_WORDS[plan.turn]
            return Deed(f"turn {way}", self.call("skirmish turn", facing=way), gain=gain)
        if aim and aim.charge:
            call = self.call("skirmish charge", target=aim.target, at=to)
            return Deed(f"charge {aim.target}", call, gain=gain)
        if aim and not plan.moves:
            call = self.call("attack", target=aim.target, with_=aim.weapon)
            return Deed(f"attack {aim.target}", call, gain=gain)
        return Deed(f"move to {to}", self.call("move", to=to), gain=gain)

    # Orders

    def _orders(self) -> Iterator[Deed]:
        leader, rally = self.piece, Order(tactic="rally")
        armies = [leader, *followers(self.known, leader)]
        if routing := [a for a in armies if a.has("routing") and knows(a, leader, rally)]:
            yield self._order(rally, routing, RALLY_GAIN)
        gains: dict[Order, dict[str, float]] = {}
        for army in armies:
            for gain, order in self._proposals(army):
                gains.setdefault(order, {})[army.name] = gain
        for order, by_name in gains.items():
            yield self._order(
                order, [a for a in armies if a.name in by_name], sum(by_name.values())
            )

    def _proposals(self, army: Army) -> Iterator[tuple[float, Order]]:
        if army.has("routing") or army.conduct.acted:
            return
        if army is self.piece and self._flees:
            at_bay = not camp_of(self.state, army).isdisjoint(army.cells)
            if at_bay == (army.tactic == "retreat"):
                yield 1, Order(tactic="standard" if at_bay else "retreat")
        elif army.tactic == "retreat":
            yield from [(1, Order())] if army is self.piece else []
        elif not self.foes:
            if army.formation == "hedgehog" and not self.style.waits:
                yield 1, Order(tactic="change-formation", form="closed")
        elif army is not self.piece:
            yield from Orders(Plans(self._exchange_for(army)), self.piece).proposals()
        else:
            orders = Orders(self.plans, army)
            yield from orders.proposals()
            yield from orders.rides(self.planner)

    def _order(self, order: Order, armies: list[Army], gain: float) -> Deed:
        names = [army.name for army in armies]
        options = {
            "tactic": order.tactic,
            "formation": order.form,
            "target": ",".join(order.targets),
            "at": cell_name(order.at) if order.at else "",
            "armies": ",".join(names) if names != [self.piece.name] else "",
        }
        named = (
            order.form if order.tactic in ("change-formation", "combat-maneuver") else order.tactic
        )
        label = f"order {title(named)}" + f" for {' and '.join(names)}" * bool(options["armies"])
        call = self.call("skirmish order", **{key: text for key, text in options.items() if text})
        return Deed(label, call, gain=gain, free=True)
