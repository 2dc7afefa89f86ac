"""Taking a fight away: as a transcript, a save, an animation, or a scenario to use again."""

from functools import partial
from typing import Annotated

from bot.commands.base import TableCommand
from bot.commands.lifecycle import saved_scenarios
from bot.importers.saves import LoggedEntry, Save, portable
from bot.table.context import RequestContext
from bot.table.gm_look import announce_look
from renderers.animation import animate
from renderers.narration import event_lines
from renderers.transcript import Moment, transcript
from rules.commands.parameters import Flag, Text
from rules.dice.source import seed_hash
from rules.engine.views import view_of
from rules.refusals import Illegal
from rules.state.seats import PUBLIC, Viewer
from rules.view.model import View
from rules.words import pick

MOST_FRAMES = 300
MOST_SAVED = 100


def _view_at(context: RequestContext, viewer: Viewer, sequence: int) -> View:
    encounter = context.encounter
    state = context.store.encounters.state(encounter.record.id, sequence)
    return view_of(encounter.system, state, viewer)


def _position(context: RequestContext) -> Save:
    encounter, seated = context.encounter, context.request.seated
    return portable(
        encounter.system, encounter.state, context.viewer, context.picture, seated=seated
    )


class Export(TableCommand):
    """Get a transcript with maps, and a file to verify the dice or to go on with elsewhere.

    Both hold only what you may know.
    """

    path = "encounter export"
    heavy = True

    def run(self, context: RequestContext) -> None:
        encounter, viewer, record = context.encounter, context.viewer, context.encounter.record
        ended, targets = encounter.state.phase == "ended", encounter.shows_targets(viewer)
        moments, log = [], []
        for entry in context.store.encounters.entries(record.id):
            events = entry.heard_by(viewer)
            lines = event_lines(events, targets=targets)
            if lines:
                moments.append(Moment(lines, partial(_view_at, context, viewer, entry.sequence)))
            if lines or (viewer.all_seeing and entry.dice):
                # A die's number tells how many were rolled in secret, until the end.
                dice = entry.dice if ended or viewer.all_seeing else ()
                log.append(LoggedEntry(lines=tuple(lines), dice=dice))
        save = _position(context).model_copy(
            update={
                "seed_hash": seed_hash(record.seed),
                "seed": record.seed if ended else None,
                "dice_used": record.dice_used if viewer.all_seeing else None,
                "log": tuple(log),
            }
        )
        limit, written = context.request.upload_limit, save.model_dump_json().encode()
        if len(written) > limit:
            written = save.model_copy(update={"pictures": {}}).model_dump_json().encode()
            context.reply.tell("The pictures are too large to go in the file, so it has none.")
        page = transcript(encounter.state.title, moments, limit, context.picture)
        context.reply.files = {"transcript.html": page, "encounter.json": written}
        context.reply.tell(
            "`/encounter start file:` loads the JSON, and `gridmarshal verify` checks it."
        )
        announce_look(context.encounter, context.seat)


class Replay(TableCommand):
    """Get an animation of the fight, as the channel saw it."""

    path = "encounter replay"
    heavy = True

    def run(self, context: RequestContext) -> None:
        record = context.encounter.record
        entries = context.store.encounters.entries(record.id)
        shown = [entry.sequence for entry in entries if entry.public and entry.kind != "note"]
        thinned = shown[::-1][:: len(shown) // MOST_FRAMES + 1][::-1]
        views = [view for n in thinned if (view := _view_at(context, PUBLIC, n)).round]
        if not views:
            raise Illegal("The fight has not begun, so there is nothing to replay.")
        picture = animate(views, context.request.upload_limit, context.picture)
        context.reply.files = {f"replay.{picture.extension}": picture.data}
        context.reply.tell("The fight, as the channel saw it.")


class SaveScenario(TableCommand):
    """Keep the encounter as it is now, to start again on this server by name."""

    path = "gm save"
    gm_only = True
    heavy = True

    name: Annotated[str, Text("What to call it", longest=60)]
    remove: Annotated[bool, Flag("Delete the saved scenario of that name")] = False

    def run(self, context: RequestContext) -> None:
        library, shelf = context.store.library, saved_scenarios(context.request)
        names = library.names(shelf)
        if self.remove:
            library.keep(shelf, name := pick(self.name, names, "saved scenario"), None)
            context.reply.tell(f"{name} is deleted.")
            return
        if len(names) >= MOST_SAVED and self.name not in names:
            raise Illegal(f"You have {MOST_SAVED} scenarios here. Delete one with `remove:true`.")
        save = _position(context)
        written = save.model_dump_json().encode()
        context.check_quota(len(written))
        library.keep(shelf, self.name, written)
        announce_look(context.encounter, context.seat)
        context.reply.tell(
            f"Saved. Only you can start it: `/encounter start scenario:{self.name}`."
        )
