"""Trying a button's commands on what the sender knows, to see what they would do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rules.actions.dispatch import allies_harmed, operation_for
from rules.commands.command import Call
from rules.commands.parameters import AnyParseContext
from rules.engine.context import AnyContext
from rules.engine.execute import rehearse
from rules.engine.system import AnySystem
from rules.systems import system_named
from rules.visibility.known import AnyKnown
from rules.visibility.redaction import known_to_seat


@dataclass(frozen=True)
class Trial:
    """Commands that would not be refused, each with its rehearsal."""

    calls: Sequence[Call]
    actions: Sequence[AnyContext]

    @property
    def provokes(self) -> list[str]:
        return list(dict.fromkeys(n for a in self.actions for n in a.forecast.provokes or ()))

    @property
    def allies_harmed(self) -> list[str]:
        return list(dict.fromkeys(name for each in self.actions for name in allies_harmed(each)))


def system_of(parsing: AnyParseContext) -> AnySystem:
    """The whole system, where the context gives only its `Ruleset`."""
    return system_named(parsing.system.id)


def rehearsals(parsing: AnyParseContext, calls: Sequence[Call]) -> Iterator[AnyContext]:
    """Each command is tried as if those before it had gone well. Refuses as they would."""
    system, action = system_of(parsing), None
    for call in calls:
        known = _afterwards(action) if action else parsing.known
        action = rehearse(system, known, parsing.seat, operation_for(system, call), parsing.people)
        yield action


def _afterwards(action: AnyContext) -> AnyKnown:
    """A rehearsal stops at a die or a question, so put a piece that was moving at its goal."""
    state, path = action.state, action.forecast.path
    if action.rolled or state.pending:
        state = state.working_copy()
        state.pending = []
        if path and action.commanded:
            state.pieces[action.commanded.name].at = path[-1]
    return known_to_seat(action.system, state, action.seat)


def try_calls(parsing: AnyParseContext, calls: Sequence[Call]) -> Trial:
    return Trial(calls, list(rehearsals(parsing, calls)))


def foe_in(parsing: AnyParseContext, call: Call, option: str) -> str | None:
    """The foe that one of the call's options names, if it names one."""
    pieces = parsing.known.pieces
    actor, other = (pieces.get(call.options.get(name, "")) for name in ("piece", option))
    return other.name if actor and other and other.side != actor.side else None


def approach_for(parsing: AnyParseContext, call: Call) -> Call | None:
    """For an attack on a foe, the move that goes next to that foe."""
    foe = foe_in(parsing, call, "target") if call.path == "attack" else None
    return Call(path="move", options={"to": foe, "piece": call.options["piece"]}) if foe else None
