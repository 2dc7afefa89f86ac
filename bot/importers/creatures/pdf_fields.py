"""The filled boxes of a PDF form."""

import io
import logging
from collections.abc import Iterator
from typing import Any

from bot.importers.limits import check_size
from rules.caching import MEGABYTE
from rules.refusals import Refusal, Unreadable

LARGEST_PDF = 20 * MEGABYTE
LARGEST_STREAM = 4 * MEGABYTE
MOST_PAGES = 50
MOST_BOXES = 10_000
LONGEST_VALUE = 20_000
MOST_TEXT = 300_000
ENCRYPTED = "That PDF is encrypted. Save a copy with no password, and send that."
DAMAGED = "That PDF is damaged. Export or download it again."
TOO_MUCH = "That PDF unpacks to far more than a character sheet holds, or is nested too deeply."
NO_FORM = (
    "That PDF has no filled form fields, so it was scanned, flattened or printed to PDF, or is "
    "blank. Send the PDF as D&D Beyond exports it, or a fillable sheet saved with its fields."
)

# Its warnings quote the file, which must not reach the host's log.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)


def is_pdf(data: bytes) -> bool:
    return b"%PDF-" in data[:1024]


def read_fields(data: bytes) -> list[tuple[str, str]]:
    """Each box's name and text, in the order of the pages. A name can come more than once."""
    # Imported here, since it is slow to load and few requests need it.
    import pypdf

    check_size(len(data), LARGEST_PDF)
    limits = pypdf.apply_configuration(
        zlib_maximum_output_length=LARGEST_STREAM,
        lzw_maximum_output_length=LARGEST_STREAM,
        run_length_maximum_output_length=LARGEST_STREAM,
        brotli_maximum_output_length=LARGEST_STREAM,
        page_tree_maximum_entries=20 * MOST_PAGES,
        jbig2dec_binary=None,
    )
    try:
        with limits:
            fields = list(_fields(pypdf.PdfReader(io.BytesIO(data))))
    except (Refusal, MemoryError):
        raise
    except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError) as error:
        raise Unreadable(ENCRYPTED) from error
    # On a damaged file, pypdf raises errors of almost any class, and wraps one in another.
    except Exception as error:
        excess = pypdf.errors.LimitReachedError, RecursionError
        is_bomb = any(isinstance(each, excess) for each in (error, error.__context__))
        raise Unreadable(TOO_MUCH if is_bomb else DAMAGED) from error
    if sum(len(value) for _, value in fields) > MOST_TEXT:
        raise Unreadable(f"That PDF's boxes hold over {MOST_TEXT:,} characters in all.")
    if not fields:
        raise Unreadable(NO_FORM)
    return fields


def _fields(reader: Any) -> Iterator[tuple[str, str]]:
    """Reads the pages' widgets, since D&D Beyond's export has no list of its fields."""
    if len(reader.pages) > MOST_PAGES:
        raise Unreadable(f"That PDF has over {MOST_PAGES} pages. Send only the character sheet.")
    boxes = [box for page in reader.pages for box in _value(page, "/Annots") or ()]
    if len(boxes) > MOST_BOXES:
        raise Unreadable(f"That PDF has over {MOST_BOXES:,} form fields.")
    for box in boxes:
        field = box.get_object()
        if _value(field, "/T") is None:
            field = _value(field, "/Parent")
        name, value = _value(field, "/T"), _value(field, "/V")
        if isinstance(name, str) and isinstance(value, str) and value.strip():
            if len(value) > LONGEST_VALUE:
                raise Unreadable(f"A box of that PDF has over {LONGEST_VALUE:,} characters.")
            yield str(name), str(value)


def _value(table: Any, key: str) -> Any:
    # Only indexing follows a reference.
    return table[key] if isinstance(table, dict) and key in table else None
