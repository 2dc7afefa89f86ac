"""Telling which kind of character or monster file has come."""

import re

from bot.importers.creatures.foundry_actor import foundry_actor_in
from bot.importers.creatures.improved_initiative import improved_initiative_in
from bot.importers.creatures.pdf_fields import is_pdf
from bot.importers.creatures.pdf_sheet import pdf_sheet_in
from bot.importers.creatures.reading import Creature
from bot.importers.creatures.stat_blocks import stat_blocks_in
from bot.importers.creatures.tetra_cube import tetra_cube_in
from bot.importers.limits import check_size
from bot.importers.text import read_json, read_text
from rules.caching import MEGABYTE
from rules.refusals import Unreadable

LARGEST_JSON = 10 * MEGABYTE
MOST_CREATURES = 5000
FORMATS = (
    "a stat block as text, a D&D Beyond or fillable PDF, a Foundry actor, or a file from "
    "Improved Initiative or Tetra-cube"
)
NO_STAT_BLOCK = (
    f"That has no stat block, which needs a name, then lines for AC and hit points. Send {FORMATS}."
)
# An object, or a list of them. Homebrewery's Markdown starts with `{{`, and TOML with `[[`.
# Pasted from a chat, it may be in a code block.
JSON = re.compile(rb'(?:\xef\xbb\xbf)?\s*+(?:```\w*+\s*+)?(?=(\[\s*+)?\{\s*+["}])')
PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP", re.DOTALL)


def creatures_in(data: bytes) -> list[Creature]:
    """Empty for text that has no stat block. Any other file with no creature is refused."""
    if PICTURE.match(data):
        raise Unreadable(f"That is a picture, and its words cannot be read. Send {FORMATS}.")
    if data.startswith(b"PK\x03\x04"):
        raise Unreadable(f"That is a zip file, a workbook or a Word document. Send {FORMATS}.")
    if start := JSON.match(data):
        found = _json_creatures(data[start.end() :].rstrip().removesuffix(b"```"))
    else:
        found = pdf_sheet_in(data) if is_pdf(data) else stat_blocks_in(read_text(data))
    if len(found) > MOST_CREATURES:
        raise Unreadable(f"That file holds over {MOST_CREATURES:,} creatures.")
    return found


def _json_creatures(data: bytes) -> list[Creature]:
    check_size(len(data), LARGEST_JSON)
    parsed = read_json(data)
    found = [
        creature
        for table in (parsed if isinstance(parsed, list) else [parsed])
        if isinstance(table, dict)
        for reader in (foundry_actor_in, improved_initiative_in, tetra_cube_in)
        for creature in reader(table)
    ]
    if not found:
        raise Unreadable(
            f"That JSON holds no character or monster that can be read. Send {FORMATS}."
        )
    return found
