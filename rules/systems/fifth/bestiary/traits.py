"""Reads the traits that the rules automate. Any other stays a note for the GM."""

from rules.state.stat_block import Entry
from rules.systems.fifth.bestiary.actions import finished, read_action, read_heading
from rules.systems.fifth.bestiary.wording import (
    DAMAGE,
    DAMAGE_TYPE,
    USER,
    Fields,
    NotUnderstood,
    every,
    find,
    read_damage,
    sentences,
    start,
    whole,
)

# Each with words that its text must have, since other books reuse a name for another rule.
FEATURES = {
    "Pack Tactics": r"advantage on (?:an )?attack rolls? against a creature if at least one",
    "Magic Resistance": r"advantage on saving throws against spells",
    "Flyby": r"provoke (?:an )?opportunity attacks? when it flies",
    "Nimble Escape": r"the disengage or hide action",
    "Cunning Action": r"the dash, disengage, or hide action",
    "Undead Fortitude": r"5 (?:plus|\+) the damage taken",
    "Evasion": r"takes no damage if it succeeds",
}
REGAINS = (
    rf"{USER} regains (\d{{1,3}}) hit points at the start of (?:each of its turns|its turn)"
    r"( if it has at least 1 hit point)?"
)
STOPPED_BY = (
    rf"if {USER} takes ({DAMAGE_TYPE}(?:(?: damage)? or {DAMAGE_TYPE})*) damage, "
    rf"this trait doesn't function (?:on|at the start of) {USER}'s next turn"
)
# The rules do this for any Regeneration that some damage stops.
DIES_ONLY = rf"{USER} dies only if it starts its turn with 0 hit points and doesn't regenerate"
HARMFUL_AURA = (
    rf"at the end of each of {USER}'s turns, each creature( of {USER}'s choice)? "
    rf"in a (\d{{1,2}})-foot emanation originating from {USER} takes ({DAMAGE})"
    rf"(?: unless {USER} has the incapacitated condition)?\.(.*)"
)


def read_feature(entry: Entry) -> tuple[str, str]:
    """The entry as one of a sheet's `features`, and any of its prose that this leaves out."""
    heading = read_heading(entry)
    name = heading["name"]
    if name in FEATURES and find(FEATURES[name], entry.text):
        return name, ""
    if name == "Legendary Resistance" and "uses" in heading:
        return f"{name} {heading['uses']}", " ".join(heading["notes"])
    first, *rest = sentences(entry.text) or [""]
    if name == "Regeneration" and (found := whole(REGAINS, first)):
        stopped = whole(STOPPED_BY, rest[0]) if rest else None
        if stopped or not rest:
            types = f" ({', '.join(every(DAMAGE_TYPE, stopped[1]))})" if stopped else ""
            left = (each for each in rest[1:] if not whole(DIES_ONLY, each))
            return f"{name} {found[1]}{types}", " ".join(f"{each}." for each in left)
    raise NotUnderstood


def read_triggered(entry: Entry) -> Fields:
    """A trait that happens by itself. Nobody chooses to use it, so all must be understood."""
    if found := whole(HARMFUL_AURA, entry.text):
        area = {
            "shape": "emanation",
            "size": int(found[2]),
            "affects": "foes" if found[1] else "all",
        }
        deed = {"area": area, "damage": read_damage(found[3]), "notes": [found[4].strip()]}
        return finished(read_heading(entry) | deed | {"cost": "free", "trigger": "turn_end"})
    deed = read_action(entry)
    if "save" in deed and "area" in deed and "Targets:" not in deed.get("note", ""):
        if start(rf"{USER} explodes when it dies\.|when {USER} dies, it explodes", entry.text):
            return deed | {"cost": "free", "trigger": "death"}
        if "note" not in deed and find(r"any creature that starts its turn", entry.text):
            return deed | {"cost": "free", "trigger": "aura"}
    if "save" in deed:
        # The GM uses it when its moment comes, and the dice are then rolled as for any action.
        return deed | {"cost": "free"}
    raise NotUnderstood


def attack_advantage(entry: Entry) -> Fields:
    """For a trait that gives advantage on all its attacks, the test that it depends on."""
    if whole(rf"while bloodied, {USER} has advantage on attack rolls\.", entry.text):
        return {"user_bloodied": True}
    hurt = "any creature that doesn't have all its hit points"
    if whole(rf"{USER} has advantage on attack rolls against {hurt}\.", entry.text):
        return {"wounded": True}
    raise NotUnderstood
