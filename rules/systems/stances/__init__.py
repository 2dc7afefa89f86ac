"""Action points and stances for The One Ring."""

from rules.systems.stances.system import Stances

SYSTEM = Stances()
