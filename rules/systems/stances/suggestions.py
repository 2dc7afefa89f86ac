"""What a piece can afford now, as its buttons and its status."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from rules.commands.command import Suggestion
from rules.geometry.cells import cell_name
from rules.refusals import Refusal
from rules.systems.stances.action import StancesAction
from rules.systems.stances.checks import KnownBattlefield
from rules.systems.stances.declaration import Plan, plan
from rules.systems.stances.display import lingering
from rules.systems.stances.piece import Combatant
from rules.systems.stances.points import allowance
from rules.systems.stances.registry import ACTIONS
from rules.systems.stances.state import Intent, StancesState
from rules.systems.stances.strikes import defence
from rules.systems.stances.tables import STANCES
from rules.tactics.suggestions import NEAREST
from rules.visibility.known import Known
from rules.words import listed

# So many of the likeliest actions come before the changes of stance.
LEADING = 6


class Affordable(NamedTuple):
    """`price` is the cost and any change of stance, as in `4 AP, Forward`."""

    action: StancesAction
    intent: Intent
    price: str


def _affordable(battlefield: KnownBattlefield, piece: Combatant) -> Iterator[Affordable]:
    """The likeliest first."""
    if piece.defeated or battlefield.state.phase != "playing":
        return
    foes = _likely_targets(battlefield, piece)
    buttons = [
        ((priority, index), action, intents)
        for action in ACTIONS.values()
        for index, (priority, intents) in enumerate(action.buttons(battlefield, piece, foes))
    ]
    for _, action, intents in sorted(buttons, key=lambda button: button[0]):
        for intent in intents:
            with suppress(Refusal):
                if action.applies(battlefield, piece, intent):
                    found = plan(battlefield, piece, intent)
                    yield Affordable(action, intent, _price(piece, action, found))
                    break


def _likely_targets(battlefield: KnownBattlefield, piece: Combatant) -> list[str]:
    """The foe that it has challenged, and the nearest in sight."""
    challenge = battlefield.state.effect("challenging", piece)
    rivals = battlefield.state.standing((challenge.other or "",)) if challenge else []
    seen = (foe for foe in battlefield.foes(piece) if battlefield.clear_line(piece.cell, foe.cell))
    return list(dict.fromkeys(foe.name for foe in (*rivals, *islice(seen, NEAREST))))


def _price(piece: Combatant, action: StancesAction, found: Plan) -> str:
    cost = "all" if action.terms.takes_all else found.cost
    return ", ".join(filter(None, (f"{cost} AP" * bool(cost), found.stance_change(piece))))


def _priced(name: str, price: str) -> str:
    return f"{name} ({price})" if price else name


def suggestions(known: Known[StancesState], piece: Combatant) -> Iterator[Suggestion]:
    labels = {}
    for action, intent, price in _affordable(KnownBattlefield(known), piece):
        what = f"to {cell_name(intent.path[-1])}" if intent.path else intent.item
        name = f"{action.title(intent)} {listed(intent.targets) or what}".strip()
        labels[action.text(intent)] = _priced(name, price)
    actions = [Suggestion(label, command) for command, label in labels.items()]
    yield from actions[:LEADING]
    if piece.hero:
        others = (stance for stance in STANCES if stance != piece.stance)
        yield from (Suggestion(f"{stance.title()} stance", f"stance {stance}") for stance in others)
        yield Suggestion("Strain for 1 AP", "strain 1")
    yield from actions[LEADING:]


def status(known: Known[StancesState], piece: Combatant) -> list[str]:
    if piece.defeated:
        away = piece.absence if not piece.felled else None
        return [f"May `rejoin` in round {away.shoots}, and close in {away.fights}"] if away else []
    battlefield = KnownBattlefield(known)
    lines = [
        f"{piece.ap} AP left, {min(piece.ap, piece.movement_left)} of them for moving",
        allowance(known.state, piece).named("AP each round:"),
        defence(battlefield, piece).named("Parry"),
    ]
    if piece.hero:
        change = "fixed for this round" if piece.spent.stance else "can still change this round"
        lines.append(f"{piece.stance.title()} stance, {change}")
    if foes := battlefield.engaged_with(piece):
        lines.append(f"Engaged with {listed(foe.name for foe in foes)}")
    if effects := lingering(known.state, piece):
        lines.append(f"In effect: {', '.join(effects)}")
    prices: dict[str, str] = {}
    for action, intent, price in _affordable(battlefield, piece):
        prices.setdefault(action.title(intent), action.rate or price)
    open_now = ", ".join(_priced(name, price) for name, price in prices.items())
    return [*lines, f"Can afford now: {open_now or 'nothing'}"]
