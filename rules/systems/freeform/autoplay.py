"""A freeform piece plays itself by the shared default: one move and one attack a turn."""

from rules.tactics.autoplay.plain import PlainTactician

TACTICIAN = PlainTactician
