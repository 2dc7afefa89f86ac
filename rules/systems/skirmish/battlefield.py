"""Who stands where, who threatens whom, and how far apart they are."""

from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property

from rules.geometry.board import Board
from rules.geometry.cells import Cell, block_cells, read_blocks
from rules.geometry.sight import tiles_along
from rules.systems.skirmish import shapes
from rules.systems.skirmish.piece import Army, Contact, Face
from rules.systems.skirmish.shapes import AHEAD, BEHIND, Facing, beyond, half_squares, in_feet
from rules.systems.skirmish.state import Battle
from rules.visibility.fog import is_foggy
from rules.visibility.redaction import known_board
from rules.words import fold

SLOW_GROUND = ("difficult", "forest", "water")
NO_GROUND = ("impassable", "obstacle")


class Battlefield:
    """A snapshot, good until something moves. With `eyes`, only what that army's player knows.

    `through_fog` keeps the true ground, for a move that the player does not steer.
    """

    def __init__(
        self, state: Battle, eyes: Army | None = None, *, through_fog: bool = False
    ) -> None:
        fogged = eyes and eyes.in_party and is_foggy(state) and not through_fog
        self.state, self.board = state, known_board(state) if fogged else state.board
        self.armies = [
            army
            for army in state.pieces.values()
            if not army.defeated and (not eyes or not army.secret or army.owner == eyes.owner)
        ]

    @cached_property
    def holder(self) -> dict[Cell, Army]:
        return {cell: army for army in self.armies for cell in army.cells}

    @cached_property
    def threat(self) -> dict[Cell, list[Army]]:
        threat: dict[Cell, list[Army]] = {}
        for army in self.armies:
            for cell in front_cells(self.board, army) if not army.unable_to_use("melee") else ():
                threat.setdefault(cell, []).append(army)
        return threat

    @cached_property
    def screens(self) -> dict[str, Army]:
        """By the name of the army that each one is protecting now."""
        screens = {}
        for army in self.armies:
            ward = self.state.standing(army.order.ally)
            on_duty = army.tactic == "screening-defense" and not army.secret
            if on_duty and ward and self.adjacent(army, ward) and self.share_a_foe(army, ward):
                screens[ward.name] = army
        return screens

    def threats(
        self, army: Army, cells: Iterable[Cell] | None = None, *, unseen: bool = False
    ) -> list[Army]:
        """The foes that threaten it, or would on those cells, in the order of the scenario."""
        names = {
            foe.name
            for cell in (army.cells if cells is None else cells)
            for foe in self.threat.get(cell, ())
            if foe.side != army.side and (unseen or not foe.secret)
        }
        return [foe for foe in self.armies if foe.name in names] if names else []

    def share_a_foe(self, army: Army, ally: Army) -> bool:
        return any(foe in self.threats(ally) for foe in self.threats(army))

    def others_on(self, army: Army, cells: Iterable[Cell]) -> list[Army]:
        found = {other.name: other for cell in cells if (other := self.holder.get(cell))}
        return [other for name, other in found.items() if name != army.name]

    def unfit(self, army: Army, cells: Collection[Cell]) -> str | None:
        """Why the ground will not let it cover those cells."""
        if unexplored := self.board.fog.intersection(cells).difference(army.cells):
            return f"{self.board.grid.name(min(unexplored))} is under the fog"
        return bad_ground(self.board, cells)

    def adjacent(self, army: Army, other: Army) -> bool:
        return contact(self.board, army, other, AHEAD).squares > 0

    def foes_by_distance(self, army: Army) -> list[Army]:
        here = shapes.bounds(army.cells)
        foes = [foe for foe in self.armies if foe.side != army.side]
        return sorted(foes, key=lambda foe: box_gap(here, shapes.bounds(foe.cells)))

    def lobbed(self, army: Army, target: Army) -> bool:
        """Whether a shot must go over a third army, and so comes down from above."""
        line = tiles_along(self.board.tiles, shapes.centre(army.cells), shapes.centre(target.cells))
        return any(not o.secret and o.name != target.name for o in self.others_on(army, line))


def front_cells(board: Board, army: Army) -> list[Cell]:
    pairs = beyond(army.cells, [AHEAD[facing] for facing in army.fronts])
    return list(dict.fromkeys(out for cell, out in pairs if board.can_step(cell, out)))


def contact(board: Board, army: Army, target: Army, ways: Iterable[Facing] = ()) -> Contact:
    """Along the army's front, or else on the given sides of it."""
    held = set(target.cells)
    touching = [
        (cell, way)
        for way in ways or army.fronts
        for cell in army.cells
        if (out := shapes.plus(cell, AHEAD[way])) in held and not board.walled_off(cell, out)
    ]
    if not touching:
        return Contact()
    way = Counter(way for _, way in touching).most_common(1)[0][0]
    face: Face = "back" if way == target.facing else "flank"
    squares = len({cell for cell, _ in touching})
    return Contact(squares=squares, face="front" if BEHIND[way] in target.fronts else face)


def shifted(army: Army, offset: Cell) -> Army:
    """A stand-in for the army, as it would be after a move."""
    return army.model_copy(update={"at": shapes.plus(army.corner, offset)})


def box_gap(a: tuple[Cell, Cell], b: tuple[Cell, Cell]) -> int:
    """Half squares between two blocks, each given by its corners."""
    dx = max(a[0].x - b[1].x, b[0].x - a[1].x, 0)
    return half_squares(dx, max(a[0].y - b[1].y, b[0].y - a[1].y, 0))


def _rim(cells: Collection[Cell]) -> list[Cell]:
    return sorted({cell for cell, _ in beyond(cells, AHEAD.values())})


def feet_between(a: Collection[Cell], b: Collection[Cell]) -> int:
    if not set(a).isdisjoint(b):
        return 0
    far = _rim(b)
    return in_feet(min(half_squares(p.x - q.x, p.y - q.y) for p in _rim(a) for q in far))


def squares_in_range(board: Board, army: Army, target: Army, feet: float) -> int:
    """The army's squares that can see a part of the target that near."""
    rim, centre = _rim(target.cells), board.grid.centre
    return sum(
        any(
            in_feet(half_squares(cell.x - far.x, cell.y - far.y)) <= feet
            and not board.opaque.blocks(centre(cell), centre(far))
            for far in rim
        )
        for cell in army.cells
    )


def bad_ground(board: Board, cells: Collection[Cell]) -> str | None:
    """Why no army can cover those cells."""
    if not all(map(board.tiles.contains, cells)):
        return "the edge of the map is in the way"
    for cell in cells:
        if board.ground(cell).kind in NO_GROUND:
            return f"{board.grid.name(cell)} cannot be entered"
    if not board.solid.empty:
        held = set(cells)
        pairs = ((cell, shapes.plus(cell, AHEAD[way])) for cell in cells for way in ("e", "s"))
        if any(near in held and board.walled_off(cell, near) for cell, near in pairs):
            return "a wall would run through it"
    return None


def camp_of(state: Battle, army: Army) -> frozenset[Cell]:
    where = state.camps.get(fold(army.side), BEHIND[army.facing])
    right, bottom = state.board.columns - 1, state.board.rows - 1
    edges = {
        "n": (Cell(0, 0), Cell(right, 0)),
        "e": (Cell(right, 0), Cell(right, bottom)),
        "s": (Cell(0, bottom), Cell(right, bottom)),
        "w": (Cell(0, 0), Cell(0, bottom)),
    }
    # A camp that lies off the map is the part of the edge nearest to it.
    clipped = (
        [Cell(min(x, right), min(y, bottom)) for x, y in block]
        for block in ([edges[where]] if where in edges else read_blocks(where))
    )
    return frozenset(cell for first, last in clipped for cell in block_cells(first, last))
