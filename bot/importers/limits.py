"""How big a file may be."""

from rules.caching import MEGABYTE
from rules.refusals import Unreadable

LARGEST_FILE = 50 * MEGABYTE
LARGEST_TEXT = 2 * MEGABYTE


def check_size(size: int, limit: int = LARGEST_FILE) -> None:
    if size > limit:
        raise Unreadable(
            f"That file is {size / MEGABYTE:.1f} MB, and the limit is {limit // MEGABYTE} MB."
        )
