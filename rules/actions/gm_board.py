"""The GM's rulings on the board and the options."""

from collections.abc import Iterable
from typing import Annotated

from rules.commands.parameters import AnyParseContext, Choice, Completion, Number, Text
from rules.engine.action import Ruling
from rules.engine.context import AnyContext
from rules.geometry.board import Board, Patch
from rules.geometry.doors import door_name
from rules.geometry.regions import pack_tiles
from rules.geometry.walls import WallKind
from rules.refusals import Illegal
from rules.scenario.boards import terrain_kinds, with_kind_replaced, with_terrain, with_walls
from rules.state.position import AnyState
from rules.state.stats import allowed_values, field_name, shown, with_field
from rules.visibility.fog import explored, is_foggy
from rules.visibility.redaction import known_board
from rules.words import fold, listed

WALL_WORDS: dict[str, WallKind] = {
    "wall": "wall",
    "door": "door",
    "open-door": "open",
    "locked-door": "locked",
    "secret-door": "secret",
    "window": "window",
    "limited-wall": "limited",
    "foliage": "foliage",
}
# In place of corners, these name every stretch of one kind.
EVERY_WALL: dict[str, WallKind] = {
    "open doors": "open",
    "windows": "window",
    "limited walls": "limited",
    "foliage": "foliage",
}


def require_map(board: Board) -> Board:
    if board.grid_kind == "none":
        raise Illegal("This encounter has no map.")
    return board


def rule_on_board(context: AnyContext, changed: Board, text: str) -> None:
    """Changes the board. Under fog only the GM gets the text, which may name unexplored cells."""
    before, context.state.board = known_board(context.state), changed
    if not is_foggy(context.state):
        context.rule(text)
        return
    context.whisper(text, style="ruling")
    if known_board(context.state) != before:
        context.rule("The map changes.")


class Terrain(Ruling[AnyState]):
    """Paint terrain, height or difficulty on some cells. The kind `clear` takes terrain away."""

    path = "gm terrain"

    cells: Annotated[str, Text("A cell, a block like C3:D5, or a list", longest=2000)]
    kind: Annotated[
        str | None, Choice("What is there", lambda s: terrain_kinds(s.system), "terrain")
    ] = None
    elevation: Annotated[int | None, Number("Its height in feet", -1000, 1000)] = None
    difficulty: Annotated[int | None, Number("The roll needed to cross it", 0, 999)] = None

    def run(self, context: AnyContext) -> None:
        patch = Patch(**self.model_dump())
        board = with_terrain(context.system, require_map(context.state.board), patch)
        parts = [self.kind] if self.kind else []
        parts += [f"{self.elevation} ft high"] if self.elevation is not None else []
        parts += [f"difficulty {self.difficulty}"] if self.difficulty is not None else []
        rule_on_board(context, board, f"{self.cells.upper()} is now {listed(parts)}.")


class DrawWall(Ruling[AnyState]):
    """Draw or remove a wall, door or window, between the top-left corners of cells.

    Sight passes one `limited-wall` and stops at the second. `foliage` is the same, and can be
    walked through. `/gm wall open-doors window` turns every open door into a window.
    """

    path = "gm wall"

    corners: Annotated[
        str, Text("Like B2-G2-G4; or open-doors, windows, limited-walls or foliage", longest=2000)
    ]
    kind: Annotated[str, Choice("What to draw; a wall by default", (*WALL_WORDS, "remove"))] = (
        "wall"
    )

    def run(self, context: AnyContext) -> None:
        before = require_map(context.state.board)
        if fold(self.corners) in EVERY_WALL:
            self._change_all(context, before, fold(self.corners))
            return
        board = with_walls(before, self.corners, WALL_WORDS.get(self.kind))
        where = self.corners.upper()
        if self.kind == "secret-door":
            context.state.board = board
            context.whisper(f"A secret door is at {where}.", style="ruling")
        elif self.kind != "remove":
            rule_on_board(context, board, f"New {self.kind.replace('-', ' ')} at {where}.")
        elif board.walls == before.walls:
            raise Illegal(f"No wall runs along {where}.")
        else:
            rule_on_board(context, board, f"The wall at {where} is gone.")

    def _change_all(self, context: AnyContext, before: Board, group: str) -> None:
        old, new = EVERY_WALL[group], WALL_WORDS.get(self.kind)
        places = dict.fromkeys(door_name(before, w) for w in before.walls if w.kind == old)
        if not places:
            raise Illegal(f"The map has no {group}.")
        if old == new:
            raise Illegal(f"Choose a different kind for the {group}.")
        board = with_kind_replaced(before, old, new)
        verb = f"Changed to {self.kind}" if new else "Removed"
        text = f"{verb}: the {group} at {listed(places)}."
        if new == "secret":
            context.state.board = board
            context.whisper(text, style="ruling")
        else:
            rule_on_board(context, board, text)


class Fog(Ruling[AnyState]):
    """Uncover some cells for the players, or cover them again.

    If there was no fog, it comes down everywhere else. `/gm option fog sight` lifts it by itself
    wherever the party can see.
    """

    path = "gm fog"

    cells: Annotated[str, Text("A cell, a block like C3:H9, a list, or all", longest=2000)]
    action: Annotated[str, Choice("uncover by default", ("uncover", "cover"))] = "uncover"

    def run(self, context: AnyContext) -> None:
        state, tiles = context.state, require_map(context.state.board).tiles
        everywhere = frozenset(tiles.cells())
        cells = (
            everywhere if self.cells.lower() == "all" else frozenset(tiles.read_many(self.cells))
        )
        uncovering = self.action == "uncover"
        seen = explored(state) if is_foggy(state) else frozenset() if uncovering else everywhere
        state.explored = pack_tiles(tiles, seen | cells if uncovering else seen - cells)
        if not is_foggy(state):
            state.options.fog = "manual"
        context.rule(f"The fog {'lifts from' if uncovering else 'covers'} {self.cells.upper()}.")


def _option_names(context: AnyParseContext) -> Iterable[Completion]:
    values = context.known.state.options.model_dump(mode="json")
    return [(name, f"now {shown(value)}") for name, value in values.items()]


def _option_values(context: AnyParseContext) -> Iterable[str]:
    options, name = context.system.options_type, context.typed.get("name", "")
    return allowed_values(options, name) if name in options.model_fields else []


class SetOption(Ruling[AnyState]):
    """Change one of the encounter's options. `/help options` lists them."""

    path = "gm option"

    name: Annotated[str, Text("Which option", completer=_option_names)]
    value: Annotated[str, Text("Its new value", rest=True, completer=_option_values)]

    def run(self, context: AnyContext) -> None:
        name = field_name(self.name, list(context.system.options_type.model_fields), "option")
        context.state.options = with_field(context.state.options, name, self.value, "Options")
        field = name.partition(".")[0]
        value = shown(context.state.options.model_dump(mode="json")[field])
        context.rule(f"The option {field} is now {value}.")
