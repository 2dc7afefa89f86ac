"""A table for any game: it measures, shows and keeps count."""

from rules.systems.freeform.system import Freeform

SYSTEM = Freeform()
