"""Which of a journal entry's dice a player may know of."""

import re
from collections import Counter
from collections.abc import Sequence

from bot.store.records import Entry
from rules.dice.source import Die
from rules.state.events import Event
from rules.state.seats import Viewer

WRITTEN_DIE = re.compile(r"\bd(\d{1,7}) \((\d{1,7})\)")


def heard_rolls(entry: Entry, viewer: Viewer, *, targets: bool) -> list[list[Die]]:
    """The dice of each event and question that the viewer hears, in the order rolled.

    Without `targets`, only dice that an event writes out count: the rest may set a target number.
    """
    events = [event for event in entry.heard_by(viewer) if targets or event.roll]
    if not (entry.question_dice or any(event.dice for event in entry.events)):
        return _format_1_rolls(entry, events)
    indexes = sorted(event.dice for event in events if event.dice)
    if targets and entry.question_dice:
        # Every question is asked in the channel.
        indexes.append(entry.question_dice)
    return [[entry.dice[index] for index in roll] for roll in indexes]


def _format_1_rolls(entry: Entry, events: Sequence[Event]) -> list[list[Die]]:
    """Format 1 did not tie dice to events, so take a `/roll`'s, and any written as `d20 (7)`."""
    if entry.kind == "note":
        return [list(entry.dice)] if events and entry.dice else []
    text = " ".join(event.roll or event.text for event in events)
    written = Counter((int(sides), int(face)) for sides, face in WRITTEN_DIE.findall(text))
    rolls = []
    for die in entry.dice:
        if written[die.sides, die.face]:
            written[die.sides, die.face] -= 1
            rolls.append([die])
    return rolls
