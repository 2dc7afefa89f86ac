"""A channel's earlier encounters."""

from dataclasses import replace

from bot.store.records import Record
from bot.table.context import RequestContext
from bot.table.encounter import Encounter
from rules.commands.parameters import Number
from rules.refusals import Illegal

ENCOUNTER_NUMBER = Number("An encounter's number in /encounter history", 1, 999_999)
LOOK_NOT_POSTED = (
    "A channel has yet to be told that you took over or looked at its secrets. "
    "This will work once the bot has posted there."
)


def numbered(context: RequestContext, number: int) -> Record:
    stored = context.store.encounters.in_channel(context.request.channel)
    if found := next((record for record in stored if record.number == number), None):
        return found
    raise Illegal(f"This channel has no encounter {number}. `/encounter history` lists them.")


def load(context: RequestContext, record: Record) -> Encounter:
    return Encounter.load(context.store.encounters, record, context.now)


def check_look_posted(context: RequestContext) -> None:
    """Call before reading secrets from anywhere but the channel's latest encounter."""
    if context.store.outbox.owes_notice_of(context.request.guild, context.request.user):
        raise Illegal(LOOK_NOT_POSTED)


def as_it_was(context: RequestContext, number: int | None) -> RequestContext:
    """The request, put to that encounter. The sender has the seat that they had in it."""
    if number in (None, context.encounter.record.number):
        return context
    assert number is not None
    record = numbered(context, number)
    check_look_posted(context)
    return replace(context, loaded=load(context, record))
