"""What a d20 piece might do with its turn."""

from collections.abc import Iterator

from rules.core.command import Offer
from rules.core.tokens import quote
from rules.systems.d20.field import Field
from rules.systems.d20.planning import (
    SEARCHED_FEET,
    Goal,
    Planner,
    altitude_beside,
    field_for_moving,
)
from rules.systems.d20.sheet import Fighter
from rules.systems.d20.space import stand_of
from rules.systems.d20.state import D20State

NEAREST = 4


def offers(known: D20State, piece: Fighter) -> Iterator[Offer]:
    field = field_for_moving(known, piece)
    foes = [p for p in field.state.pieces.values() if p.side != piece.side and not p.out]
    if piece.at:
        foes.sort(key=lambda foe: field.space.feet(stand_of(piece), stand_of(foe)))
    names = [(foe.name, quote(foe.name)) for foe in foes[:NEAREST]]
    yield Offer("Stand up", "stand")
    yield Offer("Pick up weapon", "rearm")
    yield from (Offer(f"Attack {name}", f"attack {typed}") for name, typed in names)
    yield Offer("Recover", "recover")
    for name, typed in names:
        if piece.at:
            yield Offer(f"Flank {name}", f"move {typed} flank:true")
        yield Offer(f"Move next to {name}" if piece.at else f"Engage {name}", f"move {typed}")
    yield from (Offer(f"Outmaneuver {name}", f"maneuver {typed}") for name, typed in names)
    for attack in piece.attacks:
        for name, typed in names[:2]:
            yield Offer(f"{attack.name} at {name}", f"attack {typed} with:{quote(attack.name)}")
    yield Offer("Disengage", "disengage")
    if piece.actions and (step := _toward(field, piece, foes)):
        yield Offer(f"Advance on {foes[0].name}", f"move {quote(step)}")


def _toward(field: Field, piece: Fighter, foes: list[Fighter]) -> str | None:
    """As far as one move goes toward the nearest foe, when that is too far to get next to."""
    if not piece.at or not foes:
        return None
    planner = Planner(field, piece, Goal(altitude_beside(piece, foes[0]), beside=foes[0]))
    route = planner.best("careful", SEARCHED_FEET)
    stop = planner.furthest(route) if route and not route.fits else None
    return field.state.board.grid.name(stop) if stop else None
