"""Who stands where, who threatens whom, and who flanks, read off one position."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar, cast

from rules.geometry.cells import CELL_FEET, Cell, Stand
from rules.geometry.cover import Cover, wall_cover
from rules.geometry.space import Diagonal, Space, space_of
from rules.state.pieces import Piece
from rules.state.position import AnyState

S = TypeVar("S", bound=AnyState)
P = TypeVar("P", bound=Piece)
# For `near`, pieces are indexed by square blocks of this many cells.
BLOCK = 4


class Battlefield(Generic[S, P]):
    """A system subclasses it and overrides the hooks.

    It remembers what it has worked out, so make a new one after anything moves or falls. It sees
    every piece in its state: give it `known.state` to plan on, and the true state to resolve on.
    """

    def __init__(self, state: S) -> None:
        self.state = state
        self.board = state.board
        self.pieces = cast(dict[str, P], state.pieces)
        self.space: Space = space_of(state.board, self.diagonal())
        self._threats: dict[tuple[str, Stand], list[P]] = {}

    # Hooks

    def diagonal(self) -> Diagonal:
        """How a diagonal is counted, in moves and ranges."""
        return "equal"

    def reach(self, piece: P) -> int:
        """How far the piece threatens, in feet."""
        return CELL_FEET

    def on_guard(self, piece: P) -> bool:
        """Whether the piece threatens anything."""
        return not piece.defeated

    def may_pass(self, mover: P, other: P) -> bool:
        """Whether the mover can go through the other's space."""
        return other.side == mover.side or other.defeated

    def may_share(self, mover: P, other: P) -> bool:
        """Whether the mover can stop in the other's space."""
        return False

    def bad_ground(self, mover: P, stand: Stand) -> str | None:
        """Why the ground does not let the mover be there, as a clause: `an obstacle fills it`."""
        return self.space.bad_ground(stand)

    def tiles_at(self, mover: P, stand: Stand) -> Sequence[Cell]:
        """The tiles that the mover would cover there."""
        return self.space.tiles_under(stand)

    def provoked(self, mover: P, here: Stand, there: Stand) -> list[P]:
        """The foes that a step provokes. By default, those whose reach it leaves."""
        threats = self.threats_at(mover, here)
        staying = {foe.name for foe in self.threats_at(mover, there)} if threats else ()
        return [foe for foe in threats if foe.name not in staying]

    # Occupancy

    def at(self, tile: Cell) -> Sequence[P]:
        """The pieces on a tile, at any height."""
        return self._by_tile.get(tile, ())

    def around(self, tile: Cell, steps: int) -> list[P]:
        """The pieces on the tiles within so many steps. A wide one is listed for each tile."""
        held = filter(None, map(self._by_tile.get, self.board.tiles.within(tile, steps)))
        return [piece for pieces in held for piece in pieces]

    def near(self, stand: Stand) -> Sequence[P]:
        """Every piece that might touch or threaten someone there, and a few more."""
        x, y = self.space.centre(stand)
        return self._by_block.get((int(x // BLOCK), int(y // BLOCK)), ())

    def occupants(self, mover: P, stand: Stand) -> list[P]:
        """The other pieces whose spaces the mover would overlap there."""
        overlap = self.space.overlap
        if self.board.grid_kind == "gridless":
            return [p for p in self.near(stand) if p.name != mover.name and overlap(stand, p.stand)]
        found = {p.name: p for tile in self.tiles_at(mover, stand) for p in self.at(tile)}
        found.pop(mover.name, None)
        return [
            other
            for other in found.values()
            if not (stand.altitude or other.stand.altitude) or overlap(stand, other.stand)
        ]

    def in_the_way(self, mover: P, stand: Stand) -> P | None:
        """A piece that keeps the mover from stopping there."""
        return next((p for p in self.occupants(mover, stand) if not self.may_share(mover, p)), None)

    def can_stop(self, mover: P, stand: Stand) -> bool:
        return not self.in_the_way(mover, stand) and not self.bad_ground(mover, stand)

    # Distance, threat and flanks

    def distance(self, piece: P, other: P) -> float:
        """In feet, unless a system overrides it to use a unit of its own."""
        return self.space.feet(piece.stand, other.stand)

    def foes(self, piece: P) -> list[P]:
        """The visible, undefeated pieces of other sides, nearest first."""
        foes = [p for p in self.pieces.values() if p.side != piece.side and not p.defeated]
        if piece.at is None:
            return visible(foes)
        placed = (foe for foe in foes if foe.at)
        return sorted(visible(placed), key=lambda foe: self.distance(piece, foe))

    def in_reach(self, piece: P, target: P, reach: int | None = None) -> bool:
        """Within `reach` feet or by default the piece's own, with no wall between."""
        if piece.at is None or target.at is None:
            return False
        feet = self.reach(piece) if reach is None else reach
        return self.space.reaches(piece.stand, target.stand, feet)

    def in_range(self, piece: P, target: P, feet: float) -> bool:
        """In reach, or within that range with a line to it. With no map, any range will do."""
        if self.in_reach(piece, target) or not feet:
            return self.in_reach(piece, target)
        if piece.at is None or target.at is None:
            return True
        clear = wall_cover(self.space, piece.stand, target.stand) is not Cover.TOTAL
        return clear and self.distance(piece, target) <= feet

    def threatens(self, piece: P, foe: P) -> bool:
        return piece.side != foe.side and self.on_guard(piece) and self.in_reach(piece, foe)

    def threats_at(self, mover: P, stand: Stand) -> list[P]:
        """The foes that would threaten the mover there, secret ones included."""
        if (mover.side, stand) not in self._threats:
            foes = (p for p in self.near(stand) if p.side != mover.side and self.on_guard(p))
            reaching = [p for p in foes if self.space.reaches(p.stand, stand, self.reach(p))]
            self._threats[mover.side, stand] = reaching
        return self._threats[mover.side, stand]

    def threats_to(self, target: P) -> list[P]:
        """The foes that threaten the target where it stands, secret ones included."""
        return self.threats_at(target, target.stand) if target.at else []

    def flank_partners(self, piece: P, target: P) -> list[P]:
        """The piece's allies that threaten the target. A secret ally lends no flank."""
        allies = (p for p in self.threats_to(target) if p.side == piece.side)
        return visible(ally for ally in allies if ally.name != piece.name)

    def flanks_from(self, piece: P, stand: Stand, target: P) -> bool:
        """Whether the piece, there, would be opposite one of its flank partners."""
        partners = self.flank_partners(piece, target)
        return any(self.space.opposite(stand, ally.stand, target.stand) for ally in partners)

    def flanks(self, piece: P, target: P) -> bool:
        on_a_map = piece.at is not None and target.at is not None
        return (
            on_a_map
            and self.threatens(piece, target)
            and self.flanks_from(piece, piece.stand, target)
        )

    def all_flanks(self) -> list[tuple[str, str]]:
        """The name of each piece that flanks a foe, with the foe's."""
        standing = (piece for piece in self.pieces.values() if not piece.defeated)
        outnumbered = (piece for piece in standing if len(self.threats_to(piece)) > 1)
        pairs = ((foe, piece) for piece in outnumbered for foe in self.threats_to(piece))
        return [(foe.name, piece.name) for foe, piece in pairs if self.flanks(foe, piece)]

    @cached_property
    def slowed(self) -> frozenset[Cell]:
        """The tiles that zones make difficult."""
        return frozenset().union(*(z.tiles for z in self.state.acting_zones if z.difficult))

    @cached_property
    def _by_tile(self) -> dict[Cell, list[P]]:
        tiles = defaultdict(list)
        for piece in self.pieces.values():
            for tile in piece.tiles(self.board):
                tiles[tile].append(piece)
        return tiles

    @cached_property
    def _by_block(self) -> dict[tuple[int, int], list[P]]:
        blocks = defaultdict(list)
        for piece in self.pieces.values():
            if piece.at is not None:
                x, y = self.board.grid.centre(piece.at, piece.span)
                # Far enough to include the centre of the biggest foe that it could touch.
                far = self.reach(piece) / CELL_FEET + piece.span / 2 + 3
                for column in range(int((x - far) // BLOCK), int((x + far) // BLOCK) + 1):
                    for row in range(int((y - far) // BLOCK), int((y + far) // BLOCK) + 1):
                        blocks[column, row].append(piece)
        return blocks


AnyBattlefield = Battlefield[Any, Any]


def visible(pieces: Iterable[P]) -> list[P]:
    """Those that are not secret. Only they may change a public roll or be named in a report."""
    return [piece for piece in pieces if not piece.secret]


def visible_first(pieces: Iterable[P]) -> list[P]:
    """The order to roll in, so that secret pieces never change anyone else's dice."""
    return sorted(pieces, key=lambda piece: piece.secret)
