"""Damage by type: what a deed deals, how it is rolled, and what defences leave of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, reduce
from math import fsum
from typing import NamedTuple

from rules.dice.labels import labels_in
from rules.dice.notation import Expression, read_dice
from rules.dice.odds import distribution
from rules.dice.pools import Pool
from rules.dice.source import Dice
from rules.dice.terms import Labelled, Operation, Term
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.state import Amounts


class Part(NamedTuple):
    """Dice of one type. `source` names what adds them, if that is not the deed itself."""

    kind: str
    term: Term
    source: str = ""


@lru_cache(maxsize=512)
def parts_of(text: str, source: str = "") -> tuple[Part, ...]:
    """`1d8+3 slashing + 2d6 fire` is two parts."""
    parts: list[Part] = []
    for sign, term in _summands(read_dice(text.removeprefix("+")).term, "+"):
        kind = next(iter(labels_in(term)), "")
        if parts and kind in (parts[-1].kind, ""):
            joined = Operation(sign, (parts[-1].term, _bare(term)))
            parts[-1] = parts[-1]._replace(term=joined)
        else:
            signed = _bare(term) if sign == "+" else Operation("negate", (_bare(term),))
            parts.append(Part(kind, signed, source))
    return tuple(parts)


def _summands(term: Term, sign: str) -> Iterator[tuple[str, Term]]:
    if isinstance(term, Operation) and term.name in ("+", "-"):
        yield from _summands(term.operands[0], sign)
        yield from _summands(term.operands[1], "+" if term.name == sign else "-")
    else:
        yield sign, term


def _bare(term: Term) -> Term:
    return _bare(term.term) if isinstance(term, Labelled) else term


def typed(parts: Sequence[Part]) -> list[Part]:
    """A part with no type takes that of the first part."""
    return [part if part.kind else part._replace(kind=parts[0].kind) for part in parts]


def doubled(parts: Sequence[Part]) -> list[Part]:
    """For a critical hit: every die twice."""
    return [part._replace(term=_doubled(part.term)) for part in parts]


def _doubled(term: Term) -> Term:
    if isinstance(term, Pool) and term.keep == term.count:
        written = f"{2 * term.count}{term.written[term.written.lower().index('d') :]}"
        return replace(term, count=2 * term.count, keep=2 * term.keep, written=written)
    if isinstance(term, Pool):
        return Operation("brackets", (Operation("+", (term, term)),))
    if isinstance(term, Operation):
        return replace(term, operands=tuple(map(_doubled, term.operands)))
    return replace(term, term=_doubled(term.term)) if isinstance(term, Labelled) else term


def roll_parts(dice: Dice, parts: Sequence[Part]) -> tuple[Amounts, str]:
    """The amount of each type, and the roll written out."""
    amounts: Amounts = {}
    pieces = []
    for kind, term, source in parts:
        total, shown = Expression(term, "").roll(dice)
        amounts[kind] = amounts.get(kind, 0) + total
        pieces.append(f"{shown} {source or kind * (len(parts) > 1)}".rstrip())
    amounts = {kind: max(0, amount) for kind, amount in amounts.items()}
    written, total = " + ".join(pieces).replace("+ −", "− "), sum(amounts.values())
    return amounts, "" if written == str(total) else f"{written} = {total}"


def halved(amounts: Amounts) -> Amounts:
    """Half of the whole, rounded down. An odd point of one type is carried to the next."""
    halves, odd = {}, 0
    for kind, amount in amounts.items():
        halves[kind], odd = divmod(amount + odd, 2)
    return halves


def defences(piece: Combatant, kind: str) -> tuple[str, ...]:
    """Which of `immune`, `resistant` and `vulnerable` the piece is to that type."""
    if kind in piece.immune:
        return ("immune",)
    resists = [*piece.resist, *(each for status, _ in piece.statuses() for each in status.resist)]
    resistant = kind in resists or "all" in resists or piece.has("petrified")
    return ("resistant",) * resistant + ("vulnerable",) * (kind in piece.vulnerable)


def defended(amount: int, held: Sequence[str]) -> int:
    if "immune" in held:
        return 0
    return amount // (2 if "resistant" in held else 1) * (2 if "vulnerable" in held else 1)


def mean_damage(parts: Sequence[Part], target: Combatant | None, *, half: bool = False) -> float:
    """Exact, with each rounding down. Dice that are too many to work out count as 0."""
    total, odd = 0.0, 0.0
    for kind in dict.fromkeys(part.kind for part in parts):
        held = defences(target, kind) if target else ()
        chances = _chances(tuple(part.term for part in parts if part.kind == kind))
        if half:
            carried = [
                (n + c, p * q) for n, p in chances.items() for c, q in enumerate((1 - odd, odd))
            ]
            total += fsum(p * defended(n // 2, held) for n, p in carried)
            odd = fsum(p for n, p in carried if n % 2)
        else:
            total += fsum(p * defended(n, held) for n, p in chances.items())
    return total


@lru_cache(maxsize=256)
def _chances(terms: tuple[Term, ...]) -> Mapping[int, float]:
    whole = reduce(lambda left, right: Operation("+", (left, right)), terms)
    chances: dict[int, float] = {}
    for amount, chance in (distribution(Expression(whole, "")) or {}).items():
        chances[max(0, amount)] = chances.get(max(0, amount), 0) + chance
    return chances
