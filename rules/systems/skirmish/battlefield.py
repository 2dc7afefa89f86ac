"""Who stands where, who threatens whom, and how far apart they are."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import chain

from rules.caching import MEGABYTE, Cache
from rules.geometry.board import Board
from rules.geometry.cells import Cell, Stand, block_cells, read_blocks
from rules.geometry.sight import tiles_along
from rules.ruleset import AnyRuleset
from rules.state.seats import ALL_SEEING, Viewer
from rules.systems.skirmish import shapes
from rules.systems.skirmish.conduct import Contact, Face
from rules.systems.skirmish.piece import Army
from rules.systems.skirmish.shapes import AHEAD, BEHIND, Facing, beyond, half_squares, in_feet
from rules.systems.skirmish.state import SkirmishState
from rules.systems.skirmish.tactics import GETAWAYS
from rules.tactics.battlefield import Battlefield, visible
from rules.visibility.fog import is_foggy
from rules.visibility.known import Known
from rules.visibility.redaction import known_board, known_to
from rules.words import fold

SLOW_GROUND = ("difficult", "forest", "water")
NO_GROUND = ("impassable", "obstacle")
LINES = Cache(MEGABYTE)


class SkirmishBattlefield(Battlefield[SkirmishState, Army]):
    """An army's stand is its top left, and it threatens the squares along its front."""

    def __init__(self, state: SkirmishState) -> None:
        super().__init__(state)
        self._guards: dict[Cell, list[str]] = {}

    def at(self, tile: Cell) -> Sequence[Army]:
        return self._holders.get(tile, ())

    def on_guard(self, piece: Army) -> bool:
        return not piece.unable_to_use("melee")

    def may_pass(self, mover: Army, other: Army) -> bool:
        """Only with Pass Through, and never through a hidden foe."""
        passing = mover.tactic == "pass-through" and mover.is_open and other.is_open
        return passing and (other.side == mover.side or not other.secret)

    def bad_ground(self, mover: Army, stand: Stand) -> str | None:
        return self.unfit(mover, self.tiles_at(mover, stand))

    def tiles_at(self, mover: Army, stand: Stand) -> Sequence[Cell]:
        x, y = stand.at
        return [Cell(x + dx, y + dy) for dx, dy in mover.body]

    def provoked(self, mover: Army, here: Stand, there: Stand) -> list[Army]:
        """Any step from a threatened square provokes, even one that stays in threat."""
        foes = self.ready_foes(mover, self.tiles_at(mover, here))
        return [foe for foe in foes if mover.tactic not in GETAWAYS or foe.name in mover.exposed_to]

    def ready_foes(self, army: Army, cells: Iterable[Cell]) -> list[Army]:
        """The foes that could take an attack of opportunity on the army in those cells."""
        foes = [] if army.secret else self.threats_on(army, cells)
        return [foe for foe in foes if not foe.conduct.took_opportunity]

    def unchecked_foes(self, army: Army) -> list[str]:
        """The visible foes that do not threaten the army, and so roll against no Withdrawal."""
        threats = self.threats(army)
        return [f.name for f in visible(self.armies) if f.side != army.side and f not in threats]

    def distance(self, piece: Army, other: Army) -> float:
        """Half squares between their bounding boxes, which is enough to tell who is nearest."""
        return box_gap(shapes.bounds(piece.cells), shapes.bounds(other.cells))

    def in_reach(self, piece: Army, target: Army, reach: int | None = None) -> bool:
        return contact(self.board, piece, target).squares > 0

    def threats_at(self, mover: Army, stand: Stand) -> list[Army]:
        return self.threats_on(mover, self.tiles_at(mover, stand))

    def threats_on(self, army: Army, cells: Iterable[Cell]) -> list[Army]:
        """The foes that threaten any of those cells, in the order of the scenario."""
        guards = {name for cell in cells for name in self._guards_of(cell)}
        names = {name for name in guards if self.pieces[name].side != army.side}
        return [self.pieces[name] for name in sorted(names, key=lambda name: self._ranks[name])]

    def threats(self, army: Army) -> list[Army]:
        """The visible foes that threaten the army."""
        return visible(self.threats_to(army))

    def _guards_of(self, cell: Cell) -> list[str]:
        """The names of the armies, of any side, that have this cell along their front."""
        if cell not in self._guards:
            (x, y), held = cell, self._holders
            self._guards[cell] = [
                army.name
                for way, (dx, dy) in AHEAD.items()
                for army in held.get(Cell(x - dx, y - dy), ())
                if way in army.fronts and not any(other is army for other in held.get(cell, ()))
                if self.on_guard(army) and self.board.can_step(Cell(x - dx, y - dy), cell)
            ]
        return self._guards[cell]

    @cached_property
    def armies(self) -> list[Army]:
        return [army for army in self.pieces.values() if not army.defeated]

    @cached_property
    def _holders(self) -> dict[Cell, tuple[Army, ...]]:
        """An army's squares share one tuple. A list for each kept the garbage collector busy."""
        holders: dict[Cell, tuple[Army, ...]] = {}
        for army in self.pieces.values():
            alone = (army,)
            for cell in army.cells:
                holders[cell] = holders.get(cell, ()) + alone
        return holders

    @cached_property
    def chargers(self) -> list[Army]:
        return [army for army in self.armies if army.conduct.charged]

    @cached_property
    def _ranks(self) -> dict[str, int]:
        return {name: rank for rank, name in enumerate(self.pieces)}

    @cached_property
    def screens(self) -> dict[str, Army]:
        """The armies in Screening Defense, by the name of the ally that each protects now."""
        screens = {}
        for army in visible(army for army in self.armies if army.tactic == "screening-defense"):
            ward = self.state.standing(army.order.ally)
            if ward and self.adjacent(army, ward) and self.share_a_foe(army, ward):
                screens[ward.name] = army
        return screens

    def share_a_foe(self, army: Army, ally: Army) -> bool:
        return any(foe in self.threats(ally) for foe in self.threats(army))

    def others_on(self, army: Army, cells: Iterable[Cell]) -> list[Army]:
        found = {other.name: other for cell in cells for other in self.at(cell)}
        return [other for name, other in found.items() if name != army.name]

    def unfit(self, army: Army, cells: Collection[Cell]) -> str | None:
        """Why the ground will not let the army cover those cells."""
        if unexplored := self.board.fog.intersection(cells).difference(army.cells):
            return f"{self.board.grid.name(min(unexplored))} is under the fog"
        return bad_ground(self.board, cells)

    def adjacent(self, army: Army, other: Army) -> bool:
        return contact(self.board, army, other, AHEAD).squares > 0

    def lobbed(self, army: Army, target: Army) -> bool:
        """Whether a shot must go over a third army, and so comes down from above."""
        ends = shapes.centre(army.cells), shapes.centre(target.cells)
        line = LINES.get(
            (self.board.columns, self.board.rows, ends),
            lambda: tuple(tiles_along(self.board.tiles, *ends)),
        )
        return any(other.name != target.name for other in visible(self.others_on(army, line)))


def battlefield_for(
    known: Known[SkirmishState], army: Army, *named: str | None
) -> SkirmishBattlefield:
    """The battlefield to plan an army's action on. `named` armies are on it even if hidden."""
    return on_board(known.as_seen_by(army, *named).state, army_board(known, army))


def army_board(known: Known[SkirmishState], army: Army) -> Board:
    """A player's army keeps to explored ground, even when the GM commands it."""
    unmasked = army.in_party and is_foggy(known.state) and not known.board.fog
    return known_board(known.state) if unmasked else known.board


def on_board(state: SkirmishState, board: Board) -> SkirmishBattlefield:
    return SkirmishBattlefield(state.model_copy(update={"board": board}))


def known_to_owner(system: AnyRuleset, state: SkirmishState, army: Army) -> Known[SkirmishState]:
    """For planning in a pending step, which anyone's command may have set going."""
    viewer = Viewer(army.owner, frozenset({army.side})) if army.owner else ALL_SEEING
    return known_to(system, state, viewer)


def can_enter(board: Board, army: Army, to: Cell, cells: Collection[Cell], step: Cell) -> bool:
    """Whether walls, terrain and fog allow the step that puts the army's top left at `to`.

    `cells` are those that the step enters.
    """
    if not all(map(board.tiles.contains, cells)) or not board.fog.isdisjoint(cells):
        return False
    if board.terrain and any(board.ground(cell).kind in NO_GROUND for cell in cells):
        return False
    if board.solid.empty:
        return True
    # A wall that is met end on would split the army, so its ranks are checked too.
    seams = ((shapes.plus(a, to), shapes.plus(b, to)) for a, b in shapes.seams(army.body, step))
    crossings = ((shapes.minus(cell, step), cell) for cell in cells)
    return not any(board.walled_off(a, b) for a, b in chain(crossings, seams))


def front_cells(board: Board, army: Army) -> list[Cell]:
    if army.defeated:
        return []
    sides = (shapes.side_of(army.body, AHEAD[way]) for way in army.fronts)
    (x, y), found = army.corner, []
    for (ax, ay), (bx, by) in chain.from_iterable(sides):
        if board.can_step(Cell(x + ax, y + ay), out := Cell(x + bx, y + by)):
            found.append(out)
    return list(dict.fromkeys(found))


def contact(board: Board, army: Army, target: Army, ways: Iterable[Facing] = ()) -> Contact:
    """Where the army touches the target: on the sides in `ways`, or by default its front."""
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


def in_arc(offset: Cell, ways: Iterable[Facing]) -> bool:
    """Whether an offset is within 45 degrees of one of those ways."""
    return any(shapes.advance(offset, way) == max(map(abs, offset)) for way in ways)


def squares_in_range(
    board: Board, army: Army, target: Army, feet: float, ways: Collection[Facing] = AHEAD
) -> int:
    """How many of the army's squares, looking those ways, see the target within that range."""
    rim, centre = _rim(target.cells), board.grid.centre
    return sum(
        any(
            in_feet(half_squares(cell.x - far.x, cell.y - far.y)) <= feet
            and in_arc(shapes.minus(far, cell), ways)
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


def camp_of(state: SkirmishState, army: Army) -> frozenset[Cell]:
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
