"""Losing and regaining hit points, and losing the war."""

from collections.abc import Iterable

from rules.scenario.roster import remove_piece, start_side
from rules.state.seats import NEUTRAL
from rules.systems.wars.battlefield import Battlefield
from rules.systems.wars.commanding import WarsContext
from rules.systems.wars.piece import Unit
from rules.systems.wars.state import WarsState, is_neutral
from rules.systems.wars.tables import POWERS

FULL_CHARGE = max(power.charge for power in POWERS.values())


def shield_of(battlefield: Battlefield, target: Unit) -> Unit | None:
    """A secret unit gets none, since the escort's loss would give it away."""
    return None if target.building or target.secret else battlefield.helper(target, "shield-other")


def wound(state: WarsState, target: Unit, damage: int, by: str) -> None:
    damage = min(damage, target.hp)
    target.hp -= damage
    if state.options.officers and not target.secret:
        for side in state.rivals:
            if side in (by, target.side):
                state.charge[side] = min(FULL_CHARGE, state.charge.get(side, 0) + damage)


def may_heal(battlefield: Battlefield, unit: Unit) -> bool:
    if not unit.can("difficult-repair"):
        return True
    reach = battlefield.state.figures.repair_reach
    near = battlefield.friends_within(unit.side, unit.at, reach) if unit.at else []
    return any(piece.can("city") for piece in near)


def mend(unit: Unit, amount: int) -> int:
    """Returns the hit points really gained."""
    gained = min(amount, unit.max_hp - unit.hp)
    unit.hp += gained
    return gained


def hand_over(state: WarsState, piece: Unit) -> None:
    """Gives a piece that has changed sides to whoever plays its new one."""
    start_side(state, piece.side)
    fellows = [other for other in state.forces(piece.side) if other is not piece]
    piece.owner = next((other.owner for other in fellows if other.owner), None)
    piece.claimable = any(other.claimable for other in fellows)


def judge(context: WarsContext, bereft: Iterable[str]) -> None:
    """Puts out those of these sides that have just lost their last headquarters."""
    state = context.state
    losers = []
    for side in dict.fromkeys(bereft):
        seats = [piece for piece in state.forces(side) if piece.can("command")]
        if not seats and not is_neutral(side):
            losers.append(side)
            context.announce(f"{side} has lost its last headquarters, and the war.", "result")
        elif seats and all(seat.secret for seat in seats):
            context.reveal(seats[0], f"{side} fights on from there")
    standing = [side for side in state.rivals if side not in losers and state.forces(side)]
    if losers and len(standing) < 2:
        context.finish(f"Victory: {standing[0]}" if standing else "Nobody is left standing")
        return
    for side in losers:
        _disband(context, side)


def _disband(context: WarsContext, side: str) -> None:
    context.announce(f"{side}'s units disband, and its buildings turn neutral.", "result")
    for piece in context.state.forces(side):
        if piece.building:
            piece.side = NEUTRAL
            piece.lose("conquered")
            hand_over(context.state, piece)
        elif not piece.aboard:
            remove_piece(context, piece)
