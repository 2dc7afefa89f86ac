"""Whether the house figures leave every plan and every side of a scenario a fair chance."""

from collections.abc import Iterator

from tests.bench import skirmish_balance, wars_balance
from tests.bench.figures import Figure

STUDIES = (wars_balance, skirmish_balance)


def run() -> Iterator[Figure]:
    for study in STUDIES:
        yield from study.run()
