"""Reading CSV as spreadsheets save it: any usual separator, with titles and totals skipped."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice, zip_longest
from typing import NamedTuple

from rules.geometry.cells import column_name
from rules.refusals import Unreadable
from rules.words import fold, one_line, quoted

SEPARATORS = ",;\t|"
HEADER_WITHIN = 50
MOST_COLUMNS = 200
MOST_LINES = 50_000
END = "end"
# A line under a Markdown table's header, or between groups of rows.
RULE = re.compile(r":?[-=]{3,}:?")
SUMMARY = re.compile(r"((grand |sub ?)?totals?|sum|average):?")


class Line(NamedTuple):
    """A row's filled cells, by column. `problem` says why it cannot be used, if it cannot."""

    number: int
    cells: dict[int, str]
    problem: str | None


class Sheet(NamedTuple):
    header_line: int
    header: list[str]
    lines: list[Line]


def read_sheet(text: str, score: Callable[[list[str]], int]) -> Sheet:
    """The header is the early row with the highest `score`, which is 0 for any other row."""
    separator, header_line, header = _header(text, score)
    if len(header) > MOST_COLUMNS:
        raise Unreadable(f"Line {header_line} has over {MOST_COLUMNS} columns.")
    # Append a marker row. If it does not come back by itself, a quote was left open.
    *rows, (last_line, last) = islice(_rows(f"{text}\n{END}", separator), MOST_LINES + 2)
    if len(rows) > MOST_LINES:
        raise Unreadable(f"That file has over {MOST_LINES:,} rows.")
    if last != [END]:
        raise Unreadable(f"Line {last_line} opens a quote that is never closed.")
    lines = []
    for number, cells in rows:
        if number <= header_line or not any(cells) or _repeats(header, cells):
            continue
        first = next(filter(None, cells))
        is_rule = all(map(RULE.fullmatch, filter(None, cells)))
        if not (first.startswith("#") or is_rule or SUMMARY.fullmatch(fold(first))):
            pairs = enumerate(zip(header, cells, strict=False))
            filled = {column: cell for column, (heading, cell) in pairs if heading and cell}
            lines.append(Line(number, filled, _problem(number, header, cells)))
    return Sheet(header_line, header, lines)


def _repeats(header: list[str], cells: list[str]) -> bool:
    same = (fold(a) == fold(b.lstrip("#") or b) for a, b in zip(header, cells, strict=True))
    return len(header) == len(cells) and all(same)


def _problem(line: int, header: list[str], cells: list[str]) -> str | None:
    if len(cells) == 1 and any(header[1:]):
        return (
            f"Line {line}, {quoted(cells[0])}, has one cell where the header has {len(header)}. "
            "If it is a note, start it with #."
        )
    for column, (heading, cell) in enumerate(zip_longest(header, cells, fillvalue="")):
        # Some programs number the rows, in a first column with no heading.
        if cell and not heading and not (column == 0 and cell.isdecimal()):
            return (
                f"Line {line} has {quoted(cell)} in column {column_name(min(column, 700))}, which "
                "has no heading. A value with the separator in it needs quotes around it."
            )
    return None


def _header(text: str, score: Callable[[list[str]], int]) -> tuple[str, int, list[str]]:
    found = [
        (separator, line, headings)
        for separator in SEPARATORS
        for line, cells in islice(_rows(text, separator), HEADER_WITHIN)
        if score(headings := [cell.lstrip("# ") or cell for cell in cells])
    ]
    if not found:
        raise Unreadable(
            "No header row has a column called name, character or monster. Start with one like "
            "name,side,at. A stat block needs a name, then lines for AC and hit points."
        )
    return max(found, key=lambda header: (score(header[2]), -header[1], len(header[2])))


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield line, [one_line(cell) for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise Unreadable(
            f"Line {line} has a cell that is too long, or opens a quote that is never closed."
        ) from error
