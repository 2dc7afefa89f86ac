"""Reads whom an action can affect: its area or its range, and what a target must be."""

import re
from collections.abc import Callable

from rules.systems.fifth.bestiary.wording import (
    CONDITION,
    CREATURE_TYPE,
    FEET,
    NUMBER,
    SIZE,
    USER,
    Fields,
    every,
    find,
    read_number,
    start,
)

LENGTH = r"(\d{1,3})[- ]foot"
# The first group is the size, and any second one the width.
AREAS = (
    ("line", rf"{LENGTH}-long, {LENGTH}-wide line"),
    ("line", rf"{LENGTH} line(?: that is (\d{{1,2}}) {FEET} wide)?"),
    (
        "line",
        rf"line(?: of \w+(?: \w+)?)? (?:that is )?"
        rf"(\d{{1,3}}) {FEET} long and (\d{{1,2}}) {FEET} wide",
    ),
    ("sphere", rf"{LENGTH}[- ]radius(?:, \d+-foot[- ](?:high|tall))? (?:sphere|cylinder)"),
    ("cone", rf"{LENGTH} cone"),
    ("cube", rf"{LENGTH} (?:cube|square)"),
    ("emanation", rf"{LENGTH} emanation"),
)
ITSELF = rf"(?:{USER}|it|itself)\b"
# Phrases that narrow the targets, each with what it adds to the deed's `only`.
LIMITS: tuple[tuple[str, Callable[[re.Match[str]], Fields]], ...] = (
    (rf"({SIZE}) or smaller", lambda m: {"max_size": m[1].lower()}),
    (rf"(?:that|and) isn't an? ({CREATURE_TYPE})", lambda m: {"not_types": [m[1].lower()]}),
    (rf"non-({CREATURE_TYPE})", lambda m: {"not_types": [m[1].lower()]}),
    (
        rf"(?:that is )?({CONDITION}(?: or {CONDITION})?) by {ITSELF}",
        lambda m: {"conditions": every(CONDITION, m[1]), "from_user": True},
    ),
    (
        rf"(?:that is willing or )?that has the (?:{CONDITION},? (?:or )?)+condition",
        lambda m: {"conditions": every(CONDITION, m[0])},
    ),
    (rf"(?<=^one )({CONDITION})", lambda m: {"conditions": [m[1].lower()]}),
    (rf"that can see {USER}(?= |$)", lambda m: {"not_conditions": ["blinded"]}),
    (r"that isn't currently affected by this breath", lambda m: {"not_conditions": ["weakened"]}),
    (r"\((demon)s succeed automatically\)", lambda m: {"not_types": [m[1].lower()]}),
    (r"that has 0 hit points", lambda m: {"max_hp": 0}),
    (
        rf"(?:(?<=^one )|(?<=^each )|(?<=^any )){CREATURE_TYPE}(?: (?:and|or) {CREATURE_TYPE})*",
        lambda m: {"types": every(CREATURE_TYPE, m[0])},
    ),
)
WITHIN = rf"within (\d{{1,4}}) {FEET}(?: of {ITSELF})?"
SIGHT = rf"(?:that )?(?:{USER}|it) can see"
CHOICE = rf"of (?:{USER}'s|its) choice|\benemy\b"
FILLER = (
    rf"originating from (?:a point|{ITSELF})|(?:centered on|of) (?:a|that) point"
    r"|that starts its turn|and each object that isn't being worn or carried|and aware of it"
    r"|\b(?:one|each|any|creatures?|target|in|an?|that|the|this|is|area|line|cone|aura)\b|[ ,.]"
)
# Where the prose gives no area that can be drawn, the GM names the targets.
MOST_NAMED, FURTHEST_NAMED = 10, 120


def read_area(text: str) -> tuple[Fields, str] | None:
    """The first area in the text, and the words for it."""
    text = re.sub(r"(\d+-foot-wide), (\d+-foot-long)", r"\2, \1", text)
    matches = ((found, shape) for shape, pattern in AREAS if (found := find(pattern, text)))
    found, shape = min(matches, key=lambda pair: pair[0].start(), default=(None, ""))
    if found is None or int(found[1]) < 5:
        return None
    width = {"width": int(found[2])} if found.lastindex == 2 else {}
    return {"shape": shape, "size": int(found[1]), **width}, found[0]


def read_targets(who: str, setting: str) -> tuple[Fields, bool]:
    """The deed's fields, and whether they say all that `who` does.

    `setting` is the prose before the save, where an older stat block gives the area.
    """
    only: Fields = {}
    rest = who
    for pattern, read in LIMITS:
        if found := find(pattern, rest):
            only |= read(found)
            rest = rest.replace(found[0], "")
    several = not start(r"one\b|it\b|(?:if )?the (?:target|triggering|creature with)", who)
    fields: Fields = (
        _place(who, setting, several=several) if not find("'s space$", who) else {"reach": 5}
    )
    if "area" in fields:
        rest = rest.replace((read_area(who) or ({}, ""))[1], "")
        if find(CHOICE, who):
            fields["area"]["affects"] = "foes"
    else:
        count = start(rf"up to ({NUMBER})", who)
        fields["targets"] = read_number(count[1]) if count else MOST_NAMED if several else 1
        fields["sight"] = bool(find(SIGHT, who))
    placed = bool(fields.keys() & {"area", "range", "reach"})
    if not placed:
        # A creature that the user holds can be as far away as the user's longest reach.
        fields["range"] = FURTHEST_NAMED
    rest = re.sub("|".join((WITHIN, SIGHT, CHOICE, FILLER)), "", rest, flags=re.IGNORECASE)
    return fields | ({"only": only} if only else {}), not rest and (placed or "from_user" in only)


def _place(who: str, setting: str, *, several: bool) -> Fields:
    refers_back = not several or find(r"(?:that|the|this) (?:area|line|cone|aura|point)", who)
    text = f"{who} {setting}" if refers_back else who
    within = find(WITHIN, text)
    if several and (area := read_area(text)):
        placed = within and area[0]["shape"] in ("sphere", "cube")
        if area[0]["shape"] == "sphere" and not placed:
            return {}
        return {"area": area[0]} | ({"range": int(within[1])} if within and placed else {})
    if within is None:
        return {}
    if find(f"{WITHIN} of that point", who) and (far := find(WITHIN, setting)):
        return {"area": {"shape": "sphere", "size": int(within[1])}, "range": int(far[1])}
    feet = int(within[1])
    if several and start("each|any", who):
        around_user = not find(rf"within \d+ {FEET} of (?:that|the target|a )", text)
        return {"area": {"shape": "emanation", "size": feet}} if around_user else {}
    return {"reach" if feet <= 5 else "range": feet}
