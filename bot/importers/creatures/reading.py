"""What a reader makes of one creature."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from rules.refusals import Unreadable
from rules.state.stat_block import Entry, Section, StatBlock
from rules.words import quoted

MOST_ENTRIES = 100
LONGEST_ENTRY = 4000


@dataclass
class Reading:
    """`derived` names the figures that were worked out, like `AC 15`, since the file lacks them.

    `left_out` names what could not be read, and `notes` are sentences about what was assumed.
    """

    block: StatBlock
    derived: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add_entry(self, section: Section, name: str, text: str) -> None:
        if len(self.block.entries) >= MOST_ENTRIES:
            raise Unreadable(f"it has over {MOST_ENTRIES} traits and actions.")
        if len(text) > LONGEST_ENTRY:
            raise Unreadable(f"{quoted(name)} is over {LONGEST_ENTRY:,} characters long.")
        self.block.entries.append(Entry(section=section, name=name or "Unnamed", text=text))


class Creature(NamedTuple):
    """One that a file holds. It is read only if picked, so another's fault does not stop it."""

    name: str
    read: Callable[[], Reading]
