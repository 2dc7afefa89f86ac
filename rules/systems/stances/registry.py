"""Every action, found in the modules that declare them. Knockback is a question, in `harm`."""

from rules.systems.stances import (
    archery,
    attack,
    called_shots,
    defences,
    delay,
    escape,
    footing,
    gear,
    melee,
    morale,
    movement,
    styles,
    traits,
)
from rules.systems.stances.action import StancesAction
from rules.systems.stances.checks import KnownBattlefield
from rules.systems.stances.piece import Combatant
from rules.systems.stances.state import Intent

# Commands and their words are listed in the order in which these modules declare them.
_MODULES = (
    *(movement, attack, styles, called_shots, delay, melee, defences),
    *(archery, morale, traits, gear, footing, escape),
)
ACTIONS: dict[str, StancesAction] = {
    kind.id: kind()
    for module in _MODULES
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, StancesAction)
    if kind.__module__ == module.__name__ and "id" in vars(kind)
}


def words_of(command: str) -> dict[str, StancesAction]:
    """Each word of a command, with the first action that it gives."""
    words: dict[str, StancesAction] = {}
    for action in ACTIONS.values():
        if action.command == command:
            words.setdefault(action.word, action)
    return words


def variant(battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
    """The intent, for whichever action its words mean now: `attack` with a bow is a shot."""
    named = ACTIONS[intent.action]
    alike = (a for a in ACTIONS.values() if (a.command, a.word) == (named.command, named.word))
    return intent.but(action=next(a.id for a in alike if a.applies(battlefield, piece, intent)))


STYLES, PACES, TRAIT_USES = words_of("attack"), words_of("move"), words_of("stances trait")
