"""What the GM keeps back: their pieces' exact health and, if they choose, target numbers."""

from rules.systems.wuxia.piece import Warrior
from rules.systems.wuxia.state import WuxiaState
from rules.view.model import Health

HEALTH_WORDS = ("down", "near defeat", "badly hurt", "hurt", "unhurt")
UNHURT = len(HEALTH_WORDS) - 1


def health(piece: Warrior) -> Health:
    """A GM's piece shows only whether it is whole, and in which third of its health."""
    left, most = piece.health, piece.most_health
    if piece.in_party:
        return Health(left, most, f"{left} of {most} health", left)
    pips = UNHURT if left >= most else -(-(UNHURT - 1) * left // most)
    return Health(pips, UNHURT, HEALTH_WORDS[pips])


def as_it_looks(piece: Warrior) -> Warrior:
    """With no more health to read than its token shows."""
    if piece.in_party:
        return piece
    return piece.model_copy(update={"health": health(piece).left, "most_health": UNHURT})


def hides_targets(state: WuxiaState, name: str) -> bool:
    """Whether the numbers that this piece sets for others are the GM's alone."""
    return state.options.hide_targets and not state.pieces[name].in_party
