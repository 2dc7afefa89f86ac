"""The system that docs/new-system.md builds, loaded from that page."""

import re
import sys
from pathlib import Path
from types import ModuleType

from rules.systems import system_named

PAGE = Path(__file__).parents[2] / "docs" / "new-system.md"
BLOCKS = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
SOURCE = "\n\n".join(BLOCKS)


def install(monkeypatch, source=SOURCE):
    """Makes `system_named("brawl")` give the system in the source, for the length of one test."""
    module = ModuleType("rules.systems.brawl")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    exec(compile(source, str(PAGE), "exec"), module.__dict__)
    system_named.cache_clear()
    return module
