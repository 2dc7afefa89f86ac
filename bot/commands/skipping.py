"""Asking before an End turn that would skip a hidden piece's turn."""

from bot.scheduling.hidden_turns import yet_to_act
from bot.table.buttons import BUTTONS_IN_A_ROW, LONGEST_LABEL, turn_stamp
from bot.table.context import RequestContext
from bot.table.messages import Button, Click
from renderers.narration import Line
from rules.commands.command import Call
from rules.state.pieces import Piece
from rules.tactics.battlefield import visible
from rules.tactics.hidden_turns import some_names
from rules.words import clipped

SKIP = "skip"


def ask_before_skipping(context: RequestContext, call: Call) -> Call | None:
    """None if it has asked. Typed text is never asked, so that lists and scripts run through."""
    what = context.request.what
    tapped = isinstance(what, Click) and not what.id.startswith(f"{SKIP}:")
    # A button's id has no room for narration, which would be lost.
    slash = isinstance(what, Call) and what.path == call.path and call.options.keys() <= {"piece"}
    if not (tapped or slash) or not (skipped := _would_skip(context, call)):
        return call
    stamp, reply = turn_stamp(context.encounter), context.reply
    text = f"Hidden, and yet to act: {some_names(skipped)}. The turn has not ended."
    reply.lines.append(Line(text=text, style="action"))
    plays = (
        Button(
            id=f"turn:{stamp}:{Call(path='panel', options={'piece': piece.name})}",
            label=clipped(f"Play {piece.name}", LONGEST_LABEL),
            style="main",
        )
        for piece in skipped[: BUTTONS_IN_A_ROW - 1]
    )
    reply.rows.append((*plays, Button(id=f"{SKIP}:{stamp}:{call}", label="Skip, and end turn")))
    return None


def _would_skip(context: RequestContext, call: Call) -> list[Piece]:
    """A hidden piece's turn closes with that of the last visible piece that it acts with."""
    if not (hidden := yet_to_act(context.encounter, context.seat)):
        return []
    parsing = context.parse_context
    state, named = parsing.known.state, call.options.get("piece")
    ending = {parsing.piece(named)} if named else set(parsing.ready())
    seen = visible(state.pieces[name] for name in state.active)
    owners = {piece.owner for piece in seen} if {piece.name for piece in seen} <= ending else ()
    return [piece for piece in hidden if piece.owner in owners]
