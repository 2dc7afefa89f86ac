"""Who can strike whom, and from where."""

from rules.geometry.cells import Cell, cell_name
from rules.systems.wars.battlefield import Battlefield, distance
from rules.systems.wars.piece import Unit
from rules.systems.wars.state import WarsState, is_neutral
from rules.words import counted


def armed(state: WarsState, piece: Unit) -> bool:
    return state.figures.attack_of(piece.kind) is not None


def attacks(state: WarsState, piece: Unit) -> bool:
    """Whether it can start a fight, and not only counter."""
    return armed(state, piece) and not piece.can("urban-warfare")


def can_hit(attacker: Unit, target: Unit) -> bool:
    if not target.can("flying"):
        return True
    skyward = attacker.can("ranged") or attacker.can("anti-air") or attacker.can("flying")
    return skyward and not attacker.can("bomber")


def range_words(nearest: int, furthest: int) -> str:
    return "the next square" if furthest <= 1 else f"{nearest} to {furthest} squares"


def out_of_range(battlefield: Battlefield, attacker: Unit, cell: Cell) -> str | None:
    """Why the attacker cannot strike that square from where it stands."""
    state, board = battlefield.state, battlefield.board
    nearest, furthest = state.figures.range_of(attacker.kind)
    apart, where = distance(attacker.square, cell), cell_name(cell)
    if not nearest <= apart <= furthest:
        return (
            f"{where} is {counted(apart, 'square')} from {attacker.name}, whose range is "
            f"{range_words(nearest, furthest)}."
        )
    if state.weather.sight is not None and apart > state.weather.sight:
        return f"In this {state.sky}, no attack reaches past {state.weather.sight} squares."
    walls = board.opaque if attacker.can("ranged") else board.solid
    ends = board.grid.centre(attacker.square), board.grid.centre(cell)
    if apart and not walls.empty and walls.blocks(*ends):
        return f"A wall stands between {attacker.name} and {where}."
    return None


def can_strike(battlefield: Battlefield, attacker: Unit, target: Unit) -> bool:
    return (
        armed(battlefield.state, attacker)
        and can_hit(attacker, target)
        and not out_of_range(battlefield, attacker, target.square)
    )


def opportunities_left(state: WarsState, unit: Unit) -> int:
    nearest, _ = state.figures.range_of(unit.kind)
    passive = unit.building or unit.defeated or unit.has("defending") or is_neutral(unit.side)
    if passive or nearest > 1 or not armed(state, unit):
        return 0
    allowed = state.figures.reflexes if unit.training.reflexes else 1
    return max(0, allowed - unit.opportunities_taken)


def threats(battlefield: Battlefield, mover: Unit, cell: Cell) -> list[Unit]:
    """The foes that could strike the mover as it leaves this square. None sees a secret mover."""
    if mover.secret:
        return []
    foes = (foe for foe in battlefield.beside(cell) if foe.side != mover.side)
    return [
        foe for foe in foes if can_hit(foe, mover) and opportunities_left(battlefield.state, foe)
    ]


def blast_area(battlefield: Battlefield, centre: Cell) -> list[Cell]:
    """The centre first."""
    radius, board = battlefield.state.figures.blast, battlefield.board
    return [centre] + [
        cell
        for cell in board.tiles.within(centre, radius)
        if 0 < abs(cell.x - centre.x) + abs(cell.y - centre.y) <= radius
        and not board.walled_off(centre, cell)
    ]


def caught(battlefield: Battlefield, attacker: Unit, area: list[Cell]) -> list[Unit]:
    inside = (piece for cell in area for piece in battlefield.at(cell))
    return [p for p in inside if p is not attacker and not p.defeated and can_hit(attacker, p)]
