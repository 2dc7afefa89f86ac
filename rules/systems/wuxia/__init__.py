"""Wuxia: rolled movement, the River and tactical difficulty on hexes."""

from rules.systems.wuxia.system import Wuxia

SYSTEM = Wuxia()
