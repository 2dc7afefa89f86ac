"""A rehearsed command in words and on a map, for `/preview` and the panel."""

from dataclasses import replace

from bot.table.messages import Reply
from renderers.narration import Line, event_lines
from rules.actions.dispatch import allies_harmed
from rules.engine.context import AnyContext
from rules.engine.system import AnySystem
from rules.engine.views import view_of
from rules.state.seats import Viewer
from rules.view.model import View, Zone
from rules.words import listed


def write_forecast(reply: Reply, action: AnyContext, viewer: Viewer, *, targets: bool) -> None:
    """`targets` is whether the viewer may see target numbers, and so chances."""
    forecast, name = action.forecast, action.state.board.grid.name
    if allies := allies_harmed(action):
        everyone = dict.fromkeys(forecast.harmed)
        caught = f" It catches {listed(everyone)}." * (len(everyone) > len(allies))
        warning = f"⚠ This could harm your own side: {listed(allies)}.{caught}"
        reply.lines.append(Line(text=warning, style="action"))
    heard = (event for event in action.events if viewer.hears(event.audience))
    reply.lines += event_lines(heard, targets=targets)
    reply.result = {}
    if forecast.cost is not None:
        reply.result["cost"] = int(forecast.cost) if forecast.cost % 1 == 0 else forecast.cost
        reply.tell(f"Cost: {forecast.cost:g} {action.system.units(action.state).name}.")
    if forecast.path is not None:
        reply.result["path"] = [name(cell) for cell in forecast.path]
        reply.tell(f"Path: {' → '.join(map(name, forecast.path))}.")
    if forecast.provokes is not None:
        reply.result["provokes"] = list(forecast.provokes)
        reply.tell(f"Provokes: {listed(forecast.provokes) or 'nobody'}.")
    reply.tell(*forecast.notes, *(forecast.targets if targets else ()))
    if forecast.chance and targets:
        reply.result["chance"] = chance = float(forecast.chance())
        reply.tell(f"Chance: {round(chance * 100, 2):g}%.")


def forecast_view(system: AnySystem, action: AnyContext, viewer: Viewer) -> View:
    """The position after the rehearsal, with an arrow for a move that it stopped short of."""
    if action.forecast.path and action.commanded and (action.rolled or action.state.pending):
        action.trace(action.commanded, action.forecast.path, style="planned")
    view = view_of(system, action.state, viewer)
    zones, harmed = view.overlay.zones, action.forecast.harmed
    if len(harmed) > 1 and not any(zone.style == "blast" for zone in zones):
        # The rehearsal stopped at a reaction, before the area was drawn.
        cells = frozenset(cell for t in view.tokens if t.name in harmed for cell in t.cells)
        zones = (*zones, Zone("blast", "caught", cells=cells))
    return replace(view, overlay=replace(view.overlay, zones=zones))
