"""Makes a deed of any spell of the source, for those that are not written out as data.

Only what surely happens as the spell is cast is applied. Other dice are rolled for the GM, other
areas are drawn, and the note points to the rest.
"""

import re
from functools import cache
from textwrap import shorten

from rules.systems.fifth.bestiary import srd
from rules.systems.fifth.bestiary.qualifiers import TIME, read_rounds
from rules.systems.fifth.bestiary.records import SpellRecord
from rules.systems.fifth.bestiary.spell_rolls import read_first_roll
from rules.systems.fifth.bestiary.targets import read_area
from rules.systems.fifth.bestiary.wording import (
    DAMAGE,
    DAMAGE_TYPE,
    DICE,
    NUMBER,
    Fields,
    find,
    read_amount,
    read_damage,
    read_number,
    sentences,
    start,
    whole,
)
from rules.systems.fifth.effects import Deed

UPGRADE = r" (?:Using a Higher-Level Spell Slot|Cantrip Upgrade)\. "
# Their first roll comes later than the casting, or depends on a choice that the caster makes.
NOT_AT_ONCE = {
    "Arcane Hand", "Conjure Celestial", "Control Water", "Dragon's Breath", "Earthquake",
    "Glyph of Warding", "Symbol", "Detect Thoughts", "Scrying", "Planar Binding", "Imprisonment",
    "Storm of Vengeance", "Meteor Swarm", "Fire Storm", "Telekinesis", "Call Lightning", "Tsunami",
}  # fmt: skip
# A failed save surely gives this condition for as long as the spell lasts.
LASTING_CONDITIONS = {"Black Tentacles": "restrained", "Fear": "frightened"}
# The prose gives these areas late, or in words of its own. A wall of panels is laid in a line.
AREAS = {
    "Call Lightning": ("sphere", 5), "Earthquake": ("sphere", 100), "Flaming Sphere": ("cube", 5),
    "Plant Growth": ("sphere", 100), "Reverse Gravity": ("sphere", 50),
    "Wall of Force": ("wall", 100), "Wall of Ice": ("wall", 100), "Wall of Stone": ("wall", 100),
}  # fmt: skip
STEP = r"(?:for each spell slot level above \d\.|when you reach levels 5 .*)"
# Where several rolls grow, the first that is named is also the first in the spell's text.
MORE_DICE = (
    rf"(?P<what>[^.]*?(?:damage|healing)[^.]*?) increases? by (?P<dice>{DICE}) "
    rf"(?P<others>and [^.]*? )?{STEP}(?P<after> .+)?"
)
GROUND = r"Difficult Terrain|Obscured|Cover\b|blocks line of sight"
LONGEST_GIST, FURTHEST = 220, 9999


@cache
def spell_deed(name: str) -> Deed:
    """For a name as `find_spell` gives it."""
    spell = srd.spells()[name]
    text, upgrade = [*re.split(UPGRADE, spell.description, maxsplit=1), ""][:2]
    deed, prose = _heading(spell), sentences(text)
    _place(deed, spell, text)
    rest = None if name in NOT_AT_ONCE or name in AREAS else read_first_roll(deed, prose)
    _add_dice(deed, ". ".join(rest[:2]) if rest is not None and "damage" in deed else text)
    if name in LASTING_CONDITIONS:
        deed["effects"] = [{"status": {"name": LASTING_CONDITIONS[name]}}]
    scales = _read_scaling(deed, upgrade) if upgrade else True
    notes = [] if _takes_one_action(spell) else [f"Casting time: {spell.casting_time}."]
    if rest is not None and "zone" in deed:
        # What the area does to sight and movement is often said before its save.
        rest = [*(each for each in prose if each not in rest and find(GROUND, each)), *rest]
    if rest := prose if rest is None else rest:
        gist = ". ".join(rest).replace("It does so", "It saves") + "."
        notes.append(shorten(gist, LONGEST_GIST, placeholder="…"))
    if not scales:
        rest_of = "The rest of what" if "scaling" in deed else "What"
        notes.append(f"{rest_of} a higher level adds is not applied.")
    if notes:
        deed["note"] = " ".join([*notes, f"See `/help {name}`."])
    return Deed.model_validate(deed)


def _add_dice(deed: Fields, text: str) -> None:
    """The first dice that are left to the GM."""
    dice = find(rf"({DICE})\b(?! ×)", text)
    if dice and (damage := start(DAMAGE, text[dice.start() :])):
        deed["roll"] = read_damage(damage[0])
    elif dice:
        deed["roll"] = read_amount(dice[1])


def _takes_one_action(spell: SpellRecord) -> bool:
    return spell.casting_time in ("Action", "Action or Ritual", "Bonus Action")


def _heading(spell: SpellRecord) -> Fields:
    costs = {"Bonus": "bonus_action", "Reaction,": "reaction"}
    deed: Fields = {"name": spell.name, "level": spell.level}
    deed["cost"] = costs.get(spell.casting_time.split()[0], "action")
    deed["concentration"] = spell.duration.startswith("Concentration")
    if lasts := find(TIME, spell.duration):
        deed["rounds"] = read_rounds(lasts[0])
    if spell.range == "Touch":
        deed["reach"] = 5
    elif spell.range != "Self":
        feet = whole(r"(\d+) feet", spell.range)
        deed["range"] = int(feet[1]) if feet else FURTHEST
    return deed


def _place(deed: Fields, spell: SpellRecord, text: str) -> None:
    """Gives it its area, or else the number of its targets."""
    if spell.name in AREAS:
        deed["area"] = dict(zip(("shape", "size"), AREAS[spell.name], strict=True))
        if "rounds" in deed and spell.name != "Call Lightning":
            deed["zone"] = {"triggers": [], "duration": {"rounds": deed["rounds"]}}
        return
    opening = ". ".join(sentences(text)[:3])
    wall = find(r"\bwall\b[^.]*? up to (\d+) feet long", text)
    found = ({"shape": "wall", "size": int(wall[1])}, wall[0]) if wall else read_area(opening)
    # "No larger than a 10-foot Cube" is the size of an object, not an area on the map.
    if found and not find(
        rf"(?:than|fit (?:in|within|inside)|fits within) an? {re.escape(found[1])}", opening
    ):
        area = found[0]
        own = area["shape"] in ("cone", "line", "emanation")
        if own == (spell.range == "Self") or area["shape"] == "cube":
            deed["area"] = area | {
                "affects": "foes" if find("creature of your choice in", text) else "all"
            }
            if "reach" in deed:
                deed["range"] = deed.pop("reach")
            if "rounds" in deed and area["shape"] not in ("cone", "line"):
                deed["zone"] = {"triggers": [], "duration": {"rounds": deed["rounds"]}}
            return
    if count := find(rf"up to ({NUMBER}) (?:willing |falling )?creatures", opening):
        deed["targets"] = read_number(count[1])
    elif "range" in deed and find(r"each creature|creatures of your choice|any number of", opening):
        deed["targets"] = 30


def _read_scaling(deed: Fields, upgrade: str) -> bool:
    """False if some of what higher levels do is left to the GM."""
    if more := whole(MORE_DICE, upgrade):
        keys = _dice_that_grow(deed, more["what"])
        if keys:
            deed["scaling"] = {key: _of_type(more["dice"], deed[key]) for key in keys}
        other_dice = more["others"] or find("both types", more["what"])
        return bool(keys) and not (other_dice or more["after"])
    if "area" not in deed and whole(rf"you can target one additional \w+ {STEP}", upgrade):
        deed["scaling"] = {"targets": 1}
        return True
    wider = whole(rf"the sphere's radius increases by (\d+) feet {STEP}", upgrade)
    if wider and "area" in deed:
        deed["scaling"] = {"size": int(wider[1])}
        return True
    return False


def _dice_that_grow(deed: Fields, what: str) -> list[str]:
    """Which of its `damage` and its `roll` are meant by words like `the Cold damage`."""
    keys: list[str] = [key for key in ("damage", "roll") if key in deed and " + " not in deed[key]]
    if kind := find(DAMAGE_TYPE, what):
        return [key for key in keys if find(kind[0], deed[key])]
    return keys[:1] if find("initial damage", what) else keys


def _of_type(dice: str, base: str) -> str:
    """`1d6` with the damage type of `2d6 fire`."""
    return " ".join([dice, *base.split()[1:]])


def describe_spell(name: str) -> str:
    spell = srd.spells()[name]
    kind = (
        f"level {spell.level} {spell.school.lower()}"
        if spell.level
        else f"{spell.school.lower()} cantrip"
    )
    return (
        f"{name}: {kind}\n"
        f"Casting time: {spell.casting_time} · Range: {spell.range} · Duration: {spell.duration}\n"
        f"{spell.description}"
    )
