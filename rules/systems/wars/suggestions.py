"""What a unit or building might do with its turn."""

from collections.abc import Iterator
from itertools import islice

from rules.commands.command import Suggestion
from rules.commands.lexer import quote
from rules.geometry.cells import Cell, cell_name
from rules.systems.wars.battlefield import Battlefield, distance
from rules.systems.wars.commanding import fresh
from rules.systems.wars.piece import ACTIONS, Unit
from rules.systems.wars.reach import attacks, can_hit, can_strike
from rules.systems.wars.routes import Planner
from rules.systems.wars.state import WarsState, is_neutral
from rules.systems.wars.tables import BUILDINGS, POWERS, UNITS

NEAREST = 3


def suggestions(known: WarsState, piece: Unit) -> Iterator[Suggestion]:
    battlefield = Battlefield(known, piece.side)
    if piece.can("command") and known.options.officers:
        yield from (Suggestion(f"Power: {name}", f"wars power {name}") for name in POWERS)
    if not piece.actions:
        return
    if piece.aboard:
        yield from _landings(battlefield, piece, known.pieces[piece.aboard])
        return
    others = [p for p in battlefield.pieces() if p.side != piece.side and not p.can("road")]
    others.sort(key=lambda other: distance(piece.square, other.square))
    if fresh(piece):
        yield from _assaults(battlefield, piece, others)
        yield from _purchases(battlefield, piece)
    if not piece.building:
        yield from _marches(battlefield, piece, others)
        yield from _chores(battlefield, piece)


def _wanted(piece: Unit, other: Unit) -> bool:
    return not is_neutral(other.side) or (piece.can("capture") and other.capturable)


def _assaults(battlefield: Battlefield, piece: Unit, others: list[Unit]) -> Iterator[Suggestion]:
    for other in battlefield.beside(piece.square) if piece.can("capture") else ():
        if other.capturable and other.side != piece.side:
            yield Suggestion(f"Capture {other.name}", f"wars capture {quote(other.name)}")
    foes = (o for o in others if not is_neutral(o.side) and can_strike(battlefield, piece, o))
    for foe in islice(foes, NEAREST):
        yield Suggestion(f"Attack {foe.name}", f"attack {quote(foe.name)}")
        yield Suggestion(f"Full attack on {foe.name}", f"attack {quote(foe.name)} full:true")


def _purchases(battlefield: Battlefield, piece: Unit) -> Iterator[Suggestion]:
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


def _marches(battlefield: Battlefield, unit: Unit, others: list[Unit]) -> Iterator[Suggestion]:
    armed = attacks(battlefield.state, unit)
    goals = [o for o in others if _wanted(unit, o) and (can_hit(unit, o) or not armed)]
    if not goals:
        return
    if armed and not unit.can("ranged"):
        for goal in goals[:NEAREST]:
            yield Suggestion(f"Move next to {goal.name}", f"move {quote(goal.name)}")
    planner = Planner(battlefield, unit)
    seat = next((goal for goal in goals if goal.can("command")), goals[0])
    for goal in {goal.name: goal for goal in (goals[0], seat)}.values():
        if distance(unit.square, goal.square) <= battlefield.state.figures.range_of(unit.kind)[1]:
            continue
        step = planner.toward(goal.square, planner.speed)
        if step:
            yield Suggestion(f"Advance on {goal.name}", f"move {cell_name(step)}")
        stride = unit.actions == ACTIONS and planner.toward(goal.square, planner.speed * 2)
        if stride and stride != step:
            yield Suggestion(f"Double move on {goal.name}", f"move {cell_name(stride)} pace:double")


def _chores(battlefield: Battlefield, unit: Unit) -> Iterator[Suggestion]:
    for friend in battlefield.beside(unit.square):
        if friend.side != unit.side or friend is unit:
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


def _landings(battlefield: Battlefield, unit: Unit, transport: Unit) -> Iterator[Suggestion]:
    for where in map(cell_name, _free_around(battlefield, unit, transport.square)):
        yield Suggestion(f"Land at {where}", f"wars unload {where}")


def _free_around(battlefield: Battlefield, unit: Unit, cell: Cell) -> list[Cell]:
    around = battlefield.board.tiles.neighbours(cell)
    return [near for near in around if near != unit.at and not battlefield.no_room(unit, near)]
