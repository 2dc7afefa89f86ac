"""The words after a roll. Nothing in them may look like a part of the roll."""

import re

from rules.refusals import Unreadable
from rules.words import quoted

# One character for one, so that a position in the result is the same position in the text.
PLAIN_SIGNS = str.maketrans(
    dict.fromkeys("‐‑‒–—―−﹣－➖", "-")
    | dict.fromkeys("＋﹢➕", "+")
    | dict.fromkeys("×✕✖＊∗⋅", "*")
    | dict.fromkeys("÷／∕➗", "/")
)
# `at D4` names a cell.
CELL = re.compile(r"\b(?:at|to|on|in|into|from|of|near|towards?|cell|square|hex) D\d+\b")
PART_OF_A_ROLL = re.compile(
    r"\d+d(?:\d+|%|f\b)|(?<![^\W\d])d(?:\d+|%)|(?<![^\s\d])d\s+\d+"
    r"|^\W*(?:hal(?:f|ved)|doubled?|twice|tripled?)\W*$"
    r"|[-+*/^%<>≤≥]\W*(?:\d+(?:d\d+)?|[¼½¾])"
    r"|\b(?:x|plus|minus|times|divided by|reroll(?:ing)?)\s*\d+|\b\d+x\b"
    r"|\bk[hl]\d*\b|\b(?:[dp][hl]|r[ro]|min?|max?|(?-i:[ker]))\d+\b|^\s*[ker]\d+\b"
    r"|\b(?:keep|drop)(?: the)? (?:high|low)(?:est)?\b",
    re.IGNORECASE,
)
# `1d8 slashing + STR` lacks a number. After a # or a comma, a + between words is only text.
LOOSE_PLUS = re.compile(r"^[^#,]*?(?P<part>(?<![\w+])\+\s*\S*|\+\w+)")
ADVANTAGE = r"(?P<advantage>(?:dis)?adv(?:antage)?|dis)(?![^\W\d]|['-][^\W\d])"
ANY_ADVANTAGE = re.compile(rf"\b{ADVANTAGE}", re.IGNORECASE)
# `stealth adv` and `to hit with advantage` ask for it. `to gain advantage` does not.
CLOSING_ADVANTAGE = re.compile(
    r"(?:(?:^|\bwith |\bat |[,(]\s*)|(?<!\bno )(?<!\bwithout )\b(?=(?:dis|adv|disadv)\b))"
    rf"{ADVANTAGE}[).!\s]*$",
    re.IGNORECASE,
)


def check_words(words: str, place: str) -> None:
    """Refuses words that hold dice or arithmetic. `place` is `comment` or `label`."""
    plain = CELL.sub(lambda cell: "_" * len(cell[0]), words.translate(PLAIN_SIGNS))
    if found := PART_OF_A_ROLL.search(plain):
        part = words[found.start() : found.end()].strip()
        if part[0] in "<>≤≥":
            raise misplaced_comparison(part)
        raise Unreadable(
            f"{quoted(part)} looks like part of the roll, but is in the {place}. "
            f"Write it into the dice, like 1d20 + 1d4 + 1, or reword the {place}."
        )
    if place == "comment" and (found := LOOSE_PLUS.search(plain)):
        raise Unreadable(
            f"{quoted(found['part'])} has no number or dice to add. "
            "If it is only a comment, put # before the comment."
        )


def misplaced_comparison(part: str) -> Unreadable:
    return Unreadable(
        f"{quoted(part)} can only count the dice just before it, like 6d10>=8. "
        "To note a target for the total, write it like 1d20+5 vs 15."
    )
