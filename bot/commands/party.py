"""`/gm party`: the players' pieces, from the channel's last encounter."""

from collections.abc import Iterator

from bot.commands.base import TableCommand
from bot.table.context import RequestContext
from bot.table.earlier import check_look_posted, load
from bot.table.encounter import Encounter
from rules.refusals import Illegal
from rules.scenario.party import bring_party
from rules.state.pieces import Piece

# An encounter that was started by mistake has no party, so look a little further back.
MOST_LOOKED_BACK = 5


class BringParty(TableCommand):
    """Bring the players' pieces from this channel's last encounter, as they were left.

    They keep their owners, wounds, conditions, resources and art, and your options come too.
    """

    path = "gm party"
    gm_only = True

    def run(self, context: RequestContext) -> None:
        encounter = context.running
        system = encounter.system
        if not system.seats.has_party:
            raise Illegal(f"In {system.id}, each battle starts with its own forces.")
        if encounter.state.pending:
            raise Illegal("A question is open. Bring the party once it has been answered.")
        check_look_posted(context)
        last = last_with_party(context)
        if last is None:
            raise Illegal("No recent encounter in this channel had players' pieces to bring.")
        if last.system is not system:
            raise Illegal(
                f"The last party plays {last.system.id}, and this encounter is {system.id}."
            )
        party = [
            piece for piece in _party(context, last) if not encounter.is_kicked(piece.owner or "")
        ]
        if not party:
            raise Illegal("All of the last party's players have been put out of this encounter.")
        owners = {piece.owner for piece in party if piece.owner} - encounter.seating.names.keys()
        encounter.add_people({owner: last.seat(owner).name for owner in owners})
        for art in {piece.art for piece in party if piece.art}:
            context.keep_picture(context.store.encounters.blob(last.record.id, art))
        names = [piece.name for piece in party]
        replaces = encounter.state.phase == "setup" and not _was_brought(context)
        context.act(lambda action: bring_party(action, last.state, names, replaces), self.path)


def _was_brought(context: RequestContext) -> bool:
    """Whether a `/gm party` led to this position. One that was taken back does not count."""
    encounter = context.encounter
    entries = {e.sequence: e for e in context.store.encounters.entries(encounter.record.id, 0)}
    entry = entries.get(encounter.position)
    while entry and entry.command != BringParty.path:
        entry = entries.get(entry.basis)
    return entry is not None


def last_with_party(context: RequestContext) -> Encounter | None:
    stored = context.store.encounters.in_channel(context.request.channel)
    earlier = [record for record in stored if record.id != context.encounter.record.id]
    recent = (load(context, record) for record in reversed(earlier[-MOST_LOOKED_BACK:]))
    return next((encounter for encounter in recent if any(_party(context, encounter))), None)


def _party(context: RequestContext, last: Encounter) -> Iterator[Piece]:
    """The sender gets no piece that was a secret from them in that encounter."""
    known = last.known(last.seat(context.request.user))
    return (last.state.pieces[name] for name, piece in known.pieces.items() if piece.owner)
