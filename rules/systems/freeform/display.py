"""What the map knows, for the table to rule on."""

from rules.geometry.cells import Stand
from rules.systems.freeform.movement import FreeformBattlefield
from rules.systems.freeform.piece import Attack, Figure
from rules.systems.freeform.state import FreeformState
from rules.tactics.display import range_words
from rules.view.model import Row


def remarks(state: FreeformState, attacker: Figure, target: Figure, attack: Attack) -> list[str]:
    battlefield, units = FreeformBattlefield(state), state.units
    notes = ["It is flanked."] if battlefield.flanks(attacker, target) else []
    if attacker.at and target.at and not battlefield.in_reach(attacker, target):
        words = range_words(battlefield.space, attacker.stand, target.stand, units)
        notes.append(f"Range {words}. {range_note(state, attacker, target.stand, attack)}".strip())
    return notes + ["It has advantage."] * ((attacker.name, target.name) in state.advantages)


def range_note(state: FreeformState, attacker: Figure, at: Stand, attack: Attack) -> str:
    distance = state.units.from_feet(FreeformBattlefield(state).space.feet(attacker.stand, at))
    if not attack.range or distance <= attack.range:
        return ""
    return f"That is {'long' if distance <= (attack.long_range or 0) else 'out of'} range."


def advantages(state: FreeformState) -> list[Row]:
    flanks = [Row(a, "Flanking", "", b, 1) for a, b in FreeformBattlefield(state).all_flanks()]
    return flanks + [Row(a, "Advantage", "gm", b, 1) for a, b in state.advantages]
