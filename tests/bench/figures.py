"""What a benchmark reports, and how it is timed."""

import time
from collections.abc import Callable
from typing import NamedTuple, TypeVar

Result = TypeVar("Result")


class Figure(NamedTuple):
    """`unit` also gives the baseline, when the figure is a multiple of one."""

    what: str
    measured: float
    limit: float
    unit: str


def timed(work: Callable[..., Result], *arguments: object) -> tuple[float, Result]:
    """In seconds of CPU, which other work on the machine hardly changes."""
    began = time.process_time()
    result = work(*arguments)
    return time.process_time() - began, result


def times(seconds: float, baseline: str) -> str:
    return f"x {seconds * 1000:.1f} ms {baseline}"
