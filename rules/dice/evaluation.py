"""Rolling a syntax tree: its total, how it is shown, and each label's share."""

import math
from typing import NamedTuple

from rules.dice.labels import label_key
from rules.dice.pools import Pool
from rules.dice.source import Dice
from rules.dice.terms import OPERATIONS, ROUNDINGS, Labelled, Number, Operation, Term

LAYOUTS = {
    "+": "{} + {}",
    "-": "{} − {}",
    "*": "{} × {}",
    "divide down": "{} / {}",
    "divide exactly": "{} / {}",
    "negate": "−{}",
    "brackets": "({})",
}
Shares = dict[str, Number]


class Result(NamedTuple):
    """`shares` add up to `total`. `short` is `shown` with the faces in their short form."""

    total: Number
    shares: Shares
    shown: str
    short: str


def evaluate(term: Term, dice: Dice) -> Result:
    """Dice are rolled from left to right."""
    if isinstance(term, int):
        return Result(term, {"": term}, str(term), str(term))
    if isinstance(term, Pool):
        rolled, shown, short = term.roll(dice)
        return Result(rolled, {"": rolled}, shown, short)
    if isinstance(term, Labelled):
        inner = evaluate(term.term, dice)
        shares = dict(inner.shares)
        if "" in shares:
            unlabelled, key = shares.pop(""), label_key(term.label)
            shares[key] = shares.get(key, 0) + unlabelled
        label = f" [{term.label}]" if term.written else ""
        return Result(inner.total, shares, inner.shown + label, inner.short + label)
    operands = [evaluate(operand, dice) for operand in term.operands]
    total = OPERATIONS[term.name](*(operand.total for operand in operands))
    layout = LAYOUTS.get(term.name) or f"{term.name}({', '.join(['{}'] * len(operands))})"
    return Result(
        total,
        _shares(term, operands, total),
        layout.format(*(operand.shown for operand in operands)),
        layout.format(*(operand.short for operand in operands)),
    )


def _shares(term: Operation, operands: list[Result], total: Number) -> Shares:
    first, last, operate = operands[0], operands[-1], OPERATIONS[term.name]
    if term.name in ("+", "-"):
        return {
            label: operate(first.shares.get(label, 0), last.shares.get(label, 0))
            for label in first.shares | last.shares
        }
    if term.name in ("min", "max"):
        chosen = next(operand.shares for operand in operands if operand.total == total)
        # In `max(1, 1d4[fire] - 2)` the 1 is fire too.
        named = (label for operand in operands for label in operand.shares if label)
        return {next(named, ""): total} if set(chosen) == {""} else chosen
    if term.name == "*" and not any(first.shares):
        first, last = last, first
    shares: Shares
    if len(operands) == 2:
        shares = {label: operate(share, last.total) for label, share in first.shares.items()}
    elif term.name in ROUNDINGS:
        shares = {label: math.floor(share) for label, share in first.shares.items()}
    else:
        sign = -1 if term.name == "negate" or total != first.total else 1
        shares = {label: sign * share for label, share in first.shares.items()}
    # What rounding leaves over goes to the first label.
    shares[next(iter(shares))] += total - sum(shares.values())
    return shares
