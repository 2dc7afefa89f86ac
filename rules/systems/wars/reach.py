"""Who can strike whom, and from where."""

from rules.geometry.board import Board
from rules.geometry.cells import Cell, cell_name
from rules.systems.wars.battlefield import WarsBattlefield
from rules.systems.wars.piece import Unit
from rules.words import counted


def range_words(nearest: int, furthest: int) -> str:
    return "the next square" if furthest <= 1 else f"{nearest} to {furthest} squares"


def out_of_range(battlefield: WarsBattlefield, attacker: Unit, cell: Cell) -> str | None:
    """Why the attacker cannot strike that square from where it stands."""
    state = battlefield.state
    nearest, furthest = state.figures.range_of(attacker.kind)
    apart, where = battlefield.space.cells_between(attacker.square, cell), cell_name(cell)
    if not nearest <= apart <= furthest:
        return (
            f"{where} is {counted(apart, 'square')} from {attacker.name}, whose range is "
            f"{range_words(nearest, furthest)}."
        )
    if state.weather.sight is not None and apart > state.weather.sight:
        return f"In this {state.sky}, no attack reaches past {state.weather.sight} squares."
    if wall_stops_attack(battlefield.board, attacker, cell):
        return f"A wall stands between {attacker.name} and {where}."
    return None


def wall_stops_attack(board: Board, attacker: Unit, cell: Cell) -> bool:
    walls = board.opaque if attacker.can("ranged") else board.solid
    ends = board.grid.centre(attacker.square), board.grid.centre(cell)
    return cell != attacker.at and not walls.empty and walls.blocks(*ends)


def can_strike(battlefield: WarsBattlefield, attacker: Unit, target: Unit) -> bool:
    return (
        battlefield.state.armed(attacker)
        and attacker.can_hit(target)
        and not out_of_range(battlefield, attacker, target.square)
    )


def blast_area(battlefield: WarsBattlefield, centre: Cell) -> list[Cell]:
    """The squares that a blast covers, starting with its centre."""
    radius, board = battlefield.state.figures.blast, battlefield.board
    return [centre] + [
        cell
        for cell in board.tiles.within(centre, radius)
        if 0 < abs(cell.x - centre.x) + abs(cell.y - centre.y) <= radius
        and not board.walled_off(centre, cell)
    ]


def caught(battlefield: WarsBattlefield, attacker: Unit, area: list[Cell]) -> list[Unit]:
    """The pieces that the attacker's blast over this area hits."""
    inside = (piece for cell in area for piece in battlefield.at(cell))
    return [p for p in inside if p.name != attacker.name and not p.defeated and attacker.can_hit(p)]
