"""Turns a typed command into an engine operation, and finds a piece's legal suggestions."""

from collections.abc import Iterator
from functools import cache

from rules.actions import COMMON_ACTIONS
from rules.commands.command import Call, Suggestion
from rules.commands.registry import CommandRegistry
from rules.engine.action import GameCommand
from rules.engine.context import AnyContext
from rules.engine.execute import Operation, performing, rehearse
from rules.engine.system import AnySystem
from rules.refusals import Refusal
from rules.state.seats import Seat
from rules.visibility.known import AnyKnown


@cache
def actions_of(system: AnySystem) -> CommandRegistry:
    """A system's own declaration of a command replaces the common one."""
    return CommandRegistry([*COMMON_ACTIONS, *system.actions], system.id, bestiary=system.bestiary)


def operation_for(system: AnySystem, call: Call) -> Operation:
    command = actions_of(system).find(call.path)
    assert issubclass(command, GameCommand)
    return performing(command, call)


def allies_harmed(action: AnyContext) -> list[str]:
    """The acting piece and its allies, as far as the rehearsed command could harm them."""
    actor, pieces = action.commanded, action.state.pieces
    harmed = (pieces[name] for name in action.forecast.harmed if name in pieces)
    return [piece.name for piece in harmed if actor and piece.side == actor.side]


def legal_suggestions(
    system: AnySystem, known: AnyKnown, seat: Seat, piece: str
) -> Iterator[Suggestion]:
    """The system's suggestions for a piece that would not be refused, each naming the piece."""
    registry = actions_of(system)
    for suggestion in system.suggestions(known, known.pieces[piece]):
        call = registry.read(suggestion.command)
        if any(p.name == "piece" for p in registry.find(call.path).parameters()):
            call.options.setdefault("piece", piece)
        try:
            rehearse(system, known, seat, operation_for(system, call))
        except Refusal:
            continue
        yield suggestion._replace(command=str(call))
