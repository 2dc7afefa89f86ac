"""Reminding a GM of hidden pieces' turns. All of it is private, so that players cannot tell."""

from bot.table.context import RequestContext
from bot.table.encounter import Encounter
from renderers.narration import Line
from rules.state.pieces import Piece
from rules.state.seats import Seat
from rules.tactics.hidden_turns import some_names, unused_turns
from rules.words import counted


def yet_to_act(encounter: Encounter, seat: Seat) -> list[Piece]:
    """The seat's own hidden pieces that could act now, and have not."""
    state = encounter.state
    if state.phase != "playing" or state.waiting:
        return []
    active = (state.pieces[name] for name in state.active)
    own = (piece for piece in active if piece.owner == seat.id or (seat.gm and not piece.owner))
    return unused_turns(state, own)


def reminder(encounter: Encounter, seat: Seat) -> Line | None:
    if not (pieces := yet_to_act(encounter, seat)):
        return None
    missed = max(piece.missed_turns for piece in pieces)
    since = f" {counted(missed, 'turn')} already went by unused." if missed else ""
    return Line(text=f"Hidden, and can act now: {some_names(pieces)}.{since}", style="action")


def remind_gm(context: RequestContext) -> None:
    """Adds the reminder to the reply to a GM's command, unless the reply has it already."""
    played = any(entry.kind == "command" for entry, _ in context.encounter.entries)
    line = reminder(context.encounter, context.seat) if context.seat.gm and played else None
    if line and line not in context.reply.lines:
        context.reply.lines.append(line)
