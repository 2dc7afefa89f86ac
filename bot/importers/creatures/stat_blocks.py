"""Stat blocks as text: the 2014 and 2024 layouts, in Markdown or plain, wrapped or not."""

import re
from functools import partial

from bot.importers.creatures import phrases
from bot.importers.creatures.reading import Creature, Reading
from bot.importers.creatures.text_lines import (
    HEADINGS,
    LABELS,
    TITLE,
    Line,
    clean_lines,
    split_blocks,
    unwrapped,
)
from rules.refusals import Unreadable
from rules.state.stat_block import ABILITIES, SECTIONS, Section, StatBlock, modifier
from rules.words import fold, quoted

LONGEST_BLOCK = 40_000
HEADING = re.compile(rf"({HEADINGS}|Description):?", re.IGNORECASE)
LABEL = re.compile(rf"({LABELS})\b(?!\.):? ?", re.IGNORECASE)
# These often share a line with another.
INNER_LABEL = re.compile(
    r"(?<=[\d).,;]) (?=(?:Initiative|HP|Hit Points|Speed|Proficiency Bonus):? )"
    r"|(?<=[.)]) (?=(?i:mod save|str)\b)"
)
# Small capitals come out of a PDF as `S tr`.
ABILITY = r"\b(s ?tr|d ?ex|c ?on|i ?nt|w ?is|c ?ha)(?:ength|terity|stitution|elligence|dom|risma)?"
SCORES = re.compile(rf"(?>{ABILITY}(?![a-z])|mod|save|score|ability|[-+\d(),:/ ])+$", re.I)
SCORE_PART = re.compile(rf"{ABILITY}|([-+] ?)?(\d{{1,3}})", re.IGNORECASE)
NAMED = re.compile(rf"({TITLE})[.!?](?: |$)")
NAMED_ATTACK = re.compile(
    r"([^\W\d][^.:]{0,60})[.:] (?=(?:Melee|Ranged)(?: or Ranged)?(?: Weapon| Spell)? Attack)"
)
LOOSELY_NAMED = re.compile(r"([^\W\d][^ .:]*(?: [^ .:]+){0,3}(?: \([^()]*\))?)[.:] ")
SPELL_LIST = re.compile(r"(?:at will|\d/day|cantrips|\d\w\w level)[^:.]{0,20}:[^.]*$", re.I)


def stat_blocks_in(text: str) -> list[Creature]:
    blocks = split_blocks(clean_lines(text))
    return [Creature(_name(lines[0].text), partial(_read, lines)) for lines in blocks]


def _name(text: str) -> str:
    return re.sub(r"(?<=\w)'S\b", "'s", text.title()) if text.isupper() else text


def _read(lines: list[Line]) -> Reading:
    reading = Reading(StatBlock(name=_name(lines[0].text)))
    if sum(len(line.text) + 1 for line in lines) > LONGEST_BLOCK:
        raise Unreadable(f"it is over {LONGEST_BLOCK:,} characters long.")
    end = next((i for i in range(1, len(lines)) if _starts_entries(lines, i)), len(lines))
    _read_figures(reading, [line.text for line in lines[1:end]])
    _read_entries(reading, lines[end:])
    if lines[0].number == lines[-1].number and reading.block.entries:
        reading.notes.append("The text had no line breaks, so check that each action was found.")
    return reading


def _starts_entries(lines: list[Line], index: int) -> bool:
    line = lines[index]
    if LABEL.match(line.text) and (line.name or not _entry_name(lines, index)):
        return bool(line.name) and not LABEL.fullmatch(line.name)
    return bool(HEADING.fullmatch(line.text) or (index > 2 and _entry_name(lines, index)))


def _read_figures(reading: Reading, lines: list[str]) -> None:
    values: dict[str, str] = {}
    scores, label = "", "type"
    for line in (part for whole in lines for part in INNER_LABEL.split(whole)):
        found = LABEL.match(line)
        # A wrapped line can start with a label's word, as in `hit points` or `speed`.
        if found and fold(found[1]) not in values:
            label, line = fold(found[1]), line[found.end() :]
        elif SCORES.match(line) and (label == "scores" or re.search("[a-zA-Z]{2}", line)):
            label = label if label in ("saving throws", "saves") and scores else "scores"
        if label == "scores":
            scores += f" {line}"
        else:
            values[label] = unwrapped([values.get(label, ""), line])
    _read_scores(reading, scores)
    for label, text in values.items():
        _read_figure(reading, label.removeprefix("damage "), text)


def _read_figure(reading: Reading, label: str, text: str) -> None:
    block = reading.block
    readers = {
        "type": partial(phrases.read_type, block),
        "speed": partial(phrases.read_speeds, reading),
        "sav|skills": partial(phrases.read_bonuses, reading),
        "senses": partial(phrases.read_senses, block),
        "immunit|condition": partial(phrases.read_immunities, block),
        "challenge|cr": partial(phrases.read_challenge, block),
    }
    if read := next((read for start, read in readers.items() if re.match(start, label)), None):
        read(text)
    elif label in ("ac", "armor class", "armour class"):
        block.ac = phrases.leading_number(text, "AC")
        if len(re.findall(r"\d+", text)) > 1:
            reading.notes.append(f"Its AC is {quoted(text)}, and {block.ac} is used.")
    elif label in ("hp", "hit points"):
        block.hp = phrases.leading_number(text, "hit points")
    elif label == "initiative":
        block.initiative = phrases.leading_number(text, label)
    elif label == "proficiency bonus" and re.match(r"\+?\d", text):
        block.proficiency = phrases.leading_number(text, label)
    elif label.startswith("resist"):
        block.resistances = phrases.defenses(text)
    elif label.startswith("vulnerab"):
        block.vulnerabilities = phrases.defenses(text)


def _read_scores(reading: Reading, text: str) -> None:
    """Each ability is followed by its numbers, or a row of abilities by rows of numbers."""
    columns: dict[str, list[str]] = {}
    names: list[str] = []
    numbers: list[str] = []
    for name, sign, digits in [*SCORE_PART.findall(text), ("end", "", "")]:
        if name and numbers:
            columns |= _columns(names, numbers)
            names, numbers = [], []
        if name:
            # Tables that were converted from a PDF repeat some cells.
            names = list(dict.fromkeys([*names, name.lower().replace(" ", "")]))
        else:
            numbers.append(sign.strip() + digits)
    if not text:
        return
    for ability in ABILITIES:
        score, *bonuses = columns.get(ability) or [""]
        if score[:1] in ("+", "-") and len(bonuses) < 2:
            score, bonuses = str(max(1, 10 + 2 * int(score))), [score, *bonuses]
            reading.derived.append(f"{ability.upper()} {score} (from its modifier)")
        if not score.isdecimal() or bonuses[2:] not in ([], bonuses[:2]):
            raise Unreadable(
                f"its {ability.upper()} score cannot be read. Write each like `STR 18 (+4)`."
            )
        reading.block.scores[ability] = int(score)
        if bonuses and int(bonuses[0]) != modifier(int(score)):
            reading.notes.append(
                f"{ability.upper()} {score} does not give {bonuses[0]}. The score is used."
            )
        if len(bonuses) >= 2 and int(bonuses[1]) != modifier(int(score)):
            reading.block.saves[ability] = int(bonuses[1])


def _columns(names: list[str], numbers: list[str]) -> dict[str, list[str]]:
    count = len(names)
    if not count or len(numbers) % count:
        return {}
    if all(map(str.isdecimal, numbers[:count])):
        return {name: numbers[index::count] for index, name in enumerate(names)}
    each = len(numbers) // count
    return {name: numbers[index * each : (index + 1) * each] for index, name in enumerate(names)}


def _entry_name(lines: list[Line], index: int) -> str:
    """The name of the entry that the line looks like the start of. It may run on to the next."""
    line = lines[index]
    text = " ".join(each.text for each in lines[index : index + 2])
    found = NAMED.match(text) or NAMED_ATTACK.match(text)
    whole = found and (
        len(found[1]) <= len(line.text) or line.text.count("(") > line.text.count(")")
    )
    return line.name or (found[1] if found and whole else "")


def _read_entries(reading: Reading, lines: list[Line]) -> None:
    heading = "traits"
    # Each is a heading, a name and its lines. The text that opens a section has no name.
    paragraphs: list[tuple[str, str, list[str]]] = [(heading, "", [])]
    # The title of a group of monsters can come before the next one's name.
    while len(lines) > 1 and re.fullmatch(TITLE, lines[-1].text) and _is_title(lines):
        lines = lines[:-1]
    for index, line in enumerate(lines):
        so_far = paragraphs[-1][2]
        if HEADING.fullmatch(line.text) and (line.text[0].isupper() or _ended(so_far)):
            paragraphs.append((heading := fold(line.text.rstrip(":")), "", []))
        elif line.is_heading:
            paragraphs.append((heading := "description", "", []))
        elif name := _new_entry(lines, index, so_far):
            paragraphs.append((heading, name, [line.text]))
        else:
            so_far.append(line.text)
    for heading, name, parts in paragraphs:
        section = next((each for each in SECTIONS if each == heading), None)
        if section and parts:
            _add(reading, section, name, unwrapped(parts))
        elif heading == "description":
            reading.left_out += [name] if name else []
        elif parts and heading not in reading.left_out:
            reading.left_out.append(heading)


def _is_title(lines: list[Line]) -> bool:
    """Whether the last line stands apart from the text above it."""
    above = [line.text for line in lines[-9:-1]]
    # A spell list has no full stop. If it was wrapped, it broke at a comma or filled its line.
    is_short = len(above[-1]) + len(lines[-1].text.split()[0]) < max(map(len, above)) - 5
    return _ended(above) or (is_short and above[-1][-1] not in ",:")


def _ended(lines: list[str]) -> bool:
    return not lines or bool(re.search(r"[.!?:][)\"']?$", lines[-1]))


def _new_entry(lines: list[Line], index: int, so_far: list[str]) -> str:
    line, name = lines[index], _entry_name(lines, index)
    if not so_far and not name and not phrases.legendary_uses(line.text):
        loose = LOOSELY_NAMED.match(line.text)
        return loose[1] if loose else ""
    # A stage of one action, like the `Second Roar` of a sphinx's Roar.
    if re.match("(First|Second|Third) ", name) and so_far:
        return "" if so_far[0].startswith(name.split()[1]) else name
    # The choices under `Breath Weapons` share its recharge, so they stay part of it.
    if name.endswith(" Breath") and so_far and so_far[0].startswith("Breath Weapons"):
        return ""
    is_attack = NAMED.match(line.text) and NAMED_ATTACK.match(line.text)
    may_start = _ended(so_far) or SPELL_LIST.search(" ".join(so_far[-8:])[-600:])
    return name if line.name or is_attack or may_start else ""


def _add(reading: Reading, section: Section, name: str, text: str) -> None:
    if name:
        reading.add_entry(section, name, text[len(name) + 1 :].strip())
    elif uses := phrases.legendary_uses(text):
        reading.block.legendary_uses = uses
    else:
        reading.left_out.append(f"the unnamed text {quoted(text)}")
