"""Trying commands without dice: what one would do, and which are open to a piece."""

from collections.abc import Iterator
from functools import cache

from rules.actions import COMMON_ACTIONS
from rules.commands.command import Action, Call, Suggestion
from rules.commands.registry import CommandRegistry
from rules.engine.execute import Operation, performing, rehearse
from rules.engine.system import AnySystem
from rules.refusals import Refusal
from rules.state.position import AnyState
from rules.state.seats import Seat
from rules.visibility.redaction import known_to, viewer_for


@cache
def actions_of(system: AnySystem) -> CommandRegistry:
    """A system's own declaration of a command replaces the common one."""
    return CommandRegistry([*COMMON_ACTIONS, *system.actions], system.id)


def operation_for(system: AnySystem, call: Call) -> Operation:
    action = actions_of(system).find(call.path)
    assert issubclass(action, Action)
    return performing(action, call)


def legal_suggestions(
    system: AnySystem, state: AnyState, seat: Seat, piece: str
) -> Iterator[Suggestion]:
    """The system's offers for a piece that would not be refused, each naming the piece."""
    known = known_to(system, state, viewer_for(system, state, seat))
    registry = actions_of(system)
    for label, text in system.suggestions(known, known.pieces[piece]):
        call = registry.read(text)
        if any(p.name == "piece" for p in registry.find(call.path).parameters()):
            call.options.setdefault("piece", piece)
        try:
            rehearse(system, known, seat, operation_for(system, call))
        except Refusal:
            continue
        yield Suggestion(label, str(call))
