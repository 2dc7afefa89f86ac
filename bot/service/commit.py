"""Finishing a request that has run: unattended turns, deadlines, posts, and the one write."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from bot.importers.limits import check_state_size
from bot.scheduling.auto_turns import AutoRun, hold, is_due
from bot.scheduling.deadlines import run_unattended, sync_deadlines
from bot.scheduling.hidden_turns import remind_gm
from bot.scheduling.queues import drop_spent_queues
from bot.scheduling.spent_turns import AUTO, end_spent_turns
from bot.scheduling.waits import waits
from bot.service.embargo import exposes_secrets
from bot.service.posts import Earlier, channel_post, tell_sender, with_merge_key
from bot.store.encounters import Change
from bot.store.quota import OverQuota
from bot.store.records import Seating
from bot.store.snapshots import state_bytes
from bot.table.buttons import turn_stamp
from bot.table.context import RequestContext
from bot.table.encounter import Encounter
from bot.table.gm_look import JOURNAL_COMMAND
from bot.table.storage import margin_bytes, no_margin, no_room
from renderers.narration import Line
from rules.refusals import Forbidden
from rules.state.position import AnyState

# A GM needs these in order to free room, so on a full server they are posted but not logged.
UNLOGGED_WHEN_FULL = ("encounter takeover", "encounter pause", JOURNAL_COMMAND)
HELD = (
    "The bot waits here, so that you can go further back or play this turn yourself. "
    "`/auto` has it go on."
)


@dataclass(frozen=True)
class Before:
    """An encounter as it was before the request ran.

    awaited: the keys of its waits.
    kicked: the codes of those who were kept out of it.
    """

    seating: Seating
    awaited: set[str]
    kicked: set[str]
    state: AnyState

    @classmethod
    def of(cls, encounter: Encounter) -> Self:
        awaited = set() if encounter.seating.paused else {wait.key for wait in waits(encounter)}
        kicked = encounter.kicks_in_force()
        return cls(encounter.seating.model_copy(deep=True), awaited, kicked, encounter.state)


def has_changed(encounter: Encounter, before: Before | None) -> bool:
    """A new name alone does not count, so that nothing is stored about someone who only looks."""
    if before is None or encounter.entries:
        return True
    return encounter.seating != before.seating.model_copy(update={"names": encounter.seating.names})


def commit(
    context: RequestContext, before: Before | None, notices: Sequence[Line], *, play_on: bool = True
) -> None:
    """`before` is None for an encounter that this request started.

    Without `play_on`, turns that need nobody are left for the scheduler.
    """
    encounter, user = context.encounter, context.request.user
    seating, entries = encounter.seating, [entry for entry, _ in encounter.entries]
    if before and user:
        _check_allowed(context, before)
    awaited = before.awaited if before else set()
    if user and any(entry.public and entry.kind != "note" for entry in entries):
        seating.last_posts[user] = encounter.record.head
    if before and before.seating.epoch != seating.epoch and context.seat.gm:
        # The GM has gone back, so everyone gets a new prompt and their full time.
        seating.deadlines, seating.stopped_deadlines, awaited = [], [], set()
    # Do not play on from a restored position, or nobody could go further back.
    if any(entry.kind in ("undo", "rewind") for entry in entries):
        _hold_autoplay(context)
    else:
        notices = [*notices, *_play_on(context, before, now=play_on)]
    seating.kicked = sorted(encounter.kicks_in_force())
    drop_spent_queues(encounter)
    sync_deadlines(encounter)
    if user:
        tell_sender(context)
    if context.after_play:
        context.after_play()
    remind_gm(context)
    context.reply.turn = turn_stamp(encounter)
    posts = [with_merge_key(encounter, post) for post in context.posts]
    went_back = before is not None and before.seating.epoch != seating.epoch
    earlier = Earlier(before.state if before else None, awaited, went_back)
    if post := channel_post(encounter, user, earlier, notices):
        context.reply.embargoed = exposes_secrets(encounter)
        posts.append(
            post.model_copy(update={"exposes_to": user}) if context.reply.embargoed else post
        )
    context.reply.posted = bool(posts)
    change = Change(
        encounter.record,
        encounter.entries,
        [post.model_dump_json() for post in posts],
        encounter.blobs,
        newcomers=sorted(seating.names.keys() - (before.seating.names if before else ())),
        interaction=context.request.interaction,
    )
    _write(context, change, before)


def _hold_autoplay(context: RequestContext) -> None:
    encounter = context.encounter
    autoplay = encounter.seating.autoplay
    autoplay.current = autoplay.hold = autoplay.wake_at = None
    if autoplay.in_use:
        autoplay.attended_round = encounter.state.round
        awaited = waits(encounter)
        hold(encounter)
        if waits(encounter) != awaited:
            context.reply.tell(HELD)


def _play_on(context: RequestContext, before: Before | None, *, now: bool) -> list[Line]:
    encounter, request = context.encounter, context.request
    autoplay, notices = encounter.seating.autoplay, list[Line]()
    # A player's hidden piece shows that someone is there, though nothing is posted.
    attended = any(entry.public or context.viewer.sides for entry, _ in encounter.entries)
    if request.user and autoplay.in_use and attended:
        autoplay.attended_round = encounter.state.round
    if now:
        auto = None if _is_short_of_room(context) else AutoRun(encounter)
        notices += run_unattended(encounter, auto)
        played = (entry for entry, _ in encounter.entries if entry.kind == "command")
        # The bot ends its own turns, and its hidden moves must not be seen to end anyone else's.
        by_hand = any(not entry.command.endswith(AUTO) for entry in played)
        if before and by_hand and end_spent_turns(context, before.state):
            notices += run_unattended(encounter, auto)
    autoplay.wake_at = encounter.now if not now or is_due(encounter) else None
    if autoplay.current and autoplay.current.turn != encounter.state.turn:
        autoplay.current = None
    return notices


def _is_short_of_room(context: RequestContext) -> bool:
    """On a full server, automatic turns could get a command refused, so they are stored apart."""
    if not (context.request.user and context.encounter.seating.autoplay.in_use):
        return False
    return context.store.quota.bytes_used(context.request.guild) > context.quota_bytes


def _check_allowed(context: RequestContext, before: Before) -> None:
    code = context.encounter.record.kick_code(context.request.user)
    if code in before.kicked and not context.seat.gm:
        raise Forbidden("The GM has put you out of this encounter. You can only watch.")
    old, new = before.state, context.encounter.state
    # Only additions are refused, so that a game that is already past the limit can be played on.
    grown = len(new.pieces) > len(old.pieces) or len(new.board.patches) > len(old.board.patches)
    if grown and context.encounter.entries[-1][0].kind not in ("undo", "rewind"):
        check_state_size(state_bytes(new))


def _write(context: RequestContext, change: Change, before: Before | None) -> None:
    store, quota = context.store.encounters, context.quota_bytes
    ending = before and before.state.phase != "ended" and context.encounter.state.phase == "ended"
    # Endings and deadlines ignore the quota. They add little, since a silent game soon pauses.
    if ending or not context.request.user:
        store.commit(change)
        return
    try:
        store.commit(replace(change, ceiling=quota + margin_bytes(quota) if before else quota))
    except OverQuota:
        commands = {entry.command for entry, _ in change.entries}
        if not commands or not commands.issubset(UNLOGGED_WHEN_FULL):
            raise (no_margin if before else no_room)(quota) from None
        change.record.head -= len(change.entries)
        store.commit(replace(change, entries=()))
