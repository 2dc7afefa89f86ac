"""Moving a piece that does not walk: pushes, pulls, teleports, drags and falls."""

import math
from contextlib import suppress
from itertools import pairwise

from rules.geometry.cells import CELL_FEET, Cell, Point, Stand
from rules.refusals import Full
from rules.scenario.placement import nearest_room
from rules.state.facts import Entered
from rules.systems.fifth.battlefield import FifthBattlefield
from rules.systems.fifth.damage import parts_of, roll_parts
from rules.systems.fifth.harm import take_damage
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.state import FifthContext
from rules.systems.fifth.zones import tread
from rules.tactics.health import move_secret_pieces_aside
from rules.tactics.zones import enter, entered

MISHAP = "4d6 force"
FEET_PER_FALL_DIE, MOST_FALL_DICE = 10, 20


def push(context: FifthContext, user: Combatant, target: Combatant, feet: int) -> None:
    """Straight away from the user, or toward it if `feet` is below 0, until something stops it."""
    battlefield, verb = FifthBattlefield(context.state), "pushed" if feet > 0 else "pulled"
    if user.at is None or target.at is None:
        context.state.disengage(target.name)
        if feet < 0 and not context.state.has_map:
            context.state.engagements.append((user.name, target.name))
        context.say(f"{target.name} is {verb} {abs(feet)} ft.", target, style="result")
        return
    start, path = target.stand, _push_path(battlefield, user, target, feet)
    if not path:
        context.say(f"{target.name} has no room to be {verb}.", target, style="result")
        return
    distance, where = len(path) * CELL_FEET, battlefield.board.grid.name(path[-1].at)
    target.move_to(path[-1])
    move_secret_pieces_aside(context, target)
    context.say(f"{target.name} is {verb} {distance} ft to {where}.", target, style="result")
    context.trace(target, [start.at, path[-1].at], verb, keep=True)
    pass_over(context, target, [start, *path])


def pass_over(context: FifthContext, piece: Combatant, path: list[Stand]) -> None:
    """The piece has been moved to the end of the path. This sets off what lay on the way."""
    battlefield = FifthBattlefield(context.state)
    for here, there in pairwise(path):
        if piece.at == path[-1].at:
            piece.move_to(there)
            tread(context.state, piece, here.at)
            _arrive(context, battlefield, piece, here)
            piece.move_to(path[-1])


def _push_path(
    battlefield: FifthBattlefield, user: Combatant, target: Combatant, feet: int
) -> list[Stand]:
    board, space, start = battlefield.board, battlefield.space, target.stand
    (x, y), (from_x, from_y) = space.centre(start), space.centre(user.stand)
    dx, dy = x - from_x, y - from_y
    length = max(abs(dx), abs(dy)) if board.grid_kind == "square" else math.hypot(dx, dy)
    anchor, stride = board.grid.centre(start.at), math.copysign(1, feet) / (length or 1)
    path = [start]
    for step in range(1, abs(feet) // CELL_FEET + 1):
        place = board.grid.at(Point(anchor.x + dx * step * stride, anchor.y + dy * step * stride))
        there = start._replace(at=place)
        if place == path[-1].at or not board.grid.fits(place, start.span):
            break
        others = (p for p in battlefield.occupants(target, there) if not (p.dead or p.secret))
        if any(others) or space.bad_ground(there) or space.walled_off(path[-1].at, place):
            break
        path.append(there)
    return path[1:]


def _arrive(
    context: FifthContext, battlefield: FifthBattlefield, piece: Combatant, came_from: Stand
) -> None:
    context.emit(Entered(piece, piece.stand.at))
    for zone in entered(context.state, battlefield.space, came_from, piece.stand):
        enter(context, piece, zone)


def teleport(
    context: FifthContext, user: Combatant, place: Cell, passenger: Combatant | None, *, blind: bool
) -> None:
    """If someone unseen is there, a `blind` teleport fails and hurts. Any other lands beside."""
    battlefield = FifthBattlefield(context.state)
    there = Stand(place, user.span, user.altitude)
    if other := battlefield.in_the_way(user, there):
        context.reveal(other, f"{user.name} runs into it")
        if blind:
            amounts, roll = roll_parts(context, parts_of(MISHAP))
            context.say(f"{other.name} is in the way, and the teleport fails.", user, roll=roll)
            for piece in filter(None, (user, passenger)):
                take_damage(context, piece, amounts)
            return
    for piece in filter(None, (user, passenger)):
        if came_from := put_near(context, piece, place):
            where = battlefield.board.grid.name(piece.stand.at)
            context.say(f"{piece.name} teleports to {where}.", piece)
            if context.state.options.fog == "off":
                context.trace(piece, [came_from.at, piece.stand.at], "teleport")
            _arrive(context, battlefield, piece, came_from)


def put_near(context: FifthContext, piece: Combatant, place: Cell) -> Stand | None:
    """Puts it in the nearest free place. Returns where it was, or None if there is no room."""
    state, came_from = context.state, piece.stand
    seen = {name: other for name, other in state.pieces.items() if not other.secret}
    with suppress(Full):
        piece.at = nearest_room(
            context.system, state.model_copy(update={"pieces": seen}), piece, place
        )
        move_secret_pieces_aside(context, piece)
        return came_from
    return None


def fall(context: FifthContext, piece: Combatant) -> None:
    feet, piece.altitude = piece.altitude, 0
    put_near(context, piece, piece.stand.at)
    context.say(f"{piece.name} falls {feet} ft.", piece, style="result")
    if not piece.dead and (count := min(MOST_FALL_DICE, feet // FEET_PER_FALL_DIE)):
        amounts, roll = roll_parts(context, parts_of(f"{count}d6 bludgeoning"))
        if any(take_damage(context, piece, amounts, roll=roll).values()) and not piece.dead:
            piece.gain("prone")
