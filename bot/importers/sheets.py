"""Reading CSV as spreadsheets save it: any usual separator, with titles and totals skipped."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice, zip_longest

from rules.geometry.cells import column_name
from rules.refusals import Unreadable
from rules.words import fold, one_line, quoted

SEPARATORS = ",;\t|"
HEADER_WITHIN = 50
MOST_COLUMNS = 200
END = "end"
SUMMARY = re.compile(r"((grand |sub ?)?totals?|sum|average):?")


def read_sheet(text: str, key: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line and its filled cells, by heading. The header is the row that has `key`."""
    separator, header_line, header = _header(text, key)
    if len(header) > MOST_COLUMNS:
        raise Unreadable(f"Line {header_line} has over {MOST_COLUMNS} columns.")
    for heading in header:
        if heading and header.count(heading) > 1:
            raise Unreadable(f"Line {header_line} has the column {quoted(heading)} twice.")
    # Append a marker row. If it does not come back by itself, a quote was left open.
    *rows, (last_line, last) = _rows(f"{text}\n{END}", separator)
    if last != [END]:
        raise Unreadable(f"Line {last_line} opens a quote that is never closed.")
    for line, cells in rows:
        if line <= header_line or not any(cells) or _headings(cells) == header:
            continue
        first = next(filter(None, cells))
        if first.startswith("#") or SUMMARY.fullmatch(fold(first)):
            continue
        if len(cells) == 1 and any(header[1:]):
            raise Unreadable(
                f"Line {line}, {quoted(first)}, has one cell where the header has {len(header)}. "
                "If it is a note, start it with #."
            )
        yield line, _by_heading(line, header, cells)


def _by_heading(line: int, header: list[str], cells: list[str]) -> dict[str, str]:
    row = {}
    for column, (heading, cell) in enumerate(zip_longest(header, cells, fillvalue="")):
        # Some programs number the rows, in a first column with no heading.
        if cell and not heading and not (column == 0 and cell.isdecimal()):
            raise Unreadable(
                f"Line {line} has {quoted(cell)} in column {column_name(min(column, 700))}, which "
                "has no heading. A value with the separator in it needs quotes around it."
            )
        if cell and heading:
            row[heading] = cell
    return row


def _header(text: str, key: str) -> tuple[str, int, list[str]]:
    found = []
    for separator in SEPARATORS:
        for line, cells in islice(_rows(text, separator), HEADER_WITHIN):
            if key in _headings(cells):
                found.append((separator, line, _headings(cells)))
                break
    if not found:
        raise Unreadable(
            f"No header row has a column called {key}. Start with one like {key},side,at."
        )
    return max(found, key=lambda header: len(header[2]))


def _headings(cells: list[str]) -> list[str]:
    return [fold(cell.lstrip("#")).replace(" ", "_") for cell in cells]


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield line, [one_line(cell) for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise Unreadable(f"Line {line} is not valid CSV: {error}.") from error
