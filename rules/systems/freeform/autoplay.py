"""A freeform piece plays itself by the shared default: one move and one attack a turn."""

from rules.systems.freeform.piece import Figure
from rules.tactics.autoplay.plain import PlainTactician, Weapon
from rules.words import fold


class FreeformTactician(PlainTactician):
    def may_use(self, weapon: Weapon) -> bool:
        """Only the table knows how a counter is spent, so `flasks` rules out a Fire flask."""
        assert isinstance(self.piece, Figure)
        counted = any(_words(name) <= _words(weapon.name) for name in self.piece.counters)
        return super().may_use(weapon) and not counted


def _words(name: str) -> set[str]:
    return {fold(word).removesuffix("s") for word in name.replace("_", " ").split()}


TACTICIAN = FreeformTactician
