"""The GM naming a condition, with its length and what it adds."""

from collections.abc import Iterable
from functools import partial
from typing import Annotated

from rules.commands.parameters import (
    PIECES,
    AnyParseContext,
    Choice,
    Flag,
    Number,
    PieceName,
    Text,
)
from rules.engine.action import Action
from rules.engine.context import AnyContext
from rules.engine.planning import AnyPlanContext
from rules.scenario.conditions import check_room_for, give_condition, read_condition
from rules.state.pieces import Condition, Edge
from rules.state.position import AnyState
from rules.words import pick


def _conditions(context: AnyParseContext) -> Iterable[str]:
    piece = context.known.pieces.get(context.exactly(context.typed.get("piece", "")) or "")
    held = [condition.name for condition in piece.conditions] if piece else []
    return dict.fromkeys([*held, *context.system.conditions])


class SetCondition(Action[AnyState, list[Condition]]):
    """Give pieces a condition, or take it away.

    It can be written in one go: `blessed, 3 rounds, +1d4 attack`. A timed one ends at the start of
    the turn of whoever is acting now, unless `turn` and `ends` say otherwise.
    """

    path = "gm condition"
    gm_only = True
    when = "always"

    piece: Annotated[tuple[str, ...], PIECES]
    name: Annotated[
        str, Text("Like prone, or: blessed, 3 rounds, +1 attack", rest=True, completer=_conditions)
    ]
    rounds: Annotated[int | None, Number("How many rounds it lasts", 1, 999)] = None
    bonus: Annotated[str, Text("What it adds, like +1d4 attack, -2 defense")] = ""
    ends: Annotated[Edge, Choice("At which end of a turn it ends", ("start", "end"))] = "start"
    turn: Annotated[str | None, PieceName("Whose turn it ends on")] = None
    remove: Annotated[bool, Flag("Take the condition away")] = False

    def plan(self, context: AnyPlanContext) -> list[Condition]:
        """The condition to give or take away, for each piece."""
        pieces = [context.known.pieces[name] for name in self.piece]
        if self.remove:
            held = [{each.name: each for each in piece.conditions} for piece in pieces]
            nouns = (f"condition on {piece.name} called" for piece in pieces)
            return [own[pick(self.name, own, noun)] for own, noun in zip(held, nouns, strict=True)]
        read_usual = partial(read_condition, context.system, bonus=self.bonus)
        condition = context.system.read_condition(context.known, self.name, read_usual)
        condition.rounds = condition.rounds or self.rounds
        for piece in pieces:
            check_room_for(piece, condition)
        return [condition] * len(pieces)

    def apply(self, context: AnyContext, plan: list[Condition]) -> None:
        report = context.rule if context.seat.gm else context.say
        for name, condition in zip(self.piece, plan, strict=True):
            piece = context.state.pieces[name]
            if self.remove:
                piece.lose(condition.name)
                report(f"{name} is no longer {condition.name}.", piece)
            else:
                report(give_condition(context, piece, condition, self.ends, self.turn), piece)
            context.system.changed(context, piece, "conditions")
