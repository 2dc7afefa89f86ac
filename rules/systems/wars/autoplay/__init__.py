"""How a war's pieces play themselves."""

from rules.systems.wars.autoplay.tactician import WarsTactician

TACTICIAN = WarsTactician
