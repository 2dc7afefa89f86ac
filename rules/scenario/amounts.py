"""Amounts of damage and healing, typed as a number or as dice."""

import re

from rules.dice.notation import Expression, read_dice
from rules.engine.context import AnyContext
from rules.refusals import Unreadable
from rules.state.pieces import Piece
from rules.words import listed, quoted


def is_negative(dice: str) -> bool:
    """Whether the amount was written as a loss, like `-1d8-3`, `-1d8+3` or `-5`."""
    amount = read_dice(dice)
    negated = re.match(r"\W*[-−–]\W*\d*d[\d%]", dice, re.IGNORECASE)
    return amount.minimum < 0 and (amount.maximum <= 0 or negated is not None)


def read_amount(text: str) -> Expression:
    amount = read_dice(text)
    if amount.maximum <= 0 or is_negative(text):
        fault = "is never above 0" if amount.maximum <= 0 else "is negative"
        raise Unreadable(
            f"{quoted(text)} {fault}. Write it with no minus sign: "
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
