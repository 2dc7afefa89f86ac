"""Rolling a plain attack against a target's AC."""

from collections.abc import Callable, Sequence

from rules.dice.notation import Expression
from rules.dice.odds import chance_at_least
from rules.engine.context import AnyContext
from rules.state.pieces import Piece
from rules.tactics.bonuses import with_bonuses


def armour_class(piece: Piece) -> int | None:
    """Its `ac` stat with what its conditions add, or None if it has no such stat."""
    base: int | None = getattr(piece, "ac", None)
    return None if base is None else base + piece.bonus("ac")


def chance_to_hit(roll: Expression | None, target: Piece) -> Callable[[], float] | None:
    """For a forecast. None if the dice are too much work."""
    ac = armour_class(target)
    chance = 1.0 if roll is None or ac is None else chance_at_least(roll, ac)
    return None if chance is None else lambda: chance


def roll_to_hit(
    context: AnyContext, by: Piece, target: Piece, name: str, roll: str | None, notes: Sequence[str]
) -> bool:
    """Reports the attack, followed by the notes. With no roll or no AC, it hits."""
    named = "" if name == "attack" else f" ({name})"
    text = f"{by.name} attacks {target.name}{named}"
    if not roll:
        context.say(" ".join([f"{text}.", *notes]), target)
        return True
    (total, shown), ac = with_bonuses(roll, by, "attack").roll(context), armour_class(target)
    hit, against = ac is None or total >= ac, "" if ac is None else f"AC {ac}"
    text = " ".join([f"{text}: {'a hit' if hit else 'a miss'}.", *notes])
    context.say(text, target, roll=f"{shown} = {total}", against=against)
    return hit
