"""The order of turns, rolled afresh each round. The River has no part in it."""

from collections.abc import Sequence

from rules.systems.wuxia.piece import Warrior
from rules.systems.wuxia.rolls import throw
from rules.systems.wuxia.skills import modifiers
from rules.systems.wuxia.state import WuxiaContext, WuxiaState
from rules.tactics.battlefield import visible, visible_first
from rules.words import listed


def roll_initiative(context: WuxiaContext, pieces: Sequence[Warrior]) -> None:
    """Secret pieces roll last, so that they change nobody else's dice. Each has its own report."""
    rolling = [piece for piece in pieces if piece.takes_turns]
    seen = visible(rolling)
    for group in [seen, *([piece] for piece in visible_first(rolling)[len(seen) :])]:
        rolls = [f"{piece.name}'s {roll}" for piece in group if (roll := _roll(context, piece))]
        ranks = [f"{piece.name} {piece.round_initiative}" for piece in fastest_first(group)]
        if group:
            context.say(f"Initiative: {listed(ranks)}.", *group, roll=listed(rolls), style="note")


def _roll(context: WuxiaContext, piece: Warrior) -> str:
    if piece.initiative is not None:
        piece.round_initiative = piece.initiative
        return ""
    roll = throw(context, piece, "speed", modifiers(piece, "speed"))
    piece.round_initiative = roll.total
    return str(roll)


def fastest_first(pieces: Sequence[Warrior]) -> list[Warrior]:
    """Ties stay in the order in which the pieces came."""
    return sorted(pieces, key=lambda piece: -piece.round_initiative)


def place_in_order(state: WuxiaState, piece: Warrior) -> int:
    return sum(state.pieces[n].round_initiative >= piece.round_initiative for n in state.order)
