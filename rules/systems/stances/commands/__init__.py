"""What players type."""

from rules.engine.action import GameCommand
from rules.systems.stances.commands.families import Attack, Move, Trait
from rules.systems.stances.commands.free import Rejoin, Strain, TakeStance
from rules.systems.stances.commands.generated import command_for
from rules.systems.stances.registry import ACTIONS
from rules.systems.stances.state import StancesState

_PATHS = dict.fromkeys(a.command for a in ACTIONS.values() if a.command.startswith("stances "))
COMMANDS: tuple[type[GameCommand[StancesState]], ...] = (
    *(Move, Attack, TakeStance, Strain),
    *(Trait if path == Trait.path else command_for(path) for path in _PATHS),
    Rejoin,
)
