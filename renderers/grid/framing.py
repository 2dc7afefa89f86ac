"""Choosing what to show: the fight, as large as it can be drawn, and as little fog as possible."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import filterfalse, islice, repeat
from typing import NamedTuple

from renderers.grid.viewport import Viewport, fitted_viewport
from rules.geometry.cells import Cell, Point
from rules.view.model import Focus, Token, View

# Up to this many columns and rows, the names on tokens can be read on a phone.
LARGEST_FRAME = (16, 16)
# Bystanders are worth a frame only this large.
USUAL_FRAME = (14, 14)
# An army's name is written across several cells, and a war is played on its whole board.
LARGEST_BATTLE = (20, 20)
SMALLEST_FRAME = (8, 6)
# Frames have few sizes and scroll in steps, so most moves keep theirs, and its cached layers.
WIDTHS = (12, 14, 16)
HEIGHTS = (10, 12, 14, 16)
SCROLL_STEP = 2


class Block(NamedTuple):
    columns: range
    rows: range

    @classmethod
    def around(cls, cells: Iterable[Cell]) -> "Block":
        xs, ys = zip(*cells, strict=True)
        return cls(range(min(xs), max(xs) + 1), range(min(ys), max(ys) + 1))

    @property
    def corners(self) -> tuple[Cell, Cell]:
        return Cell(self.columns[0], self.rows[0]), Cell(self.columns[-1], self.rows[-1])

    def including(self, cells: Iterable[Cell]) -> "Block":
        return Block.around([*self.corners, *cells])

    def fits(self, size: tuple[int, int]) -> bool:
        return len(self.columns) <= size[0] and len(self.rows) <= size[1]


def viewport_for(view: View, focus: Focus) -> Viewport:
    board = view.board
    whole = Block(range(board.columns), range(board.rows))
    if focus.whole or board.grid_kind == "none":
        return fitted_viewport(board, *whole)
    if focus.points:
        return _framed(view, Block.around(cells_at(view, focus.points)), whole)
    known = known_block(view)
    battle = any(token.form != "figure" for token in view.tokens)
    if not known.fits(LARGEST_BATTLE if battle else LARGEST_FRAME):
        return _framed(view, _fight(view, known), known, trim=True)
    return _sized(view, known)


def known_block(view: View) -> Block:
    """The part of the board that has been explored or has a piece on it."""
    columns, rows = range(view.board.columns), range(view.board.rows)
    return _without_fog(
        view, Block(columns, rows), (c for t in view.tokens for c in cover(view, t))
    )


def cells_at(view: View, points: Iterable[Point]) -> list[Cell]:
    """The nearest cell of the board to each point."""
    board = view.board
    return [
        Cell(min(max(x, 0), board.columns - 1), min(max(y, 0), board.rows - 1))
        for x, y in map(board.tiles.at, points)
    ]


def cover(view: View, token: Token) -> Sequence[Cell]:
    """The cells that must be in the picture for all of a token to be."""
    if token.cells or token.centre is None:
        return token.cells
    (x, y), half = token.centre, token.span / 2 - 0.05
    return cells_at(view, (Point(x - half, y - half), Point(x + half, y + half)))


def _fight(view: View, known: Block) -> Block:
    """Takes in what matters most, then whatever else still fits."""
    block = None
    for cells, largest in _subjects(view):
        if cells and (wider := block.including(cells) if block else Block.around(cells)):
            grown = (len(block.columns), len(block.rows)) if block else largest
            if wider.fits((max(largest[0], grown[0]), max(largest[1], grown[1]))):
                block = wider
    if block:
        return block
    seen = [Cell(x, y) for y in known.rows for x in known.columns if (x, y) not in view.fog]
    middle = Cell(known.columns[len(known.columns) // 2], known.rows[len(known.rows) // 2])
    return Block.around([min(seen, key=lambda cell: math.dist(cell, middle), default=middle)])


def _subjects(view: View) -> Iterator[tuple[Sequence[Cell], tuple[int, int]]]:
    """Groups of cells, the most wanted first, each with the largest frame that it is worth."""
    overlay = view.overlay
    placed = {token.name: cover(view, token) for token in view.tokens if token.centre}
    # A secret piece is active beside a visible one, and must not pull the frame away from it.
    acting = sorted((t for t in view.tokens if t.name in view.active), key=lambda t: t.hidden)
    actors = [placed[token.name] for token in acting if token.name in placed]
    moves = [cells_at(view, arrow.points) for arrow in overlay.arrows[-1:]]
    ends = [move[-1:] for move in moves]
    areas = [
        [*zone.cells, *cells_at(view, (point for ring in zone.rings for point in ring))]
        for zone in overlay.zones
        if zone.style in ("blast", "safe", "risky")
    ]
    # When a whole side is active, the last move matters more than any one piece.
    alone = sum(not token.hidden for token in acting) == 1
    first = [*actors[:1], *areas, *ends] if alone else [*areas, *ends, *moves, *actors[:1]]
    anchor = next((cells[0] for cells in (*first, *placed.values()) if cells), Cell(0, 0))
    near = sorted(
        (token for token in view.tokens if token.name in placed),
        key=lambda token: (token.hidden, math.dist(placed[token.name][0], anchor)),
    )
    involved = {*_targets(view), *(waiting.piece for waiting in view.waiting)}
    sides = {token.side for token in acting}
    foes = [token for token in near if token.side not in sides and not token.defeated]
    wanted = [t for t in near if t.name in involved] + foes[:1] + [t for t in near if t.in_party]
    for cells in (*first, *(placed[token.name] for token in wanted), *moves, *actors):
        yield cells, LARGEST_FRAME
    # An exploring party needs to see its ways on, with the cells on both sides of each.
    doors = view.board.doors if view.exploring else ()
    for x, y in sorted((d.middle for d in doors), key=lambda point: math.dist(point, anchor)):
        yield cells_at(view, (Point(x - 0.5, y - 0.5), Point(x + 0.5, y + 0.5))), USUAL_FRAME
    for token in near:
        if not token.defeated:
            yield placed[token.name], USUAL_FRAME


def _targets(view: View) -> Iterator[str]:
    yield from view.targets
    pairs = [(link.source, link.target) for link in view.overlay.links]
    pairs += [(row.subject, row.target) for row in view.overlay.rows if row.target]
    for pair in pairs:
        if pair[0] in view.active or pair[1] in view.active:
            yield from pair


def _framed(view: View, wanted: Block, bounds: Block, trim: bool = False) -> Viewport:
    frame = Block(
        axis_range(wanted.columns, WIDTHS, bounds.columns),
        axis_range(wanted.rows, HEIGHTS, bounds.rows),
    )
    if trim and view.fog:
        # Slide the frame toward explored ground, and then cut off what fog is left at its edges.
        keep = wanted.corners
        rows = _without_fog(view, Block(frame.columns, bounds.rows), keep).rows
        rows = axis_range(wanted.rows, HEIGHTS, rows)
        columns = _without_fog(view, Block(bounds.columns, rows), keep).columns
        frame = _without_fog(view, Block(axis_range(wanted.columns, WIDTHS, columns), rows), keep)
    return _sized(view, frame)


def axis_range(wanted: range, lengths: Sequence[int], bounds: range) -> range:
    """The shortest of `lengths` that holds `wanted`, with a margin if there is room for one."""
    # A margin is never worth the largest length, at which names are hardest to read.
    roomy = min(len(wanted) + 2, max(len(wanted), *lengths[:-1], lengths[0]))
    length = next((length for length in lengths if length >= roomy), len(wanted))
    if length >= len(bounds):
        return bounds
    margin = int(length >= len(wanted) + 2)
    start = round((wanted.start + wanted.stop - length) / 2 / SCROLL_STEP) * SCROLL_STEP
    start = min(max(start, wanted.stop + margin - length), wanted.start - margin)
    start = min(max(start, bounds.start), bounds.stop - length)
    return range(start, start + length)


def _without_fog(view: View, block: Block, keep: Iterable[Cell]) -> Block:
    """The block without its outer columns and rows of fog, unless that leaves it too small."""
    if not (fog := view.fog):
        return block

    def ends(line: range, is_fog: Callable[[int], bool]) -> list[int]:
        return [n for way in (line, line[::-1]) for n in islice(filterfalse(is_fog, way), 1)]

    ys = ends(block.rows, lambda y: fog.issuperset(zip(block.columns, repeat(y))))
    rows = range(ys[0], ys[1] + 1) if ys else range(0)
    xs = ends(block.columns, lambda x: fog.issuperset(zip(repeat(x), rows)))
    if not (cells := [*map(Cell, xs, ys), *keep]):
        return block
    seen = Block.around(cells)
    return Block(*map(_at_least, seen, SMALLEST_FRAME, block))


def _at_least(wanted: range, length: int, bounds: range) -> range:
    length = min(max(length, len(wanted)), len(bounds))
    start = min(max((wanted.start + wanted.stop - length) // 2, bounds.start), bounds.stop - length)
    return range(start, start + length)


def _sized(view: View, frame: Block) -> Viewport:
    """Under fog, cells have one of a few sizes, so that exploring seldom redraws everything."""
    if not view.fog:
        return fitted_viewport(view.board, *frame)
    across, down = (
        max(len(axis) + len(axis) % 2, least)
        for axis, least in zip(frame, (WIDTHS[0], HEIGHTS[0]), strict=True)
    )
    return fitted_viewport(view.board, *frame, room=(across, down))
