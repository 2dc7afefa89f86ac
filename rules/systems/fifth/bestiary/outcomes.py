"""Reads what a hit or a failed save does, a sentence at a time.

A sentence is applied whole or not at all, so that no effect is parted from its "if" or its "until".
After one that is not understood, the rest is left to the GM too, since it may depend on that one.
"""

from copy import deepcopy

from rules.systems.fifth.bestiary import penalties  # noqa: F401 (it adds to CLAUSES)
from rules.systems.fifth.bestiary.clauses import CLAUSES
from rules.systems.fifth.bestiary.draft import HINDRANCES, Draft
from rules.systems.fifth.bestiary.qualifiers import DURATION, read_duration, read_requirement
from rules.systems.fifth.bestiary.wording import (
    CONDITION,
    DAMAGE,
    TARGET,
    USER,
    NotUnderstood,
    read_damage,
    sentences,
    start,
    whole,
)

JOINER = r"(?:[,;]? and |[,;] |,? but |$)"
# Damage that nothing qualifies: what follows it is a new clause, or another amount.
SURE_DAMAGE = rf"{DAMAGE}(?=$|,? and |(?:,? |—)(?:or|plus) )"
DURING = (
    rf"while (?:it has the |{USER} is )?(?P<name>{CONDITION}|cursed|wounded|swallowed|attached)"
    r"(?: condition| in this way)?, "
    r"|until (?:the|this) (?P<noun>grapple|poison|curse) ends, "
    r"|(?=an? (?P<inside>swallowed|engulfed) (?:creature|target) )"
)
STATUS_NAMES = {
    "grapple": "grappled",
    "poison": "poisoned",
    "curse": "cursed",
    "attached": "clung to",
}
STABLE_AT_ZERO = (
    r"if (?:this damage reduces the target|the target is reduced) to 0 hit points"
    r"(?: by this attack)?, the target becomes stable(?:, and| but) "
)
# One clause with its "if" after it. With two clauses, the "if" might be for either.
LATE_IF = r"((?:(?! and )[^,;])+) if ([^,;]+)"
# An end that only the GM can judge, like "until the web is destroyed".
JUDGED_END = r"(.*? (?:condition|is cursed for \d+ hours))(?: or)? (until (?:the|it) .*)"


def read_outcome(draft: Draft, text: str) -> tuple[Draft, bool]:
    """The draft with the text added, and whether all of the text was understood."""
    left = sentences(text)
    if left and (found := start(SURE_DAMAGE, left[0])):
        left[0] = _leading_damage(draft, read_damage(found[0]), left[0][found.end() :])
    for index, sentence in enumerate(left):
        try:
            draft = _with_sentence(draft, sentence)
        except NotUnderstood:
            rest = ". ".join(left[index:])
            draft.notes.append(f"{rest[0].upper()}{rest[1:]}.")
            return draft, False
    return draft, True


def _leading_damage(draft: Draft, damage: str, rest: str) -> str:
    """Adds the damage and any alternative to it. Returns what follows them in the sentence."""
    either = whole(rf"(?:,? |—)(or|plus) ({DAMAGE}),? if (.+?)(?:—plus ({DAMAGE}))?", rest)
    always = f" + {read_damage(either[4])}" if either and either[4] else ""
    if draft.scope:
        draft.add(damage=damage + always)
    else:
        draft.damage = damage + always
    if either and not draft.scope:
        try:
            when = read_requirement(either[3])
        except NotUnderstood:
            return rest.lstrip(", —")
        instead = either[1].lower() == "or"
        other = read_damage(either[2]) + (always if instead else "")
        draft.effects.append({"when": when, "damage": other, "instead": instead})
        return ""
    return rest.lstrip(", —").removeprefix("and ")


def _with_sentence(draft: Draft, sentence: str) -> Draft:
    try:
        return _read_sentence(deepcopy(draft), sentence)
    except NotUnderstood:
        if found := whole(LATE_IF, sentence):
            return _read_sentence(deepcopy(draft), f"If {found[2]}, {found[1]}")
        judged = whole(JUDGED_END, sentence)
        if not judged or start(r"until the (?:start|end)\b", judged[2]):
            raise
        draft = _read_sentence(deepcopy(draft), judged[1])
        draft.notes.append(f"It is {draft.current()['name']} {judged[2]}.")
        return draft


def _read_sentence(draft: Draft, sentence: str) -> Draft:
    draft.start_sentence()
    rest = _read_opening(draft, sentence)
    while rest:
        rest = _read_clause(draft, rest)
    lasting = [status for status in draft.given if status["name"] not in ("prone", "grappled")]
    # In "is blinded and can't take reactions until ...", the end may be meant for both.
    if lasting and "duration" in lasting[-1] and "duration" not in lasting[0]:
        raise NotUnderstood
    return draft


def _read_opening(draft: Draft, sentence: str) -> str:
    """Reads an opening "If ...," or "While ...,", and returns the rest."""
    if not draft.scope and (found := start(STABLE_AT_ZERO, sentence)):
        draft.effects.append({"outcome": "stable_at_zero"})
    elif found := start(r"if ([^,]+), ", sentence):
        draft.when, draft.test = read_requirement(found[1]), f"if {found[1]}"
    elif found := start(rf"otherwise, |{TARGET} otherwise ", sentence):
        before = draft.effects[-1].get("when", {}) if draft.effects else {}
        if before.keys() != {"max_hp"}:
            raise NotUnderstood
        draft.when = {"min_hp": before["max_hp"] + 1}
    elif found := start(DURING, sentence):
        word = (found["name"] or found["noun"] or found["inside"]).lower()
        draft.during = draft.named(STATUS_NAMES.get(word, word))
    elif found := start(rf"({DURATION}), ", sentence):
        draft.duration = read_duration(found[1])
    return sentence[found.end() :] if found else sentence


def _read_clause(draft: Draft, text: str) -> str:
    for pattern, read in CLAUSES:
        if found := start(rf"(?:{pattern}){JOINER}", text):
            read(draft, found)
            if lasts := found.groupdict().get("lasts"):
                if draft.during is not None:
                    raise NotUnderstood
                draft.current()["duration"] = read_duration(lasts)
            return text[found.end() :]
    raise NotUnderstood


def is_sound(draft: Draft) -> bool:
    """False if a penalty was given that nothing would ever end."""
    statuses = (effect["status"] for effect in draft.effects if "status" in effect)
    return all("duration" in s or "save_ends" in s for s in statuses if s["name"] in HINDRANCES)
