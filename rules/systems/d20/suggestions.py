"""What a d20 piece might do with its turn."""

from collections.abc import Iterator

from rules.commands.command import Suggestion
from rules.commands.lexer import quote
from rules.systems.d20.healing import hurt_allies
from rules.systems.d20.piece import Fighter
from rules.systems.d20.routes import D20Planner
from rules.systems.d20.state import D20State
from rules.tactics.suggestions import NEAREST, advance_on, for_each
from rules.visibility.known import Known


def suggestions(known: Known[D20State], piece: Fighter) -> Iterator[Suggestion]:
    planner = D20Planner(known, piece)
    foes = planner.battlefield.foes(piece)[:NEAREST]
    yield Suggestion("Stand up", "stand")
    yield Suggestion("Pick up weapon", "rearm")
    yield from for_each(foes, "Attack {}", "attack {}")
    yield Suggestion("Recover", "recover")
    for cure in piece.cures:
        for ally in hurt_allies(known.state, piece):
            command = f"attack {quote(ally.name)} with:{quote(cure.name)}"
            yield Suggestion(f"{cure.name} on {ally.name}", command)
    for foe in foes:
        if piece.at:
            yield from for_each([foe], "Flank {}", "move {} flank:true")
        yield from for_each([foe], "Move next to {}" if piece.at else "Engage {}", "move {}")
    yield from for_each(foes, "Outmaneuver {}", "maneuver {}")
    for attack in piece.attacks:
        for foe in [] if attack.heal else foes[:2]:
            command = f"attack {quote(foe.name)} with:{quote(attack.name)}"
            yield Suggestion(f"{attack.name} at {foe.name}", command)
    yield Suggestion("Disengage", "disengage")
    if piece.actions and piece.at and foes:
        yield from advance_on(planner, foes[0])
