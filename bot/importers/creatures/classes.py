"""What a fifth edition character has by class and level, for files that only imply it."""

import math
import re
from collections.abc import Iterable

from bot.importers.creatures.reading import Reading
from bot.importers.creatures.weapons import weapon_named
from rules.state.stat_block import StatBlock
from rules.words import fold, listed

PACT_MAGIC = "Pact Magic"
# The features that matter in a fight, with the level that gives each.
FEATURES: dict[str, dict[str, int]] = {
    "artificer": {},
    "barbarian": {"Rage": 1, "Reckless Attack": 2, "Extra Attack": 5},
    "bard": {"Bardic Inspiration": 1},
    "cleric": {},
    "druid": {},
    "fighter": {"Second Wind": 1, "Action Surge": 2, "Extra Attack": 5},
    "monk": {"Martial Arts": 1, "Extra Attack": 5, "Evasion": 7},
    "paladin": {"Lay On Hands": 1, "Extra Attack": 5},
    "ranger": {"Extra Attack": 5},
    "rogue": {"Sneak Attack": 1, "Cunning Action": 2, "Uncanny Dodge": 5, "Evasion": 7},
    "sorcerer": {},
    "warlock": {PACT_MAGIC: 1},
    "wizard": {},
}
ALWAYS_PREPARED = {"paladin": ("Divine Smite", 2), "ranger": ("Hunter's Mark", 1)}
# The level at which each weapon is mastered.
MASTERIES = {
    "barbarian": (1, 1, 4, 10),
    "fighter": (1, 1, 1, 4, 10, 16),
    "paladin": (1, 1),
    "ranger": (1, 1),
    "rogue": (1, 1),
}
PROGRESSIONS = {
    **dict.fromkeys(("bard", "cleric", "druid", "sorcerer", "wizard"), "full"),
    **dict.fromkeys(("artificer", "paladin", "ranger"), "half"),
    "warlock": "pact",
}
DIVISORS = {"full": 1, "half": 2, "artificer": 2, "third": 3}
# For each level of spell, the caster level at which each of its slots is gained.
SLOTS = (
    (1, 1, 2, 3),
    (3, 3, 4),
    (5, 5, 6),
    (7, 8, 9),
    (9, 10, 18),
    (11, 19),
    (13, 20),
    (15,),
    (17,),
)
# Sheets list these among the features, but they are already in the figures.
NOT_FEATURES = re.compile(
    r"ability score.*|age|alignment|core \w+ traits|creature type|darkvision|equipment|hit points"
    r"|languages|proficiencies|size|speed|spellcasting|\w+ subclass"
)
POTION = "Potion of Healing"
PACT_SLOTS = (1, 2, 11, 17)


def read_classes(text: str) -> dict[str, int]:
    """From `Fighter 3 / Rogue (Thief) 2`, or `Level 3 Fighter`."""
    names = re.findall("|".join(FEATURES), text.lower())
    levels = [int(level) for level in re.findall(r"(?<!\d)\d{1,2}(?!\d)", text)]
    return dict(zip(names, levels, strict=True)) if len(names) == len(levels) else {}


def spell_slots(casters: list[tuple[str, int]]) -> list[int]:
    """For the progression and the level of each class. Pact slots are added to the others."""
    shares = [(kind, level) for kind, level in casters if kind in DIVISORS]
    caster_level = sum(
        math.ceil(level / DIVISORS[kind])
        if kind != "third" or (len(shares) == 1 and level >= 3)
        else level // 3
        for kind, level in shares
    )
    slots = [sum(caster_level >= needed for needed in row) for row in SLOTS]
    if pact := sum(max(0, level) for kind, level in casters if kind == "pact"):
        slots[min(5, (pact + 1) // 2) - 1] += sum(pact >= needed for needed in PACT_SLOTS)
    return without_empty_levels(slots)


def without_empty_levels(slots: list[int]) -> list[int]:
    return slots[: max((level for level, count in enumerate(slots, 1) if count), default=0)]


def add_implied(reading: Reading) -> None:
    """Adds the features, attacks per action and masteries that go with its classes."""
    block, added = reading.block, []
    block.features = [name for name in block.features if not NOT_FEATURES.fullmatch(fold(name))]
    if any(fold(name).endswith(": two weapon fighting") for name in block.features):
        block.features.append("Two-Weapon Fighting")
    for name, level in block.classes.items():
        for feature, needed in FEATURES.get(name, {}).items():
            if level >= needed and fold(feature) not in map(fold, block.features):
                block.features.append(feature)
                added.append(feature)
        spell, needed = ALWAYS_PREPARED.get(name, ("", 0))
        if spell and level >= needed and fold(spell) not in map(fold, block.spells):
            block.spells.append(spell)
            added.append(spell)
    if added:
        reading.notes.append(f"Added for its class and level: {listed(added)}.")
    if "extra attack" in map(fold, block.features):
        fighter = block.classes.get("fighter", 0)
        block.attacks_per_action = 2 + (fighter >= 11) + (fighter >= 20)
    if not any(attack.mastery for attack in block.attacks):
        _assume_masteries(reading)
    if len(block.classes) > 1:
        _add_amounts(reading)
        _limit_pact_magic(reading)


def add_potions(block: StatBlock, gear: Iterable[tuple[str, int]]) -> None:
    """`gear` is each thing that it carries, with how many."""
    if count := sum(count for name, count in gear if fold(name) == fold(POTION)):
        block.features.append(f"{POTION} {count}")


def _add_amounts(reading: Reading) -> None:
    """A bare feature grows with the whole level, which is wrong with several classes."""
    block = reading.block

    def steps(name: str, *levels: int) -> int:
        return sum(block.classes.get(name, 0) >= level for level in levels)

    rages, winds = 1 + steps("barbarian", 1, 3, 6, 12, 17), 1 + steps("fighter", 1, 4, 10)
    amounts = {
        "action surge": ("fighter", steps("fighter", 2, 17)),
        "bardic inspiration": ("bard", f"1d{4 + 2 * steps('bard', 1, 5, 10, 15)}"),
        "lay on hands": ("paladin", 5 * block.classes.get("paladin", 0)),
        "martial arts": ("monk", f"1d{4 + 2 * steps('monk', 1, 5, 11, 17)}"),
        "rage": ("barbarian", f"{rages} (+{1 + steps('barbarian', 1, 9, 16)})"),
        "second wind": ("fighter", f"{winds} (+{block.classes.get('fighter', 0)})"),
        "sneak attack": ("rogue", f"{steps('rogue', *range(1, 20, 2))}d6"),
    }
    for index, feature in enumerate(block.features):
        owner, amount = amounts.get(fold(feature), ("", 0))
        if owner in block.classes:
            block.features[index] = f"{feature} {amount}"


def _limit_pact_magic(reading: Reading) -> None:
    """Pact Magic restores all of a sheet's slots, so it must go if some are another class's."""
    block = reading.block
    pact = spell_slots([("pact", block.classes.get("warlock", 0))])
    if pact and sum(block.slots) > sum(pact):
        block.features = [name for name in block.features if fold(name) != fold(PACT_MAGIC)]
        reading.notes.append(
            f"Its pact slots ({sum(pact)} of level {len(pact)}) are added to the others. After a "
            "short rest, the GM restores them with `/gm set`."
        )


def _assume_masteries(reading: Reading) -> None:
    block = reading.block
    count = sum(
        level >= needed
        for name, level in block.classes.items()
        for needed in MASTERIES.get(name, ())
    )
    weapons = [(attack, weapon_named(attack.name)) for attack in block.attacks]
    mastered = list({weapon.name: weapon for _, weapon in weapons if weapon}.values())[:count]
    for attack, weapon in weapons:
        attack.mastery = weapon.mastery if weapon and weapon in mastered else None
    if mastered:
        names = listed(f"{weapon.name.lower()} ({weapon.mastery})" for weapon in mastered)
        reading.notes.append(f"The file names no weapon masteries, so these are assumed: {names}.")
