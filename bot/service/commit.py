"""Finishing a request that has run: unattended turns, deadlines, posts, and the one write."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from bot.scheduling.deadlines import run_unattended, sync_deadlines
from bot.scheduling.queues import drop_spent_queues
from bot.scheduling.waits import waits
from bot.service.posts import channel_post, tell_sender
from bot.store.encounters import Change
from bot.store.records import Seating
from bot.table.context import RequestContext
from bot.table.encounter import Encounter
from renderers.narration import Line


@dataclass(frozen=True)
class Before:
    """An encounter's seating, and the keys of its waits, as they were before the request ran."""

    seating: Seating
    awaited: set[str]

    @classmethod
    def of(cls, encounter: Encounter) -> Self:
        awaited = set() if encounter.seating.paused else {wait.key for wait in waits(encounter)}
        return cls(encounter.seating.model_copy(deep=True), awaited)


def has_changed(encounter: Encounter, before: Before | None) -> bool:
    """A new name alone does not count, so that nothing is stored about someone who only looks."""
    if before is None or encounter.entries:
        return True
    return encounter.seating != before.seating.model_copy(update={"names": encounter.seating.names})


def commit(context: RequestContext, before: Before | None, notices: Sequence[Line]) -> None:
    """`before` is None for an encounter that this request started."""
    encounter, user = context.encounter, context.request.user
    seating, entries = encounter.seating, [entry for entry, _ in encounter.entries]
    awaited = before.awaited if before else set()
    if user and any(entry.public and entry.kind != "note" for entry in entries):
        seating.last_posts[user] = encounter.record.head
    if before and before.seating.epoch != seating.epoch and context.seat.gm:
        # The GM has gone back, so everyone gets a new prompt and their full time.
        seating.deadlines, awaited = [], set()
    # Do not play on from a restored position, or nobody could go further back.
    if not any(entry.kind in ("undo", "rewind") for entry in entries):
        notices = [*notices, *run_unattended(encounter)]
    drop_spent_queues(encounter)
    sync_deadlines(encounter)
    if user:
        tell_sender(context)
    posts = [*context.posts, *filter(None, [channel_post(encounter, awaited, notices)])]
    change = Change(
        encounter.record,
        encounter.entries,
        [post.model_dump_json() for post in posts],
        encounter.blobs,
        newcomers=sorted(seating.names.keys() - (before.seating.names if before else ())),
        interaction=context.request.interaction,
    )
    context.store.encounters.commit(change)
