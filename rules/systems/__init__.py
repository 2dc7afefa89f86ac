"""The rule systems. A new one is a folder with a `SYSTEM` in it, and its name in this list."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from importlib.util import find_spec

from rules.engine.system import AnySystem
from rules.refusals import Illegal
from rules.tactics.autoplay.player import Autoplayer
from rules.tactics.autoplay.styles import StyleName

SYSTEM_IDS = ("d20", "wuxia", "stances", "skirmish", "wars", "freeform", "5e")
# The ids that cannot be the name of a package.
PACKAGES = {"5e": "fifth"}


def package_of(system_id: str) -> str:
    return f"{__name__}.{PACKAGES.get(system_id, system_id)}"


@cache
def system_named(system_id: str) -> AnySystem:
    system: AnySystem = import_module(package_of(system_id)).SYSTEM
    return system


def can_autoplay(system: AnySystem) -> bool:
    """Whether the system has an `autoplay` module, with a `TACTICIAN` in it."""
    return find_spec(f"{package_of(system.id)}.autoplay") is not None


def autoplayer_for(system: AnySystem, styles: Mapping[str, StyleName] | None = None) -> Autoplayer:
    """`styles` is by the piece's name."""
    if not can_autoplay(system):
        raise Illegal(f"Pieces cannot play themselves under the {system.id} rules.")
    tactician_type = import_module(f"{package_of(system.id)}.autoplay").TACTICIAN
    return Autoplayer(system, tactician_type, styles or {})
