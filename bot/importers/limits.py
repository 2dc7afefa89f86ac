"""How big a file may be."""

from rules.refusals import Unreadable

MEGABYTE = 2**20
LARGEST_FILE = 50 * MEGABYTE
LARGEST_TEXT = 2 * MEGABYTE


def check_size(size: int, limit: int = LARGEST_FILE) -> None:
    if size > limit:
        raise Unreadable(
            f"That file is {size / MEGABYTE:.1f} MB, and the limit is {limit // MEGABYTE} MB."
        )
