"""The service's front door: a request in, a private reply out, and announcements in the outbox."""

import time
from collections.abc import Callable
from functools import partial
from itertools import count

from bot.commands.autocomplete import suggest
from bot.commands.registry import registry_for
from bot.importers.limits import MEGABYTE
from bot.scheduling import deadlines
from bot.scheduling.queues import drop_spent_queues
from bot.scheduling.waits import waits
from bot.service.clicks import press
from bot.service.posts import channel_post, tell_sender
from bot.store.encounters import Change, Conflict
from bot.store.records import Refused, Seating
from bot.store.store import Store
from bot.table.context import RequestContext
from bot.table.encounter import Encounter
from bot.table.messages import Click, Post, Reply, Request
from renderers.narration import Line, plain
from rules.commands.command import Call
from rules.engine.views import view_of
from rules.refusals import Refusal
from rules.state.seats import PUBLIC
from rules.systems import system_named
from rules.view.model import View

MOST_TRIES = 20


class GameService:
    """Safe to call from many threads and processes: of two writes at once, one is done again."""

    def __init__(
        self, store: Store, clock: Callable[[], float] = time.time, quota_mb: int = 200
    ) -> None:
        self.store = store
        self.clock = clock
        self._quota_bytes = quota_mb * MEGABYTE

    def handle(self, request: Request) -> Reply:
        """Whatever the reply reports is on disk by the time that it is returned."""
        return self._serve(request, _obey)

    def tick(self, channel: str, faces: tuple[int, ...] = ()) -> Reply:
        """Fires the channel's reminders and deadlines that have fallen due."""
        return self._serve(Request(channel, "", "", "", faces=faces), deadlines.fire)

    def suspend(self, channel: str) -> None:
        """The channel cannot be reached any more: its clocks stop, and its posts are dropped."""

        def pause(context: RequestContext) -> None:
            context.encounter.seating.paused = context.encounter.seating.paused or "for silence"

        self._serve(Request(channel, "", "", ""), pause)
        self.store.outbox.discard(channel)

    def suggest(self, request: Request, option: str) -> list[tuple[str, str]]:
        """Values for one option of a half-typed command, each with its label."""
        assert isinstance(request.what, Call)
        try:
            return suggest(self.context(request), request.what, option)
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

    def _serve(self, request: Request, work: Callable[[RequestContext], None]) -> Reply:
        for attempt in count(1):
            try:
                return self._attempt(request, work)
            except Conflict:
                if attempt == MOST_TRIES:
                    raise
            except Refusal as refusal:
                return Reply(error=str(refusal), faces_left=request.faces)
        raise AssertionError

    def _attempt(self, request: Request, work: Callable[[RequestContext], None]) -> Reply:
        if request.interaction and self.store.encounters.handled(request.interaction):
            return Reply(error="That command has already been carried out.")
        context = self.context(request)
        first = context.loaded
        found = first.seating.model_copy(deep=True) if first else None
        awaited = (
            {wait.key for wait in waits(first)} if first and not first.seating.paused else set()
        )
        if first and request.user:
            first.meet({**request.people, request.user: request.name})
        try:
            work(context)
        except Refusal as refusal:
            if context.refused:
                self._keep_for_waiver(request, context.refused)
            if context.tells_a_rivals_secret(str(refusal)):
                notice = Post(lines=(Line(text=context.look_notice, style="action"),))
                self.store.outbox.add(request.channel, request.guild, [notice.model_dump_json()])
            raise
        if context.tells_a_rivals_secret(plain(context.reply.lines, {})):
            context.announce_gm_look()
        encounter = context.loaded
        if encounter is not first:
            found, awaited = None, set()
        if encounter and (encounter.entries or _rearranged(found, encounter.seating)):
            self._conclude(context, awaited, set(found.names) if found else set())
        elif context.posts:
            posts = [post.model_dump_json() for post in context.posts]
            self.store.outbox.add(request.channel, request.guild, posts)
        context.reply.faces_left = tuple(encounter.faces) if encounter else ()
        return context.reply

    def _conclude(self, context: RequestContext, awaited: set[str], met: set[str]) -> None:
        encounter = context.encounter
        entries = [entry for entry, _ in encounter.entries]
        if context.request.user and any(e.public and e.kind != "note" for e in entries):
            encounter.seating.last_posts[context.request.user] = encounter.record.head
        if context.rewound:
            encounter.seating.deadlines, awaited = [], set()
        # A position that has just been restored must hold, or nobody could go further back.
        if not any(entry.kind in ("undo", "rewind") for entry in entries):
            deadlines.run_unattended(context)
        drop_spent_queues(encounter)
        deadlines.sync_deadlines(encounter)
        if context.request.user:
            tell_sender(context)
        posts = [*context.posts, *filter(None, [channel_post(context, awaited)])]
        change = Change(
            encounter.record,
            encounter.entries,
            [post.model_dump_json() for post in posts],
            encounter.blobs,
            newcomers=sorted(encounter.seating.names.keys() - met),
            interaction=context.request.interaction,
        )
        self.store.encounters.commit(change)

    def _keep_for_waiver(self, request: Request, refused: Refused) -> None:
        record = self.store.encounters.latest(request.channel)
        if record and refused.seat in record.seating.names:
            record.seating.refused = refused
            self.store.encounters.commit(Change(record))


def _rearranged(before: Seating | None, after: Seating) -> bool:
    """A new name is not worth a write: nothing is kept about someone who only looks."""
    return before is None or after != before.model_copy(update={"names": after.names})


def _obey(context: RequestContext) -> None:
    what = context.request.what
    if isinstance(what, Click):
        press(context, what)
    elif isinstance(what, Call):
        context.perform(what)
    else:
        context.perform(Call(path="do", options={"command": what}))
