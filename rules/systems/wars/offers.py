"""What a unit or building might do with its turn."""

from collections.abc import Iterator
from itertools import islice

from rules.core.command import Offer
from rules.core.tokens import quote
from rules.geometry.cells import Cell, cell_name
from rules.systems.wars.commanding import fresh
from rules.systems.wars.field import Field, distance
from rules.systems.wars.reach import attacks, can_hit, can_strike
from rules.systems.wars.routes import Planner
from rules.systems.wars.sheet import ACTIONS, Unit
from rules.systems.wars.state import WarsState, is_neutral
from rules.systems.wars.tables import BUILDINGS, POWERS, UNITS

NEAREST = 3


def offers(known: WarsState, piece: Unit) -> Iterator[Offer]:
    field = Field(known, piece.side)
    if piece.can("command") and known.options.officers:
        yield from (Offer(f"Power: {name}", f"wars power {name}") for name in POWERS)
    if not piece.actions:
        return
    if piece.aboard:
        yield from _landings(field, piece, known.pieces[piece.aboard])
        return
    others = [p for p in field.pieces() if p.side != piece.side and not p.can("road")]
    others.sort(key=lambda other: distance(piece.square, other.square))
    if fresh(piece):
        yield from _assaults(field, piece, others)
        yield from _purchases(field, piece)
    if not piece.building:
        yield from _marches(field, piece, others)
        yield from _chores(field, piece)


def _wanted(piece: Unit, other: Unit) -> bool:
    return not is_neutral(other.side) or (piece.can("capture") and other.capturable)


def _assaults(field: Field, piece: Unit, others: list[Unit]) -> Iterator[Offer]:
    for other in field.beside(piece.square) if piece.can("capture") else ():
        if other.capturable and other.side != piece.side:
            yield Offer(f"Capture {other.name}", f"wars capture {quote(other.name)}")
    foes = (o for o in others if not is_neutral(o.side) and can_strike(field, piece, o))
    for foe in islice(foes, NEAREST):
        yield Offer(f"Attack {foe.name}", f"attack {quote(foe.name)}")
        yield Offer(f"Full attack on {foe.name}", f"attack {quote(foe.name)} full:true")


def _purchases(field: Field, piece: Unit) -> Iterator[Offer]:
    cost, funds = field.state.figures.cost, field.state.funds_of(piece.side)
    if piece.can("create-unit"):
        for kind in sorted((kind for kind in UNITS if cost[kind] <= funds), key=cost.__getitem__):
            yield Offer(f"Create {kind} ({cost[kind]})", f"wars create {kind}")
    if piece.can("build") and (plots := _free_around(field, piece, piece.square)):
        where = cell_name(plots[0])
        for kind in (kind for kind in BUILDINGS if cost[kind] <= funds):
            yield Offer(f"Build {kind} at {where} ({cost[kind]})", f"wars build {kind} {where}")


def _marches(field: Field, unit: Unit, others: list[Unit]) -> Iterator[Offer]:
    armed = attacks(field.state, unit)
    goals = [o for o in others if _wanted(unit, o) and (can_hit(unit, o) or not armed)]
    if not goals:
        return
    if armed and not unit.can("ranged"):
        for goal in goals[:NEAREST]:
            yield Offer(f"Move next to {goal.name}", f"move {quote(goal.name)}")
    planner = Planner(field, unit)
    seat = next((goal for goal in goals if goal.can("command")), goals[0])
    for goal in {goal.name: goal for goal in (goals[0], seat)}.values():
        if distance(unit.square, goal.square) <= field.state.figures.range_of(unit.kind)[1]:
            continue
        step = planner.toward(goal.square, planner.speed)
        if step:
            yield Offer(f"Advance on {goal.name}", f"move {cell_name(step)}")
        stride = unit.actions == ACTIONS and planner.toward(goal.square, planner.speed * 2)
        if stride and stride != step:
            yield Offer(f"Double move on {goal.name}", f"move {cell_name(stride)} pace:double")


def _chores(field: Field, unit: Unit) -> Iterator[Offer]:
    for friend in field.beside(unit.square):
        if friend.side != unit.side or friend is unit:
            continue
        name, typed = friend.name, quote(friend.name)
        if unit.can("heal"):
            yield Offer(f"Heal {name}", f"wars heal {typed}")
        if friend.can("transport"):
            yield Offer(f"Board {name}", f"wars load {typed}")
        if friend.kind == unit.kind and max(friend.hp, unit.hp) < unit.max_hp:
            yield Offer(f"Combine with {name}", f"wars combine {typed}")
    if unit.can("hide"):
        yield Offer("Hide", "wars hide")
    if unit.can("alter-terrain"):
        for where in map(cell_name, _free_around(field, unit, unit.square)[:NEAREST]):
            yield Offer(f"Grow forest at {where}", f"wars alter {where} forest")
    if unit.training.trade:
        yield Offer(f"Use {unit.feat}", "wars trade")
    yield Offer("Defend", "wars defend")


def _landings(field: Field, unit: Unit, transport: Unit) -> Iterator[Offer]:
    for where in map(cell_name, _free_around(field, unit, transport.square)):
        yield Offer(f"Land at {where}", f"wars unload {where}")


def _free_around(field: Field, unit: Unit, cell: Cell) -> list[Cell]:
    around = field.board.tiles.neighbours(cell)
    return [near for near in around if near != unit.at and not field.no_room(unit, near)]
