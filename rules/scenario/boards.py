"""Painting terrain and drawing walls on a board, within its limits."""

from rules.geometry.board import CLEAR, Board, Patch
from rules.geometry.walls import WallKind, cut_out, read_walls
from rules.refusals import Illegal, Unreadable
from rules.ruleset import AnyRuleset
from rules.words import pick

MOST_PATCHES = 5000
MOST_WALLS = 20_000


def terrain_kinds(system: AnyRuleset) -> list[str]:
    return list(dict.fromkeys([*system.terrain, system.ground, CLEAR]))


def with_terrain(system: AnyRuleset, board: Board, patch: Patch) -> Board:
    """Checks a patch from a command or a file, and returns the board with it painted on."""
    if patch.kind is None and patch.elevation is None and patch.difficulty is None:
        raise Unreadable("Terrain needs a kind, an elevation or a difficulty.")
    if len(board.patches) >= MOST_PATCHES:
        raise Illegal(f"A board takes {MOST_PATCHES} patches of terrain at most.")
    board.tiles.read_many(patch.cells)
    kind = pick(patch.kind, terrain_kinds(system), "terrain") if patch.kind else None
    return board.painted(
        patch.model_copy(update={"kind": CLEAR if kind == system.ground else kind})
    )


def with_walls(board: Board, text: str, kind: WallKind | None) -> Board:
    """The board with new walls in place of any along the same lines. No `kind` erases them."""
    drawn = [w for run in text.split(",") for w in read_walls(run, board.tiles, kind or "wall")]
    walls = (*cut_out(board.walls, drawn), *(drawn if kind else ()))
    if len(walls) > MOST_WALLS:
        raise Illegal(f"A board takes {MOST_WALLS:,} stretches of wall at most.")
    return board.changed(walls=walls)


def with_kind_replaced(board: Board, old: WallKind, new: WallKind | None) -> Board:
    """The board with every stretch of one kind changed to another, or removed if that is None."""
    if new is None:
        return board.rearranged(walls=tuple(w for w in board.walls if w.kind != old))
    walls = (w._replace(kind=new) if w.kind == old else w for w in board.walls)
    return board.rearranged(walls=tuple(walls))
