"""What the zones of spells mean for a piece's moves."""

from collections.abc import Collection

from rules.geometry.cells import CELL_FEET, Cell
from rules.systems.fifth.autoplay.estimates import mean
from rules.systems.fifth.autoplay.outlook import Outlook
from rules.tactics.autoplay.tactician import CONDITION_RISK

# No zone is thought so deadly that a piece would wait outside it for ever.
MOST_RISK = 0.6
# The damage of each step, where the caster's sheet is private.
USUAL_SPIKES = 5


def zone_risks(outlook: Outlook, triggers: Collection[str]) -> dict[Cell, float]:
    """The risk on each tile of the zones that have any of these triggers."""
    state, risks = outlook.state, dict[Cell, float]()
    for zone in state.spell_zones:
        deed, source = zone.deed, state.pieces.get(zone.source or "")
        if not (deed.zone and deed.area and any(each in triggers for each in deed.zone.triggers)):
            continue
        if source and source.side == outlook.piece.side and deed.area.affects == "foes":
            continue
        risk = min(MOST_RISK, max(CONDITION_RISK, outlook.share(mean(deed.damage))))
        tiles = state.zone_tiles(zone.name).union(zone.fringe)
        risks |= {tile: max(risks.get(tile, 0), risk) for tile in tiles}
    return risks


def bearable_feet(outlook: Outlook) -> float | None:
    """For a piece among spikes, the movement that would cost it half of its hit points."""
    piece = outlook.piece
    for zone in outlook.state.spell_zones:
        if zone.deed.zone and "step" in zone.deed.zone.triggers and piece.name in zone.inside:
            steps = piece.hp / 2 // (mean(zone.deed.damage) or USUAL_SPIKES)
            return min(outlook.planner.speed(), 2 * CELL_FEET * steps)
    return None
