"""Who sends a command, and who may know what."""

from dataclasses import dataclass

from rules.model import Frozen

NEUTRAL = "neutral"


@dataclass(frozen=True)
class Seat:
    id: str
    name: str
    gm: bool = False


class Audience(Frozen):
    """Who may know a secret: one side or one seat, and always a GM who sees everything."""

    side: str | None = None
    seat: str | None = None


GM_ONLY = Audience()


@dataclass(frozen=True)
class Viewer:
    seat: str | None = None
    sides: frozenset[str] = frozenset()
    all_seeing: bool = False

    def hears(self, audience: Audience | None) -> bool:
        """No audience means everyone."""
        if audience is None or self.all_seeing:
            return True
        return audience.side in self.sides or (self.seat is not None and audience.seat == self.seat)


PUBLIC = Viewer()
ALL_SEEING = Viewer(all_seeing=True)
