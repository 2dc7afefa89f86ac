"""Prints each figure beside its limit and its baseline, and fails if any limit is missed."""

import argparse
import gc
import subprocess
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
    if len(groups) == 1:
        return run_group(groups[0])
    # One group's leftovers would lengthen the garbage collector's pauses in the next.
    command = [sys.executable, "-m", "tests.bench"]
    failed = [group for group in groups if subprocess.call([*command, group])]
    print(f"\nLimits missed in: {', '.join(failed)}." if failed else "\nEvery limit holds.")
    return bool(failed)


def run_group(group: str) -> int:
    figures, missed = import_module(f"tests.bench.{group}").run(), False
    # As in a worker, the garbage collector skips what was loaded at the start.
    import_module("bot.workers.preload")
    gc.freeze()
    print(f"\n{group:<72}{'figure':>8}{'limit':>7}")
    if not tomb_file():
        print("Any figures for the tomb are skipped: GRIDMARSHAL_SHARED is not set.")
    for what, measured, limit, unit in figures:
        verdict = "ok" if measured <= limit else "MISSED"
        missed |= measured > limit
        print(f"{verdict:<8}{what:<64}{round(measured, 2):>8.4g}{limit:>7g}  {unit}", flush=True)
    return missed


if __name__ == "__main__":
    sys.exit(main())
