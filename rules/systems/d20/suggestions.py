"""What a d20 piece might do with its turn."""

from collections.abc import Iterator

from rules.commands.command import Suggestion
from rules.commands.lexer import quote
from rules.systems.d20.battlefield import D20Battlefield
from rules.systems.d20.healing import hurt_allies
from rules.systems.d20.piece import Attack, Fighter
from rules.systems.d20.routes import D20Planner
from rules.systems.d20.state import D20State
from rules.tactics.suggestions import NEAREST, advance_on, for_each, with_any_target
from rules.visibility.known import Known


def fast_maneuver_targets(state: D20State, piece: Fighter) -> list[Fighter]:
    """The foes that the piece can still try this turn's free maneuver on."""
    if piece.used_fast_maneuver or piece.defeated or not state.options.combat_advantage:
        return []
    battlefield = D20Battlefield(state)
    return [foe for foe in battlefield.foes(piece) if battlefield.in_reach(piece, foe)]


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
    attacks = [attack for attack in piece.attacks if not attack.heal]
    yield from _attacks_on(foes[:1], attacks)
    yield from _closing(piece, foes[:1])
    yield from (with_any_target(attack.name) for attack in piece.attacks if piece.actions)
    yield from _attacks_on(foes[1:2], attacks)
    yield from _closing(piece, foes[1:])
    yield from for_each(foes[:2], "Outmaneuver {}", "maneuver {}")
    if not piece.actions:
        near = fast_maneuver_targets(known.state, piece)
        yield from for_each(near, "Fast maneuver on {}", "maneuver {} fast:true")
    yield Suggestion("Disengage", "disengage")
    if piece.actions and piece.at and foes:
        yield from advance_on(planner, foes[0])


def _attacks_on(foes: list[Fighter], attacks: list[Attack]) -> Iterator[Suggestion]:
    for foe in foes:
        for attack in attacks:
            command = f"attack {quote(foe.name)} with:{quote(attack.name)}"
            yield Suggestion(f"{attack.name} at {foe.name}", command)


def _closing(piece: Fighter, foes: list[Fighter]) -> Iterator[Suggestion]:
    for foe in foes:
        if piece.at:
            yield from for_each([foe], "Flank {}", "move {} flank:true")
        yield from for_each([foe], "Move next to {}" if piece.at else "Engage {}", "move {}")
