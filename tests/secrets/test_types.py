"""mypy --strict keeps the true state away from planning, parsing and previews."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.docs.brawl import SOURCE

ROOT = Path(__file__).parents[2]
# A line with a comment must get exactly that error, and every other line none.
MISUSES = """
from brawl import SYSTEM, Brawler, BrawlState, Planner
from rules.actions.dispatch import legal_suggestions
from rules.commands.parsing import ParseContext
from rules.engine.action import Action
from rules.engine.context import ActionContext
from rules.engine.execute import Operation, rehearse
from rules.engine.planning import PlanContext
from rules.scenario.placement import check_room
from rules.visibility.known import Known


def misuse(context: ActionContext[BrawlState], piece: Brawler, operation: Operation) -> None:
    state, known, seat = context.state, context.known, context.seat
    PlanContext[BrawlState](seat, (SYSTEM, known))
    PlanContext[BrawlState](seat, (SYSTEM, state))  # arg-type
    PlanContext[BrawlState](seat, (SYSTEM, context))  # arg-type
    ParseContext[BrawlState](seat, (SYSTEM, known))
    ParseContext[BrawlState](seat, (SYSTEM, state))  # arg-type
    ParseContext[BrawlState](seat, (SYSTEM, context))  # arg-type
    Planner(known, piece)
    Planner(state, piece)  # arg-type
    Planner(context, piece)  # arg-type
    rehearse(SYSTEM, known, seat, operation)
    rehearse(SYSTEM, state, seat, operation)  # arg-type
    rehearse(SYSTEM, context, seat, operation)  # arg-type
    legal_suggestions(SYSTEM, known, seat, piece.name)
    legal_suggestions(SYSTEM, state, seat, piece.name)  # arg-type
    legal_suggestions(SYSTEM, context, seat, piece.name)  # arg-type
    check_room(SYSTEM, known, piece)
    check_room(SYSTEM, state, piece)  # arg-type
    check_room(SYSTEM, context, piece)  # arg-type
    Known(state)  # abstract, call-arg
    Peek().plan(context.planning())
    Peek().plan(context)  # arg-type


class Peek(Action[BrawlState]):
    def plan(self, context: PlanContext[BrawlState]) -> None:
        context.require(context.known.state.round, "Not yet.")
        print(context.state)  # attr-defined
        context.roll(20)  # attr-defined

    def apply(self, context: ActionContext[BrawlState], plan: None) -> None:
        context.roll(context.state.round)
        context.require(True, "Too late.")  # attr-defined

    def perform(self, context: ActionContext[BrawlState], planning: object) -> None: ...  # misc
"""


@pytest.fixture(scope="module")
def errors(tmp_path_factory):
    """The codes of each file's errors, by line number."""
    folder = tmp_path_factory.mktemp("types")
    sources = {folder / "brawl.py": SOURCE, folder / "misuses.py": MISUSES}
    for file, source in sources.items():
        file.write_text(source, encoding="utf-8")
    command = [sys.executable, "-m", "mypy", "--strict", *sources]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert "checked 2 source files" in run.stdout, run.stdout + run.stderr
    found = {"brawl": {}, "misuses": {}}
    pattern = r"\b(brawl|misuses)\.py:(\d+): error: .*\[([a-z-]+)\]$"
    for name, number, code in re.findall(pattern, run.stdout, re.MULTILINE):
        found[name].setdefault(int(number), set()).add(code)
    return found


def test_the_manuals_system_has_no_type_errors(errors):
    assert errors["brawl"] == {}


def test_each_misuse_is_rejected_and_each_proper_use_is_not(errors):
    for number, line in enumerate(MISUSES.splitlines(), 1):
        expected = set(re.findall(r"[a-z-]+", line.partition("#")[2]))
        assert errors["misuses"].get(number, set()) == expected, line
