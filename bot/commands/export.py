"""Exporting a fight: as a transcript, a save, an animation, or a scenario to use again."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated

from bot.commands.base import TableCommand
from bot.importers.saves import Face, LoggedEntry, Save, portable
from bot.importers.verification import rolls_checksum
from bot.store.records import Entry
from bot.table.context import RequestContext
from bot.table.earlier import ENCOUNTER_NUMBER, as_it_was
from bot.table.encounter import Encounter
from bot.table.gm_look import announce_look
from bot.table.heard_dice import heard_rolls
from bot.table.saved_scenarios import players_in, saved_scenarios
from renderers.animation import animate
from renderers.narration import event_lines
from renderers.transcript import Moment, transcript
from rules.commands.parameters import Flag, Text
from rules.dice.source import seed_hash
from rules.engine.views import view_of
from rules.refusals import Illegal
from rules.state.seats import PUBLIC, Viewer
from rules.view.model import View
from rules.words import check_visible, pick

MOST_FRAMES = 300
MOST_SAVED = 100


def _view_at(context: RequestContext, viewer: Viewer, sequence: int) -> View:
    encounter = context.encounter
    state = context.store.encounters.state(encounter.record.id, sequence)
    return view_of(encounter.system, state, viewer)


def _position(context: RequestContext, *, seated: bool) -> Save:
    encounter = context.encounter
    return portable(
        encounter.system, encounter.state, context.viewer, context.picture, seated=seated
    )


def _with_log(save: Save, encounter: Encounter, entries: Sequence[Entry], viewer: Viewer) -> Save:
    """Adds what the viewer heard, and what `gridmarshal verify` needs.

    A player's dice have no numbers, since the gaps in those would count the secret rolls.
    """
    record, targets = encounter.record, encounter.shows_targets(viewer)
    seed = record.seed if encounter.state.phase == "ended" else None
    log, dice_set = [], 0
    for entry in entries:
        lines = tuple(event_lines(entry.heard_by(viewer), targets=targets))
        if viewer.all_seeing:
            if lines or entry.dice:
                log.append(LoggedEntry(lines=lines, dice=entry.dice))
            continue
        heard = heard_rolls(entry, viewer, targets=targets) if seed else []
        if lines or heard:
            dice_set += sum(die.number is None for roll in heard for die in roll)
            rolls = tuple(tuple(Face(die.sides, die.face) for die in roll) for roll in heard)
            log.append(LoggedEntry(lines=lines, rolls=rolls))
    return save.model_copy(
        update={
            "seed_hash": seed_hash(record.seed),
            "seed": seed,
            "dice_used": record.dice_used if viewer.all_seeing else None,
            "dice_set": dice_set,
            "rolls_checksum": rolls_checksum(seed, log) if seed else None,
            "log": tuple(log),
        }
    )


class Export(TableCommand):
    """Get a transcript with maps, and a file to verify the dice or to go on with elsewhere.

    Both hold only what you may know.
    """

    path = "encounter export"
    heavy = True

    number: Annotated[int | None, ENCOUNTER_NUMBER] = None

    def run(self, context: RequestContext) -> None:
        context = as_it_was(context, self.number)
        encounter, viewer = context.encounter, context.viewer
        entries = list(context.store.encounters.entries(encounter.record.id))
        targets = encounter.shows_targets(viewer)
        moments = [
            Moment(lines, partial(_view_at, context, viewer, entry.sequence))
            for entry in entries
            if (lines := event_lines(entry.heard_by(viewer), targets=targets))
        ]
        save = _with_log(
            _position(context, seated=context.request.seated), encounter, entries, viewer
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

    number: Annotated[int | None, ENCOUNTER_NUMBER] = None

    def run(self, context: RequestContext) -> None:
        context = as_it_was(context, self.number)
        record = context.encounter.record
        entries = context.store.encounters.entries(record.id)
        shown = [entry.sequence for entry in entries if entry.public and entry.kind != "note"]
        thinned = shown[::-1][:: len(shown) // MOST_FRAMES + 1][::-1]
        every = (_view_at(context, PUBLIC, sequence) for sequence in thinned)
        views = [view for view in every if view.round or view.exploring]
        if not views:
            raise Illegal("The fight has not begun, so there is nothing to replay.")
        picture = animate(views, context.request.upload_limit, context.picture)
        context.reply.files = {f"replay.{picture.extension}": picture.data}
        context.reply.tell("The fight, as the channel saw it.")


class SaveScenario(TableCommand):
    """Keep the encounter as it is now, to start again on this server by name.

    Its players keep their pieces. With `owners:false`, the pieces are free for anyone to join as.
    """

    path = "gm save"
    gm_only = True
    heavy = True

    name: Annotated[str, Text("What to call it", longest=60)]
    remove: Annotated[bool, Flag("Delete the saved scenario of that name")] = False
    owners: Annotated[bool, Flag("Whether its players keep their pieces; they do by default")] = (
        True
    )

    def run(self, context: RequestContext) -> None:
        library, shelf = context.store.library, saved_scenarios(context.request)
        names = library.names(shelf)
        if self.remove:
            library.keep_scenario(shelf, name := pick(self.name, names, "saved scenario"), None, {})
            context.reply.tell(f"{name} is deleted.")
            return
        check_visible(self.name)
        context.check_quota()
        if len(names) >= MOST_SAVED and self.name not in names:
            raise Illegal(f"You have {MOST_SAVED} scenarios here. Delete one with `remove:true`.")
        save = _position(context, seated=False)
        written = save.model_dump_json().encode()
        context.check_quota(len(written))
        players = players_in(context.encounter, set(save.state["pieces"])) if self.owners else {}
        library.keep_scenario(shelf, self.name, written, players)
        announce_look(context.encounter, context.seat)
        context.reply.tell(
            f"Saved. Only you can start it: `/encounter start scenario:{self.name}`."
        )
