"""Finding a spell by its name."""

import tomllib
from functools import cache
from importlib.resources import files

from rules.systems.fifth.bestiary.casting import find_spell
from rules.systems.fifth.bestiary.spells import spell_deed
from rules.systems.fifth.effects import Deed
from rules.words import fold

SHIELD, COUNTERSPELL, REBUKE, SMITE = "Shield", "Counterspell", "Hellish Rebuke", "Divine Smite"
MISSILE = "Magic Missile"


def spell_key(name: str) -> str:
    return fold(name).replace("’", "").replace("'", "")


@cache
def automated_spells() -> dict[str, Deed]:
    """The spells that need no GM, by `spell_key`."""
    tables = tomllib.loads(files(__package__).joinpath("spells.toml").read_text("utf-8"))
    return {spell_key(name): Deed(name=name, **fields) for name, fields in tables.items()}


def book_spell(name: str) -> Deed | None:
    """Any other spell of the source is read from its prose, and leaves the rest to the GM."""
    if automated := automated_spells().get(spell_key(name)):
        return automated
    found = find_spell(name)
    return (automated_spells().get(spell_key(found)) or spell_deed(found)) if found else None
