"""Armies that play themselves."""

from rules.systems.skirmish.autoplay.tactician import SkirmishTactician

TACTICIAN = SkirmishTactician
