"""What a unit or building might do with its turn."""

from collections.abc import Iterator
from itertools import islice

from rules.commands.command import Suggestion
from rules.commands.lexer import quote
from rules.geometry.cells import Cell, cell_name
from rules.systems.wars.battlefield import WarsBattlefield
from rules.systems.wars.budget import (
    has_standard,
)
from rules.systems.wars.piece import ACTIONS, Unit
from rules.systems.wars.reach import can_strike
from rules.systems.wars.routes import WarsPlanner
from rules.systems.wars.state import WarsState
from rules.systems.wars.tables import BUILDINGS, FEATS, POWERS, UNITS
from rules.tactics.routes import Goal
from rules.tactics.sides import is_neutral
from rules.tactics.suggestions import for_each
from rules.visibility.known import Known

# How many foes or squares get buttons of their own.
NEAREST = 3


def suggestions(known: Known[WarsState], piece: Unit) -> Iterator[Suggestion]:
    battlefield = WarsBattlefield.seen_by(known, piece)
    if piece.can("command") and known.state.options.officers:
        yield from (Suggestion(f"Power: {name}", f"wars power {name}") for name in POWERS)
    if not piece.actions:
        return
    if piece.aboard:
        yield from _landings(battlefield, piece, known.pieces[piece.aboard])
        return
    others = [other for other in battlefield.foes(piece) if not other.can("road")]
    if has_standard(piece):
        yield from _attacks(battlefield, piece, others)
        yield from _purchases(battlefield, piece)
    if not piece.building:
        yield from _moves(known, piece, others)
        yield from _other_actions(battlefield, piece)
    if piece.may_choose_feat:
        yield from (Suggestion(f"Feat: {feat}", f"wars feat {feat}") for feat in FEATS)


def _wanted(piece: Unit, other: Unit) -> bool:
    return not is_neutral(other.side) or (piece.can("capture") and other.capturable)


def _attacks(battlefield: WarsBattlefield, piece: Unit, others: list[Unit]) -> Iterator[Suggestion]:
    beside = battlefield.beside(piece.square) if piece.can("capture") else ()
    buildings = (other for other in beside if other.capturable and other.side != piece.side)
    yield from for_each(buildings, "Capture {}", "wars capture {}")
    foes = (o for o in others if not is_neutral(o.side) and can_strike(battlefield, piece, o))
    for foe in islice(foes, NEAREST):
        yield from for_each([foe], "Attack {}", "attack {}")
        yield from for_each([foe], "Full attack on {}", "attack {} full:true")


def _purchases(battlefield: WarsBattlefield, piece: Unit) -> Iterator[Suggestion]:
    cost, funds = battlefield.state.figures.cost, battlefield.state.funds_of(piece.side)
    if piece.can("create-unit"):
        for kind in sorted((kind for kind in UNITS if cost[kind] <= funds), key=cost.__getitem__):
            yield Suggestion(f"Create {kind} ({cost[kind]})", f"wars create {kind}")
    if piece.can("build") and (plots := _free_around(battlefield, piece, piece.square)):
        where = cell_name(plots[0])
        for kind in (kind for kind in BUILDINGS if cost[kind] <= funds):
            yield Suggestion(
                f"Build {kind} at {where} ({cost[kind]})", f"wars build {kind} {where}"
            )


def _moves(known: Known[WarsState], unit: Unit, others: list[Unit]) -> Iterator[Suggestion]:
    attacks = known.state.can_attack(unit)
    goals = [o for o in others if _wanted(unit, o) and (unit.can_hit(o) or not attacks)]
    if not goals:
        return
    if attacks and not unit.can("ranged"):
        yield from for_each(goals[:NEAREST], "Move next to {}", "move {}")
    planner, (_, furthest) = WarsPlanner(known, unit), known.state.figures.range_of(unit.kind)
    headquarters = next((goal for goal in goals if goal.can("command")), goals[0])
    for goal in {goal.name: goal for goal in (goals[0], headquarters)}.values():
        is_far = planner.battlefield.distance(unit, goal) > furthest
        route = planner.route_toward(Goal(beside=goal.name)) if is_far else None
        if route is None:
            continue
        if single := planner.furthest(route):
            yield Suggestion(f"Advance on {goal.name}", f"move {cell_name(single)}")
        double = unit.actions == ACTIONS and planner.furthest(planner.at_pace(route, "double"))
        if double and double != single:
            yield Suggestion(f"Double move on {goal.name}", f"move {cell_name(double)} pace:double")


def _other_actions(battlefield: WarsBattlefield, unit: Unit) -> Iterator[Suggestion]:
    for friend in battlefield.beside(unit.square):
        if friend.side != unit.side or friend.name == unit.name:
            continue
        name, typed = friend.name, quote(friend.name)
        if unit.can("heal"):
            yield Suggestion(f"Heal {name}", f"wars heal {typed}")
        if friend.can("transport"):
            yield Suggestion(f"Board {name}", f"wars load {typed}")
        if friend.kind == unit.kind and max(friend.hp, unit.hp) < unit.max_hp:
            yield Suggestion(f"Combine with {name}", f"wars combine {typed}")
    if unit.can("hide"):
        yield Suggestion("Hide", "wars hide")
    if unit.can("alter-terrain"):
        for where in map(cell_name, _free_around(battlefield, unit, unit.square)[:NEAREST]):
            yield Suggestion(f"Grow forest at {where}", f"wars alter {where} forest")
    if unit.training.trade:
        yield Suggestion(f"Use {unit.feat}", "wars trade")
    yield Suggestion("Defend", "wars defend")


def _landings(battlefield: WarsBattlefield, unit: Unit, transport: Unit) -> Iterator[Suggestion]:
    for where in map(cell_name, _free_around(battlefield, unit, transport.square)):
        yield Suggestion(f"Land at {where}", f"wars unload {where}")


def _free_around(battlefield: WarsBattlefield, unit: Unit, cell: Cell) -> list[Cell]:
    around = battlefield.board.tiles.neighbours(cell)
    return [near for near in around if near != unit.at and not battlefield.no_room(unit, near)]
