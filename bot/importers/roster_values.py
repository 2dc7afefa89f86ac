"""Reading a spreadsheet's cells as trackers and bestiaries write them, and noting each guess."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from bot.importers.roster_columns import ARMOUR_CLASS, DEX_MODIFIER, INITIATIVE_BONUS, Column
from bot.importers.text import toml_tables
from rules.engine.system import AnySystem
from rules.refusals import Refusal
from rules.scenario.loading import within
from rules.scenario.roster import make_piece, settable
from rules.state.stats import allowed_values
from rules.words import fold, listed, quoted

BLANK = re.compile(r"[-–—?]*|n/a", re.IGNORECASE)
TOML_VALUE = re.compile(r"\[\s*[{\"']|\{")
FEET = r"\s*(?:ft\b\.?|feet\b|['’])"
NUMBER = r"[-+−]?\d{1,4}"
# A remark starts with a bracket or a word. A unit other than feet is not one, and is refused.
REMARK = r"\s*[(\[*].*|[,;]?\s+(?:with|in|hp|or)\b.*"
# Some programs write 14 as 14.0.
REMARKED = re.compile(rf"({NUMBER})(?:[.,]00?)?(?:{FEET})?(?:{REMARK})?", re.I)
# Trackers break ties in initiative with decimals.
TIE_BROKEN = re.compile(rf"({NUMBER})[.,]\d\d?")
D20_PLUS = re.compile(r"1?d20\s*([-+])\s*(\d{1,2})", re.IGNORECASE)
HIT_DICE = re.compile(r"(\d{1,2})d(\d{1,2})(?:\s*([-+])\s*(\d{1,3}))?", re.IGNORECASE)
OUT_OF = re.compile(r"(\d{1,4})\s*(?:/|of)\s*(\d{1,4})")
MODES = "walk|fly|swim|climb|burrow"
SPEED = re.compile(rf"(?:({MODES})\w*:?\s*)?(\d{{1,4}})(?:{FEET})?(?:\s+({MODES})\w*$)?", re.I)
DICE = re.compile(r"\d*d\d+(?:\s*[-+]\s*\d+(?:d\d+)?)*", re.IGNORECASE)
AVERAGE_AND_DICE = re.compile(rf"\d+\s*\(({DICE.pattern})\)[a-z ]*", re.IGNORECASE)
FULL = {"hp": "max_hp", "endurance": "max_endurance"}
GM_WORDS = ("dm", "gm", "npc")
# Bestiaries fill columns with these names with prose.
PROSE = ("actions", "attacks", "traits")
BASE_DEFENSE = AVERAGE_SCORE = 10


def holds_scores(column: Column, cells: Iterable[str]) -> bool:
    """Whether a `dex` column has ability scores like 14, rather than modifiers like +2."""
    if column.field != "dex" or column.meaning in (DEX_MODIFIER, INITIATIVE_BONUS):
        return False
    numbers = [found[1] for cell in cells if (found := REMARKED.fullmatch(cell))]
    unsigned = all(number.isdecimal() for number in numbers)
    return unsigned and any(int(number) >= AVERAGE_SCORE for number in numbers)


@dataclass
class ValueReader:
    """Turns rows of cells into pieces' fields. `notes` says what it changed or left out."""

    system: AnySystem
    columns: Mapping[int, Column]
    dex_scores: bool
    _changes: dict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))

    @property
    def notes(self) -> list[str]:
        return [f"{what}: {listed(examples)}." for what, examples in self._changes.items()]

    def read(self, cells: Mapping[int, str]) -> dict[str, Any]:
        own: dict[str, Any] = {}
        implied: dict[str, Any] = {}
        for index, column in self.columns.items():
            cell = cells.get(index, "")
            if cell and (column.field == "name" or not BLANK.fullmatch(cell)):
                values = self._read_cell(column, cell)
                own |= {k: v for k, v in values.items() if k == column.field}
                implied |= values
        fields = implied | own
        if any(c.meaning is ARMOUR_CLASS and c.field == "defense" for c in self.columns.values()):
            self._armour_as_defense(fields)
        return fields

    def _read_cell(self, column: Column, cell: str) -> dict[str, Any]:
        """The column's field, and any other that the cell also gives, such as a flying speed."""
        name = column.field
        if TOML_VALUE.match(cell) and name != "name":
            with within(column.heading):
                return {name: toml_tables(f"value = {cell}")["value"]}
        if name == "owner" and column.meaning and fold(cell) in GM_WORDS:
            return {}
        if name not in settable(self.system):
            return {name: cell}
        if name == "dex" and self.dex_scores and (score := REMARKED.fullmatch(cell)):
            modifier = (int(score[1]) - AVERAGE_SCORE) // 2
            what = "`dex` is a modifier in these rules. Write +14 if you mean one; scores were read"
            self._note(what, f"{score[1]} as {modifier:+}")
            return {name: modifier}
        values = self._loosely(name, cell)
        # An unclear cell is passed on unchanged, so that the piece is refused with the reason.
        if values is None or values == {name: cell} or self._accepts(name, cell):
            return {name: cell}
        if values:
            read = ", ".join(f"{key} {value}" for key, value in values.items())
            self._note("Values read in part", f"{quoted(cell)} as {read}")
        else:
            self._note(
                f"Left out of {quoted(column.heading)}, as these rules cannot use it", quoted(cell)
            )
        return values

    def _loosely(self, name: str, cell: str) -> dict[str, Any] | None:
        """What can be used of a cell that the field does not take as it is; None if unclear."""
        fields = settable(self.system)
        if name in PROSE:
            return {} if name != "traits" or "." in cell else None
        if name == "speed" and (speeds := _speeds(cell)) is not None:
            return {key: feet for key, feet in speeds.items() if key in fields}
        if name == "size":
            word = re.split(r"\W", fold(cell))[0]
            sizes = [s for s in allowed_values(self.system.piece_type, name) if s.startswith(word)]
            return {name: sizes[0]} if len(sizes) == 1 else None
        if name == "cr" and OUT_OF.fullmatch(cell):
            return {}
        if name in FULL and (pool := OUT_OF.fullmatch(cell)):
            return {name: pool[1]} | ({FULL[name]: pool[2]} if FULL[name] in fields else {})
        if name in (*FULL, *FULL.values()) and (rolled := HIT_DICE.fullmatch(cell)):
            count, sides, sign, bonus = rolled.groups("0")
            return {name: max(1, int(count) * (int(sides) + 1) // 2 + int(sign + bonus))}
        if name in FULL and re.fullmatch(r"[-−]\d{1,3}", cell):
            return {name: 0}
        if name == "initiative" and (tied := TIE_BROKEN.fullmatch(cell)):
            return {name: tied[1].replace("−", "-")}
        if name == "dex" and (roll := D20_PLUS.fullmatch(cell)):
            return {name: roll[1] + roll[2]}
        if name == "damage":
            dice = AVERAGE_AND_DICE.fullmatch(cell) or re.fullmatch(
                rf"({DICE.pattern}) [a-z]+", cell, re.I
            )
            return {name: dice[1]} if dice else None
        if (number := REMARKED.fullmatch(cell)) and number[1] != cell:
            return {
                name: int(number[1].replace("−", "-")) > 0 if name == "darkvision" else number[1]
            }
        return None

    def _accepts(self, name: str, cell: str) -> bool:
        try:
            make_piece(self.system, "Trial", {"side": "trial", name: cell})
        except Refusal:
            return False
        return True

    def _armour_as_defense(self, fields: dict[str, Any]) -> None:
        """Defense is 10 plus `defense` and `dex`, so take those off to keep the same total."""
        if "defense" not in fields:
            return
        numbers = {key: fields.get(key, 0) for key in ("defense", "dex")}
        trial = make_piece(
            self.system, fields.get("name", "Trial")[:32], {"side": "trial", **numbers}
        )
        armour, dex = (getattr(trial, key) for key in numbers)
        fields["defense"] = armour - BASE_DEFENSE - dex
        what = "Defense is 10 + `defense` + `dex` in these rules. To match, armour class was read"
        self._note(what, f"{armour} as `defense` {fields['defense']:+}")

    def _note(self, what: str, example: str) -> None:
        self._changes[what][example] = None


def _speeds(cell: str) -> dict[str, str] | None:
    """From a list like `30 ft., fly 60 ft. (hover)`. None if a part has another unit."""
    speeds: dict[str, str] = {}
    if re.search(r"\d[,.]\d", cell):
        return None
    for part in re.split(r"[,;]", re.sub(r"\([^()]*\)", "", cell)):
        if found := SPEED.fullmatch(part.strip()):
            mode = (found[1] or found[3] or "walk").lower()
            speeds.setdefault("speed" if mode == "walk" else mode, found[2])
        elif not speeds and not re.fullmatch(MODES, part.strip(), re.IGNORECASE):
            return None
    return speeds
