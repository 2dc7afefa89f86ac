"""What the map knows, for the table to rule on."""

from rules.systems.freeform.movement import FreeformBattlefield
from rules.systems.freeform.piece import Attack, Figure
from rules.systems.freeform.state import FreeformState
from rules.tactics.display import range_words
from rules.view.model import Row


def remarks(state: FreeformState, attacker: Figure, target: Figure, attack: Attack) -> list[str]:
    battlefield, units = FreeformBattlefield(state), state.units
    notes = ["It is flanked."] if battlefield.flanks(attacker, target) else []
    if attacker.at and target.at and not battlefield.in_reach(attacker, target):
        notes.append(
            f"Range {range_words(battlefield.space, attacker.stand, target.stand, units)}."
        )
        distance = units.from_feet(battlefield.distance(attacker, target))
        if attack.range and distance > attack.range:
            long = distance <= (attack.long_range or 0)
            notes.append("That is long range." if long else "That is out of range.")
    return notes + ["It has advantage."] * ((attacker.name, target.name) in state.advantages)


def advantages(state: FreeformState) -> list[Row]:
    flanks = [Row(a, "Flanking", "", b, 1) for a, b in FreeformBattlefield(state).all_flanks()]
    return flanks + [Row(a, "Advantage", "gm", b, 1) for a, b in state.advantages]
