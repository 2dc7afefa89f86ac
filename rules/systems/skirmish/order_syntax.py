"""Reading an order's words, in the several ways that people type them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from rules.commands.parameters import AnyParseContext, Completion, ParameterType, PieceNames
from rules.commands.places import Places
from rules.geometry.cells import Cell
from rules.refusals import Illegal, Unreadable
from rules.systems.skirmish.conduct import Order
from rules.systems.skirmish.tactics import MANEUVERS, NAMED_SHAPES, TACTICS, UNUSED, slug, title
from rules.words import fold, listed, pick


@dataclass(frozen=True)
class FormWord:
    """A form typed where the target goes, as in `order shield wall above`."""

    name: str


Subjects = tuple[str, ...] | tuple[Cell, ...] | tuple[FormWord]
FORMS = {form for tactic in TACTICS.values() for form in tactic.forms}
# A formation's or a maneuver's name can be typed in place of its tactic.
SHORTHAND = {
    **dict.fromkeys(TACTICS["change-formation"].forms, "change-formation"),
    **dict.fromkeys(MANEUVERS, "combat-maneuver"),
}
CELLS = Places("The squares of a shape, or of spikes or traps", most=4000)


@dataclass(frozen=True)
class TacticName(ParameterType):
    def read(self, text: str, context: AnyParseContext) -> str:
        name = slug(text)
        if name in UNUSED:
            raise Illegal(f"{title(name)} is not a tactic in a skirmish: {UNUSED[name]}.")
        name = "bull-rush" if name == "bull" else name
        return name if name in SHORTHAND else pick(name, TACTICS, "tactic")


@dataclass(frozen=True)
class NamesOrCells(PieceNames):
    def read(self, text: str, context: AnyParseContext) -> Subjects:  # type: ignore[override]
        if slug(text) in FORMS and not context.exactly(text):
            return (FormWord(slug(text)),)
        try:
            return super().read(text, context)
        except Unreadable:
            with suppress(Unreadable):
                return CELLS.read(text, context)
            raise


@dataclass(frozen=True)
class Recipients(PieceNames):
    """The armies that get an order. `all` is read as an empty tuple."""

    def read(self, text: str, context: AnyParseContext) -> tuple[str, ...]:
        return (
            () if fold(text) == "all" and not context.exactly(text) else super().read(text, context)
        )

    def candidates(self, typed: str, context: AnyParseContext) -> Iterable[Completion]:
        return [("all", "every army that can hear the order"), *super().candidates(typed, context)]


TARGETS = NamesOrCells("The foe, two for a cavalry charge, or the ally to screen", which="foe")


def read_order(context: AnyParseContext, given: Order, subjects: Subjects) -> Order:
    """Sorts out words typed with no option name, which land in `formation` and `target`."""
    tactic, word = given.tactic, given.form
    if tactic in SHORTHAND:
        tactic, form = SHORTHAND[tactic], tactic
        # The second word of `order open formation` or `order bull rush`.
        if fold(word) in ("formation", form.partition("-")[2]) and not context.exactly(word):
            word = ""
    else:
        form, word = _form(context, tactic, word)
    named = [*(TARGETS.read(word, context) if word else ()), *subjects]
    for other in (each.name for each in named if isinstance(each, FormWord)):
        form = _either_form(tactic, form, other)
    cells, at = (*given.cells, *(cell for cell in named if isinstance(cell, Cell))), given.at
    if tactic == "change-formation" and cells:
        form = form or "shaped"
    if not form and tactic in SHORTHAND.values():
        raise Unreadable(f"Say which, as the `formation`: {listed(TACTICS[tactic].forms, 'or')}.")
    if cells and tactic != "set-spikes" and form != "shaped" and not given.cells:
        if len(cells) > 1:
            raise Unreadable("Name one cell, for the top left: `shaped` takes several.")
        at = cells[0]
        cells = ()
    return given.model_copy(
        update={
            "tactic": tactic,
            "form": form or next(iter(TACTICS[tactic].forms), ""),
            "targets": tuple(dict.fromkeys(name for name in named if isinstance(name, str))),
            "cells": cells,
            "at": at,
        }
    )


def _either_form(tactic: str, form: str, other: str) -> str:
    """The one form that two words mean, as `shaped wedge` means a wedge."""
    if other not in TACTICS[tactic].forms:
        raise Unreadable(f"`{other}` is not a kind of {title(tactic)}. Leave it out.")
    named = {form, other} - {""}
    if not named.isdisjoint(NAMED_SHAPES):
        named.discard("shaped")
    if len(named) > 1:
        raise Unreadable(f"Order `{form}` or `{other}`, not both.")
    return named.pop()


def _form(context: AnyParseContext, tactic: str, word: str) -> tuple[str, str]:
    """The tactic's form, and the word itself if it names armies or cells instead."""
    if tactic == "other-action":
        if not 0 < len(word) <= 40:
            raise Unreadable('Name the task in 40 letters, like `order other-action "dig in"`.')
        return word, ""
    # The second word of `order full defense`.
    if not word or (fold(word) == tactic.partition("-")[2] and not context.exactly(word)):
        return "", ""
    if not (forms := TACTICS[tactic].forms):
        return "", word
    try:
        return pick(slug(word), forms, f"kind of {title(tactic)} called"), ""
    except Unreadable:
        with suppress(Unreadable):
            TARGETS.read(word, context)
            return "", word
        raise
