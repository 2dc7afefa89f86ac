"""The GM's zones and traps."""

from collections.abc import Iterable
from typing import Annotated

from rules.commands.parameters import AnyParseContext, Flag, Number, Text
from rules.engine.action import Ruling
from rules.engine.context import AnyContext
from rules.refusals import Illegal, Unreadable
from rules.scenario.zones import effects, place_zone, read_zone
from rules.state.position import AnyState
from rules.state.zones import Zone
from rules.visibility.redaction import known_zones
from rules.words import listed, pick


def _zone_names(context: AnyParseContext) -> Iterable[str]:
    return dict.fromkeys(zone.name for zone in context.known.state.zones)


class SetZone(Ruling[AnyState]):
    """Make a named area that is difficult, harms or gives a condition. A hidden one is a trap.

    It acts on a piece that moves into it. A trap stops the first piece to enter, and is revealed.
    Using a zone's name again replaces it. Traps can share a name: `remove` with `cells` picks one.
    """

    path = "gm zone"

    name: Annotated[str, Text("Like Web or Pit", completer=_zone_names)]
    cells: Annotated[str, Text("A cell, a block like C3:D5, or a list", longest=2000)] = ""
    difficult: Annotated[bool, Flag("Moving in it costs more")] = False
    damage: Annotated[str | None, Text("Dealt on entering, like 2d6 fire")] = None
    condition: Annotated[str | None, Text("Given on entering, like: slowed, 1 round")] = None
    rounds: Annotated[int | None, Number("How many rounds it lasts", 1, 999)] = None
    hidden: Annotated[bool, Flag("Make it a trap")] = False
    remove: Annotated[bool, Flag("Take it away")] = False

    def run(self, context: AnyContext) -> None:
        state, before = context.state, known_zones(context.state)
        zone = self._remove(context) if self.remove else self._place(context)
        what = listed(effects(zone)) if not self.remove else ""
        where = "is gone" if self.remove else f"is at {zone.cells}{what and ': '}{what}"
        if zone.hidden:
            context.whisper(f"The trap {zone.name} {where}.", style="ruling")
        elif zone in (before if self.remove else known_zones(state)):
            context.rule(f"{zone.name} {where}.")
        else:
            # The words would give away ground that is under the fog.
            context.whisper(f"{zone.name} {where}.", style="ruling")
            if known_zones(state) != before:
                context.rule("The map changes.")
        if not self.remove and not state.zones_act and (zone.harmful or zone.difficult):
            context.whisper(
                f"In {context.system.id} a zone is only drawn. Apply its effects yourself."
            )

    def _place(self, context: AnyContext) -> Zone:
        if not self.cells:
            raise Unreadable("Say where the zone is, like `cells:C3:D5`.")
        fields = self.model_dump(exclude={"remove"})
        zone = read_zone(context.system, context.state.board, fields)
        place_zone(context.state, zone)
        return zone

    def _remove(self, context: AnyContext) -> Zone:
        state = context.state
        name = pick(self.name, (zone.name for zone in context.known.state.zones), "zone called")
        at = set(state.board.tiles.read_many(self.cells)) if self.cells else None
        found = [z for z in state.zones if z.name == name and (at is None or at & z.tiles)]
        if not found:
            raise Illegal(f"{name} is not at {self.cells.upper()}.")
        if len(found) > 1 and at is None:
            places = listed((zone.cells for zone in found), "or")
            raise Illegal(f"Several zones are called {name}. Say which, with `cells:` {places}.")
        state.zones.remove(found[-1])
        return found[-1]
