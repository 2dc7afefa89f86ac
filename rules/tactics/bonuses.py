"""What a piece's conditions add to its rolls."""

from rules.dice.notation import Expression, read_dice
from rules.state.pieces import Piece


def with_bonuses(dice: str, piece: Piece, stat: str) -> Expression:
    """The dice, plus the numbers and dice that the piece's conditions add to that stat."""
    extras = [(f"{amount:+}", name) for amount, name in piece.bonuses(stat)]
    return read_dice(dice).plus([*extras, *piece.bonus_dice(stat)])


def as_d20_roll(dice: str) -> str:
    """A plain bonus, like `+5`, as a d20 roll with that bonus. Dice stay as they are."""
    bonus = read_dice(dice)
    if bonus.minimum != bonus.maximum:
        return dice
    return f"1d20{bonus.minimum:+}" if bonus.minimum else "1d20"
