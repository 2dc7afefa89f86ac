"""Prints each figure beside its limit and its baseline, and fails if any limit is missed."""

import argparse
import sys
from importlib import import_module

from tests.bench.scenes import tomb_file

GROUPS = (
    "maps",
    "reach",
    "replay",
    "growth",
    "history",
    "memory",
    "load",
    "abuse",
    "autoplay",
    "balance",
    "fifth",
    "rounds",
)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(GROUPS)}; all by default")
    groups = parser.parse_args().groups or GROUPS
    if unknown := [group for group in groups if group not in GROUPS]:
        parser.error(f"there is no group {unknown[0]}; choose from {', '.join(GROUPS)}")
    if not tomb_file():
        print("The tomb's figures are skipped: GRIDMARSHAL_SHARED is not set.")
    missed = 0
    for group in groups:
        print(f"\n{group:<72}{'figure':>8}{'limit':>7}")
        for what, measured, limit, unit in import_module(f"tests.bench.{group}").run():
            verdict = "ok" if measured <= limit else "MISSED"
            missed += measured > limit
            print(
                f"{verdict:<8}{what:<64}{round(measured, 2):>8.4g}{limit:>7g}  {unit}", flush=True
            )
    print(f"\nLimits missed: {missed}." if missed else "\nEvery limit holds.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
