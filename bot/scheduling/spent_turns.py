"""Ending a turn in which nothing is left to do, and noticing an `/end` that comes too late."""

from bot.store.records import Entry
from bot.table.context import RequestContext
from bot.table.encounter import Encounter
from bot.table.messages import Click
from rules.actions.dispatch import operation_for
from rules.commands.command import Call
from rules.engine.context import AnyContext
from rules.engine.execute import Operation, rehearse
from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.state.seats import GM_ONLY, Seat
from rules.tactics.suggestions import doors
from rules.words import listed

# How the journal marks commands that nobody gave at that moment.
AUTOMATIC, QUEUED, AUTO = " (automatic)", " (queued)", " (auto)"
# How far back the journal is searched for the sender's last command.
RECENT_ENTRIES = 100


def end_spent_turns(context: RequestContext, before: AnyState) -> bool:
    """Ends the turn of each piece that this request left with nothing to do. True if any ended.

    At the terminal a turn waits for `end`, so that a script's dice fall where it put them.
    """
    encounter, request = context.encounter, context.request
    if not request.user or (request.seated and not isinstance(request.what, Click)):
        return False
    played = [entry for entry, _ in encounter.entries if entry.kind == "command"]
    if not played or encounter.seating.paused or played[-1].command.startswith("gm "):
        return False
    head = encounter.record.head
    for name in before.active:
        state = encounter.state
        if state.turn == before.turn and name in state.active and _is_spent(encounter, name):
            _end(encounter, state.pieces[name], played[-1])
    return encounter.record.head != head


def _is_spent(encounter: Encounter, name: str) -> bool:
    """It depends on nothing that the GM keeps secret, since everyone sees whether a turn ends."""
    state, system, piece = encounter.state, encounter.system, encounter.state.pieces[name]
    if state.pending or state.outcome or piece.secret or not system.seats.turn_piece(piece):
        return False
    known = encounter.known(Seat(piece.owner or "", ""))
    if name not in known.pieces or not system.has_nothing_left(known, known.pieces[name]):
        return False
    if any(doors(known, known.pieces[name])):
        return False
    if piece.owner:
        return not _hidden_with(state, piece)
    # The GM's hidden pieces can act with any visible one, so the last in a round has to wait.
    to_come = (state.pieces[n] for n in state.order if n != name and n not in state.done)
    return any(not p.owner and not p.secret and p.takes_turns for p in to_come)


def _hidden_with(state: AnyState, piece: Piece) -> list[str]:
    active = (state.pieces[name] for name in state.active)
    return [other.name for other in active if other.secret and other.owner == piece.owner]


def _end(encounter: Encounter, piece: Piece, cause: Entry) -> None:
    seat = encounter.seat(cause.seat or "")
    if not seat.gm and seat.id != piece.owner:
        seat = encounter.seat(piece.owner or encounter.seating.gms[0])
    call = Call(path="end", options={"piece": piece.name})
    ending = keeping_hidden_turns(operation_for(encounter.system, call), piece)
    public = encounter.known(Seat(piece.owner or "", ""))
    # If the next turn starts with dice, ending this one would stop its last move being undone.
    if not cause.barrier and rehearse(encounter.system, public, seat, ending).rolled:
        return
    follows = encounter.position == cause.position and seat.id == cause.seat
    encounter.apply(seat, ending, f"{call}{AUTOMATIC}")
    if follows:
        # `/undo` and `/gm rewind` then take back the ending and its cause together.
        entry, state = encounter.entries[-1]
        joined = {"basis": cause.basis, "barrier": entry.barrier or cause.barrier}
        encounter.entries[-1] = entry.model_copy(update=joined), state


def keeping_hidden_turns(ending: Operation, piece: Piece) -> Operation:
    def end(action: AnyContext) -> None:
        state = action.state
        ending(action)
        hidden = _hidden_with(state, piece)
        if hidden and all(state.pieces[name].secret for name in state.active):
            state.active = [name for name in state.active if name not in hidden]
            state.hidden_turns += [name for name in hidden if name not in state.hidden_turns]
            action.whisper(f"{listed(hidden)} can act with your next visible piece.", GM_ONLY)

    return end


def absorb_late_end(context: RequestContext, call: Call) -> str | None:
    """Answers an `/end` meant for a turn that ended by itself, and returns that turn's piece."""
    encounter, seat, request = context.encounter, context.seat, context.request
    if call.path != "end" or encounter.entries or isinstance(request.what, Click):
        return None
    record = encounter.record
    entries = context.store.encounters.entries(record.id, max(0, record.head - RECENT_ENTRIES))
    recent = [entry for entry in entries if _is_play(entry)]
    last = next((entry for entry in reversed(recent) if entry.seat == seat.id), None)
    if last is None or not last.command.endswith(AUTOMATIC):
        return None
    ended = context.registry.read(last.command.removesuffix(AUTOMATIC)).options["piece"]
    parsing, named = context.parse_context, call.options.get("piece")
    if named and parsing.piece(named) != ended:
        return None
    own_turn = any(parsing.known.pieces[n].owner in (seat.id, None) for n in parsing.ready())
    later = recent[recent.index(last) + 1 :]
    # Once someone else has played, a turn of the sender's own is one that they were pinged for.
    if own_turn and any(
        entry.seat and not entry.command.endswith((QUEUED, AUTO)) for entry in later
    ):
        return None
    encounter.note(seat, "end", [])
    again = " Send `/end` again to end the turn that has begun." * bool(parsing.ready())
    context.reply.tell(f"{ended}'s turn has already ended, since nothing was left to do.{again}")
    return ended


def _is_play(entry: Entry) -> bool:
    """False for remarks and rulings: a GM often makes one between an attack and its `/end`."""
    if entry.kind == "note":
        return entry.command == "end"
    words = entry.command.split()
    return entry.kind != "command" or words[0] != "gm" or words[1] == "turn"
