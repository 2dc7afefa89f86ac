"""Deleting a channel's encounters, or all that is stored about a person."""

from typing import Annotated

from bot.commands.base import TableCommand
from bot.table.context import RequestContext
from bot.table.earlier import ENCOUNTER_NUMBER, numbered
from bot.table.messages import Post
from renderers.narration import Line
from rules.commands.parameters import Flag
from rules.refusals import Forbidden, Illegal
from rules.words import counted

NO_GM = "This encounter's GM has left. A member with Manage Server can `/encounter takeover`."


class Forget(TableCommand):
    """Delete the encounters that you ran in this channel, once the last one has ended.

    With Manage Server, it deletes everyone's. With `number`, it deletes only that one.
    """

    path = "encounter forget"

    earlier: Annotated[bool, Flag("Keep the latest one, which may still be going")] = False
    number: Annotated[int | None, ENCOUNTER_NUMBER] = None

    def run(self, context: RequestContext) -> None:
        request, latest = context.request, context.encounter
        stored = context.store.encounters.in_channel(request.channel)
        own = {r.id for r in stored if request.manages_server or request.user in r.seating.gms}
        if self.number:
            own &= {numbered(context, self.number).id}
        if not own:
            raise Forbidden("Only the GM, or a member with Manage Server, can do that.")
        if self.earlier:
            own.discard(latest.record.id)
            if not own:
                raise Illegal("This channel has no earlier encounter that you can delete.")
        elif latest.state.phase != "ended" and self.number in (None, latest.record.number):
            raise Illegal(
                "This encounter is still going. `/encounter end` it first, or add `earlier:true` "
                "to delete only those before it."
            )
        if kept := len(stored) - len(own):
            context.store.erasure.forget_encounters(request.channel, own)
            what = f"{counted(len(own), 'encounter')} in this channel"
            context.reply.tell(f"This channel still has {counted(kept, 'encounter')}.")
        else:
            context.store.erasure.forget_channel(request.channel)
            what = "this channel's encounters"
        context.loaded = None
        line = Line(text=f"{context.seat.name} has had {what} deleted.", style="action")
        context.posts.append(Post(lines=(line,)))


class ForgetMe(TableCommand):
    """Erase your id, name, token art, characters and saved scenarios, on every server."""

    path = "forget-me"
    heavy = True

    confirm: Annotated[bool, Flag("This cannot be undone")] = False

    def run(self, context: RequestContext) -> None:
        if not self.confirm:
            raise Illegal(
                "This erases you from every encounter, hands your pieces to their GMs, and deletes "
                "your characters and scenarios. To go ahead: `/forget-me confirm:true`."
            )
        store, user = context.store, context.request.user
        led = [
            record for record in store.encounters.joined_by(user) if record.seating.gms == [user]
        ]
        erased = store.erasure.forget_person(user)
        for record in led:
            if store.encounters.state(record.id, record.head).phase != "ended":
                notice = Post(lines=(Line(text=NO_GM),)).model_dump_json()
                store.outbox.add(record.channel, record.guild, [notice])
        context.loaded = None
        context.reply.tell(
            f"You are erased from {counted(erased, 'encounter')}, and your library is gone."
        )
