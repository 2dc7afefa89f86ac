"""Splitting an attack typed as one line, like `Longsword +5 1d8+3 slashing`, into its terms."""

import re
import unicodedata
from typing import NamedTuple

from rules.dice.comments import PLAIN_SIGNS
from rules.refusals import Unreadable
from rules.words import one_line, quoted

LONGEST_LINE = 500
MOST_LINES = 100
DAMAGE_TYPES = (
    "acid|bludgeoning|bleed|cold|crushing|electricity|electric|energy|fire|force|holy|ice|lightning"
    "|magical|magic|mental|necrotic|negative|physical|piercing|poison|positive|psychic|radiant"
    "|slashing|sonic|spirit|thunder|unholy|vitality|void"
)
SHAPES = "burst|cone|line|radius|sphere"
FEET = r"(?:[ -]?(?:ft\b\.?|f(?:ee|oo)t\b|['’]))"
NUMBER = r"\d+(?:\.\d+)?(?!\d|d[\d%]|\.\d)"
SIGNED = rf"[-+] ?{NUMBER}"
DICE = r"\d*d(?:\d|%|f\b)[\w!<>=%]*"
TO_HIT = r" ?(?:to[ -]hit|to attack|attack|atk)\b(?!:? ?[-+]\d)"
TYPE = rf"(?: ?\[[^\[\]]+\]| (?:{DAMAGE_TYPES})\b| [^\W\d]+(?= (?:damage|dmg)\b(?!:? ?\d)))"
# After a space, only the first number is added to the dice: in `1d8+3 +5`, the +5 is to hit.
MODIFIERS = rf"(?: ?(?![-+]{NUMBER}{TO_HIT}){SIGNED}(?!{FEET}))?(?:[-+*/]{NUMBER})*"
# The groups are atomic, or a long sum would take exponential time to fail.
PART = rf"(?>{DICE}{MODIFIERS})"
ROLL = rf"(?>{PART}(?:(?: ?\+ ?|-){PART})*)"
D20_ROLL = rf"(?=1?d20\b|2d20k){ROLL}"
AMOUNT = (
    rf"(?>-?(?:{PART}|{NUMBER}){TYPE}?(?:(?: ?\+ ?|-| plus )(?:{PART}{TYPE}?|{NUMBER}{TYPE}))*)"
)
DAMAGE_WORD = r"(?: (?:damage|dmg)\b(?!:? ?\d))"
IS = r" ?[:=]? ?"
DISTANCES = rf"(?P<value>{NUMBER}){FEET}?(?: ?/ ?(?P<long>{NUMBER}){FEET}?)?"

# What each term gives, and how it is written. The first that matches is taken.
TERMS = [
    (key, re.compile(pattern, re.IGNORECASE))
    for key, pattern in (
        ("heal", rf"(?:heals?|healing|restores?){IS}(?P<value>{AMOUNT})(?: (?:hp|hit points)\b)?"),
        ("heal", rf"(?P<value>{AMOUNT}) healing\b"),
        ("roll", rf"(?P<value>(?:1?d20 )?{SIGNED}|{ROLL}){TO_HIT}"),
        ("roll", rf"(?:to[ -]hit|attack|atk|roll|bonus){IS}(?P<value>{ROLL}|{SIGNED}|{NUMBER})"),
        ("roll", rf"hit{IS}(?P<value>{SIGNED})"),
        ("effect", rf"effect{IS}(?P<value>{SIGNED}|{NUMBER})"),
        ("effect", rf"(?P<value>{SIGNED}) effect\b(?!{IS}[-+]?\d)"),
        ("reach", rf"reach{IS}(?P<value>{NUMBER}){FEET}?"),
        ("range", rf"(?:ranged?|increment|thrown){IS}{DISTANCES}"),
        ("area", rf"(?:area{IS})?(?P<shape>{SHAPES})[ :=-]*(?P<value>{NUMBER}){FEET}?"),
        ("area", rf"(?P<value>{NUMBER}){FEET}?[ -](?:radius[ -])?(?P<shape>{SHAPES})\b"),
        ("reach", rf"(?P<value>{NUMBER}){FEET}? reach\b(?!{IS}\d+\b)"),
        ("range", rf"(?={NUMBER}(?:{FEET}| ?/)){DISTANCES}(?: range\b)?"),
        # A stat block gives the average first: `Hit: 5 (1d6 + 2) slashing damage`.
        ("damage", rf"(?:hit{IS})?\d+ \((?P<value>{ROLL})\)(?P<type>{TYPE})?{DAMAGE_WORD}?"),
        ("damage", rf"(?:damage|dmg|deals|hit){IS}(?P<value>{AMOUNT}){DAMAGE_WORD}?"),
        ("damage", rf"(?P<value>{AMOUNT}){DAMAGE_WORD}"),
        ("roll", rf"(?P<value>{D20_ROLL}|(?!- ){SIGNED})"),
        ("damage", rf"(?=-?{DICE}|{NUMBER}{TYPE})(?P<value>{AMOUNT})"),
        ("kind", r"(?P<value>melee|touch|ranged|perception)\b(?: (?:weapon|spell))?(?: attack\b)?"),
        ("special", r"(?P<value>trip|disarm)\b"),
        ("surprise", r"(?P<value>surprise)\b"),
        ("requires_combat_advantage", r"(?:requires|needs)[ _](?:combat[ _])?(?P<value>advantage)"),
    )
]
BETWEEN_TERMS = re.compile(r"(?:[ ,:()]|\.(?!\d)|-+ |one (?:target|creature)\b)*", re.IGNORECASE)
BULLET = re.compile(r"^(?:[-*•·‣◦▪>]+ ?|\d{1,2}[.)] )")
# Words like `touch` and `trip` are often part of a name, so they do not end one.
END_OF_NAME = re.compile(
    r"[,+]|\.? -+ |\. | \(?(?=[-\d]|d[\d%]|(?:ranged|melee|perception)\b)", re.I
)
HAS_DICE = re.compile(rf"(?<![^\W\d]){DICE}", re.IGNORECASE)


class Term(NamedTuple):
    value: str
    written: str


class NotUnderstood(Unreadable):
    """A fault in one line. The caller adds the line and an example."""


def split_lines(text: str) -> list[str]:
    """One attack to a line. `;` and `|` also end an attack, unless more of its terms follow."""
    lines: list[str] = []
    for row in unicodedata.normalize("NFKC", text).translate(PLAIN_SIGNS).splitlines():
        for index, part in enumerate(re.split("[;|]", row.replace("**", ""))):
            part = one_line(part)
            if index and lines and _numeric_term_at(part[:LONGEST_LINE], 0):
                part = f"{lines.pop()}, {part}"
            if len(part) > LONGEST_LINE:
                raise Unreadable(f"{quoted(part)} is over {LONGEST_LINE} characters long.")
            if part := BULLET.sub("", part):
                lines.append(part)
            if len(lines) > MOST_LINES:
                raise Unreadable(f"That is over {MOST_LINES} attacks, which is too many.")
    return lines


def read_terms(line: str) -> tuple[str, dict[str, Term]]:
    """The attack's name, and its terms by what they give. Every word must be understood."""
    position = _name_length(line)
    name = line[:position].strip(" .,:(-")
    if not _is_name(name):
        raise NotUnderstood("it must start with the attack's name")
    terms: dict[str, Term] = {}
    while (position := _skip_punctuation(line, position)) < len(line):
        if (match := _term_at(line, position)) is None:
            word = re.split("[ ,]", line[position:])[0]
            raise NotUnderstood(f"{quoted(word)} is not understood")
        key, found = match
        if key in terms:
            both = f"{quoted(terms[key].written)} and {quoted(found[0])}"
            raise NotUnderstood(f"{both} give the same thing twice")
        terms[key] = Term(_value(key, found), found[0])
        if longest := found.groupdict().get("long"):
            terms["long_range"] = Term(longest, found[0])
        position = found.end()
    return name, terms


def _is_name(name: str) -> bool:
    """A name must also be read whole when it is shown again, with a colon after it."""
    odd = HAS_DICE.match(name) or BULLET.match(name) or re.search(r"^[\[{]|=", name)
    return bool(name) and not odd and _name_length(f"{name}:") == len(name)


def _name_length(line: str) -> int:
    """A colon ends a name, which can then hold anything but dice, as in `Sword +1: +6, 1d8+4`."""
    starts = (space.end() for space in re.finditer(r" \(?", line))
    first_term = next((start for start in starts if _numeric_term_at(line, start)), len(line))
    ending = END_OF_NAME.search(line)
    plain = min(first_term, ending.start() if ending else len(line))
    head, colon, _ = line.partition(":")
    # In `Bow +4 range: 80`, the colon belongs to a term.
    in_a_term = re.search(r"\d.* (?:range|reach|damage|dmg|effect|hit|heals?|area)$", head, re.I)
    is_stat_block = re.search(r" (?:melee|ranged) .*attack$", head, re.IGNORECASE)
    if colon and not (in_a_term or is_stat_block or "," in head or HAS_DICE.search(head)):
        return len(head)
    return plain


def _term_at(line: str, position: int) -> tuple[str, re.Match[str]] | None:
    matches = ((key, pattern.match(line, position)) for key, pattern in TERMS)
    return next(((key, found) for key, found in matches if found), None)


def _numeric_term_at(line: str, position: int) -> bool:
    match = _term_at(line, position)
    return match is not None and any(map(str.isdigit, match[1][0]))


def _skip_punctuation(line: str, position: int) -> int:
    found = BETWEEN_TERMS.match(line, position)
    return found.end() if found else position


def _value(key: str, found: re.Match[str]) -> str:
    value = found["value"].lower()
    if key == "area":
        shape = found["shape"].lower()
        return f"{shape if shape in ('cone', 'line') else 'burst'} {value}"
    if key == "roll" and value.isdecimal():
        return f"+{value}"
    if key not in ("damage", "heal"):
        return value.replace(" ", "")
    value = value.replace(" plus ", " + ") + (found.groupdict().get("type") or "").lower()
    # Brackets let a type of the player's own be read again without the word `damage` after it.
    return re.sub(rf"(?<=\d) (?!(?:{DAMAGE_TYPES})$)([^\W\d]+)$", r" [\1]", value)
