"""A character from D&D Beyond's PDF, or from the fillable 2014 sheet.

Only the boxes named here are used, so a player's name and backstory go no further.
"""

import re
from functools import partial

from bot.importers.creatures import classes, phrases
from bot.importers.creatures.pdf_attacks import read_attacks
from bot.importers.creatures.pdf_fields import read_fields
from bot.importers.creatures.pdf_form import Form
from bot.importers.creatures.reading import Creature, Reading
from rules.refusals import Unreadable
from rules.state.stat_block import ABILITIES, ABILITY_NAMES, SKILLS, Ability, StatBlock, modifier
from rules.words import clipped, fold, quoted

# The fillable sheet numbers its boxes of slots from 19, for level 1.
FIRST_SLOT_BOX = 19
MOST_GEAR = 100
FEATURE_BOXES = r"featurestraits\d+|featuresandtraits|feat\+traits"
DEFENSE = re.compile(r"(resistance|immunit|vulnerabilit)[a-z]*\W*", re.IGNORECASE)


def pdf_sheet_in(data: bytes) -> list[Creature]:
    form = Form(read_fields(data))
    if not (form.text("ac") or form.text("maxhp", "hpmax")):
        raise Unreadable(
            "That PDF's form has no AC or hit points where they are expected. D&D Beyond's export "
            "and the fillable 2014 character sheet can be read, once they are filled in."
        )
    return [Creature(form.text("charactername"), partial(_read, form))]


def _read(form: Form) -> Reading:
    reading = Reading(block := StatBlock(name=form.text("charactername"), is_character=True))
    number = partial(form.number, reading)
    _read_level(reading, form.text("classlevel"))
    block.ac, block.hp = number("AC", "ac"), number("hit points", "maxhp", "hpmax")
    block.initiative = number("initiative", "init", "initiative")
    block.proficiency = number("proficiency bonus", "profbonus")
    block.passive_perception = number("passive Perception", "passive", "passive1")
    phrases.read_type(block, form.text("size"))
    phrases.read_speeds(reading, re.sub(r"\) (?=\d)", "), ", form.text("speed")))
    phrases.read_senses(block, form.text("additionalsenses"))
    _read_abilities(reading, form)
    _read_defenses(block, form.text("defenses"))
    features = "\n".join(form.matching(FEATURE_BOXES))
    block.features = _features(features)
    _read_spells(reading, form)
    read_attacks(reading, form, "\n".join([features, *form.matching(r"actions\d")]))
    classes.add_implied(reading)
    gear = ((form.text(f"eqname{row}"), form.text(f"eqqty{row}")) for row in range(MOST_GEAR))
    classes.add_potions(block, ((n, int(q)) for n, q in gear if re.fullmatch("[0-9]{1,2}", q)))
    return reading


def _read_level(reading: Reading, text: str) -> None:
    reading.block.classes = classes.read_classes(text)
    levels = [int(level) for level in re.findall(r"(?<!\d)\d{1,2}(?!\d)", text)]
    reading.block.level = sum(levels) or None
    if text and not reading.block.classes:
        reading.left_out.append(f"the features of the class {quoted(text)}")


def _read_abilities(reading: Reading, form: Form) -> None:
    block = reading.block
    for ability in ABILITIES:
        _read_score(reading, form, ability)
        name = ABILITY_NAMES[ability]
        if (save := form.number(reading, f"{name} save", f"st{name.lower()}")) is not None:
            block.saves[ability] = save
    for skill in SKILLS:
        boxes = skill.replace(" ", ""), skill.split()[0]
        if (bonus := form.number(reading, skill, *boxes)) is not None:
            block.skills[skill] = bonus


def _read_score(reading: Reading, form: Form, name: Ability) -> None:
    """People put the score in either of its two boxes, and the modifier in the other."""
    boxes = name, f"{name}mod"
    numbers = {box: form.number(reading, name.upper(), box) for box in boxes}
    given = [number for number in numbers.values() if number is not None]
    scores = [n for box, n in numbers.items() if n and form.text(box)[0] not in "+-"]
    if scores and (len(given) == 2 or max(scores) > 5):
        score = reading.block.scores[name] = max(scores)
        given.remove(score)
        if given and given[0] != modifier(score):
            reading.notes.append(
                f"{name.upper()} {score} does not give {given[0]:+}. The score is used."
            )
    elif given:
        score = reading.block.scores[name] = max(1, 10 + 2 * given[0])
        reading.derived.append(f"{name.upper()} {score} (from its modifier)")


def _read_defenses(block: StatBlock, text: str) -> None:
    """From `Resistances - Fire, Poison Immunities - Disease`."""
    _, *parts = DEFENSE.split(text)
    for kind, names in zip(parts[::2], parts[1::2], strict=True):
        if fold(kind) == "immunit":
            phrases.read_immunities(block, names)
        else:
            held = block.resistances if fold(kind) == "resistance" else block.vulnerabilities
            held += phrases.defenses(names)


def _features(text: str) -> list[str]:
    """D&D Beyond writes `* Second Wind • PHB 72`. People write a list, or `Name: what it does`."""
    if "===" in text:
        names = re.findall(r"(?m)^ ?\* ?([^•\n]+)", text)
    else:
        starts = (re.split(r"[:.(]| [-–—] ", line)[0] for line in text.splitlines())
        names = [name for start in starts for name in re.split("[,;]", start)]
    # The choice of a fighting style is written under or after its heading.
    names += re.findall(r"(?i)two.weapon fighting", text)[:1]
    names = [re.sub(r"^[-•\d: ]+| \d+d\d+$", "", phrases.plain(name)) for name in names]
    return list(dict.fromkeys(n for n in names if 0 < len(n.split()) <= 5 and len(n) <= 40))


def _read_spells(reading: Reading, form: Form) -> None:
    block, number = reading.block, partial(form.number, reading)
    # Names come with notes, as in `Thunderwave (CON DC 12)` and `Alarm [R]`.
    written = form.matching(r"spellname\d+|spells\d+")
    names = (re.split(r"[(\[:,;]| - ", phrases.plain(name))[0].strip() for name in written)
    block.spells = list(dict.fromkeys(clipped(n, 60) for n in names if n[:1].isalpha()))
    block.spell_dc = number("spell save DC", "spellsavedc0", "spellsavedc2", "spellsavedc")
    block.spell_attack = number("spell attack", "spellatkbonus0", "spellatkbonus2", "spellatkbonus")
    casting = form.text("spellcastingability0", "spellcastingability2", "spellcastingability")
    if (ability := phrases.ability_named(casting[:3])) and ability in block.scores:
        block.spell_mod = modifier(block.scores[ability])
    elif block.spell_dc and (block.proficiency or block.level):
        proficiency = block.proficiency or phrases.proficiency_at(block.level or 1)
        block.spell_mod = block.spell_dc - 8 - proficiency
        reading.derived.append(f"spellcasting modifier {block.spell_mod:+}")
    if block.spells and block.spell_dc is None and block.spell_mod is None:
        reading.notes.append("The sheet gives no spell save DC or spellcasting ability.")
    block.slots = _slots(reading, form)
    if not block.slots:
        casters = [(classes.PROGRESSIONS.get(n, ""), level) for n, level in block.classes.items()]
        block.slots = classes.spell_slots(casters)
        reading.derived += ["spell slots"] * bool(block.slots)


def _slots(reading: Reading, form: Form) -> list[int]:
    slots = []
    for level in range(1, 10):
        # Like `3 Slots OOO | 2 Pact OO`.
        counts = re.findall(r"(?i)\b(\d) ?(?:slot|pact)", form.slot_headers.get(level, ""))
        box = f"slotstotal{FIRST_SLOT_BOX + level - 1}"
        slots.append(sum(map(int, counts)) or form.number(reading, "spell slots", box) or 0)
    return classes.without_empty_levels(slots)
