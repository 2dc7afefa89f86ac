"""The icons that a piece can have, and the words in a name that suggest each."""

import difflib
import re
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator

from rules.words import fold, listed

CALLINGS = {
    "fighter": "warrior soldier guard veteran mercenary shieldmen swordsmen gladiator",
    "knight": "paladin champion templar sir dame",
    "archer": "ranger scout hunter bowman bowmen slinger lookout sniper",
    "crossbow": "crossbowman crossbowmen arbalest",
    "rogue": "thief assassin cutthroat spy",
    "bandit": "brigand raider thug outlaw smuggler",
    "barbarian": "berserker bruiser brute",
    "wizard": "mage archmage sorcerer sorceress warlock witch hexer necromancer hag",
    "cleric": "priest priestess acolyte healer",
    "cultist": "fanatic",
    "druid": "shaman dryad",
    "bard": "minstrel",
    "monk": "brawler",
    "spear": "pike pikemen spearman spearmen halberdier militia",
    "crown": "king queen prince princess noble lord lady chief chieftain boss captain",
    "pirate": "corsair buccaneer",
    "person": "commoner villager peasant merchant civilian",
}
CREATURES = {
    "skull": "skeleton lich undead wight",
    "zombie": "ghoul ghast mummy",
    "ghost": "specter spectre wraith shadow banshee spirit wisp",
    "bat": "vampire stirge",
    "goblin": "hobgoblin bugbear kobold gremlin",
    "orc": "gnoll uruk",
    "ogre": "troll giant ettin cyclops oni",
    "demon": "devil fiend imp minotaur",
    "angel": "deva celestial planetar solar",
    "fairy": "sprite pixie fey",
    "dragon": "wyrmling wyrm drake wyvern",
    "hydra": "",
    "wolf": "wolves worg warg werewolf dog hound mastiff jackal hyena",
    "beast": "bear owlbear boar ape badger",
    "cat": "lion tiger panther",
    "horse": "warhorse pony rider cavalry centaur unicorn pegasus",
    "bird": "eagle hawk owl raven crow vulture harpy griffon hippogriff roc",
    "rat": "wererat mouse",
    "spider": "ettercap drider",
    "insect": "beetle ant wasp swarm centipede scorpion",
    "snake": "serpent viper naga medusa worm",
    "lizard": "lizardfolk crocodile basilisk salamander frog toad",
    "fish": "shark merfolk sahuagin",
    "tentacle": "kraken octopus aboleth",
    "ooze": "slime jelly pudding cube",
    "eye": "watcher",
    "golem": "construct robot automaton gargoyle",
    "tree": "treant shrub plant",
    "mushroom": "fungus shrieker",
}
THINGS = {
    "swords": "",
    "sword": "",
    "axe": "",
    "hammer": "dwarf smith",
    "shield": "",
    "staff": "",
    "gun": "gunner musketeer",
    "flag": "banner standard",
    "fire": "flame efreeti",
    "ice": "frost",
    "water": "",
    "wind": "air djinni",
    "lightning": "storm",
    "poison": "acid",
    "web": "",
    "chest": "mimic treasure",
    "ship": "boat",
    "tower": "turret",
    "star": "",
}
ICON_WORDS = CALLINGS | CREATURES | THINGS
ICONS = tuple(sorted(ICON_WORDS))
_BY_WORD = {word: icon for icon, words in ICON_WORDS.items() for word in (icon, *words.split())}
# These often describe something else, as in Giant Spider, so any other word comes first.
_WEAK_WORDS = frozenset({"giant", "swarm", "shadow", "spirit"})


def _icon_of(word: str) -> str | None:
    forms = word, word.removesuffix("s"), word.removesuffix("es")
    return next((_BY_WORD[form] for form in forms if form in _BY_WORD), None)


def is_kind(word: str) -> bool:
    """Whether a word says what something is, as Archer does, rather than who."""
    return _icon_of(fold(word)) is not None


@lru_cache(maxsize=2048)
def icon_for(name: str) -> str | None:
    """The icon that a name or a kind suggests. A Skeleton Archer is first of all a skeleton."""
    words = re.findall(r"[a-z]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))
    found = [(word, icon) for word in words if (icon := _icon_of(word))]
    found.sort(key=lambda f: (f[1] in THINGS, f[0] in _WEAK_WORDS, f[1] not in CREATURES))
    return found[0][1] if found else None


def _checked(text: str) -> str:
    if icon := _icon_of(fold(text)):
        return icon
    near = [_BY_WORD[word] for word in difflib.get_close_matches(fold(text), _BY_WORD, 4, 0.6)]
    if near := list(dict.fromkeys(filter(None, [icon_for(text), *near]))):
        raise ValueError(f"there is no such icon. Try {listed(near, 'or')}")
    raise ValueError(
        "there is no such icon. Name a creature, a class or a weapon, like wolf or axe"
    )


# Any word that suggests an icon is accepted, and is stored as that icon's name.
Icon = Annotated[str, AfterValidator(_checked)]
