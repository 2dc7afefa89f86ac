"""Scenario files, and the ones that come with each system."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any, NamedTuple

from bot.importers.limits import LARGEST_TEXT, check_size
from bot.importers.saves import Opening, read_save
from rules.core.scenario import load_scenario
from rules.core.state import AnyState
from rules.refusals import Unreadable
from rules.systems import SYSTEM_IDS, system_named
from rules.words import fold, pick


class Bundled(NamedTuple):
    system: str
    file: Traversable


@cache
def bundled_scenarios() -> dict[str, Bundled]:
    return {
        file.name.removesuffix(".toml"): Bundled(system, file)
        for system in SYSTEM_IDS
        for file in sorted(
            files(f"rules.systems.{system}").joinpath("scenarios").iterdir(), key=str
        )
        if file.name.endswith(".toml")
    }


def read_scenario(data: bytes, *, seated: bool) -> Opening:
    """A scenario in TOML, or an export in JSON."""
    if data.lstrip().startswith(b"{"):
        return read_save(data, seated=seated)
    return Opening(scenario_state(read_toml(data), seated=seated))


def read_toml(data: bytes) -> dict[str, Any]:
    check_size(len(data), LARGEST_TEXT)
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise Unreadable("That file is not UTF-8 text. Save it again as UTF-8.") from error
    except RecursionError as error:
        raise Unreadable("That file nests its brackets too deeply.") from error
    except ValueError as error:
        raise Unreadable(f"That file is not valid TOML: {error}.") from error


def scenario_state(tables: Mapping[str, Any], *, seated: bool) -> AnyState:
    named = next((value for key, value in tables.items() if fold(key) == "system"), None)
    if named is None:
        raise Unreadable('A scenario names its rules at the top, like system = "d20".')
    return load_scenario(
        system_named(pick(str(named), SYSTEM_IDS, "system")), tables, seated=seated
    )
