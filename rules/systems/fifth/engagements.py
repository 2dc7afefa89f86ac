"""Play with no map: a piece is next to those that it is engaged with, and any range will do."""

from rules.systems.fifth.battlefield import FifthBattlefield, has_from
from rules.systems.fifth.effects import Deed
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.state import Chore, FifthContext, FifthPlanning, FifthState, Use
from rules.tactics.battlefield import visible
from rules.tactics.reactions import offer_opportunities

MOST_CAUGHT = 30
LASTING = "whom it affects from now on, since there is no map."


def for_this_board(state: FifthState, use: Use) -> Use:
    """With no map, an area takes the pieces that are named, and what lasts is left to the GM."""
    deed = use.deed
    if state.has_map or not (deed.area or deed.zone or deed.teleport):
        return use
    changes: dict[str, object] = {"area": None, "teleport": 0}
    if deed.area:
        most = deed.targets if deed.targets > 1 else MOST_CAUGHT
        changes |= {"targets": most, "range": deed.range or deed.area.size, "zone": None}
    if deed.zone and "appears" not in deed.zone.triggers and not deed.is_attack:
        changes |= {"save": None, "damage": None, "effects": ()}
    if deed.zone or deed.teleport:
        changes["note"] = _note(deed)
    return use.model_copy(update={"deed": deed.model_copy(update=changes)})


def _note(deed: Deed) -> str:
    return f"{'where it leads.' if deed.teleport else LASTING} {deed.note}".strip()[:1500]


def _provoked(state: FifthState, mover: Combatant, goal: str) -> list[Combatant]:
    battlefield = FifthBattlefield(state)
    left = [foe for foe in battlefield.threats_to(mover) if foe.name != goal]
    return [] if mover.secret else battlefield.may_strike_leaving(mover, left)


def check_move(context: FifthPlanning, mover: Combatant, goal: str) -> None:
    state, name = context.known.state, mover.name
    context.require(goal not in state.engaged_with(name), f"{name} is already next to {goal}.")
    afraid = has_from(mover, "frightened", state.pieces[goal])
    context.require(not afraid, f"{name} is frightened of {goal}, and cannot go nearer.")
    context.forecast.provokes = [foe.name for foe in visible(_provoked(state, mover, goal))]


def set_off(context: FifthContext, mover: Combatant, goal: str) -> None:
    """It takes the rest of one speed's worth of movement. The mover's own name is a retreat."""
    speed = mover.best_speed or 1
    mover.moved += speed - mover.moved % speed
    context.state.pending.append(Chore(piece=mover.name, other=goal, task="move"))
    offer_opportunities(context, mover, _provoked(context.state, mover, goal))


def arrive(context: FifthContext, mover: Combatant, goal: Combatant) -> None:
    state = context.state
    if mover.hp == 0:
        context.say(f"{mover.name}'s move ends early.", mover, style="result")
        return
    dragged = FifthBattlefield(state).grappled_by(mover)
    state.disengage(mover.name)
    for other in dragged:
        state.disengage(other.name)
    beside = dict.fromkeys(piece.name for piece in (goal, *dragged) if piece is not mover)
    state.engagements += [(mover.name, name) for name in beside]
    where = "away from everyone" if goal is mover else f"next to {goal.name}"
    context.say(f"{mover.name} moves {where}.", mover, goal)
