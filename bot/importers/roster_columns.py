"""Which of a piece's fields each column of a spreadsheet holds, in whatever rule system."""

import difflib
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from rules.refusals import Unreadable
from rules.words import fold, quoted


class Meaning(NamedTuple):
    """Usual headings for one thing, best first. It goes in the first of `fields` that is free."""

    fields: tuple[str, ...]
    headings: tuple[str, ...]


def _key(heading: str) -> str:
    """The heading without case, spaces, punctuation or a unit in brackets."""
    return re.sub(r"\((ft\.?|feet|avg\.?|average)\)|\W", "", fold(heading))


def _meaning(fields: str, headings: str) -> Meaning:
    return Meaning(tuple(fields.split()), tuple(map(_key, headings.split(","))))


# How many copies of a row to add. It is not a field of any piece.
COPIES = "quantity"
HEALTH, FULL_HEALTH = "hp health endurance soldier_hp", "max_hp max_endurance"
NAME = _meaning(
    "name",
    "name, character name, monster name, creature name, npc name, pc name, unit name, character, "
    "monster, creature, combatant, npc, pc, enemy, hero, unit, token",
)
PLAYER = _meaning("name owner", "player, player name, played by")
CURRENT_HEALTH = _meaning(HEALTH, "current hp, cur hp, curr hp, hp current, current hit points")
INITIATIVE_BONUS = _meaning(
    "init dex",
    "init bonus, initiative bonus, init mod, initiative mod, init modifier, initiative modifier",
)
INITIATIVE = _meaning("initiative", "initiative, init, initiative roll, init roll, init total")
DEX_MODIFIER = _meaning(
    "dex", "dex mod, dex modifier, dexterity mod, dexterity modifier, dex bonus"
)
ARMOUR_CLASS = _meaning("ac defense", "ac, armor class, armour class, armor class (ac)")
# A column of bonuses like +5, or else of whole attacks like "Bite +4 1d6".
ATTACK = _meaning("melee attacks", "attack, atk")
MEANINGS = (
    NAME,
    PLAYER,
    _meaning("side", "team, faction"),
    _meaning("at", "position, pos, cell, square, coordinates"),
    _meaning(COPIES, "quantity, qty, count, copies"),
    _meaning(
        f"{HEALTH} {FULL_HEALTH}",
        "hp, hit points, hit points (hp), health, hps, average hp, avg hp, total hp",
    ),
    _meaning(
        f"{FULL_HEALTH} {HEALTH}",
        "max hp, hp max, maximum hp, max hit points, maximum hit points, hit point maximum, "
        "max health",
    ),
    _meaning("temp_hp", "temporary hp, temporary hit points, temp hit points, thp"),
    ARMOUR_CLASS,
    _meaning("defense", "defence"),
    _meaning("armour", "armor"),
    DEX_MODIFIER,
    _meaning("dex", "dexterity, dex score"),
    INITIATIVE_BONUS,
    INITIATIVE,
    _meaning("speed", "speeds, movement, move, walk, walk speed, walking speed, speed walk, spd"),
    _meaning("fly", "fly speed, flying speed, speed fly"),
    _meaning("melee", "attack bonus, to hit, atk bonus, hit bonus"),
    _meaning("damage", "dmg, damage dice"),
    _meaning("cr", "challenge, challenge rating"),
)
# Headings that look like a misspelt field in some system, and are not.
NOT_TYPOS = _meaning(
    "", "str, con, int, wis, cha, reaction, reactions, race, page, type, temp, max"
)
KNOWN = {key for each in (*MEANINGS, ATTACK, CURRENT_HEALTH, NOT_TYPOS) for key in each.headings}
# A heading at least this similar to a field's name is taken for a typo, and is refused.
LIKENESS = 0.8


class Column(NamedTuple):
    heading: str
    field: str
    meaning: Meaning | None = None


def header_score(fields: Collection[str], cells: Sequence[str]) -> int:
    """How many of a row's cells are known headings; 0 if none of them heads the names."""
    keys = set(map(_key, cells))
    # With the wrong separator a whole row is one cell, which must not pass for a heading.
    plain = {_key(cell) for cell in cells if not re.search("[,;|]", cell)}
    if plain.isdisjoint((*NAME.headings, *PLAYER.headings)):
        return 0
    return len(keys & {*map(_key, fields), *KNOWN})


def match_columns(
    fields: Collection[str],
    header: Sequence[str],
    signed: Collection[int],
    high: Collection[int] = (),
) -> dict[int, Column]:
    """The columns that are used, by index.

    `signed` are those with a value like +2 in them, and `high` those with a number of 10 or more.
    """
    columns: dict[int, Column] = {}
    for index, choices, meaning in _claims(fields, header, signed, high):
        taken = {column.field for column in columns.values()}
        if index in columns or not (choices := [f for f in choices if _exists(f, fields)]):
            continue
        # `dex` is the initiative bonus only in rules that build Defense from it.
        if meaning is INITIATIVE_BONUS and choices == ["dex"] and "defense" not in fields:
            continue
        if any(_key(column.heading) == _key(header[index]) for column in columns.values()):
            raise Unreadable(f"the header has the column {quoted(fold(header[index]))} twice.")
        # A second column for health holds the maximum, and never another kind of health.
        free = [field for field in choices if field not in taken]
        if free and (free[0] == choices[0] or free[0] in (*FULL_HEALTH.split(), "owner")):
            columns[index] = Column(header[index], free[0], meaning)
    missing = [field for field in fields if all(c.field != field for c in columns.values())]
    for index, heading in enumerate(header):
        if index not in columns:
            _refuse_typo(heading, missing)
    return dict(sorted(columns.items()))


def _claims(
    fields: Collection[str], header: Sequence[str], signed: Collection[int], high: Collection[int]
) -> Iterator[tuple[int, Sequence[str], Meaning | None]]:
    """Each way to read each column, with the strongest claims first."""
    keys = list(map(_key, header))
    by_key: Mapping[str, str] = {_key(field): field for field in fields}
    bonuses = [index for index in signed if keys[index] in INITIATIVE.headings[:2]]
    yield from _claims_of(CURRENT_HEALTH, keys)
    # A tracker's only Init column has what was rolled, even where `init` is the bonus's own name.
    if sum(key in (*INITIATIVE.headings, *INITIATIVE_BONUS.headings) for key in keys) == 1:
        yield from (c for c in _claims_of(INITIATIVE, keys) if c[0] in high and c[0] not in signed)
    for index, heading in enumerate(header):
        outer, _, inner = heading.partition(".")
        if keys[index] in by_key and index not in bonuses:
            yield index, [by_key[keys[index]]], None
        elif inner and _key(outer) in by_key and inner[0] != " " and keys[index] not in KNOWN:
            yield index, [f"{by_key[_key(outer)]}.{fold(inner).replace(' ', '_')}"], None
    for meaning in MEANINGS:
        yield from (claim for claim in _claims_of(meaning, keys) if claim[0] not in bonuses)
    yield from ((index, INITIATIVE_BONUS.fields, INITIATIVE_BONUS) for index in bonuses)
    for index, _, _ in _claims_of(ATTACK, keys):
        yield index, ["melee" if index in signed else "attacks"], ATTACK


def _claims_of(
    meaning: Meaning, keys: Sequence[str]
) -> Iterator[tuple[int, Sequence[str], Meaning]]:
    for heading in meaning.headings:
        yield from ((i, meaning.fields, meaning) for i, key in enumerate(keys) if key == heading)


def _exists(field: str, fields: Collection[str]) -> bool:
    return field == COPIES or field.partition(".")[0] in fields


def _refuse_typo(heading: str, missing: Sequence[str]) -> None:
    if (key := _key(heading)) in KNOWN:
        return
    by_key = {_key(field): field for field in missing}
    begun = [name for name in by_key if len(key) > 2 and name.startswith(key)]
    if near := difflib.get_close_matches(key, by_key, 1, LIKENESS) or begun:
        raise Unreadable(
            f"There is no field {quoted(heading)}. Did you mean {by_key[near[0]]}? "
            "If the column is your own, rename it."
        )
