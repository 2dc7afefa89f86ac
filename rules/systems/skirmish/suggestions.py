"""What an army, and its commander, might do with their turn."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from rules.commands.command import Suggestion
from rules.commands.lexer import quote
from rules.engine.planning import PlanContext
from rules.geometry.cells import cell_name
from rules.refusals import Refusal
from rules.ruleset import AnyRuleset
from rules.state.seats import Seat
from rules.systems.skirmish.battlefield import (
    SkirmishBattlefield,
    battlefield_for,
    contact,
    front_cells,
)
from rules.systems.skirmish.command_range import followers
from rules.systems.skirmish.conduct import Order
from rules.systems.skirmish.formations import body_for, room_for
from rules.systems.skirmish.piece import Army
from rules.systems.skirmish.requirements import checked, knows, lessons_for
from rules.systems.skirmish.routes import SkirmishPlanner
from rules.systems.skirmish.shapes import AHEAD, BEHIND, CELL_FEET, COMPASS_WORDS, centre
from rules.systems.skirmish.state import SkirmishState
from rules.systems.skirmish.tactics import TACTICS, title
from rules.tactics.suggestions import NEAREST
from rules.visibility.known import Known

AT_A_FOE = ("false-retreat", "furious-charge", "overwhelming-onslaught", "spellbreaker")


def possible_orders(
    system: AnyRuleset, known: Known[SkirmishState], leader: Army, *, with_followers: bool = False
) -> Iterator[Order]:
    """Orders that the leader's commander could give now."""
    if leader.defeated or not leader.commander or leader.conduct.gave_order or leader.conduct.acted:
        return
    context = PlanContext(Seat("", ""), (system, known))
    for army in [leader, *(followers(known, leader) if with_followers else ())]:
        for order in _candidates(battlefield_for(known, army), army, leader):
            with suppress(Refusal):
                checked(context, army, leader, order)
                yield order


def _candidates(battlefield: SkirmishBattlefield, army: Army, leader: Army) -> Iterator[Order]:
    foes = [foe.name for foe in battlefield.foes(army)]
    near = foes[:NEAREST]
    ahead = [foe.name for foe in battlefield.others_on(army, front_cells(battlefield.board, army))]
    learned = lessons_for(army, leader)
    tasks = [name.partition(":")[2] for name in learned if name.startswith("other-action:")]
    for name, tactic in TACTICS.items():
        for form in tasks if name == "other-action" else tactic.forms or [""]:
            order = Order(tactic=name, form=form)
            if not knows(army, leader, order):
                continue
            choices: list[tuple[str, ...]] = [()]
            if name == "cavalry-charge":
                choices = list(combinations(near, 2))
            elif name == "spellbreaker":
                casters = [foe for foe in foes if battlefield.state.pieces[foe].spell]
                choices = [(foe,) for foe in casters[:NEAREST]]
            elif name in (*AT_A_FOE, "covering-fire"):
                choices = [(foe,) for foe in near]
            elif name in ("feint", "combat-maneuver"):
                choices = [(foe,) for foe in near if foe in ahead] or choices
            elif name == "screening-defense":
                allies = (a for a in battlefield.armies if a.side == army.side)
                choices = [(ally.name,) for ally in allies if battlefield.adjacent(army, ally)]
            elif name == "change-formation":
                order = _placed(battlefield, army, order)
            yield from (order.model_copy(update={"targets": targets}) for targets in choices)


def _placed(battlefield: SkirmishBattlefield, army: Army, order: Order) -> Order:
    """A formation, moved aside if that is what it takes to fit."""
    can_form = army.formation in ("closed", "open", "shaped") or order.form in ("closed", "open")
    if not can_form or order.form == "shaped":
        return order
    room = room_for(battlefield, army, body_for(army, order.form))
    moved = room and room.at != army.corner
    return order.model_copy(update={"at": room.at}) if room and moved else order


def _order_suggestion(order: Order, army: Army | None = None) -> Suggestion:
    label = title(order.tactic) + f": {order.form}" * bool(order.form)
    if order.tactic == "change-formation":
        label = "Keep the shape" if order.form == "shaped" else f"Form {order.form}"
    words = ["order", order.tactic]
    if order.form:
        words.append(quote(order.form))
    if order.targets:
        label += f" on {' and '.join(order.targets)}"
        words.append(f"target:{quote(','.join(order.targets))}")
    if order.at:
        words.append(f"at:{cell_name(order.at)}")
    if army:
        label += f" for {army.name}"
        words.append(f"armies:{quote(army.name)}")
    return Suggestion(label, " ".join(words))


def suggestions(
    system: AnyRuleset, known: Known[SkirmishState], army: Army
) -> Iterator[Suggestion]:
    if not army.takes_turns:
        return
    battlefield = battlefield_for(known, army)
    foes = battlefield.foes(army)[:NEAREST]
    if army.tactic == "withdrawal":
        back = BEHIND[army.facing]
        for label, feet in (("Step back", army.backstep_feet), ("Turn and withdraw", army.pace)):
            yield Suggestion(label, f"move {feet // CELL_FEET * CELL_FEET}{back}")
    for foe in foes if not army.conduct.aims else ():
        yield Suggestion(f"Attack {foe.name}", f"attack {quote(foe.name)}")
        yield Suggestion(f"Charge {foe.name}", f"charge {quote(foe.name)}")
    if foes and not any(battlefield.in_reach(army, foe) for foe in foes):
        yield from _closing(known, army, foes[0])
    yield Suggestion("Take total cover", "cover")
    for ally in followers(known, army):
        if ally.has("routing"):
            yield _order_suggestion(Order(tactic="rally"), ally)
    threatened = bool(battlefield.threats(army))
    for order in possible_orders(system, known, army):
        idle = order.tactic == army.tactic and not order.targets and not order.form
        if not idle and (threatened or order.tactic != "withdrawal"):
            yield _order_suggestion(order)


def _closing(known: Known[SkirmishState], army: Army, foe: Army) -> Iterator[Suggestion]:
    planner = SkirmishPlanner(known, army)
    (x, y), (far_x, far_y) = centre(army.cells), centre(foe.cells)
    toward = max(AHEAD, key=lambda way: AHEAD[way].x * (far_x - x) + AHEAD[way].y * (far_y - y))
    toward = next((way for way in AHEAD if contact(known.board, army, foe, [way]).squares), toward)
    yield Suggestion(f"Turn {COMPASS_WORDS[toward]}", f"turn {toward}")
    reach = army.reach_feet
    ends = (route.cells[-1] for route in planner.approaches(foe, [min(army.pace, reach), reach]))
    for verb, end in zip(("Advance", "Double-move"), dict.fromkeys(ends), strict=False):
        yield Suggestion(f"{verb} on {foe.name}", f"move {cell_name(end)}")
