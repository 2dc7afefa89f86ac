"""`/say`: narration by itself, at any time."""

from dataclasses import dataclass
from typing import Annotated

from bot.commands.base import TableCommand
from bot.table.context import RequestContext
from rules.commands.narration import Narration
from rules.commands.parameters import AnyParseContext, PieceName
from rules.engine.speech import own_voice, speech_events
from rules.refusals import Forbidden, Unreadable
from rules.state.pieces import Piece
from rules.state.seats import PUBLIC
from rules.visibility.redaction import known_to
from rules.words import fold

YOURSELF = ("me", "gm")


@dataclass(frozen=True)
class Speaker(PieceName):
    """A piece, or an empty name for the sender's own voice."""

    def read(self, text: str, context: AnyParseContext) -> object:
        return "" if fold(text) in YOURSELF and not context.exactly(text) else context.piece(text)


class Say(TableCommand):
    """Narrate, on your turn or off it. It is posted as a quote under your piece's name.

    A GM speaks as the piece of theirs whose turn it is, and otherwise as the GM. What a hidden
    piece says goes only to those who know of it. To narrate a deed, add `say:` to its command.
    """

    path = "say"

    text: Annotated[str, Narration("What is said or done, in your own words", rest=True)]
    piece: Annotated[str | None, Speaker("Who speaks: a piece of yours, or me", which="mine")] = (
        None
    )

    def run(self, context: RequestContext) -> None:
        encounter, parsing = context.running, context.parse_context
        if not self.text:
            raise Unreadable("There are no words in that.")
        piece, audience = self._speaker(parsing), None
        if piece and piece.name not in known_to(encounter.system, encounter.state, PUBLIC).pieces:
            audience = encounter.system.seats.audience(piece)
            context.reply.tell(f"The channel cannot see {piece.name}, so that was not posted.")
        speaker = piece.name if piece else own_voice(parsing)
        encounter.note(context.seat, self.path, speech_events(speaker, self.text, audience))

    def _speaker(self, parsing: AnyParseContext) -> Piece | None:
        """None for the sender's own voice."""
        pieces, seat, owned = parsing.known.pieces, parsing.seat, parsing.owned()
        if not owned and not seat.gm:
            raise Forbidden("You have no piece in this encounter. Take one with `/join`.")
        if self.piece and not parsing.controls(pieces[self.piece]):
            raise Forbidden(f"{self.piece} is not yours to speak for.")
        if self.piece is not None:
            return pieces.get(self.piece)
        ready = (pieces[name] for name in parsing.ready())
        acting = [p for p in ready if p.owner in (None, seat.id) and not p.secret]
        likely = acting or ([] if seat.gm else [pieces[name] for name in owned])
        return likely[0] if len(likely) == 1 else None
