"""The rule systems. A new one is a folder with a `SYSTEM` in it, and its name in this list."""

from functools import cache
from importlib import import_module

from rules.engine.system import AnySystem

SYSTEM_IDS = ("d20", "wuxia", "stances", "skirmish", "wars", "freeform")


@cache
def system_named(system_id: str) -> AnySystem:
    system: AnySystem = import_module(f"{__name__}.{system_id}").SYSTEM
    return system
