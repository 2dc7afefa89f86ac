"""A roster's rows, from imported characters and monsters."""

from collections.abc import Sequence

from bot.importers.creatures.conversion import (
    convert,
    headline,
    read_creature,
    remarks,
    sheet_lines,
)
from bot.importers.creatures.reading import Creature
from bot.importers.placing import Row
from rules.ruleset import AnyRuleset
from rules.words import quoted

# With more creatures than this, the reply gives each only one line.
MOST_IN_FULL = 5


def creature_rows(
    system: AnyRuleset, creatures: Sequence[Creature], unit: str, *, claimable: bool
) -> tuple[list[Row], list[str]]:
    """A row for each, and the lines that tell the GM what was read.

    With `claimable`, a player's character is left for a player to claim.
    """
    rows, notes = [], []
    for creature in creatures:
        converted = convert(system, read_creature(creature), unit=unit)
        block = converted.reading.block
        owner = {"owner": "player"} if claimable and block.is_character else {}
        rows.append(Row(quoted(block.name), {"name": block.name, **converted.fields, **owner}))
        lines = [f"{converted.piece.name}: {headline(block)}."]
        if len(creatures) <= MOST_IN_FULL:
            notes += [*lines, *sheet_lines(converted), *remarks(converted)]
        else:
            notes.append(" ".join([*lines, *remarks(converted)]))
    return rows, notes
