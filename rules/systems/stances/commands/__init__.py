"""What players type. Each command turns its options into an intent, and declares it."""

from rules.engine.action import Action
from rules.systems.stances.commands import fighting, footwork, tasks
from rules.systems.stances.state import StancesState

COMMANDS: tuple[type[Action[StancesState]], ...] = (
    *(footwork.Move, fighting.Attack, footwork.TakeStance, footwork.Strain, fighting.Delay),
    *(fighting.Maneuver, fighting.Challenge, fighting.Defend, fighting.Protect),
    *(footwork.StandGround, fighting.Harry, fighting.Prepare, fighting.Seek),
    *(tasks.Embolden, tasks.Rally, tasks.Intimidate, tasks.Trait),
    *(tasks.Ready, tasks.Stow, tasks.Drop, tasks.RemoveHelm),
    *(footwork.Rise, footwork.Escape, footwork.Rejoin),
)
