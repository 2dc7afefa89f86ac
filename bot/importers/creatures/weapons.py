"""The standard weapons, for sheets that give only a name, a bonus and dice."""

import re
from itertools import pairwise
from typing import NamedTuple

from rules.words import fold


class Weapon(NamedTuple):
    name: str
    damage_type: str
    mastery: str
    properties: str
    range: int | None = None
    long_range: int | None = None

    @property
    def reach(self) -> int | None:
        if "ammunition" in self.properties or self.name == "dart":
            return None
        return 10 if "reach" in self.properties else 5


WEAPONS = (
    Weapon("battleaxe", "slashing", "topple", "versatile"),
    Weapon("blowgun", "piercing", "vex", "ammunition loading", 25, 100),
    Weapon("club", "bludgeoning", "slow", "light"),
    Weapon("dagger", "piercing", "nick", "finesse light thrown", 20, 60),
    Weapon("dart", "piercing", "vex", "finesse thrown", 20, 60),
    Weapon("flail", "bludgeoning", "sap", ""),
    Weapon("glaive", "slashing", "graze", "heavy reach two-handed"),
    Weapon("greataxe", "slashing", "cleave", "heavy two-handed"),
    Weapon("greatclub", "bludgeoning", "push", "two-handed"),
    Weapon("greatsword", "slashing", "graze", "heavy two-handed"),
    Weapon("halberd", "slashing", "cleave", "heavy reach two-handed"),
    Weapon("hand crossbow", "piercing", "vex", "ammunition light loading", 30, 120),
    Weapon("handaxe", "slashing", "vex", "light thrown", 20, 60),
    Weapon("heavy crossbow", "piercing", "push", "ammunition heavy loading two-handed", 100, 400),
    Weapon("javelin", "piercing", "slow", "thrown", 30, 120),
    Weapon("lance", "piercing", "topple", "heavy reach two-handed"),
    Weapon("light crossbow", "piercing", "slow", "ammunition loading two-handed", 80, 320),
    Weapon("light hammer", "bludgeoning", "nick", "light thrown", 20, 60),
    Weapon("longbow", "piercing", "slow", "ammunition heavy two-handed", 150, 600),
    Weapon("longsword", "slashing", "sap", "versatile"),
    Weapon("mace", "bludgeoning", "sap", ""),
    Weapon("maul", "bludgeoning", "topple", "heavy two-handed"),
    Weapon("morningstar", "piercing", "sap", ""),
    Weapon("musket", "piercing", "slow", "ammunition loading two-handed", 40, 120),
    Weapon("pike", "piercing", "push", "heavy reach two-handed"),
    Weapon("pistol", "piercing", "vex", "ammunition loading", 30, 90),
    Weapon("quarterstaff", "bludgeoning", "topple", "versatile"),
    Weapon("rapier", "piercing", "vex", "finesse"),
    Weapon("scimitar", "slashing", "nick", "finesse light"),
    Weapon("shortbow", "piercing", "vex", "ammunition two-handed", 80, 320),
    Weapon("shortsword", "piercing", "vex", "finesse light"),
    Weapon("sickle", "slashing", "nick", "light"),
    Weapon("sling", "bludgeoning", "slow", "ammunition", 30, 120),
    Weapon("spear", "piercing", "sap", "thrown versatile", 20, 60),
    Weapon("trident", "piercing", "topple", "thrown versatile", 20, 60),
    Weapon("war pick", "piercing", "sap", "versatile"),
    Weapon("warhammer", "bludgeoning", "push", "versatile"),
    Weapon("whip", "slashing", "slow", "finesse reach"),
)


def weapon_named(name: str) -> Weapon | None:
    """Finds it in `Longsword +1`, `Crossbow, light`, `Short sword` or `Daggers (2)`."""
    words = re.findall("[a-z]+", fold(name))
    pairs = list(pairwise(words))
    spellings = {*words, *(a + b for a, b in pairs), *(b + a for a, b in pairs)}
    found = (w for w in WEAPONS if {(key := w.name.replace(" ", "")), f"{key}s"} & spellings)
    return max(found, key=lambda weapon: len(weapon.name), default=None)
