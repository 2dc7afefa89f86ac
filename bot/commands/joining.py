"""Choosing what a `/join` brings: the player's own character, or a free piece."""

from bot.commands.character import with_kept_character
from bot.table.buttons import epoch_stamp, full_rows
from bot.table.characters import character_shelf
from bot.table.context import RequestContext
from bot.table.messages import Button, Click
from rules.actions.join import JoinOptions
from rules.commands.command import Call
from rules.words import fold, listed

MOST_CHOICES = 25


def choose_piece(context: RequestContext, join: Call) -> Call | None:
    """The `/join` to carry out, or None if the reply has offered a choice instead."""
    encounter, parsing = context.encounter, context.parse_context
    system, state = encounter.system, parsing.known.state
    kept = context.store.library.names(character_shelf(context.request, system))
    own = [name for name in kept if system.seats.has_party and _is_to_be_had(context, name)]
    closed = state.options.joining == "closed" and not context.seat.gm
    if not (join.options.keys() - {"at"} or parsing.owned() or closed or state.phase == "ended"):
        free = [] if join.options else system.seats.open_seats(state)
        tapped = isinstance(context.request.what, Click)
        if len(own) > 1 or (not own and tapped and len(free) > 1):
            _offer(context, join, list({fold(name): name for name in own + free}.values()))
            return None
        if own:
            join = Call(path=join.path, options={"name": own[0], **join.options})
    name = fold(join.options.get("name", ""))
    waiting = (p.name for p in encounter.state.pieces.values() if p.claimable)
    if name in map(fold, waiting):
        if name in map(fold, kept):
            context.reply.tell("That piece was already here, so it keeps the sheet that it has.")
        return join
    return with_kept_character(context, join)


def _is_to_be_had(context: RequestContext, name: str) -> bool:
    """A character cannot join under the name of a piece that someone else plays."""
    pieces = context.parse_context.known.pieces.values()
    return all(piece.claimable for piece in pieces if fold(piece.name) == fold(name))


def _offer(context: RequestContext, join: Call, names: list[str]) -> None:
    reply, stamp = context.reply, epoch_stamp(context.encounter)
    reply.head("Whom do you play?")
    reply.tell(f"Choose one, or give `/{JoinOptions.path}` its name: {listed(names, 'or')}.")
    calls = {name: Call(path=join.path, options={"name": name, **join.options}) for name in names}
    buttons = [Button(id=f"era:{stamp}:{call}", label=name) for name, call in calls.items()]
    reply.rows += full_rows(buttons[:MOST_CHOICES])
