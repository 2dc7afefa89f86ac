"""Reads an action that makes an attack roll or calls for a saving throw."""

import re
from copy import deepcopy
from dataclasses import replace

from rules.systems.fifth.bestiary.draft import Draft
from rules.systems.fifth.bestiary.older_wording import in_newer_wording
from rules.systems.fifth.bestiary.outcomes import is_sound, read_outcome
from rules.systems.fifth.bestiary.qualifiers import read_requirement
from rules.systems.fifth.bestiary.targets import read_area, read_targets
from rules.systems.fifth.bestiary.wording import (
    ABILITY,
    CREATURE_TYPES,
    FEET,
    TARGET,
    USER,
    Fields,
    NotUnderstood,
    every,
    find,
    read_ability,
    sentences,
    start,
    whole,
)

LABEL = re.compile(
    r"\b((?:Melee or Ranged|Melee|Ranged) Attack Roll|Hit or Miss|Hit|Miss|Failure or Success"
    r"|(?:First |Second )?Failure(?: by \d+ or More)?|Subsequent Failures|Success|Also"
    rf"|{ABILITY} Saving Throw): ?"
)
ATTACK = (
    r"(?P<bonus>[-+] ?\d{1,2})(?: to hit)?(?: \((?P<aside>[^)]*)\))?, "
    rf"(?:reach (?P<reach>\d{{1,3}}) {FEET})?(?:,? (?:or|and) )?"
    rf"(?:ranged? (?P<range>\d{{1,4}})(?: ft\.)?(?:/(?P<long>\d{{1,4}}))? {FEET})?"
    r"\.?,? ?(?P<who>.*)"
)
ONCE_A_ROUND = rf" ?{USER} can't take this action again until the start of its next turn\."
KIND = f"(?:{'|'.join(CREATURE_TYPES)})"
ALWAYS_FAILING = rf" \((?:(?:and )?{KIND}s?,? )+automatically fail the save\)$"
DRAIN = r"the target's hit point maximum decreases by an amount equal to the damage taken\."
# Opening words that only describe the action, or give an area that is read with its targets.
SCENERY = (
    rf"{USER} (?:magically )?(?:exhales|spits|breathes|emits|hurls|conjures a fiery) "
    rf"(?:(?!\b(?:if|and it|until)\b).)*"
    rf"|{USER} (?:beats its wings|explodes when it dies)|when {USER} dies, it explodes[\w ]*"
    rf"|{USER} targets one creature (?:that )?it can see within \d+ {FEET}(?: of it)?"
)

Part = tuple[str, str]


def read_roll(prose: str) -> Fields:
    """The deed's fields. `notes` lists what they leave out."""
    text = in_newer_wording(prose)
    setting, *labelled = (part.strip() for part in LABEL.split(text))
    parts = list(zip(labelled[::2], labelled[1::2], strict=True))
    if not parts:
        raise NotUnderstood
    (label, header), notes = parts[0], list[str]()
    if label.endswith("Attack Roll"):
        deed = _attack(header, notes)
    elif label.endswith("Saving Throw"):
        deed = _save(label, header, setting, notes)
    else:
        raise NotUnderstood
    notes[:0] = [
        f"{each}."
        for each in sentences(setting.removesuffix("Response—"))
        if not whole(SCENERY, each)
    ]
    draft = _read_parts(deed, parts[1:])
    if not is_sound(draft):
        draft = Draft(damage=draft.damage, notes=[_joined(parts[1:])])
    return deed | {
        "damage": draft.damage or None,
        "effects": draft.effects,
        "notes": notes + draft.notes,
    }


def _attack(header: str, notes: list[str]) -> Fields:
    found = whole(ATTACK, header)
    if found is None or not (found["reach"] or found["range"]):
        raise NotUnderstood
    deed: Fields = {"bonus": int(found["bonus"].replace(" ", ""))}
    for key, group in (("reach", "reach"), ("range", "range"), ("long_range", "long")):
        if found[group]:
            deed[key] = max(5, int(found[group]))
    if aside := found["aside"]:
        try:
            deed["advantage_if"] = read_requirement(aside.removeprefix("with Advantage if "))
        except NotUnderstood:
            notes.append(f"The attack roll is {aside}.")
    if found["who"] and not whole(r"one (?:target|creature)\.?", found["who"]):
        notes.append(f"Target: {found['who'].rstrip('.')}.")
    return deed


def _save(label: str, header: str, setting: str, notes: list[str]) -> Fields:
    found = whole(r"DC (\d{1,2})\b[,.]? ?(.*)", header)
    if found is None:
        raise NotUnderstood
    save: Fields = {"ability": read_ability(label), "dc": int(found[1])}
    who, *more = sentences(found[2]) or [""]
    if failing := find(ALWAYS_FAILING, who):
        save["fails"], who = every(KIND, failing[0]), who[: failing.start()]
    deed, understood = read_targets(who, setting)
    if not understood and who:
        notes.append(f"Targets: {who.removesuffix(', it')}.")
    elif read_area(setting) and "area" not in deed:
        notes.append(setting)
    notes += [f"{sentence}." for sentence in more]
    return deed | {"save": save}


def _read_parts(deed: Fields, parts: list[Part]) -> Draft:
    draft, understood = Draft(), True
    for index, (label, text) in enumerate(parts):
        save = draft.scope.get("save") or deed.get("save")
        if label.endswith("Saving Throw"):
            found = whole(r"DC (\d{1,2})\.", text)
            if not (found and understood and draft.expects_save and "bonus" in deed):
                draft.notes.append(_joined(parts[index:]))
                break
            draft.scope["save"] = {"ability": read_ability(label), "dc": int(found[1])}
            draft.expects_save = False
        elif label == "Hit" or (label in ("Failure", "First Failure") and save):
            draft, understood = _read_labelled(draft, "", text)
        elif label == "Second Failure" and understood and draft.last and "save_ends" in draft.last:
            draft.worsening = draft.last
            draft, understood = _read_labelled(draft, f"{label}: ", text)
            draft.worsening = None
        elif label.startswith("Failure by") and understood and "save" in deed:
            draft = _read_bad_failure(draft, label, text)
        elif label == "Failure or Success" and whole(DRAIN, text):
            draft.effects.append({"drain": "all"})
        elif label == "Success" and save:
            _read_success(draft, save, text)
        else:
            draft.notes.append(f"{label}: {text}".removeprefix("Also: "))
    return draft


def _read_labelled(draft: Draft, label: str, text: str) -> tuple[Draft, bool]:
    draft, understood = read_outcome(draft, text)
    if not understood:
        draft.notes[-1] = (label or ("On a failed save: " * ("save" in draft.scope))) + draft.notes[
            -1
        ]
    # A rider whose result is all left to the GM still has its save rolled.
    if "save" in draft.scope and not any("save" in effect for effect in draft.effects):
        draft.effects.append(dict(draft.scope))
    return draft, understood


def _read_bad_failure(draft: Draft, label: str, text: str) -> Draft:
    """For "Failure by 5 or More: While Poisoned, ...", which lasts as long as the poison does."""
    found = whole(r"while (\w+), (.*)", text)
    if found and draft.last and draft.last["name"] == found[1].lower() and "duration" in draft.last:
        trial = replace(deepcopy(draft), scope={"fails_by": int(label.split()[2])})
        trial, understood = read_outcome(trial, found[2])
        if understood and len(trial.given) == 1:
            trial.given[0].setdefault("duration", draft.last["duration"])
            return replace(trial, scope={})
    draft.notes.append(f"{label}: {text}")
    return draft


def _read_success(draft: Draft, save: Fields, text: str) -> None:
    if found := start(r"half damage(?: only)?(?:\.|, and) ?", text):
        save["half"] = True
    elif found := start(rf"{TARGET} is immune to [^.]+ for (?:the next )?24 hours\. ?", text):
        save["immune_after"] = True
    if rest := text[found.end() :] if found else text:
        draft.notes.append(f"Success: {rest}")


def _joined(parts: list[Part]) -> str:
    return " ".join(f"{label}: {text}" for label, text in parts)


def without_round_limit(text: str) -> tuple[str, bool]:
    """The text without its "can't take this action again", and whether it had that."""
    found = find(rf"(?: Failure or Success:)?{ONCE_A_ROUND}$", text)
    return (text[: found.start()], True) if found else (text, False)
