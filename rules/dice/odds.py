"""Exact chances, for previews."""

from collections.abc import Callable

D20_FACES = range(1, 21)


def d20_chance(succeeds: Callable[[int], object]) -> float:
    """The chance that a d20 shows a face that succeeds."""
    return sum(bool(succeeds(face)) for face in D20_FACES) / 20


def opposed_d20_chance(lead: int) -> float:
    """The chance that d20 + `lead` equals or beats another d20."""
    return sum(mine + lead >= theirs for mine in D20_FACES for theirs in D20_FACES) / 400
