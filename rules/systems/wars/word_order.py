"""Orders that name their unit first, like `move Pike E6` and `attack Pike Moss`."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations
from typing import Any, Self

from rules.commands.command import Call, Command
from rules.commands.parsing import ParseContext
from rules.refusals import Refusal
from rules.systems.wars.piece import Unit


class UnitFirst(Command):
    """An order that may start with its unit, as in `build Spade city C5`.

    The declared order of options is tried first, so a line that reads that way keeps its meaning.
    """

    @classmethod
    def read(cls, call: Call, context: ParseContext[Any]) -> Self:
        try:
            return super().read(call, context)
        except Refusal:
            names = [parameter.name for parameter in cls.parameters()]
            readings = list(_with_unit_first(call, names))
            for reading in readings:
                with suppress(Refusal):
                    return super().read(reading, context)
            if readings and own_piece(context, context.exactly(call.options[names[0]])):
                # It starts with the sender's piece, so the refusal is about a later word.
                return super().read(readings[0], context)
            raise


def _with_unit_first(call: Call, names: list[str]) -> Iterator[Call]:
    """The call, with its first word as the piece and each later bare word moved up one option.

    A call does not say which of its options were named, so this gives each way, fewest named first.
    """
    typed = call.options
    later = [name for name in names[1:] if name in typed]
    could_be_named = [name for name in later if name != "piece"]
    for count in range(len(could_be_named) + 1) if later and names[0] in typed else ():
        for named in combinations(could_be_named, count):
            unnamed = [name for name in names if name not in named]
            bare = [name for name in unnamed if name in typed]
            if len(bare) > 1 and bare == unnamed[: len(bare)]:
                places = ["piece", *(name for name in unnamed if name != "piece")]
                kept = {name: text for name, text in typed.items() if name not in bare}
                moved = {place: typed[name] for place, name in zip(places, bare, strict=False)}
                yield Call(path=call.path, options=kept | moved)


def own_piece(context: ParseContext[Any], text: str | None) -> Unit | None:
    """The sender's piece that the text names, if any. A GM's are those of the acting side."""
    try:
        piece: Unit | None = context.known.pieces[context.piece(text)] if text else None
    except Refusal:
        return None
    if piece and context.seat.gm:
        return piece if piece.side == context.known.state.side_to_act else None
    return piece if piece and context.controls(piece) else None


def with_piece_first(call: Call, first: str, second: str) -> Call:
    """The call, with the word in option `first` as its piece, and that in `second` in its place."""
    options = dict(call.options)
    piece, options[first] = options[first], options.pop(second)
    return Call(path=call.path, options={**options, "piece": piece})
