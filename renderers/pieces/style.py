"""Everything that decides a piece's pixels, as one value that is its sprite's cache key."""

from collections.abc import Mapping
from typing import NamedTuple

from PIL import Image

from renderers.paint.text import chip
from renderers.paint.theme import INK, WHITE, SideStyle, side_style
from rules.view.model import Health, Token, View

CONDITION = (255, 240, 200)


class PieceStyle(NamedTuple):
    """`size` is the piece's width in pixels, and `cell` a cell's."""

    side: SideStyle
    size: int
    cell: int
    label: str
    icon: str | None
    art: str | None
    facing: str | None
    health: Health | None
    conditions: tuple[str, ...]
    badges: tuple[str, ...]
    progress: float | None
    active: bool
    spent: bool
    defeated: bool
    hidden: bool
    round_base: bool


def piece_style(
    view: View, token: Token, size: float, cell: int, codes: Mapping[str, str]
) -> PieceStyle:
    return PieceStyle(
        side_style(view.sides, token.side),
        max(6, round(size)),
        cell,
        token.label,
        token.icon if token.form != "figure" else None,
        token.art,
        token.facing,
        token.health,
        () if token.defeated else tuple([codes[name] for name in token.conditions]),
        token.badges[:3],
        token.progress,
        token.name in view.active and not token.spent,
        token.spent,
        token.defeated,
        token.hidden,
        view.board.grid_kind == "gridless",
    )


def condition_codes(view: View) -> dict[str, str]:
    """Two letters for each condition, different from every other's in this view."""
    codes: dict[str, str] = {}
    for name in sorted({name for token in view.tokens for name in token.conditions}):
        first, *rest = [letter for letter in name if letter.isalnum()] or ["?"]
        choices = [first.upper() + second for second in [*rest, "", str(len(codes))]]
        codes[name] = next((code for code in choices if code not in codes.values()), choices[-1])
    return codes


def condition_chip(code: str, size: int) -> Image.Image:
    return chip(code, size, CONDITION, INK, INK)


def badge_chip(words: str, size: int) -> Image.Image:
    return chip(words[:8], size, INK, WHITE, WHITE)
