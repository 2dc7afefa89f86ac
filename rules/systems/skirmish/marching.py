"""Carrying out a planned move one square at a time, with all that it runs into."""

from collections.abc import Sequence
from itertools import accumulate

from rules.geometry.cells import Cell, cell_name
from rules.systems.skirmish import morale
from rules.systems.skirmish.battlefield import Battlefield, camp_of, contact
from rules.systems.skirmish.forming import loosen
from rules.systems.skirmish.piece import Aim, Army
from rules.systems.skirmish.routes import HERE, Router, is_open, provokes
from rules.systems.skirmish.shapes import AHEAD, BEHIND, advance, bounds, minus, plus
from rules.systems.skirmish.snares import tread
from rules.systems.skirmish.state import BattleContext, Fleeing, Marching, Opportunity, Stride
from rules.systems.skirmish.tactics import TACTICS
from rules.words import fold


def set_off(context: BattleContext, army: Army, strides: list[Stride], verb: str) -> None:
    context.state.pending.append(Marching(piece=army.name, verb=verb, strides=strides))


def start_charge(context: BattleContext, army: Army, strides: list[Stride]) -> None:
    context.reveal(army, "it charges")
    army.conduct.actions, army.conduct.used_standard = 0, True
    army.conduct.charged, army.conduct.aims = True, []
    set_off(context, army, strides, "charges")


def forecast_move(context: BattleContext, router: Router, strides: Sequence[Stride]) -> None:
    places = list(accumulate((stride.step for stride in strides), plus, initial=HERE))
    foes = (foe.name for place in places[:-1] for foe in router.provoked_at(place))
    context.forecast.cost = strides[-1].spent
    context.forecast.path = [plus(router.army.corner, place) for place in places]
    context.forecast.provokes = list(dict.fromkeys(foes))


def offer_opportunities(context: BattleContext, army: Army, foes: Sequence[Army]) -> None:
    frames = [
        Opportunity(
            piece=foe.name,
            other=army.name,
            question=context.ask(
                foe, "opportunity", f"Take an attack of opportunity on {army.name}?"
            ),
        )
        for foe in sorted(foes, key=lambda foe: foe.secret)
        if not foe.conduct.took_opportunity
    ]
    context.state.pending += reversed(frames)


def march(context: BattleContext, pending: Marching) -> None:
    army = context.state.pieces[pending.piece]
    battlefield, router = Battlefield(context.state), Router(context.state, army, through_fog=True)
    start = army.corner
    while pending.taken < len(pending.strides):
        stride = pending.strides[pending.taken]
        threats = battlefield.threats(army, unseen=True)
        if foes := [f for f in threats if f.name not in pending.provoked and provokes(army, f)]:
            pending.provoked += [foe.name for foe in foes]
            context.state.pending.append(pending)
            offer_opportunities(context, army, foes)
            return
        place = minus(army.corner, start)
        entered = router.entered(place, stride.step)
        met = battlefield.others_on(army, entered)
        if not router.step_cost(place, stride.step) or not _let_through(
            context, pending, army, met
        ):
            break
        army.at = plus(army.corner, stride.step)
        pending.taken += 1
        if not battlefield.others_on(army, army.cells):
            pending.last_clear = pending.taken
        fresh = [cell for cell in entered if cell not in pending.trodden]
        pending.trodden += fresh
        tread(context, army, fresh)
        for name in stride.charges:
            _reach(context, army, name)
    _halt(context, pending, army)


def _let_through(
    context: BattleContext, pending: Marching, army: Army, met: Sequence[Army]
) -> bool:
    for other in met:
        if other.secret:
            context.reveal(other, "an army runs into it")
            return False
        if other.name not in pending.passed and is_open(other):
            context.reveal(army, "it runs into an army")
            bonus, dc = morale.morale_of(other), TACTICS["pass-through"].dc
            told = "opens its ranks", "fails to open its ranks"
            if not morale.check(context, other, bonus, dc, *told):
                return False
            pending.passed.append(other.name)
    return True


def _reach(context: BattleContext, army: Army, name: str) -> None:
    """The charge has come up to a target, which it will strike in the melee phase."""
    if target := context.state.standing(name):
        riding = army.tactic == "cavalry-charge" and len(army.order.targets) == 2
        passing = contact(context.state.board, army, target, AHEAD) if riding else None
        army.conduct.aims.append(Aim(target=name, charge=True, passing=passing))
        if army.tactic == "furious-charge":
            target.shaken_in.append(context.state.round + 1)


def _halt(context: BattleContext, pending: Marching, army: Army) -> None:
    # Stopped inside another army, it goes back to where it last had room.
    for stride in pending.strides[pending.last_clear : pending.taken]:
        army.at = minus(army.corner, stride.step)
    walked = pending.strides[: pending.last_clear]
    feet, stopped = walked[-1].spent if walked else 0, len(walked) < len(pending.strides)
    targets = [context.state.pieces[aim.target] for aim in army.conduct.aims if aim.charge]
    whom = "".join(f" {'and' if n else 'at'} {foe.name}" for n, foe in enumerate(targets))
    where = f"{'and is stopped at' if stopped else 'to'} {cell_name(army.corner)}"
    context.say(f"{army.name} {pending.verb} {feet} ft{whom} {where}.", army, *targets)
    trail = accumulate((s.step for s in reversed(walked)), minus, initial=_rear(army, walked))
    # A long arrow stops just short of the army, and leaves its name clear.
    cells = list(trail)[len(walked) > 1 :][::-1]
    context.trace(army, cells, f"{feet} ft", "stopped" if stopped else "moved")


def _rear(army: Army, walked: Sequence[Stride]) -> Cell:
    """The middle of its trailing edge."""
    first, last = bounds(army.cells)
    step = walked[-1].step if walked else HERE
    x = (first.x + last.x) // 2 if not step.x else first.x if step.x > 0 else last.x
    return Cell(x, (first.y + last.y) // 2 if not step.y else first.y if step.y > 0 else last.y)


def flee(context: BattleContext, pending: Fleeing) -> None:
    """Toward camp. An army that is still routing when it sets out from there leaves the field."""
    army = context.state.pieces[pending.piece]
    routing = army.has("routing")
    army.conduct.actions = 0
    # A side that nobody has seen has no camp yet, and turning to run must not move it.
    context.state.camps.setdefault(fold(army.side), BEHIND[army.facing])
    if not camp_of(context.state, army).isdisjoint(army.cells):
        if routing:
            army.gain("fled")
        context.say(f"{army.name} {'flees the field' if routing else 'is in its camp'}.", army)
        return
    loosen(context, army)
    router = Router(context.state, army, through_fog=True)
    way = [HERE] if army.rooted else router.way_home()
    strides = [s for s in router.strides(way) if s.spent <= pending.moves * army.pace]
    if not strides:
        context.say(f"{army.name} can get no nearer to its camp.", army)
        return
    # The soldiers turn where they stand, so this needs no room.
    army.facing = max(AHEAD, key=lambda facing: advance(way[-1], facing))
    set_off(context, army, strides, "flees" if routing else "retreats")
