"""Reads all of a stat block's entries into a piece's attacks, spells, features and notes."""

import re
from contextlib import suppress

from rules.state.stat_block import Entry, StatBlock, modifier
from rules.systems.fifth.bestiary import traits
from rules.systems.fifth.bestiary.actions import (
    LONGEST_NAME,
    LONGEST_NOTE,
    LONGEST_PARSED,
    finished,
    read_action,
    read_heading,
    read_performing,
)
from rules.systems.fifth.bestiary.casting import Casting, is_spell_list, read_casts, read_spell_list
from rules.systems.fifth.bestiary.multiattack import Names, read_multiattack
from rules.systems.fifth.bestiary.older_wording import with_breaths_apart
from rules.systems.fifth.bestiary.rolls import without_round_limit
from rules.systems.fifth.bestiary.wording import (
    DAMAGE_TYPE,
    NUMBER,
    Fields,
    NotUnderstood,
    every,
    find,
)
from rules.words import clipped

CHOSEN_TYPE = r"damage of the type chosen for the ([\w ]+?) trait"


class Abilities:
    """`left` names the entries that are wholly or partly left to the GM."""

    def __init__(self, block: StatBlock, weapons: list[Fields]) -> None:
        self.block = block
        self.attacks = list(weapons)
        self.spells: list[Fields] = []
        self.features: list[str] = []
        self.notes: list[str] = []
        self.multiattack: list[Fields] = []
        self.figures: Fields = {}
        self.left: list[str] = []
        self._advantage: Fields = {}
        # An entry can name others, so those that it can name are read first.
        for entry in sorted(with_breaths_apart(block.entries), key=_reading_order):
            self._read(entry)
        for attack in self.attacks:
            if self._advantage and "bonus" in attack:
                attack.setdefault("advantage_if", self._advantage)

    def _read(self, entry: Entry) -> None:
        readers = [self._multiattack, self._spell_list, self._feature, self._trait]
        if entry.section != "traits":
            readers[-1:] = [self._performing, self._casting]
        for reader in readers if len(entry.text) <= LONGEST_PARSED else ():
            with suppress(NotUnderstood):
                reader(entry)
                return
        if entry.section == "traits":
            self._note(entry, entry.text)
        else:
            self._action(entry)

    def _note(self, entry: Entry, text: str) -> None:
        if text:
            self.notes.append(clipped(f"{entry.name}: {text}", LONGEST_NOTE))
            self.left.append(read_heading(entry)["name"])

    def _add(self, deed: Fields) -> None:
        taken = {each["name"] for each in (*self.attacks, *self.spells)}
        stem, number = deed["name"][: LONGEST_NAME - 4], 2
        while deed["name"] in taken:
            deed["name"], number = f"{stem} {number}", number + 1
        self.attacks.append(deed)
        if "note" in deed:
            self.left.append(deed["name"])

    def _action(self, entry: Entry) -> None:
        chosen = find(CHOSEN_TYPE, entry.text)
        source = next((e.text for e in self.block.entries if chosen and e.name == chosen[1]), "")
        if choices := every(DAMAGE_TYPE, source):
            entry = entry.model_copy(
                update={"text": re.sub(CHOSEN_TYPE, "chosen damage", entry.text)}
            )
        deed = read_action(entry)
        if choices:
            note = f"The type is {choices[0]}, unless the sheet's `resist` names another."
            deed |= {"choices": choices, "note": f"{note} {deed.get('note', '')}".strip()}
        self._add(deed)

    def _multiattack(self, entry: Entry) -> None:
        if not _is_multiattack(entry):
            raise NotUnderstood
        text, notes = entry.text, read_heading(entry)["notes"]
        heads = find(rf"has ({NUMBER}) heads", " ".join(e.text for e in self.block.entries))
        if heads and (found := find(r"as many (\w+) attacks as it has heads", text)):
            text, notes = text.replace(found[0], f"{heads[1]} {found[1]} attacks"), [*notes, text]
        routines, unread = read_multiattack(text, Names([*self.attacks, *self.spells]))
        self.multiattack += routines
        self._note(entry, " ".join([*notes, *unread]))

    def _feature(self, entry: Entry) -> None:
        feature, rest = traits.read_feature(entry)
        self.features.append(feature)
        self._note(entry, rest)

    def _trait(self, entry: Entry) -> None:
        try:
            self._advantage = traits.attack_advantage(entry)
        except NotUnderstood:
            deed = traits.read_triggered(entry)
            self._add(deed)
            if "trigger" not in deed:
                self._note(entry, entry.text)

    def _performing(self, entry: Entry) -> None:
        self._add(read_performing(entry, Names(self.attacks)))

    def _spell_list(self, entry: Entry) -> None:
        if not is_spell_list(entry.text) or not find("cast", f"{entry.name} {entry.text}"):
            raise NotUnderstood
        casting = read_spell_list(entry.text)
        self._take_figures(casting)
        self.spells += casting.spells
        if casting.slots:
            self.figures["slots"] = [casting.slots.get(n + 1, 0) for n in range(max(casting.slots))]
        self._note(entry, " ".join(casting.notes))

    def _casting(self, entry: Entry) -> None:
        heading, casting = read_heading(entry), read_casts(without_round_limit(entry.text)[0])
        self._take_figures(casting)
        heading["notes"] += casting.notes
        known = {spell["name"]: spell.get("level") for spell in self.spells}
        if all(known.get(s["name"], -1) == s.get("level") for s in casting.spells):
            self._add(finished(heading | {"performs": [spell["name"] for spell in casting.spells]}))
            return
        if any(spell["name"] in known for spell in casting.spells):
            raise NotUnderstood
        limits = {key: value for key, value in heading.items() if key not in ("name", "notes")}
        if not limits.keys() & {"uses", "recharge"}:
            limits["at_will"] = True
        if "at_will" not in limits or casting.spells[0]["name"] != heading["name"]:
            limits["pool"] = heading["name"]
        self.spells += [spell | {"cost": "action"} | limits for spell in casting.spells]
        self._note(entry, " ".join(heading["notes"]))

    def _take_figures(self, casting: Casting) -> None:
        """A sheet has one spell DC, so a second one is left to the GM."""
        dc = casting.figures.get("spell_dc")
        if dc and self.figures.get("spell_dc", dc) != dc:
            casting.notes.append(f"Its spell save DC is {dc}.")
        self.figures = casting.figures | self.figures
        scores: dict[str, int] = {str(name): score for name, score in self.block.scores.items()}
        if casting.ability in scores:
            self.figures.setdefault("spell_mod", modifier(scores[casting.ability]))


def _is_multiattack(entry: Entry) -> bool:
    return entry.name.lower().startswith("multiattack")


def _reading_order(entry: Entry) -> int:
    if _is_multiattack(entry):
        return 3
    return 0 if is_spell_list(entry.text) else 1 if entry.section == "actions" else 2
