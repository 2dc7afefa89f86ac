"""The request pipeline: load the encounter, run the request, commit it, and return a reply."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import count

from bot.commands.autocomplete import may_hold_labels, suggest, without_labels
from bot.commands.clicks import handle_click
from bot.commands.dispatch import Waivable, perform
from bot.commands.help import HELP_BUTTON, Help
from bot.commands.registry import registry_for
from bot.scheduling.deadlines import run_due
from bot.scheduling.queues import queue_for
from bot.scheduling.waits import waits
from bot.service.commit import Before, commit, has_changed
from bot.service.completion import completion_context
from bot.service.embargo import check_channel_told
from bot.service.lookalikes import lookalikes
from bot.store.encounters import Change, Conflict
from bot.store.records import Refused
from bot.store.store import Store
from bot.table.context import RequestContext
from bot.table.encounter import Encounter
from bot.table.gm_look import announce_look, look_announcement, names_player_secret
from bot.table.messages import Click, Post, Reply, Request
from renderers.narration import Line, plain
from rules.caching import MEGABYTE
from rules.commands.command import Call
from rules.engine.views import view_of
from rules.refusals import Refusal
from rules.state.seats import PUBLIC
from rules.systems import system_named
from rules.view.model import View

MOST_TRIES = 20
# Runs a request, and returns notices for the channel's post, such as reminders.
Handler = Callable[[RequestContext], Sequence[Line]]


class GameService:
    """Safe to call from many threads and processes: if two writes clash, one is retried."""

    def __init__(
        self, store: Store, clock: Callable[[], float] = time.time, quota_mb: int = 200
    ) -> None:
        self.store = store
        self.clock = clock
        self._quota_bytes = quota_mb * MEGABYTE

    def handle(self, request: Request, *, queues: bool = True) -> Reply:
        """Whatever the reply reports is on disk by the time that it is returned.

        Without `queues`, a queued turn that the command would set off is marked as failed, and
        any other turn that needs nobody is left for the scheduler.
        """
        return self._serve(request, _run_command if queues else _run_command_alone, play_on=queues)

    def tick(self, channel: str, faces: tuple[int, ...] = ()) -> Reply:
        """Fires the channel's reminders and deadlines that have fallen due."""
        return self._serve(Request(channel, "", "", "", faces=faces), _run_deadlines)

    def plays_unattended(self, channel: str) -> bool:
        """Whether a command here could set off turns that are queued, passed or automatic."""
        if (record := self.store.encounters.latest(channel)) is None:
            return False
        seating = record.seating
        queued = any(not queued.failed for queued in seating.queued)
        return bool(queued or seating.away or seating.follow_up or seating.autoplay.in_use)

    def halt(self, channel: str, notice: str | None = None) -> None:
        """Pauses an encounter until the next move, and stops its deadlines and queued turns.

        It reads no position and runs no rules, so it works on a game that overruns its limits.
        """
        while record := self.store.encounters.latest(channel):
            seating = record.seating
            if seating.wake_at is None:
                return
            seating.paused, seating.deadlines = seating.paused or "for silence", []
            seating.autoplay.wake_at = seating.autoplay.current = seating.follow_up = None
            for queued in seating.queued:
                queued.failed = queued.failed or "The encounter was paused."
            lines = (
                (Line(text=notice, style="action", seats=tuple(seating.gms[:10])),)
                if notice
                else ()
            )
            with suppress(Conflict):
                posts = [Post(lines=lines).model_dump_json()] if lines else []
                self.store.encounters.commit(Change(record, posts=posts))
                return

    def suspend(self, channel: str) -> None:
        """Stops a deleted channel's deadlines, drops its posts, and marks it for the purge."""
        if self.store.encounters.latest(channel):
            self.store.channels.note_deleted(channel, self.clock())
            self.halt(channel)
        if self.store.outbox.holds(channel):
            self.store.outbox.discard(channel)

    def suggest(self, request: Request, option: str) -> list[tuple[str, str]]:
        """Values for one option of a half-typed command, each with its label."""
        assert isinstance(request.what, Call)
        try:
            context = self.context(request)
            check_channel_told(context)
            return suggest(completion_context(context), request.what, option)
        except Refusal:
            return []

    def view_for(self, channel: str, user: str) -> View | None:
        context = self.context(Request(channel, user, user, ""))
        return context.encounter.view(context.viewer) if context.loaded else None

    def view_in(self, post: Post) -> View | None:
        if post.encounter is None or post.sequence is None:
            return None
        state = self.store.encounters.state(post.encounter, post.sequence)
        return view_of(system_named(state.system), state, PUBLIC)

    def art_of(self, encounter: str | None) -> Callable[[str], bytes]:
        return partial(self.store.encounters.blob, encounter or "")

    def context(self, request: Request) -> RequestContext:
        now, encounters = self.clock(), self.store.encounters
        record = encounters.latest(request.channel)
        loaded = Encounter.load(encounters, record, now, request.faces) if record else None
        registry = registry_for(loaded.state.system if loaded else None)
        return RequestContext(self.store, request, now, registry, self._quota_bytes, loaded)

    def _serve(self, request: Request, handler: Handler, *, play_on: bool = True) -> Reply:
        for attempt in count(1):
            try:
                return self._attempt(request, handler, play_on=play_on)
            except Conflict:
                if attempt == MOST_TRIES:
                    raise
            except Refusal as refusal:
                return Reply(error=str(refusal), faces_left=request.faces)
        raise AssertionError

    def _attempt(self, request: Request, handler: Handler, *, play_on: bool) -> Reply:
        if request.interaction and self.store.encounters.handled(request.interaction):
            return Reply(error="That command has already been carried out.")
        context = self.context(request)
        loaded = context.loaded
        before = Before.of(loaded) if loaded else None
        if loaded and request.user:
            loaded.add_people({**request.people, request.user: request.name})
        check_channel_told(context)
        try:
            notices = handler(context)
        except Refusal as refusal:
            # What a refusal stores must not be taken for the command having happened.
            with self.store.receipts.issuing(None):
                looked = self._record_refusal(context, refusal)
            reply = Reply(str(refusal), faces_left=request.faces, posted=looked, embargoed=looked)
            reply.lookalikes = lookalikes(context, str(refusal))
            return reply
        # The handler may have started a new encounter, or deleted this one.
        encounter = context.loaded
        before = before if encounter is loaded else None
        reply = context.reply
        reply.lookalikes = lookalikes(context, plain(reply.lines, {}))
        if encounter and names_player_secret(encounter, context.seat, plain(reply.lines, {})):
            announce_look(encounter, context.seat)
        if encounter and has_changed(encounter, before):
            commit(context, before, notices, play_on=play_on)
        elif context.posts:
            self._post(request, context.posts)
            reply.posted = True
        reply.faces_left = tuple(encounter.faces) if encounter else ()
        return reply

    def _record_refusal(self, context: RequestContext, refusal: Refusal) -> bool:
        """A refusal changes nothing in the game, but it may be waived, or count as a GM's look.

        Returns whether it counts as a look.
        """
        if isinstance(refusal, Waivable):
            self._keep_for_waiver(context.request, refusal.refused)
        if context.loaded and names_player_secret(context.loaded, context.seat, str(refusal)):
            line = Line(text=look_announcement(context.seat), style="action")
            self._post(context.request, [Post(lines=(line,), exposes_to=context.seat.id)])
            return True
        return False

    def _post(self, request: Request, posts: Sequence[Post]) -> None:
        written = [post.model_dump_json() for post in posts]
        self.store.outbox.add(request.channel, request.guild, written)

    def _keep_for_waiver(self, request: Request, refused: Refused) -> None:
        record = self.store.encounters.latest(request.channel)
        if record and refused.seat in record.seating.names:
            record.seating.keep_refused(refused)
            self.store.encounters.commit(Change(record))


def _run_command(context: RequestContext) -> Sequence[Line]:
    what = context.request.what
    if isinstance(what, Click) and what.id.startswith(HELP_BUTTON):
        # Unlike other buttons, these need no encounter.
        perform(context, Call(path=Help.path, options={"topic": what.id.removeprefix(HELP_BUTTON)}))
    elif isinstance(what, Click):
        handle_click(context, what)
    elif isinstance(what, Call):
        if may_hold_labels(what):
            what = without_labels(completion_context(context), what)
        perform(context, what)
    else:
        perform(context, Call(path="do", options={"command": what}))
    return ()


def _run_deadlines(context: RequestContext) -> Sequence[Line]:
    return run_due(context.encounter, context.store)


def _run_command_alone(context: RequestContext) -> Sequence[Line]:
    _run_command(context)
    if (encounter := context.loaded) is None:
        return ()
    seating, notices = encounter.seating, []
    # An absent player's turn is passed at once, so any queued turn could be the next to play.
    absent = any(wait.seat in seating.away for wait in waits(encounter))
    due = [queue_for(encounter, wait) for wait in waits(encounter)]
    for queued in seating.queued:
        if not queued.failed and (absent or queued in due):
            queued.failed = "It needed more time or memory than one command may use."
            text = "A queued turn could not be played. `/queue` says why."
            notices.append(Line(text=text, seats=(queued.seat,)))
    return notices
