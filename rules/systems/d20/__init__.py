"""d20 tactics: threat, combat advantage and attacks of opportunity."""

from rules.systems.d20.system import D20

SYSTEM = D20()
