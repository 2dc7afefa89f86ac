"""Rosters: many pieces in one file, as CSV, TOML, stat blocks or another program's export."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from bot.importers.creatures.importer import JSON, PICTURE, creatures_in
from bot.importers.creatures.pdf_fields import is_pdf
from bot.importers.creatures.reading import Creature
from bot.importers.placing import Row
from bot.importers.roster_columns import COPIES, Column, header_score, match_columns
from bot.importers.roster_creatures import creature_rows
from bot.importers.roster_names import pick_rows, unique_names
from bot.importers.roster_values import ValueReader, holds_scores
from bot.importers.sheets import Sheet, read_sheet
from bot.importers.text import read_text, toml_tables
from rules.engine.system import AnySystem
from rules.refusals import Unreadable
from rules.scenario.loading import check_piece_count, within
from rules.scenario.roster import settable
from rules.state.pieces import MOST_PIECES
from rules.words import fold, listed, one_line, quoted

TOML_LINE = re.compile(r"^[ \t]*(\[\[[^\n]*\]\]|pieces[ \t]*=)", re.IGNORECASE | re.MULTILINE)
TWO_DIGITS = re.compile(r"[1-9]\d(?:[.,]\d+)?")
# After adding more unplaced rows than this, the GM is told how to pick from them.
LONG_ROSTER = 30
HIDDEN = ("true", "t", "yes", "y", "on", "1")
PICKING = "`names:` picks rows, like `names:Goblin x3, Orc`."


class RosterChoices(NamedTuple):
    """The GM's options, the names that the encounter already has, and its unit of length."""

    names: str | None = None
    side: str | None = None
    taken: Collection[str] = ()
    unit: str = "ft"


class Roster(NamedTuple):
    """`notes` tell the GM what was guessed, changed or left out."""

    rows: list[Row]
    notes: list[str]


NO_CHOICES = RosterChoices()


def read_roster(
    system: AnySystem, name: str, data: bytes, choices: RosterChoices = NO_CHOICES
) -> Roster:
    if data.startswith(b"PK\x03\x04"):
        raise Unreadable("That is a whole workbook. Save the sheet as CSV UTF-8, and send that.")
    rows, notes = _read(system, name.lower(), data, choices)
    if not rows:
        raise Unreadable("That roster has no pieces in it.")
    if choices.side:
        rows = [_with_side(row, choices.side) for row in rows]
    elif not any(_given(row, "side") or _given(row, "owner") for row in rows):
        notes.append(
            f"The file names no side or player, so all are on the side {system.seats.gm_side}. "
            "`side:` chooses another."
        )
    if len(rows) > LONG_ROSTER and not choices.names and not any(_given(r, "at") for r in rows):
        notes.append(f"To add only some, `/undo` and send it again: {PICKING}")
    return Roster(rows, notes)


def _read(system: AnySystem, name: str, data: bytes, choices: RosterChoices) -> Roster:
    if JSON.match(data) or is_pdf(data) or PICTURE.match(data):
        return _creature_roster(system, creatures_in(data), choices)
    text = read_text(data)
    if name.endswith(".toml") or TOML_LINE.search(text):
        return _toml_roster(text, choices)
    # A spreadsheet can have a stat block in a cell.
    if not name.endswith((".csv", ".tsv")) and (creatures := creatures_in(data)):
        return _creature_roster(system, creatures, choices)
    return _sheet_roster(system, text, choices)


def _creature_roster(
    system: AnySystem, creatures: Sequence[Creature], choices: RosterChoices
) -> Roster:
    picked = _picked([creature.name for creature in creatures], choices)
    chosen = [creatures[index] for index, _ in picked]
    rows, notes = creature_rows(system, chosen, choices.unit, claimable=not choices.side)
    counts = (copies or 1 for _, copies in picked)
    copied = _copied(list(zip(rows, counts, strict=True)), choices)
    return Roster(copied.rows, notes + copied.notes)


def _given(row: Row, field: str) -> Any:
    return next((value for key, value in row.fields.items() if fold(key) == field), None)


def _with_side(row: Row, side: str) -> Row:
    return row if _given(row, "side") else row._replace(fields={**row.fields, "side": side})


def _toml_roster(text: str, choices: RosterChoices) -> Roster:
    rows = _toml_rows(text)
    picked = _picked([one_line(str(_given(row, "name") or "")) for row in rows], choices)
    if not choices.names:
        return Roster(rows, [])
    return _copied([(rows[index], copies or 1) for index, copies in picked], choices)


def _toml_rows(text: str) -> list[Row]:
    """Other keys are ignored, so a whole scenario file works as a roster."""
    found = [value for key, value in toml_tables(text).items() if fold(key) == "pieces"]
    if len(found) > 1:
        raise Unreadable("[[pieces]] is spelt in more than one way. Spell each the same.")
    tables = found[0] if found else None
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise Unreadable("In TOML, each piece starts with a line [[pieces]].")
    return [Row(f"Piece {number}", table) for number, table in enumerate(tables, 1)]


def _sheet_roster(system: AnySystem, text: str, choices: RosterChoices) -> Roster:
    fields = ("name", "at", "owner", *settable(system))
    sheet = read_sheet(text, partial(header_score, fields))
    cells = [pair for line in sheet.lines for pair in line.cells.items()]
    signed = {index for index, cell in cells if cell[0] == "+"}
    high = {index for index, cell in cells if TWO_DIGITS.fullmatch(cell)}
    with within(f"Line {sheet.header_line}"):
        columns = match_columns(fields, sheet.header, signed, high)
    name_index = next(index for index, column in columns.items() if column.field == "name")
    scores = any(
        holds_scores(column, (line.cells.get(index, "") for line in sheet.lines))
        for index, column in columns.items()
    )
    reader, rows = ValueReader(system, columns, scores), []
    names = [line.cells.get(name_index, "") for line in sheet.lines]
    for index, copies in _picked(names, choices):
        line = sheet.lines[index]
        if line.problem:
            raise Unreadable(line.problem)
        with within(place := f"Line {line.number}"):
            values = reader.read(line.cells)
            listed_copies = _quantity(values.pop(COPIES, "1"))
            if values:
                rows.append((Row(place, values), copies or listed_copies))
    copied = _copied(rows, choices)
    return Roster(copied.rows, [*_column_notes(sheet, columns), *reader.notes, *copied.notes])


def _picked(names: Sequence[str], choices: RosterChoices) -> list[tuple[int, int | None]]:
    if choices.names:
        picked = pick_rows(choices.names, names)
        check_piece_count(len(picked))
        return picked
    if len(names) > MOST_PIECES:
        raise Unreadable(f"That is {len(names):,} rows, and the limit is {MOST_PIECES}. {PICKING}")
    return [(index, None) for index in range(len(names))]


def _quantity(cell: Any) -> int:
    found = re.fullmatch(r"x?([0-9]{1,4})(?:x|[.,]0{1,2})?", str(cell).lower())
    if not found:
        raise Unreadable(f"the quantity {quoted(str(cell))} is not a whole number.")
    return int(found[1])


def _copied(counted_rows: Sequence[tuple[Row, int]], choices: RosterChoices) -> Roster:
    """Repeats each row, and gives each piece a name of its own."""
    check_piece_count(sum(copies for _, copies in counted_rows))
    rows = [_copy(row, number) for row, copies in counted_rows for number in range(copies)]
    # Hidden pieces are numbered last, so that no gap in the numbers gives one away.
    order = sorted(range(len(rows)), key=lambda i: fold(str(_given(rows[i], "hidden"))) in HIDDEN)
    old = [one_line(str(_given(rows[index], "name") or "")) for index in order]
    # Without `names`, a clash with the encounter is refused: the file may have been sent twice.
    new = unique_names(old, choices.taken if choices.names else ())
    for index, name in zip(order, new, strict=True):
        rows[index] = rows[index]._replace(fields={**_without(rows[index], "name"), "name": name})
    notes = []
    if renamed := [name for name, before in zip(new, old, strict=True) if name != before]:
        notes.append(f"Numbered or shortened, so each has a name of its own: {listed(renamed)}.")
    if skipped := [row.place.lower() for row, copies in counted_rows if not copies]:
        notes.append(f"Left out, with a quantity of 0: {listed(skipped)}.")
    return Roster(rows, notes)


def _copy(row: Row, number: int) -> Row:
    """Only the first copy can stand at the row's place."""
    return row._replace(fields=_without(row, "at")) if number else row


def _without(row: Row, field: str) -> dict[str, Any]:
    return {key: value for key, value in row.fields.items() if fold(key) != field}


def _column_notes(sheet: Sheet, columns: Mapping[int, Column]) -> list[str]:
    filled = {index for line in sheet.lines for index in line.cells}
    read = [
        f"{quoted(column.heading)} as `{column.field}`"
        for column in columns.values()
        if fold(column.heading) != fold(column.field)
    ]
    unused = dict.fromkeys(quoted(fold(sheet.header[i])) for i in sorted(filled - columns.keys()))
    notes = [f"Columns read: {', '.join(read)}."] if read else []
    if unused:
        notes.append(f"Columns left out, as repeats or with no such field: {listed(unused)}.")
    return notes
