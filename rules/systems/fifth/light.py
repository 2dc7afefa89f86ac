"""Magical darkness putting out the light of lesser spells."""

from rules.geometry.cells import Cell
from rules.systems.fifth.battlefield import FifthBattlefield
from rules.systems.fifth.conditions import CONCENTRATING
from rules.systems.fifth.state import FifthContext
from rules.systems.fifth.statuses import end, stop_concentrating
from rules.systems.fifth.zones import remove_zone
from rules.tactics.battlefield import visible

HIGHEST_DISPELLED = 2
# In cells: how far the light of an outlined creature reaches.
GLOW = 2


def dispel_light(context: FifthContext) -> None:
    state, dark = context.state, set[Cell]()
    for zone in state.spell_zones:
        dark |= state.zone_tiles(zone.name) if zone.deed.zone and zone.deed.zone.dark else set()
    if not dark:
        return
    for zone in [zone for zone in state.spell_zones if zone.deed.zone and zone.deed.zone.light]:
        if dark & state.zone_tiles(zone.name) and _dispel(context, zone.source, zone.deed.name):
            remove_zone(state, zone)
    under, near = FifthBattlefield(state).space.tiles_under, state.board.tiles.within
    for piece in visible(p for p in state.pieces.values() if p.at and p.flagged("never_invisible")):
        if all(dark.isdisjoint(near(tile, GLOW)) for tile in under(piece.stand)):
            continue
        for held in [
            h for h in piece.conditions if h.magical and "never_invisible" in h.rule.flags
        ]:
            if not held.concentration or _dispel(context, held.source, held.deed):
                end(context, piece, held)


def _dispel(context: FifthContext, source: str | None, spell: str | None) -> bool:
    caster = context.state.pieces.get(source or "")
    cast = caster.held(CONCENTRATING) if caster else None
    if not (caster and cast and cast.deed == spell and cast.level <= HIGHEST_DISPELLED):
        return False
    context.say(f"Darkness puts out {spell}.", caster, style="result")
    stop_concentrating(context, caster)
    return True
