"""A piece's buttons and its status."""

from collections.abc import Iterator

from rules.commands.command import Suggestion
from rules.geometry.cells import cell_name
from rules.systems.stances.battlefield import Battlefield
from rules.systems.stances.choices import affordable, name_of
from rules.systems.stances.declaring import Plan
from rules.systems.stances.display import lingering
from rules.systems.stances.piece import Combatant
from rules.systems.stances.points import allowance
from rules.systems.stances.state import StancesState
from rules.systems.stances.strikes import defence
from rules.systems.stances.tables import STANCES, TERMS
from rules.words import listed

# So many of the likeliest actions come before the changes of stance.
LEADING = 6


def suggestions(known: StancesState, piece: Combatant) -> Iterator[Suggestion]:
    labelled = {option.command: _label(piece, found) for option, found in affordable(known, piece)}
    actions = [Suggestion(label, command) for command, label in labelled.items()]
    yield from actions[:LEADING]
    if piece.hero:
        others = (stance for stance in STANCES if stance != piece.stance)
        yield from (Suggestion(f"{stance.title()} stance", f"stance {stance}") for stance in others)
        yield Suggestion("Strain for 1 AP", "strain 1")
    yield from actions[LEADING:]


def _label(piece: Combatant, found: Plan) -> str:
    intent = found.intent
    named = () if intent.deed == "intimidate" else intent.targets
    what = listed(named) or (f"to {cell_name(intent.path[-1])}" if intent.path else intent.item)
    return f"{name_of(intent)} {what}".strip() + _price(piece, found)


def _price(piece: Combatant, found: Plan) -> str:
    cost = "all" if TERMS[found.intent.deed].takes_all else found.cost
    terms = ", ".join(filter(None, (f"{cost} AP" * bool(cost), found.stance_change(piece))))
    return f" ({terms})" if terms else ""


def status(known: StancesState, piece: Combatant) -> list[str]:
    if piece.defeated:
        away = piece.absence if not piece.felled else None
        return [f"May `rejoin` in round {away.shoots}, and close in {away.fights}"] if away else []
    battlefield = Battlefield(known)
    lines = [
        f"{piece.ap} AP left, {min(piece.ap, piece.movement_left)} of them for moving",
        allowance(known, piece).named("AP each round:"),
        defence(battlefield, piece).named("Parry"),
    ]
    if piece.hero:
        change = "fixed for this round" if piece.spent.stance else "can still change this round"
        lines.append(f"{piece.stance.title()} stance, {change}")
    if foes := battlefield.engaged_with(piece):
        lines.append(f"Engaged with {listed(foe.name for foe in foes)}")
    if effects := lingering(known, piece):
        lines.append(f"In effect: {', '.join(effects)}")
    prices: dict[str, str] = {}
    for _, found in affordable(known, piece):
        step = found.intent.deed == "move"
        prices.setdefault(
            name_of(found.intent), " (1 AP a square)" if step else _price(piece, found)
        )
    open_now = ", ".join(name + price for name, price in prices.items())
    return [*lines, f"Can afford now: {open_now or 'nothing'}"]
