"""Orders that name their unit first, like `move Pike E6` and `attack Pike Moss`."""

from typing import Any

from rules.commands.command import Call
from rules.commands.parsing import ParseContext
from rules.refusals import Refusal
from rules.systems.wars.piece import Unit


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
