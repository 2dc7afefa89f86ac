"""Narration as events: one that names the speaker, and one for each paragraph."""

from collections.abc import Collection
from itertools import takewhile

from rules.commands.parameters import AnyParseContext
from rules.engine.context import AnyContext
from rules.state.events import NARRATION_STYLES, Event
from rules.state.seats import Audience


def speech_events(speaker: str, words: str, audience: Audience | None) -> list[Event]:
    quotes = (Event(text=text, style="speech", audience=audience) for text in words.splitlines())
    return [Event(text=speaker, style="speaker", audience=audience), *quotes] if words else []


def own_voice(parsing: AnyParseContext) -> str:
    """The name that someone speaks under when no single piece is speaking."""
    seats, pieces = parsing.system.seats, parsing.known.pieces
    for piece in (pieces[name] for name in parsing.owned()):
        if not seats.turn_piece(piece):
            return seats.seat_name(piece)
    return "GM" if parsing.seat.gm else parsing.seat.name


def narrate(context: AnyContext, words: str, was_secret: Collection[str], voice: str = "") -> None:
    """Puts narration before the reports of the command that has just been given.

    It is under the name of the commanded piece, unless a `voice` is given. It is secret if that
    piece is, and was before. With no piece, it is as secret as the command's reports.
    """
    if piece := context.commanded:
        seen_before = piece.name not in was_secret and piece.at and context.state.phase != "setup"
        audience = None if seen_before else context.audience(piece)
        speaker = voice or piece.name
    else:
        audiences = [event.audience for event in context.events]
        audience = None if None in audiences else Audience(seat=context.seat.id)
        speaker = own_voice(context.planning())
    context.events[:0] = speech_events(speaker, words, audience)


def publish_if_revealed(context: AnyContext) -> None:
    """Makes a secret piece's narration public, once its deed has shown the piece to all.

    It stays secret if the piece was found out by surprise, since it was written as a secret.
    """
    piece = context.commanded
    if piece is None or not context.revealed or context.setback:
        return
    count = len(list(takewhile(lambda event: event.style in NARRATION_STYLES, context.events)))
    if count and context.audience(piece) is None:
        public = {"audience": None}
        context.events[:count] = (e.model_copy(update=public) for e in context.events[:count])
