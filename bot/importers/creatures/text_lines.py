"""Cutting pasted text into clean lines, and finding where each stat block starts."""

import re
from typing import NamedTuple

from bot.importers.creatures.phrases import SIZE, TYPE_LINE, plain
from rules.refusals import Unreadable

LONGEST_LINE = 20_000
LABELS = (
    "Armou?r Class|AC|Hit Points|HP|Speed|Initiative|Saving Throws|Saves|Skills|Senses|Languages"
    "|(?:Damage )?(?:Resistances?|Vulnerabilit(?:y|ies))|(?:Damage |Condition )?Immunit(?:y|ies)"
    "|Gear|Challenge(?: Rating)?|CR|Proficiency Bonus|Habitat|Treasure"
)
HEADINGS = "Traits|(?:Bonus |Legendary |Lair |Mythic |Villain )?Actions|Reactions|Regional Effects"
WORD = r"[A-Z0-9À-Þ][\w'/-]*+"
SMALL_WORD = r"(?:of|the|and|or|in|to|a|an|with|from|on|for|by|at|&|\+\d)\b"
# Like `Magic of the Spider Queen (Recharge 5-6)`.
TITLE = rf"(?=[^\W\d]){WORD}(?:,? (?:{WORD}|{SMALL_WORD})){{0,6}}(?: ?\([^()]{{1,80}}\))?"
AC_LINE = re.compile(r"(?:armou?r class|ac)\b:? ?(?:\d|$)", re.IGNORECASE)
HP_LABEL = re.compile(r"(?:^|[\d),;] )(?:hit points|hp)\b:? ?(?:\d|$)", re.IGNORECASE)
MARGIN = re.compile(r"(?:[\s>]|[*•] |[-+] (?!\d+\)|\d+ [a-z])|:: )*")
BOLD_NAME = re.compile(r"[*_]{2,3}+([^*_]{1,100}?)(?:[.!?][*_]{2,3}+|[*_]{2,3}+\.)")
# Rules, code fences, a Markdown table's second row, page numbers and Homebrewery's brackets.
DECORATION = re.compile(r"[-=:|~ ]*|\{\{.*|\}\}|(?:\d+ )?System Reference Document [\d. ]+")
BROKEN_WORD = re.compile(
    r"(?<=[a-zA-Z][a-z])(?<!foot)(?<!half)(?<!self)(?<!shape)-\n"
    r"(?=[a-z])(?!(?:foot|level|handed|like|sized?)\b)"
)


class Line(NamedTuple):
    """`name` is the bold name that it starts with, if any."""

    number: int
    text: str
    is_heading: bool = False
    name: str = ""


def clean_lines(text: str) -> list[Line]:
    lines: list[Line] = []
    rows = text.strip().splitlines()
    for number, row in enumerate(text.splitlines(), 1):
        if len(row) > LONGEST_LINE:
            raise Unreadable(f"Line {number} is over {LONGEST_LINE:,} characters long.")
        if row.lstrip().startswith("```"):
            continue
        row = MARGIN.sub("", row, count=1)
        words = plain(row.lstrip("#").replace("|", " ").replace("::", " "))
        if len(rows) == 1:
            lines += (Line(number, part) for part in _unjoined(words))
        elif not DECORATION.fullmatch(words):
            bold = BOLD_NAME.match(row)
            lines.append(Line(number, words, row.startswith("#"), plain(bold[1]) if bold else ""))
    return lines


def _unjoined(text: str) -> list[str]:
    """Puts back the line breaks, which Discord takes out of text pasted into an option."""
    text = re.sub(r" (?:#+|>|-{3,})(?= )", "", text)
    text = re.sub(rf" ((?<!Bonus )(?<!Legendary )(?:{HEADINGS}))(?= [A-Z])", r"\n\1\n", text)
    rating = re.search(r" (?:Challenge|CR) [^()\n]*\([^()]*\)(?: Proficiency Bonus \+\d+)?", text)
    end = rating.end() if rating else len(text.partition("\n")[0])
    head = re.sub(rf" ({LABELS})\b", r"\n\1", text[:end])
    head = re.sub(rf"(?i) ((?:{SIZE})\b.*\n(?:AC|Armou?r Class))", r"\n\1", head, count=1)
    body = re.sub(rf"(?<=[.!?]) (?={TITLE}\. )", "\n", text[end:])
    return [line.strip() for line in f"{head}\n{body}".splitlines() if line.strip()]


def unwrapped(lines: list[str]) -> str:
    """Joins wrapped lines. A hyphen at the end of one may have been put in to break a word."""
    text = BROKEN_WORD.sub("", "\n".join(lines))
    return re.sub(r"(?<=\w[-/—])\n", "", text).replace("\n", " ").strip()


def split_blocks(lines: list[Line]) -> list[list[Line]]:
    """Each starts with its name. A block is known by an AC that is followed by hit points."""
    starts: list[int] = []
    for index, line in enumerate(lines):
        near = lines[index : index + 6]
        if AC_LINE.match(line.text) and any(HP_LABEL.search(each.text) for each in near):
            # The line of size and type may have been wrapped.
            above = range(index - 1, max(-1, index - 4), -1)
            typed = next((i for i in above if TYPE_LINE.match(lines[i].text)), index)
            # A first line like `Huge Spider` is the name, not the size and type.
            start = typed - 1 if typed else min(0, index - 1)
            if start < 0 or (not typed and "," in lines[0].text):
                raise Unreadable("The stat block has no name. Put it on a line above the rest.")
            if not starts or start > starts[-1]:
                starts.append(start)
    return [lines[start:end] for start, end in zip(starts, [*starts[1:], len(lines)], strict=False)]
