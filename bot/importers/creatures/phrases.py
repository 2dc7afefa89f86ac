"""The phrases that every format borrows from the printed stat block, like `30 ft., fly 60 ft.`."""

import html
import re
import unicodedata
from fractions import Fraction

from bot.importers.creatures.reading import Reading
from rules.refusals import Unreadable
from rules.state.stat_block import ABILITIES, ABILITY_NAMES, SIZES, SKILLS, Ability, StatBlock
from rules.words import INVISIBLE, fold, one_line, quoted

DAMAGE_TYPES = (
    "acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic|radiant|slashing"
    "|thunder"
)
CONDITIONS = (
    "blinded|charmed|deafened|exhaustion|frightened|grappled|incapacitated|invisible|paralyzed"
    "|petrified|poisoned|prone|restrained|stunned|unconscious"
)
SPEEDS = ("walk", "fly", "swim", "climb", "burrow")
SENSES = ("darkvision", "blindsight", "tremorsense", "truesight")
SIZE = "|".join(SIZES)
TYPE_LINE = re.compile(
    rf"({SIZE})\b(?: or (?:{SIZE}))?[,.]? ?(?:swarm of \w+ (\w+?)s?\b|(\w+))?", re.I
)
PLAIN_SIGNS = str.maketrans("−–‐‑’‘“”⁄", "----''\"\"/")
TAG = re.compile(r"</?([a-zA-Z]\w*+)[^<>]*+>")
INLINE_TAGS = ("a", "b", "em", "i", "span", "strong", "u")
LINK = re.compile(r"\[([^\[\]]*+)\]\([^()]*+\)")
LENGTH = r"(\d{1,4}(?:[.,]\d+)?) ?(m\b|met(?:er|re)s?\b)?"


def plain(text: str) -> str:
    """The text on one line, without Markdown or HTML, and with ASCII signs and quotes."""
    text = TAG.sub(lambda tag: "" if tag[1].lower() in INLINE_TAGS else " ", text)
    text = unicodedata.normalize("NFKC", INVISIBLE.sub("", html.unescape(text)))
    return one_line(re.sub(r"[*_\\`]", "", LINK.sub(r"\1", text)).translate(PLAIN_SIGNS))


def attack_name(name: str) -> str:
    """`Crossbow, Light` as `Light Crossbow`. In a typed attack, these signs would end the name."""
    name = re.sub(r"(?i)^(crossbow), (\w+)", r"\2 \1", plain(name))
    return one_line(re.sub("[,;:|=]", " ", name)) or "Unnamed"


def leading_number(text: str, what: str) -> int:
    """The 17 of `17 (natural armor)`."""
    found = re.match(r"([-+]? ?\d{1,5})(?:\.0+)?(?!\d|d\d|[.,]\d| \d{3}\b)", text.strip())
    if not found:
        raise Unreadable(f"its {what}, {quoted(text)}, does not start with a whole number.")
    return int(found[1].replace(" ", ""))


def feet(length: float, *, metric: bool) -> int:
    """The game's own conversion is 1.5 m to 5 ft."""
    return round(length / 0.3 if metric else length)


def _length(found: re.Match[str]) -> int:
    return feet(float(found[1].replace(",", ".")), metric=bool(found[2]))


def read_type(block: StatBlock, text: str) -> None:
    """From `Large fiend (demon), chaotic evil`. Of `Medium or Small`, the first is taken."""
    if found := TYPE_LINE.match(text):
        block.size = next(size for size in SIZES if size == fold(found[1]))
        block.type = (found[2] or found[3] or "").lower() or None


def read_speeds(reading: Reading, text: str) -> None:
    speeds = reading.block.speeds
    reading.block.hover = "hover" in text.lower()
    for part in re.findall(r"(?:\([^()]*\)|\d,\d|[^,;])+", text.lower()):
        if not (length := re.search(LENGTH, part)):
            continue
        kind = next((k for k in SPEEDS if k in part[: length.start()]), None)
        kind = kind or next((k for k in SPEEDS if k in part), "walk")
        if kind in speeds or (speeds and re.search(r"\b(form|only|while)\b", part)):
            reading.left_out.append(f"the speed {quoted(part.strip())}")
        else:
            speeds[kind] = _length(length)
    if text and not speeds:
        reading.left_out.append(f"the speed {quoted(text)}")


def read_senses(block: StatBlock, text: str) -> None:
    for sense in SENSES:
        if found := re.search(rf"{sense}:? ?{LENGTH}", text, re.IGNORECASE):
            block.senses[sense] = _length(found)
    if found := re.search(r"passive perception:? ?(\d{1,2})\b", text, re.IGNORECASE):
        block.passive_perception = int(found[1])


def read_bonuses(reading: Reading, text: str) -> None:
    """Saves and skills, from `Str +9, Con +9` or `Sleight of Hand +4`."""
    for part in filter(None, map(str.strip, re.split("[,;]", text))):
        found = re.fullmatch(r"([a-z ]+?):? ?([-+]? ?\d{1,2})\.?", part.lower())
        name, bonus = (found[1], int(found[2].replace(" ", ""))) if found else ("", 0)
        if name in SKILLS:
            reading.block.skills[name] = bonus
        elif ability := ability_named(name):
            reading.block.saves[ability] = bonus
        elif fold(part).strip("—") not in ("", "none"):
            reading.left_out.append(f"the bonus {quoted(part)}")


def ability_named(name: str) -> Ability | None:
    return next((a for a in ABILITIES if fold(name) in (a, fold(ABILITY_NAMES[a]))), None)


def defenses(text: str) -> list[str]:
    """Each damage type or condition. A qualifier after a list of types goes with each of them."""
    found: list[str] = []
    for group in text.lower().split(";"):
        parts = re.findall(r"(?:\([^()]*\)|[^,])+", group)
        names = [name for part in parts if (name := part.strip(" .—-").removeprefix("and "))]
        physical = re.search(
            r"(nonmagical |non-magical )?(bludgeoning|piercing|slashing)"
            r"(?:,? (?:and |or )?(?:bludgeoning|piercing|slashing))*+(?: damage)?(.*)",
            group,
        )
        if physical and (physical[1] or re.match(r" \(?(from|that|not|non)", physical[3])):
            types = re.findall("bludgeoning|piercing|slashing", group[: physical.start(3)])
            qualifier = physical[3].strip(" .,") or "from nonmagical attacks"
            names = defenses(group[: physical.start()]) + [f"{t} {qualifier}" for t in types]
        for name in names:
            pair = re.fullmatch(rf"({DAMAGE_TYPES})(?: and ({DAMAGE_TYPES}))?(?: damage)?", name)
            found += filter(None, pair.groups()) if pair else [name]
    return [name for name in dict.fromkeys(found) if name not in ("none", "and")]


def read_immunities(block: StatBlock, text: str) -> None:
    """The 2024 layout lists damage types and conditions together."""
    for name in defenses(text):
        is_condition = re.match(rf"({CONDITIONS})\b", name)
        (block.condition_immunities if is_condition else block.immunities).append(name)


def read_challenge(block: StatBlock, text: str) -> None:
    if found := re.match(r"1/[248]|\d{1,2}\b", text):
        block.challenge = found[0]
        block.proficiency = proficiency_at(int(Fraction(found[0])))
    if found := re.search(r"\b(?:PB|Proficiency Bonus):? ?\+(\d{1,2})", text, re.IGNORECASE):
        block.proficiency = int(found[1])


def proficiency_at(level: int) -> int:
    """For a character's level or a monster's challenge rating."""
    return 2 + max(0, level - 1) // 4


def legendary_uses(text: str) -> int | None:
    found = re.search(r"action uses: (\d)|take (\d) legendary", text, re.IGNORECASE)
    return int(found[1] or found[2]) if found else None


def with_average(count: int, sides: int, bonus: int) -> str:
    """Like `5 (1d6 + 2)`."""
    added = f" {'+' if bonus > 0 else '-'} {abs(bonus)}" if bonus else ""
    return f"{max(1, count * (sides + 1) // 2 + bonus)} ({count}d{sides}{added})"
