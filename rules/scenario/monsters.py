"""Filling a sheet from the system's bestiary, which only the GM may do."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rules.bestiary import MONSTER
from rules.commands.parameters import AnyParseContext
from rules.engine.context import AnyContext
from rules.refusals import Forbidden
from rules.ruleset import AnyRuleset
from rules.state.pieces import Piece
from rules.words import fold


def with_monster(
    system: AnyRuleset, name: str, fields: Mapping[str, Any], *, in_party: bool
) -> Mapping[str, Any]:
    """A player's piece can be called Wolf or Druid without being one, so it needs `monster`."""
    if system.bestiary is None:
        return fields
    return system.bestiary.fill(name, fields, by_name=not in_party)


def monster_names(context: AnyParseContext) -> Iterable[tuple[str, str]]:
    bestiary = context.system.bestiary if context.game and context.seat.gm else None
    return bestiary.names() if bestiary else ()


def report_monsters(context: AnyContext, pieces: Sequence[Piece]) -> None:
    if bestiary := context.system.bestiary:
        for note in bestiary.notes(pieces):
            context.whisper(note)


def refuse_monster(system: AnyRuleset, fields: Iterable[str]) -> None:
    """For a sheet that a player writes, and could then read a monster's figures from."""
    if system.bestiary and MONSTER in map(fold, fields):
        raise Forbidden(
            "Only the GM adds a monster. For a familiar or a mount, the GM can use "
            "`/gm add` with `monster:` and `owner:`."
        )
