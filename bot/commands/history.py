"""`/log`, `/undo` and `/gm rewind`."""

from collections import deque
from dataclasses import replace
from typing import Annotated, Literal

from bot.commands.base import CompletionContext, TableCommand
from bot.table.context import RequestContext
from bot.table.gm_look import announce_look
from renderers.narration import Line, event_lines
from rules.commands.parameters import Completion, Number, Text
from rules.engine.views import view_of
from rules.refusals import Forbidden, Illegal, Unreadable
from rules.state.events import Event, without_narration
from rules.state.seats import GM_ONLY, PUBLIC
from rules.view.model import Arrow
from rules.words import clipped, quoted

MOST_LOGGED = 60
MOST_ARROWS = 12


class Log(TableCommand):
    """Catch up privately on what has happened since your last post, with a map of the moves."""

    path = "log"

    last: Annotated[int | None, Number("Show this many commands instead", 1, MOST_LOGGED)] = None

    def run(self, context: RequestContext) -> None:
        encounter, viewer, reply = context.encounter, context.viewer, context.reply
        store, record = context.store.encounters, encounter.record
        since = 0 if self.last else encounter.seating.last_posts.get(context.seat.id, 0)
        recent = store.entries(record.id, max(since, record.head - 20 * MOST_LOGGED))
        entries = deque((e for e in recent if e.heard_by(viewer)), self.last or MOST_LOGGED)
        if not entries:
            reply.tell(
                "Nothing has happened since your last post. `/log last:10` goes further back."
            )
            return
        reply.head("The latest commands" if self.last else "Since your last post")
        arrows: dict[Arrow, None] = {}
        earlier = store.state(record.id, max(1, entries[0].sequence - 1))
        stale = view_of(encounter.system, earlier, viewer).overlay.arrows
        for entry in entries:
            if viewer.all_seeing:
                reply.lines.append(Line(text=f"#{entry.sequence}", style="note"))
            reply.lines += event_lines(
                entry.heard_by(viewer), targets=encounter.shows_targets(viewer)
            )
            then = view_of(encounter.system, store.state(record.id, entry.sequence), viewer)
            arrows = {} if entry.kind in ("undo", "rewind") else arrows
            arrows |= {arrow: None for arrow in then.overlay.arrows if arrow not in stale}
        view = encounter.view(viewer)
        overlay = replace(view.overlay, arrows=tuple(arrows)[-MOST_ARROWS:])
        announce_look(context.encounter, context.seat)
        context.show(replace(view, overlay=overlay))


def _go_back(
    context: RequestContext, kind: Literal["undo", "rewind"], position: int, text: str
) -> None:
    encounter, record = context.encounter, context.encounter.record
    state = context.store.encounters.state(record.id, position)
    seen = encounter.view(PUBLIC) != view_of(encounter.system, state, PUBLIC)
    event = Event(text=text, style="ruling" if kind == "rewind" else "action")
    if seen:
        encounter.seating.epoch += 1
        encounter.seating.passed, encounter.seating.refused = [], None
        for queued in encounter.seating.queued:
            # Mark the plan as posted in the restored turn, so that it waits for the next.
            queued.turn = state.turn
    else:
        audience = GM_ONLY.model_copy(update={"seat": context.seat.id})
        event = event.model_copy(update={"audience": audience})
    encounter.restore(context.seat, kind, position, state, event)


class Undo(TableCommand):
    """Take back your own last command.

    It cannot go past a roll, a secret coming out, or anyone else's command: only the GM can.
    """

    path = "undo"

    def run(self, context: RequestContext) -> None:
        encounter, seat = context.running, context.seat
        store, record = context.store.encounters, encounter.record
        context.check_not_paused()
        latest, rolled = store.entry(record.id, record.head), False
        while latest.kind == "note":
            rolled |= bool(latest.dice) and latest.seat == seat.id
            latest = store.entry(record.id, latest.sequence - 1)
        if latest.kind == "rewind" and seat.gm:
            before = store.entry(record.id, latest.sequence - 1).position
            _go_back(context, "undo", before, f"{seat.name} takes the rewind back.")
            return
        entry = store.entry(record.id, encounter.position)
        if entry.seat != seat.id or entry.sequence == 1:
            raise Forbidden(
                "The last command was not yours to take back. Ask the GM to `/gm rewind`."
            )
        if entry.barrier or rolled:
            raise Illegal(
                "Dice were rolled or a secret came out, so that stands. The GM can `/gm rewind`."
            )
        _go_back(context, "undo", entry.basis, f"{seat.name} takes their last command back.")


class Rewind(TableCommand):
    """Go back to any earlier point, past dice too. `/undo` takes a rewind back.

    With no point given, it takes back the last command, whoever gave it. Voided rolls stay in the
    log, and their dice are never used again.
    """

    path = "gm rewind"
    gm_only = True

    to: Annotated[str | None, Text("Just after this entry of the log, like 12")] = None

    @classmethod
    def suggestions(cls, option: str, typed: str, context: CompletionContext) -> list[Completion]:
        return [(str(number), clipped(text, 80)) for number, text in context.recent_commands()]

    def run(self, context: RequestContext) -> None:
        encounter = context.running
        store, record = context.store.encounters, encounter.record
        if self.to is None:
            sequence = store.entry(record.id, encounter.position).basis
            if not sequence:
                raise Illegal("Nothing has happened yet, so there is nothing to rewind.")
        else:
            number = self.to.removeprefix("#")
            if not number.isdecimal() or not 1 <= (sequence := int(number)) <= record.head:
                raise Unreadable(
                    f"{quoted(self.to)} is not an entry of the log: 1 to {record.head}."
                )
        entry = store.entry(record.id, sequence)
        if entry.position == encounter.position:
            raise Illegal(f"The game is already as it was after entry {sequence}.")
        reports = without_narration(entry.heard_by(PUBLIC))
        after = f" to just after: {reports[0].text}" if reports else "."
        _go_back(
            context, "rewind", entry.position, f"Later rolls are void. The game is rewound{after}"
        )
