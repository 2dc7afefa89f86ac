"""TEMPORARY: keeps systems running that have not yet split `run` into `plan` and `apply`."""

from typing import Any, Generic, TypeVar

from rules.engine.action import GameCommand
from rules.engine.context import ActionContext
from rules.state.position import AnyState

S = TypeVar("S", bound=AnyState)


class LegacyAction(GameCommand[S], Generic[S]):
    def perform(self, context: Any, planning: Any) -> None:
        self.run(context)  # type: ignore[attr-defined]


def _chooser(method: str) -> Any:
    def choose(self: Any, name: str | None) -> Any:
        piece = getattr(self.planning(), method)(name)
        self.command(piece.name, uses_turn=method == "actor")
        return self.commanded

    return choose


def _require(self: Any, allowed: object, otherwise: str) -> None:
    from rules.refusals import Illegal

    if not allowed and not self.waived:
        raise Illegal(otherwise)


_context: Any = ActionContext
_context.legacy_actor, _context.controlled = _chooser("actor"), _chooser("controlled")
_context.require, _context.parse_context = _require, property(ActionContext.planning)
