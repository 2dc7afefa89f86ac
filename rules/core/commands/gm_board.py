"""The GM's rulings on the board and the options."""

from collections.abc import Iterable
from typing import Annotated

from rules.core.command import Ruling
from rules.core.fields import allowed_values, field_name, shown, with_field
from rules.core.fog import explored, is_foggy
from rules.core.kinds import AnyScope, Choice, Number, Suggestion, Text
from rules.core.knowledge import known_board
from rules.core.play import AnyPlay
from rules.core.state import AnyState
from rules.core.system import AnySystem
from rules.geometry.board import CLEAR, Board, Patch
from rules.geometry.regions import pack_tiles
from rules.geometry.walls import WallKind, cut_out, read_walls
from rules.refusals import Illegal, Unreadable
from rules.words import listed, pick

MOST_PATCHES = 5000
MOST_WALLS = 20_000
WALL_WORDS: dict[str, WallKind] = {
    "wall": "wall",
    "door": "door",
    "open-door": "open",
    "locked-door": "locked",
    "secret-door": "secret",
    "window": "window",
}


def terrain_kinds(system: AnySystem) -> list[str]:
    return list(dict.fromkeys([*system.terrain, system.ground, CLEAR]))


def with_terrain(system: AnySystem, board: Board, patch: Patch) -> Board:
    """The board with a typed or filed patch on it, once that has been checked."""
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
    """The board with walls drawn over whatever ran there before; with no kind, rubbed out."""
    drawn = [w for run in text.split(",") for w in read_walls(run, board.tiles, kind or "wall")]
    walls = (*cut_out(board.walls, drawn), *(drawn if kind else ()))
    if len(walls) > MOST_WALLS:
        raise Illegal(f"A board takes {MOST_WALLS:,} stretches of wall at most.")
    return board.changed(walls=walls)


def mapped(play: AnyPlay) -> Board:
    if play.state.board.grid_kind == "none":
        raise Illegal("This encounter has no map.")
    return play.state.board


def rule_on_board(play: AnyPlay, changed: Board, text: str) -> None:
    """Under fog the words could give away what is unexplored, so the channel just gets the map."""
    before, play.state.board = known_board(play.state), changed
    if not is_foggy(play.state):
        play.rule(text)
        return
    play.whisper(text, style="ruling")
    if known_board(play.state) != before:
        play.rule("The map changes.")


class Terrain(Ruling[AnyState]):
    """Paint terrain, height or difficulty on some cells. The kind `clear` takes terrain away."""

    path = "gm terrain"

    cells: Annotated[str, Text("A cell, a block like C3:D5, or a list", longest=2000)]
    kind: Annotated[
        str | None, Choice("What is there", lambda s: terrain_kinds(s.system), "terrain")
    ] = None
    elevation: Annotated[int | None, Number("Its height in feet", -1000, 1000)] = None
    difficulty: Annotated[int | None, Number("The roll needed to cross it", 0, 999)] = None

    def run(self, play: AnyPlay) -> None:
        patch = Patch(**self.model_dump())
        board = with_terrain(play.system, mapped(play), patch)
        parts = [self.kind] if self.kind else []
        parts += [f"{self.elevation} ft high"] if self.elevation is not None else []
        parts += [f"difficulty {self.difficulty}"] if self.difficulty is not None else []
        rule_on_board(play, board, f"{self.cells.upper()} is now {listed(parts)}.")


class DrawWall(Ruling[AnyState]):
    """Draw or remove a wall, door or window, between the top-left corners of cells."""

    path = "gm wall"

    corners: Annotated[str, Text("Like B2-G2-G4", longest=2000)]
    kind: Annotated[str, Choice("What to draw; a wall by default", (*WALL_WORDS, "remove"))] = (
        "wall"
    )

    def run(self, play: AnyPlay) -> None:
        before = mapped(play)
        board = with_walls(before, self.corners, WALL_WORDS.get(self.kind))
        where = self.corners.upper()
        if self.kind == "secret-door":
            play.state.board = board
            play.whisper(f"A secret door is at {where}.", style="ruling")
        elif self.kind != "remove":
            rule_on_board(play, board, f"New {self.kind.replace('-', ' ')} at {where}.")
        elif board.walls == before.walls:
            raise Illegal(f"No wall runs along {where}.")
        else:
            rule_on_board(play, board, f"The wall at {where} is gone.")


class Fog(Ruling[AnyState]):
    """Uncover some cells for the players, or cover them again.

    If there was no fog, it comes down everywhere else. `/gm option fog sight` lifts it by itself
    wherever the party can see.
    """

    path = "gm fog"

    cells: Annotated[str, Text("A cell, a block like C3:H9, a list, or all", longest=2000)]
    action: Annotated[str, Choice("uncover by default", ("uncover", "cover"))] = "uncover"

    def run(self, play: AnyPlay) -> None:
        state, tiles = play.state, mapped(play).tiles
        everywhere = frozenset(tiles.cells())
        cells = (
            everywhere if self.cells.lower() == "all" else frozenset(tiles.read_many(self.cells))
        )
        uncovering = self.action == "uncover"
        seen = explored(state) if is_foggy(state) else frozenset() if uncovering else everywhere
        state.explored = pack_tiles(tiles, seen | cells if uncovering else seen - cells)
        if not is_foggy(state):
            state.options.fog = "manual"
        play.rule(f"The fog {'lifts from' if uncovering else 'covers'} {self.cells.upper()}.")


def _option_names(scope: AnyScope) -> Iterable[Suggestion]:
    values = scope.known.options.model_dump(mode="json")
    return [(name, f"now {shown(value)}") for name, value in values.items()]


def _option_values(scope: AnyScope) -> Iterable[str]:
    options, name = scope.system.options_type, scope.typed.get("name", "")
    return allowed_values(options, name) if name in options.model_fields else []


class SetOption(Ruling[AnyState]):
    """Change one of the encounter's options. `/help options` lists them."""

    path = "gm option"

    name: Annotated[str, Text("Which option", offers=_option_names)]
    value: Annotated[str, Text("Its new value", rest=True, offers=_option_values)]

    def run(self, play: AnyPlay) -> None:
        name = field_name(self.name, list(play.system.options_type.model_fields), "option")
        play.state.options = with_field(play.state.options, name, self.value, "Options")
        field = name.partition(".")[0]
        value = shown(play.state.options.model_dump(mode="json")[field])
        play.rule(f"The option {field} is now {value}.")
