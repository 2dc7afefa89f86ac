"""`/gm condition`: a named condition, with its duration and its bonuses."""

import re
from collections.abc import Iterable
from typing import Annotated, Literal

from rules.commands.parameters import (
    AnyParseContext,
    Choice,
    Flag,
    Number,
    PieceName,
    PieceNames,
    Text,
)
from rules.engine.action import Ruling
from rules.engine.context import AnyContext
from rules.refusals import Illegal, Unreadable
from rules.state.pieces import Condition, Piece
from rules.state.position import AnyState
from rules.state.stats import build
from rules.words import counted, fold, pick, quoted

MOST_CONDITIONS = 20
NAME_ENDS = re.compile(r',|\s(?=(?:for )?["+−-]*\d)')
CLAUSE = re.compile(
    r"(?:for )?(?P<rounds>[1-9]\d{0,2})(?: rounds?)?"
    r"|(?P<amount>[-+]\d{1,2}) ?(?:to )?(?P<stat>[a-z_]+)"
)


def _conditions(context: AnyParseContext) -> Iterable[str]:
    piece = context.known.pieces.get(context.exactly(context.typed.get("piece", "")) or "")
    held = [condition.name for condition in piece.conditions] if piece else []
    return dict.fromkeys([*held, *context.system.conditions])


def describe(held: Condition) -> str:
    parts = [f"{amount:+} {stat}" for stat, amount in held.bonuses.items()]
    if held.rounds:
        parts.append(counted(held.rounds, "round"))
    return f"{held.name} ({', '.join(parts)})" if parts else held.name


class SetCondition(Ruling[AnyState]):
    """Give pieces a condition, or take it away.

    It can be written in one go: `blessed, 3 rounds, +1 attack`. A timed one ends at the start of
    the turn of whoever is acting now, unless `turn` and `ends` say otherwise.
    """

    path = "gm condition"

    piece: Annotated[tuple[str, ...], PieceNames("Which piece, or several with commas")]
    name: Annotated[
        str, Text("Like prone, or: blessed, 3 rounds, +1 attack", rest=True, completer=_conditions)
    ]
    rounds: Annotated[int | None, Number("How many rounds it lasts", 1, 999)] = None
    bonus: Annotated[str, Text("What it adds, like +1 attack, -2 defense")] = ""
    ends: Annotated[
        Literal["start", "end"], Choice("At which end of a turn it ends", ("start", "end"))
    ] = "start"
    turn: Annotated[str | None, PieceName("Whose turn it ends on")] = None
    remove: Annotated[bool, Flag("Take the condition away")] = False

    def run(self, context: AnyContext) -> None:
        for name in self.piece:
            piece = context.state.pieces[name]
            if self.remove:
                held = pick(
                    self.name, [c.name for c in piece.conditions], f"condition on {name} called"
                )
                piece.lose(held)
                context.rule(f"{name} is no longer {held}.", piece)
            else:
                self._give(context, piece)
            context.system.changed(context, piece, "conditions")

    def _give(self, context: AnyContext, piece: Piece) -> None:
        held = self._read(context)
        piece.conditions = [c for c in piece.conditions if fold(c.name) != fold(held.name)]
        if len(piece.conditions) >= MOST_CONDITIONS:
            raise Illegal(f"{piece.name} has {MOST_CONDITIONS} conditions. Remove one first.")
        ruling = f"{piece.name} is {describe(held)}"
        if held.rounds:
            seen = [name for name in context.state.active if not context.state.pieces[name].secret]
            anchor = context.state.pieces[self.turn or next(iter(seen), piece.name)]
            held.anchor, held.edge = anchor.name, self.ends
            if not anchor.secret:
                ruling += f", counted at the {self.ends} of {anchor.name}'s turns"
            # The end of a turn that has already begun must not use up a round.
            held.rounds += self.ends == "end" and anchor.name in context.state.active
        piece.conditions.append(held)
        context.rule(f"{ruling}.", piece)

    def _read(self, context: AnyContext) -> Condition:
        name, *rest = NAME_ENDS.split(self.name, maxsplit=1)
        clauses = " ".join([*rest, self.bonus]).lower().replace("−", "-")
        if stray := CLAUSE.sub("", clauses).strip(' ,"'):
            raise Unreadable(f"{quoted(stray)} is neither like `3 rounds` nor like `+1 attack`.")
        name = next(
            (c for c in context.system.conditions if fold(c) == fold(name)), name.strip('"')
        )
        held = build(Condition, {"name": name, "rounds": self.rounds}, "The condition")
        for found in CLAUSE.finditer(clauses):
            if found["rounds"]:
                held.rounds = int(found["rounds"])
            else:
                stat = pick(found["stat"], context.system.bonus_stats, "bonus to")
                held.bonuses[stat] = int(found["amount"])
        return held
