"""The fifth edition rules for `/help`, in our own words."""

from collections.abc import Iterator
from functools import cache

from rules.systems.fifth.features import FEATURES
from rules.systems.fifth.hits import MASTERY_HELP
from rules.systems.fifth.rests import RESTS
from rules.systems.fifth.spellbook import automated_spells
from rules.tactics.help import costs, index, one_each

ATTRIBUTION = (
    "This work includes material from the System Reference Document 5.2.1 (“SRD 5.2.1”) by Wizards "
    "of the Coast LLC, available at https://www.dndbeyond.com/srd. The SRD 5.2.1 is licensed under "
    "the Creative Commons Attribution 4.0 International License, available at "
    "https://creativecommons.org/licenses/by/4.0/legalcode. It has been reworded and turned into "
    "code and data here."
)
TERRAIN = {
    "difficult": "entering it costs double",
    "water": "entering it costs double",
    "cover": "crates or a low wall: difficult, and half cover against what crosses it",
    "obstacle": "a pillar or a boulder: stops movement, reach, sight and areas, and gives cover",
    "impassable": "a chasm: only flyers cross it",
    "smoke": "more than 10 ft of it cannot be seen through",
    "darkness": "those in it are unseen, except with darkvision",
}
EASY_PREY = "Attacks on it have advantage, and it fails Strength and Dexterity saves."
CONDITIONS = {
    "blinded": "It sees nobody: its attacks have disadvantage, and attacks on it advantage.",
    "charmed": "It cannot attack or harm whoever charmed it.",
    "deafened": "It hears nothing. The GM decides which checks that spoils.",
    "exhaustion": "Each level takes 2 off its d20 rolls and 5 ft off its speed, and the sixth "
    "kills. A long rest removes one.",
    "frightened": "While the source is in line of sight, its attacks and checks have disadvantage. "
    "It cannot move nearer to the source.",
    "grappled": "It cannot move, and has disadvantage against anyone but its grappler, who can "
    "drag it at half speed. `/5e escape` tries to end it.",
    "incapacitated": "It has no action, bonus action or reaction, and loses concentration.",
    "invisible": "Against those who cannot sense it, it has advantage and they have disadvantage. "
    "Spells that need sight cannot pick it.",
    "paralyzed": f"It is incapacitated and cannot move. {EASY_PREY} A hit from 5 ft is critical.",
    "petrified": f"It is incapacitated, cannot move, and takes half of all damage. {EASY_PREY}",
    "poisoned": "Its attacks and checks have disadvantage.",
    "prone": "Its attacks have disadvantage. Attacks on it have advantage from 5 ft, and "
    "disadvantage from further. It crawls at half speed, until `/5e stand`.",
    "restrained": "It cannot move. Its attacks and Dexterity saves have disadvantage, and attacks "
    "on it have advantage.",
    "stunned": f"It is incapacitated. {EASY_PREY}",
    "unconscious": f"It is incapacitated, prone and cannot move. {EASY_PREY} A hit from 5 ft is "
    "critical.",
    "burning": "It takes 1d4 fire as each of its turns starts. `/5e escape` puts it out.",
    "surprised": "It rolls initiative with disadvantage. Give it before `/encounter begin`.",
    "half cover": "It has +2 to AC and Dexterity saves, for cover that the map does not show.",
    "three-quarters cover": "It has +5 to AC and Dexterity saves, and can hide.",
}
QUICK = "your action, or a bonus action with Cunning Action"
COSTS = {
    "move": "feet of movement. A diagonal is 5 ft. Crawling, dragging and difficult ground each "
    "add as much again.",
    "attack": "your action, which holds several attacks with Extra Attack or a multiattack. After "
    "a light weapon, a second light weapon takes a bonus action.",
    "cast": "what the spell says, and a slot. You can spend one slot in a turn.",
    "use": "what the feature says. See `/help features`.",
    "dash": f"{QUICK}.",
    "disengage": f"{QUICK} or Nimble Escape.",
    "hide": f"{QUICK} or Nimble Escape.",
    **dict.fromkeys(("dodge", "assist", "escape", "search"), "your action."),
    "ready": "your action now, and your reaction later.",
    **dict.fromkeys(("grapple", "shove"), "one attack. The DC is 8 + Strength + proficiency."),
    "stand": "half of your speed, in movement.",
    **dict.fromkeys(("save", "check", "inspiration", "release"), "nothing."),
}
RULES = {
    "5e": "Fifth edition, enforced on the map.\n"
    "On your turn you have movement, an action and a bonus action, in any order: `/move`, "
    "`/attack`, `/5e cast`, `/5e use`, then `/end`. `/preview` shows a chance first. Saves, "
    "concentration and opportunity attacks roll by themselves, and `/orders` answers Shield and "
    "its like ahead.\n"
    "More: `/help` with `actions`, `advantage`, `conditions`, `spells`, `features`, `masteries`, "
    "`dying`, `homebrew`, `legendary`, `rests`, or the name of a spell or a weapon.\n"
    f"{ATTRIBUTION}",
    "no map": "With `grid:none`, `/move` names whom to go next to, or yourself to get away. Melee "
    "needs that, and any range will do. For an area, name all whom it catches, with commas.",
    "advantage": "Roll two d20s and keep the higher, or with disadvantage the lower. Any of each "
    "cancel out. The bot counts conditions, unseen attackers, long range, shooting with a foe "
    "within 5 ft, Dodge, Help and features. Each roll names its sources, and the map lists them "
    "for whoever is acting. For any other reason, add `roll:advantage` or `roll:disadvantage`.",
    "initiative": "Each piece rolls d20 + its initiative bonus as the fight begins. Allies who are "
    "next in the order share a turn, and monsters of one kind share a roll.",
    "bonus action": "You have one in each turn, for a spell or a feature that says so, or for an "
    "attack with a second light weapon.",
    "opportunity attack": "Cost: your reaction, which comes back as your turn starts.\n"
    "When a foe that you can see moves out of your reach, you make one melee attack on it first. "
    "`/5e disengage` avoids that. It is taken for you, unless `/orders` says otherwise.",
    "cover": "Half cover gives +2 to AC and Dexterity saves, and three-quarters cover +5. Total "
    f"cover allows no attack. Walls and terrain give it.\nAs terrain, {TERRAIN['cover']}.",
    "temp hp": "Temporary hit points are lost before real ones. They do not add up, and a long "
    "rest ends them.",
    "critical": "A natural 20 hits and rolls its damage dice twice. A natural 1 misses.",
    "concentration": "You keep up one such spell at a time. After damage you make a Constitution "
    "save, at DC 10 or half the damage. Being incapacitated ends it, and so does `/5e release`.",
    "dying": "At 0 hit points a player's piece falls unconscious, and a GM's dies. A death save "
    "rolls as each of its turns starts: three of 10 or more make it stable, and three below kill "
    "it. A 1 counts twice, and a 20 gives 1 hit point. Damage is a failure, and a critical two. "
    "Healing wakes it. Damage that goes past 0 by its whole maximum kills at once.",
    "areas": "An area takes the cells whose centres are inside it, and walls stop it. Aim a sphere "
    "or a cube at a cell or a piece, and a cone or a line toward one. A wall takes its middle, or "
    "its two ends with a comma between them. `/preview` draws it and names who is caught.",
    "legendary": "After each foe's turn, and once after the allies' turns that the GM ends, the "
    "GM is asked whether a legendary creature acts, and "
    "is told what a yes would do. To choose, answer `another` and give `/5e use` with `piece:`. "
    "`/orders always kind:legendary-action` saves the wait.",
    "homebrew": "Type an attack or a spell on one line, with commas between its terms:\n"
    "`Venom Whip: +5 to hit, reach 10, 1d4+3 slashing, DC 12 con save or poisoned for 1 round`\n"
    "`Ice Nova: level 2, range 60, sphere 10, dex save for half, 3d6 cold, +1d6 per level`\n"
    "Other terms: `cantrip`, `spell attack`, `bonus action`, `touch`, `heals 2d4`, "
    "`plus modifier`, "
    "`temp hp 5`, `3 targets`, `3 rays`, `push 10`, `teleport 30`, `save ends`, `escape DC 12`, "
    "`wis save or 1d8 necrotic`, `blinded until the end of its next turn`, "
    "`magical` (Magic Resistance helps with its saves), "
    "`concentration`, `recharge 5`, `2/day`, `1/rest`, a mastery, `finesse`, `light`, and last of "
    "all `GM: whatever is left to them`.",
}


def _spell_lines() -> Iterator[str]:
    spells = automated_spells().values()
    for level in sorted({spell.level or 0 for spell in spells}):
        names = ", ".join(spell.name for spell in spells if spell.level == level)
        yield f"{f'Level {level}' if level else 'Cantrips'}: {names}"


@cache
def topics() -> dict[str, str]:
    sentences = {name.lower(): f"{text}." for name, text in (FEATURES | MASTERY_HELP).items()}
    others = "Any other spell spends its slot, and the post says what is left to the GM."
    named = one_each(CONDITIONS | sentences)
    return {
        **named,
        **costs(COSTS),
        **RULES,
        "prone": f"{named['prone']}\nCost: nothing, to drop prone yourself.",
        "opportunity": RULES["opportunity attack"],
        "death save": RULES["dying"],
        **{f"{kind} rest": f"{text}. The GM gives `/gm rest`." for kind, text in RESTS.items()},
        "conditions": index(CONDITIONS),
        "features": index(FEATURES),
        "masteries": index(MASTERY_HELP),
        "rests": f"The GM gives `/gm rest`.\n{index(RESTS)}",
        "spells": "\n".join(["These need no GM.", *_spell_lines(), others]),
    }
