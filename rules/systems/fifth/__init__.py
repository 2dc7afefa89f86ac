"""The fifth edition rules, from the System Reference Document 5.2.1 (CC-BY-4.0)."""

from rules.systems.fifth.system import Fifth

SYSTEM = Fifth()
