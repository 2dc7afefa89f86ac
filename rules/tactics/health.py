"""Health as a pool: taking damage, being healed, and how much of it others are shown."""

from abc import abstractmethod
from typing import NamedTuple

from rules.engine.context import AnyContext
from rules.state.facts import Damaged, Healed
from rules.state.pieces import Piece
from rules.view.model import Health

HEALTH_WORDS = ("down", "near death", "badly hurt", "hurt", "unhurt")
UNHURT = len(HEALTH_WORDS) - 1


class Pool(NamedTuple):
    left: int
    full: int

    @property
    def grade(self) -> int:
        """0 when it is empty, `UNHURT` when it is full, and otherwise which third it is in."""
        return UNHURT if self.left >= self.full else -(-(UNHURT - 1) * self.left // self.full)


class PoolPiece(Piece):
    """A piece whose health is a number, whatever its system calls it."""

    @property
    @abstractmethod
    def pool(self) -> Pool:
        """Its health now, and at the most."""

    @abstractmethod
    def set_pool(self, left: int) -> None:
        """Sets its health now."""

    def absorb(self, amount: int) -> int:
        """Spends anything that goes before its health, and returns the damage that is left."""
        return amount


def damage(
    context: AnyContext, piece: PoolPiece, amount: int, source: Piece | None = None, kind: str = ""
) -> None:
    """Lowers its pool, to 0 at the least. What 0 means is up to the system."""
    piece.set_pool(max(0, piece.pool.left - piece.absorb(amount)))
    if amount > 0:
        context.emit(Damaged(piece, amount, source, kind))


def heal(context: AnyContext, piece: PoolPiece, amount: int) -> int:
    """Raises its pool, to full at the most. Returns what it regained."""
    left, full = piece.pool
    regained = min(amount, full - left)
    if regained > 0:
        piece.set_pool(left + regained)
        context.emit(Healed(piece, regained))
    return max(0, regained)


def report_damage(
    context: AnyContext, piece: Piece, amount: int, kind: str, health: Health | None
) -> None:
    text = " ".join(filter(None, [piece.name, "takes", str(amount), kind, "damage"]))
    context.say(_with_health(text, health), piece, style="result")


def report_healing(
    context: AnyContext, piece: Piece, amount: int, regained: int, health: Health | None
) -> None:
    """What a GM's piece really regained would show how much it had lost, so it is left out."""
    shown = regained if health and piece.in_party else amount
    context.say(_with_health(f"{piece.name} is healed by {shown}", health), piece, style="result")


def _with_health(text: str, health: Health | None) -> str:
    return f"{text} ({health.words})." if health else f"{text}."


def rough_health(pool: Pool, words: tuple[str, ...] = HEALTH_WORDS) -> Health:
    """What anyone can tell by looking. `words` go from empty to full."""
    return Health(pool.grade, UNHURT, words[pool.grade])


def shown_health(piece: PoolPiece, unit: str, words: tuple[str, ...] = HEALTH_WORDS) -> Health:
    """The numbers for a player's piece, and only words for the GM's."""
    left, full = piece.pool
    if piece.in_party:
        return Health(left, full, f"{left} of {full} {unit}", left)
    return rough_health(piece.pool, words)
