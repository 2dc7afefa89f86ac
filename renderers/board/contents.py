"""What a board's picture turned out to hold, so that the legend lists nothing else."""

from collections.abc import Collection, Sequence
from typing import NamedTuple


class Contents(NamedTuple):
    """The kinds of terrain that can be seen, and the symbols of stances and conditions."""

    terrain: Sequence[str]
    symbols: Collection[str]
