"""The syntax tree of a roll, and what can be known from it without rolling."""

import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from rules.dice.pools import DieRules, Pool
from rules.refusals import Unreadable

# A fraction only arises inside `floor`, `ceil` or `round`.
Number = int | Fraction


@dataclass(frozen=True)
class Operation:
    """`name` is a key of `OPERATIONS`."""

    name: str
    operands: tuple["Term", ...]


@dataclass(frozen=True)
class Labelled:
    """A label that is not `written` was inherited from a neighbour, or is also the comment."""

    term: "Term"
    label: str
    written: bool = True


Term = int | Pool | Operation | Labelled

ROUNDINGS: dict[str, Callable[[Number], int]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda value: math.floor(value + Fraction(1, 2)),
}
OPERATIONS: dict[str, Callable[..., Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "divide down": operator.floordiv,
    "divide exactly": Fraction,
    "negate": operator.neg,
    "brackets": operator.pos,
    "abs": abs,
    "min": min,
    "max": max,
    **ROUNDINGS,
}


def walk(term: Term) -> Iterator[Term]:
    """The term and every term inside it, from left to right."""
    if isinstance(term, Labelled):
        yield from walk(term.term)
    elif isinstance(term, Operation):
        for operand in term.operands:
            yield from walk(operand)
    yield term


def pools_in(term: Term) -> list[Pool]:
    return [each for each in walk(term) if isinstance(each, Pool)]


def bounds(term: Term, largest: float = math.inf) -> tuple[Number, Number]:
    """The lowest and highest totals. Refused if any step can be further from 0 than `largest`."""
    values: list[Number]
    if isinstance(term, Labelled):
        return bounds(term.term, largest)
    if isinstance(term, Operation):
        ranges = [bounds(operand, largest) for operand in term.operands]
        operate = OPERATIONS[term.name]
        if term.name in ("min", "max"):
            values = [operate(ends) for ends in zip(*ranges, strict=True)]
        else:
            values = [operate(*corner) for corner in product(*ranges)]
        if term.name == "abs" and ranges[0][0] < 0 < ranges[0][1]:
            values.append(0)
    else:
        values = [term] if isinstance(term, int) else [*term.bounds]
    if max(max(values), -min(values)) > largest:
        raise Unreadable(f"The roll is too large: no part of it may pass {largest:,}.")
    return min(values), max(values)


def average(term: Term) -> float:
    if isinstance(term, int):
        return term
    if isinstance(term, Labelled):
        return average(term.term)
    if isinstance(term, Pool):
        if term.keep != term.count or term.successes or {term.before, term.after} != {DieRules()}:
            raise Unreadable(f"{term.written} has no simple average. Use plain dice, like 2d6.")
        return term.count * (term.score(1) + term.score(term.sides)) / 2
    if term.name not in ("+", "-", "*", "negate", "brackets"):
        part = "A division" if term.name.startswith("divide") else f"{term.name}()"
        raise Unreadable(f"{part} has no simple average. Use plain dice, like 2d6.")
    return float(OPERATIONS[term.name](*map(average, term.operands)))
