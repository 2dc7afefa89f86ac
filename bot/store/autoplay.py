"""What is stored about pieces that play themselves. It is part of the seating."""

from collections.abc import Mapping
from typing import Literal

from rules.model import Frozen, Model
from rules.state.pieces import Piece
from rules.tactics.autoplay.styles import StyleName
from rules.words import fold

# `on` leaves the style to the bot.
Setting = Literal["on", "off"] | StyleName


class Hold(Frozen):
    """A turn that is left to people, with the questions up to that number.

    failed: whether the bot broke down in it. Otherwise someone went back to it.
    """

    turn: int
    question: int
    failed: bool = False


class AutoTurn(Model):
    """Automatic play within one turn.

    pieces, sides: those to play for this turn only, each with the seat that asked.
    commands: how many commands each piece has been given.
    """

    turn: int = 0
    pieces: dict[str, str] = {}
    sides: dict[str, str] = {}
    commands: dict[str, int] = {}


class Autoplay(Model):
    """A piece's own setting comes first, then its side's, and then `unowned`.

    sides: by the side's folded name.
    unowned: for every piece that no player plays.
    players: those who have the bot play for them when they are away or out of time.
    attended_round: the round in which a person last did something, apart from a GM in secret.
    wake_at: when to go on with play that did not fit in one request.
    """

    pieces: dict[str, Setting] = {}
    sides: dict[str, Setting] = {}
    unowned: Setting = "off"
    players: list[str] = []
    current: AutoTurn | None = None
    hold: Hold | None = None
    attended_round: int = 0
    wake_at: float | None = None

    @property
    def in_use(self) -> bool:
        handed_over = self.pieces or self.sides or self.unowned != "off"
        return bool(handed_over or self.players or self.current)

    def setting(self, piece: Piece) -> Setting:
        chosen = self.pieces.get(piece.name) or self.sides.get(fold(piece.side))
        return chosen or ("off" if piece.owner else self.unowned)

    def during(self, turn: int) -> AutoTurn:
        if self.current is None or self.current.turn != turn:
            self.current = AutoTurn(turn=turn)
        return self.current

    def drop_player(self, seat: str) -> None:
        self.players = [player for player in self.players if player != seat]
        if now := self.current:
            now.pieces = {name: asker for name, asker in now.pieces.items() if asker != seat}
            now.sides = {side: asker for side, asker in now.sides.items() if asker != seat}

    def follow_pieces(
        self,
        before: Mapping[str, Piece],
        after: Mapping[str, Piece],
        renamed: Mapping[str, str],
        *,
        whole_sides: bool,
    ) -> None:
        """Keeps each setting with its own piece. A player who takes a piece or a side plays it."""
        self.pieces = {renamed.get(name, name): each for name, each in self.pieces.items()}
        before = {renamed.get(name, name): piece for name, piece in before.items()}
        seated = {(piece.side, piece.owner) for piece in before.values()}
        for name, piece in after.items():
            old = before.get(name)
            taken = piece.owner and (old is None or old.owner != piece.owner)
            if old is None or taken:
                self.pieces.pop(name, None)
            if taken and whole_sides and (piece.side, piece.owner) not in seated:
                self.sides.pop(fold(piece.side), None)
            elif taken and not whole_sides and self.setting(piece) != "off":
                self.pieces[name] = "off"
