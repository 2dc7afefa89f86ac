"""Making buttons. `bot.commands.clicks` handles their clicks.

An id is `kind:stamp:payload`. It holds all that a click needs, so it works after a restart.
The stamp is a hash of the moment that the button belongs to, which shows when it is stale.
"""

import hashlib
from collections.abc import Sequence

from bot.table.encounter import Encounter
from bot.table.messages import Button
from rules.state.position import Question
from rules.words import clipped

LONGEST_ID = 100
LONGEST_LABEL = 80
BUTTONS_IN_A_ROW = 5
ROWS_IN_A_MESSAGE = 5
MENU_CHOICES = 25
LONGEST_NOTE = 100
# do: give commands, asking first if they could harm an ally. yes: give them without asking.
# open: show the first screen.
# pick: show a step of the chooser. form: open a form. text: a form that has been filled in.
PANEL_KINDS = ("do", "yes", "pick", "form", "text", "open")
BACK_TO_PANEL = Button(id="open:", label="Back")


def stamp_of(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:10]


def epoch_stamp(encounter: Encounter) -> str:
    """Changes with each undo or rewind that the channel sees, and with a new encounter."""
    return stamp_of(encounter.record.id, encounter.seating.epoch)


def turn_stamp(encounter: Encounter) -> str:
    return stamp_of(epoch_stamp(encounter), encounter.state.turn)


def turn_buttons(encounter: Encounter) -> tuple[Button, ...]:
    stamp = turn_stamp(encounter)
    return (
        Button(id=f"turn:{stamp}:panel", label="Act", style="main"),
        Button(id=f"turn:{stamp}:end", label="End turn"),
        Button(id=f"any:{stamp}:log", label="Catch up"),
    )


def join_buttons(encounter: Encounter) -> tuple[Button, ...]:
    return (
        Button(id=f"era:{epoch_stamp(encounter)}:join", label="Join", style="main"),
        Button(id=f"era:{epoch_stamp(encounter)}:encounter begin", label="Begin (GM)"),
    )


def question_buttons(
    encounter: Encounter, question: Question, *, named: bool
) -> tuple[Button, ...]:
    """With `named`, each label starts with the piece's name, to tell several questions apart."""
    base = f"ask:{epoch_stamp(encounter)}:{question.number}"
    if len(question.options) > BUTTONS_IN_A_ROW:
        choices = tuple(clipped(option, LONGEST_NOTE) for option in question.options[:MENU_CHOICES])
        return (Button(id=base, label=clipped(question.prompt, LONGEST_LABEL), choices=choices),)
    whose = f"{question.piece}: " if named else ""
    return tuple(
        Button(
            id=f"{base}:{index}",
            label=clipped(whose + option[:1].upper() + option[1:], LONGEST_LABEL),
            style="plain" if index else "main",
        )
        for index, option in enumerate(question.options)
    )


def fits_in_id(text: str) -> bool:
    """Discord counts a character outside the basic plane, such as an emoji, as two."""
    return len(text.encode("utf-16-le")) <= 2 * LONGEST_ID


def full_rows(buttons: Sequence[Button]) -> list[tuple[Button, ...]]:
    """Each row is filled before the next is begun."""
    starts = range(0, len(buttons), BUTTONS_IN_A_ROW)
    return [tuple(buttons[start : start + BUTTONS_IN_A_ROW]) for start in starts]
