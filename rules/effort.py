"""A limit on how much searching one request may do. It is counted, so it is the same every time.

A unit is roughly ten microseconds of work.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from rules.refusals import Refusal

MOST_EFFORT = 150_000
_left: ContextVar[float | None] = ContextVar("effort left", default=None)


class TooMuchEffort(Refusal):
    def __init__(self) -> None:
        super().__init__(
            "That takes too long to plan. Move a shorter way, or send fewer moves at a time."
        )


def spend(effort: float) -> None:
    """Call before the work. Outside `limited_effort` it does nothing."""
    if (left := _left.get()) is not None:
        _left.set(left - effort)
        if effort > left:
            raise TooMuchEffort


@contextmanager
def limited_effort() -> Iterator[None]:
    """One block inside another shares the outer one's allowance."""
    if _left.get() is not None:
        yield
        return
    with _allowing(MOST_EFFORT):
        yield


@contextmanager
def unlimited_effort() -> Iterator[None]:
    with _allowing(None):
        yield


@contextmanager
def _allowing(effort: float | None) -> Iterator[None]:
    token = _left.set(effort)
    try:
        yield
    finally:
        _left.reset(token)
