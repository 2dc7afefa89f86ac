"""Skirmish: armies with facing, formations and tactics."""

from rules.systems.skirmish.system import Skirmish

SYSTEM = Skirmish()
