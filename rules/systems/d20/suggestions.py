"""What a d20 piece might do with its turn."""

from collections.abc import Iterator

from rules.commands.command import Suggestion
from rules.commands.lexer import quote
from rules.systems.d20.battlefield import Battlefield
from rules.systems.d20.piece import Fighter
from rules.systems.d20.routes import (
    SEARCHED_FEET,
    Goal,
    Planner,
    altitude_beside,
    field_for_moving,
)
from rules.systems.d20.space import stand_of
from rules.systems.d20.state import D20State

NEAREST = 4


def suggestions(known: D20State, piece: Fighter) -> Iterator[Suggestion]:
    battlefield = field_for_moving(known, piece)
    foes = [p for p in battlefield.state.pieces.values() if p.side != piece.side and not p.defeated]
    if piece.at:
        foes.sort(key=lambda foe: battlefield.space.feet(stand_of(piece), stand_of(foe)))
    names = [(foe.name, quote(foe.name)) for foe in foes[:NEAREST]]
    yield Suggestion("Stand up", "stand")
    yield Suggestion("Pick up weapon", "rearm")
    yield from (Suggestion(f"Attack {name}", f"attack {typed}") for name, typed in names)
    yield Suggestion("Recover", "recover")
    for name, typed in names:
        if piece.at:
            yield Suggestion(f"Flank {name}", f"move {typed} flank:true")
        yield Suggestion(f"Move next to {name}" if piece.at else f"Engage {name}", f"move {typed}")
    yield from (Suggestion(f"Outmaneuver {name}", f"maneuver {typed}") for name, typed in names)
    for attack in piece.attacks:
        for name, typed in names[:2]:
            yield Suggestion(
                f"{attack.name} at {name}", f"attack {typed} with:{quote(attack.name)}"
            )
    yield Suggestion("Disengage", "disengage")
    if piece.actions and (step := _toward(battlefield, piece, foes)):
        yield Suggestion(f"Advance on {foes[0].name}", f"move {quote(step)}")


def _toward(battlefield: Battlefield, piece: Fighter, foes: list[Fighter]) -> str | None:
    """As far as one move goes toward the nearest foe, when that is too far to get next to."""
    if not piece.at or not foes:
        return None
    planner = Planner(battlefield, piece, Goal(altitude_beside(piece, foes[0]), beside=foes[0]))
    route = planner.best("careful", SEARCHED_FEET)
    stop = planner.furthest(route) if route and not route.fits else None
    return battlefield.state.board.grid.name(stop) if stop else None
