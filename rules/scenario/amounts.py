"""Amounts of damage and healing, typed as a number or as dice."""

from rules.dice.notation import Expression, read_dice
from rules.engine.context import AnyContext
from rules.refusals import Unreadable
from rules.state.pieces import Piece
from rules.words import listed, quoted


def read_amount(text: str) -> Expression:
    amount = read_dice(text)
    if amount.maximum <= 0:
        raise Unreadable(
            f"{quoted(text)} is never above 0. Write it with no minus sign: "
            "`damage` takes health away, and `heal` gives it back."
        )
    return amount


def roll_amount(context: AnyContext, amount: Expression, noun: str, about: Piece) -> int:
    """Never below 0. Any dice are reported, to those who know of the piece."""
    total, shown = amount.roll(context)
    if amount.minimum != amount.maximum:
        context.say(f"The {noun} is {max(0, total)}.", about, roll=f"{shown} = {total}")
    return max(0, total)


def damage_type(amount: Expression) -> str:
    """`fire`, for `2d6 fire` or `2d6[fire]`."""
    return listed(amount.labels) or amount.comment
