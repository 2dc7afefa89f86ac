"""Everything that decides a piece's pixels, as one value that can be a sprite's cache key."""

from collections.abc import Mapping
from typing import NamedTuple

from renderers.paint.theme import Colour, SideStyle, mix, side_style
from renderers.pieces.icons import CONDITION_GLYPHS
from rules.view.model import Health, Token, View
from rules.view.short_names import spoken

GREY = (124, 126, 134)
# On a page of the usual width, text of this size can still be read at 400 pixels wide.
LEGIBLE = 24
SMALLEST_DETAILED_PIECE = 20


class Face(NamedTuple):
    """A piece without its writing. `size` is its width in pixels, and `cell` a cell's.

    A `numbered` piece has its hit points beside its icon.
    """

    side: SideStyle
    size: int
    cell: int
    icon: str | None = None
    art: str | None = None
    facing: str | None = None
    active: bool = False
    spent: bool = False
    defeated: bool = False
    hidden: bool = False
    round_base: bool = False
    numbered: bool = False

    @property
    def fill(self) -> Colour:
        return mix(self.side.colour, GREY, 0.78 if self.defeated else 0.58 if self.spent else 0)

    @property
    def letters(self) -> int:
        """The size of the text on it."""
        usual = min(self.cell * 0.37, max(LEGIBLE, self.cell * 0.28))
        large, sharing_a_cell = self.size > self.cell * 1.3, self.size < self.cell * 0.64
        return max(8, round(usual * (1.2 if large else 0.85 if sharing_a_cell else 1)))


class PieceStyle(NamedTuple):
    """`stance` and `conditions` are symbols from `condition_symbols`.

    `outward` is -1 or 1 for a piece at the left or the right of a shared cell.
    """

    face: Face
    name: str
    short_name: str
    health: Health | None
    stance: str
    conditions: tuple[str, ...]
    badges: tuple[str, ...]
    progress: float | None
    outward: int = 0


def piece_style(
    view: View, token: Token, size: float, cell: int, symbols: Mapping[str, str], outward: int = 0
) -> PieceStyle:
    face = Face(
        side_style(view.sides, token.side),
        max(6, round(size)),
        cell,
        token.icon,
        token.art,
        token.facing,
        token.name in view.active and not token.spent and token.form != "building",
        token.spent,
        token.defeated,
        token.hidden,
        view.board.grid_kind == "gridless",
        token.form != "figure",
    )
    return PieceStyle(
        face,
        token.name,
        token.short_name or token.label,
        None if token.defeated else token.health,
        symbols.get(token.stance, ""),
        tuple([symbols[name] for name in worn(token)]),
        token.badges[:2],
        token.progress,
        outward,
    )


def worn(token: Token) -> tuple[str, ...]:
    """The conditions to draw. A fallen foe's no longer matter, but a fallen hero's may."""
    return () if token.defeated and not token.in_party else token.conditions


def condition_symbols(view: View) -> dict[str, str]:
    """For each condition and stance, a glyph's name or else two letters. No two are alike."""
    symbols: dict[str, str] = {}
    # Hidden pieces choose last, so that the GM's map has the same symbols as the players'.
    named = {(t.hidden, name) for t in view.tokens for name in (t.stance, *worn(t)) if name}
    for _, name in sorted(named):
        first, *rest = [letter for letter in spoken(name) if letter.isalnum()] or ["?"]
        choices = [first.upper() + second for second in [*rest, "", str(len(symbols))]]
        if known := CONDITION_GLYPHS.get(name.lower().partition(" ")[0]):
            choices.insert(0, known)
        free = (symbol for symbol in choices if symbol not in symbols.values())
        symbols.setdefault(name, next(free, choices[-1]))
    return symbols
