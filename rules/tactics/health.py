"""Health as a pool: taking damage, being healed, and how much of it others are shown."""

from abc import abstractmethod
from contextlib import suppress
from typing import NamedTuple

from rules.engine.context import AnyContext
from rules.refusals import Full
from rules.scenario.placement import in_the_way, nearest_room
from rules.scenario.roster import make_way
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


def room_to_rise(context: AnyContext, piece: Piece, risen: Piece) -> bool:
    """Call before reviving a piece, since another may stand where it fell.

    `risen` is a copy of it as it will be. The piece moves to the nearest free place if it has to.
    If the board has none, this reports that and returns False.
    """
    if risen.at is None:
        return True
    state, system, fell_at = context.state, context.system, risen.at
    # A secret piece must not push a visible one aside, so it is the one to move.
    others = {name: p for name, p in state.pieces.items() if piece.secret or not p.secret}
    if in_the_way(system, state, risen, others.values()) or not all(
        map(state.board.tiles.contains, risen.tiles(state.board))
    ):
        try:
            risen.at = nearest_room(
                system, state.model_copy(update={"pieces": others}), risen, fell_at
            )
        except Full:
            context.say(f"{piece.name} is not healed: it has no room.", piece, style="result")
            return False
    # The copy stands in, or the place would still look free to whoever is moved out of it.
    state.pieces[piece.name] = risen
    move_secret_pieces_aside(context, risen)
    state.pieces[piece.name], piece.at = piece, risen.at
    if risen.at != fell_at:
        text = f"{piece.name} moves to {state.board.grid.name(risen.at)}, where there is room."
        context.say(text, piece, style="note")
    return True


def move_secret_pieces_aside(context: AnyContext, piece: Piece) -> None:
    """Healing cannot refuse, so on a full board they stay where they are."""
    with suppress(Full):
        make_way(context, piece)


def may_show_outcome(context: AnyContext, piece: Piece) -> bool:
    """Not in a player's preview on a GM's piece: a few tries would give its exact health."""
    return not context.rehearsal or context.seat.gm or piece.in_party


def damage_words(piece: Piece, amount: int, kind: str) -> str:
    """`Orc takes 7 fire damage`."""
    return " ".join(filter(None, [piece.name, "takes", str(amount), kind, "damage"]))


def report_damage(
    context: AnyContext, piece: Piece, amount: int, kind: str, health: Health | None
) -> None:
    context.say(_with_health(damage_words(piece, amount, kind), health), piece, style="result")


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
