"""Finds a standard weapon, for sheets that give only a name, a bonus and dice."""

import re
from functools import cache
from itertools import pairwise

from rules.state.stat_block import SheetAttack
from rules.systems import SYSTEM_IDS, system_named
from rules.words import fold


@cache
def _by_spelling() -> dict[str, SheetAttack]:
    bestiaries = filter(None, (system_named(name).bestiary for name in SYSTEM_IDS))
    return {
        fold(weapon.name).replace(" ", "") + plural: weapon
        for bestiary in bestiaries
        for weapon in bestiary.weapons()
        for plural in ("", "s")
    }


def weapon_named(name: str) -> SheetAttack | None:
    """Finds it in `Longsword +1`, `Crossbow, light` or `Daggers (2)`. The result is shared."""
    words = re.findall("[a-z]+", fold(name))
    pairs = list(pairwise(words))
    spellings = [*words, *(a + b for a, b in pairs), *(b + a for a, b in pairs)]
    found = filter(None, map(_by_spelling().get, spellings))
    return max(found, key=lambda weapon: len(weapon.name), default=None)
