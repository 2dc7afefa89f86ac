"""An imported character as `name:value` text, which is how a character is kept and edited."""

from typing import Any

from bot.importers.creatures.conversion import Converted
from rules.refusals import Refusal
from rules.ruleset import AnyRuleset
from rules.scenario.roster import PARTY, make_piece
from rules.state.entries import LineModel
from rules.state.stats import shown
from rules.words import clipped, listed

# What one box of a Discord form holds.
LONGEST_BOX = 4000


def kept_sheet(system: AnyRuleset, converted: Converted) -> dict[str, str]:
    """What the text cannot hold is added to `converted`'s notes, or to what it leaves out."""
    sheet: dict[str, str] = {}
    for field in converted.fields:
        value = getattr(converted.piece, field)
        if isinstance(value, dict):
            sheet |= {f"{field}.{k.replace(' ', '_')}": shown(v) for k, v in value.items()}
        elif not isinstance(value, list):
            sheet[field] = shown(value)
        elif text := _list_text(system, converted, field, value):
            sheet[field] = text
    # This refuses a sheet that `/join` could not read.
    make_piece(system, converted.piece.name, {"side": PARTY, **sheet})
    return sheet


def _list_text(system: AnyRuleset, converted: Converted, field: str, entries: list[Any]) -> str:
    texts, simplified, room = [], [], LONGEST_BOX
    for entry in entries:
        is_line = isinstance(entry, LineModel)
        text = entry.line() if is_line else str(entry)
        name = getattr(entry, "name", None) or clipped(text.partition(".")[0], 40)
        if not is_line:
            # A comma or a semicolon would cut it in two.
            text = text.replace(",", "").replace(";", ".")
        again = _read_back(system, field, text)
        if len(again) != 1 or len(text) >= room:
            converted.left_out.append(name)
            continue
        texts.append(text)
        room -= len(text) + 2
        simplified += [name] * (is_line and again[0] != entry)
    if simplified:
        converted.notes.append(f"Kept in a simpler form, so check these: {listed(simplified)}.")
    are_lines = any(isinstance(entry, LineModel) for entry in entries)
    return ("\n" if field == "attacks" else "; " if are_lines else ", ").join(texts)


def _read_back(system: AnyRuleset, field: str, text: str) -> list[Any]:
    try:
        return list(getattr(make_piece(system, "Trial", {"side": PARTY, field: text}), field))
    except Refusal:
        return []
