"""Scenario files, and the ones that come with each system."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any, NamedTuple

from bot.importers.limits import check_state_size
from bot.importers.saves import StartingPoint, read_save
from bot.importers.text import is_json, read_text, toml_tables
from bot.store.snapshots import state_bytes
from rules.refusals import Unreadable
from rules.scenario.loading import load_scenario
from rules.state.position import AnyState
from rules.systems import SYSTEM_IDS, package_of, system_named
from rules.words import fold, pick


class Bundled(NamedTuple):
    system: str
    file: Traversable


@cache
def bundled_scenarios() -> dict[str, Bundled]:
    return {
        file.name.removesuffix(".toml"): Bundled(system, file)
        for system in SYSTEM_IDS
        for file in sorted(files(package_of(system)).joinpath("scenarios").iterdir(), key=str)
        if file.name.endswith(".toml")
    }


def read_scenario(data: bytes, *, seated: bool) -> StartingPoint:
    """A scenario in TOML, or an export in JSON."""
    if is_json(data):
        return read_save(data, seated=seated)
    state = scenario_state(read_toml(data), seated=seated)
    check_state_size(state_bytes(state))
    return StartingPoint(state)


def read_toml(data: bytes) -> dict[str, Any]:
    return toml_tables(read_text(data))


def scenario_state(tables: Mapping[str, Any], *, seated: bool) -> AnyState:
    named = next((value for key, value in tables.items() if fold(key) == "system"), None)
    if named is None:
        raise Unreadable('A scenario names its rules at the top, like system = "d20".')
    return load_scenario(
        system_named(pick(str(named), SYSTEM_IDS, "system")), tables, seated=seated
    )
