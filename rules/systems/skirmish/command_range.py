"""Which armies a commander's order can reach."""

import math

from rules.systems.skirmish.piece import Army
from rules.systems.skirmish.shapes import CELL_FEET, centre
from rules.systems.skirmish.state import SkirmishState
from rules.visibility.known import Known


def feet_centre_to_centre(army: Army, other: Army) -> float:
    return math.dist(centre(army.cells), centre(other.cells)) * CELL_FEET


def unheard(leader: Army, army: Army) -> str | None:
    """Why the army does not take orders from the leader's commander."""
    if army.name == leader.name:
        return None
    if army.side != leader.side:
        return "it is not an ally"
    if army.commander:
        return "it has a commander of its own"
    feet = feet_centre_to_centre(leader, army)
    most = leader.commander.command_range if leader.commander else 0
    if feet > most:
        return f"it is {math.ceil(feet)} ft away, centre to centre, and command range is {most} ft"
    return None


def followers(known: Known[SkirmishState], leader: Army) -> list[Army]:
    armies = known.as_seen_by(leader).pieces.values()
    others = (army for army in armies if army.name != leader.name and not army.defeated)
    return [army for army in others if not unheard(leader, army)]
