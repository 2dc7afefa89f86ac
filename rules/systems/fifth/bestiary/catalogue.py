"""The fifth edition bestiary, as the rest of the bot sees it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rules.bestiary import MONSTER, Bestiary
from rules.refusals import Unreadable
from rules.state.pieces import Piece
from rules.state.stat_block import Damage, SheetAttack
from rules.systems.fifth.bestiary import coverage, srd
from rules.systems.fifth.bestiary.casting import find_spell
from rules.systems.fifth.bestiary.monsters import describe_monster, monster_fields, summary
from rules.systems.fifth.bestiary.names import COPY_MARK, find_monster, near_names, singular_name
from rules.systems.fifth.bestiary.spells import describe_spell
from rules.systems.fifth.bestiary.weapons import describe_weapon, find_weapon, weapon_traits
from rules.systems.fifth.sheet import Sheet
from rules.words import fold, listed, quoted

NO_MONSTER = ("none", "no", "false")
MOST_NOTES = 8


class FifthBestiary(Bestiary):
    def names(self) -> Iterable[tuple[str, str]]:
        # The shortest come first, so that typing `wolf` offers Wolf before Wolf Spider.
        return [(name, summary(name)) for name in sorted(srd.monsters(), key=lambda n: (len(n), n))]

    def singular(self, name: str) -> str | None:
        return singular_name(name)

    def fill(self, name: str, fields: Mapping[str, Any], *, by_name: bool) -> dict[str, Any]:
        given = {re.sub(r"[ -]", "_", key.strip().lower()): value for key, value in fields.items()}
        wanted = str(given.pop(MONSTER, None) or "").strip()
        if fold(wanted) in NO_MONSTER:
            return given
        if wanted:
            monster = find_monster(wanted)
            if monster is None:
                raise Unreadable(self.lacks(wanted))
        else:
            monster = find_monster(name) if by_name and not _is_own_sheet(given) else None
        return _overridden(monster_fields(monster), given) if monster else dict(fields)

    def lacks(self, name: str) -> str:
        return f"The bestiary has no {quoted(name)}.{_suggestion(name)}"

    def notes(self, pieces: Sequence[Piece]) -> list[str]:
        notes = []
        for piece in pieces:
            if not isinstance(piece, Sheet) or piece.in_party:
                continue
            stem = COPY_MARK.sub("", piece.name) or piece.name
            if piece.monster and find_monster(stem) and fold(stem) != fold(piece.monster):
                notes.append(
                    f"Stats for {stem}: the bestiary's {piece.monster} ({summary(piece.monster)})."
                )
            elif not (piece.monster or piece.attacks) and (monster := find_monster(stem)):
                notes.append(
                    f"{stem} has stats of its own, and no attacks. For the bestiary's, add it with "
                    f'`monster:"{monster}"`.'
                )
            elif _is_blank(piece):
                notes.append(
                    f"{stem} has no stats, so it has AC 10, 10 hit points and no weapon."
                    f"{_suggestion(stem)} `/gm set` gives it figures of its own."
                )
        return list(dict.fromkeys(notes))[:MOST_NOTES]

    def describe(self, name: str, *, gm: bool) -> str | None:
        if spell := find_spell(name):
            return describe_spell(spell)
        if weapon := find_weapon(name):
            return describe_weapon(weapon)
        if monster := find_monster(name):
            return (
                describe_monster(monster) if gm else "Only an encounter's GM can look up a monster."
            )
        return None

    def weapons(self) -> Iterable[SheetAttack]:
        for weapon in srd.weapons().values():
            yield SheetAttack(
                name=weapon.name,
                bonus=0,
                damage=[Damage(dice=weapon.damage_dice, type=weapon.damage_type.lower())],
                mastery=weapon.mastery.lower(),
                **weapon_traits(weapon),
            )

    def report(self, *, misses: bool) -> list[str]:
        return coverage.report(misses=misses)


def _is_own_sheet(given: Mapping[str, Any]) -> bool:
    """Someone's own Ogre must not gain the bestiary's traits just because of its name."""
    return "attacks" in given or ("ac" in given and bool(given.keys() & {"hp", "max_hp"}))


def _is_blank(piece: Sheet) -> bool:
    return not (piece.monster or piece.attacks or piece.spells) and (piece.ac, piece.max_hp) == (
        10,
        10,
    )


def _suggestion(text: str) -> str:
    near = near_names(text)
    if not near:
        return ""
    return f" The nearest is {listed(near, 'or')}: use `/gm add` with `stats:monster:{near[0]}`."


def _overridden(monster: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    fields = dict(monster)
    if "max_hp" in given:
        del fields["hp"]
    if "attacks" in given:
        # Its routines name attacks that it may no longer have.
        fields.pop("multiattack", None)
    for table in ("saves", "skills"):
        # A copy, since `saves.dex` is written into it.
        fields[table] = dict(fields.get(table, {}))
        if isinstance(given.get(table), dict):
            given = {**given, table: fields[table] | given[table]}
    return fields | dict(given)
