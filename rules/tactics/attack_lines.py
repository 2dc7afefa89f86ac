"""Named attacks that people type, and are shown, as one plain line each."""

import re
from typing import Annotated, Any, ClassVar

from pydantic import Field

from rules.dice.notation import DiceText
from rules.refusals import Unreadable
from rules.scenario.amounts import is_negative
from rules.state.entries import EntryCheck, LineModel
from rules.state.pieces import Name
from rules.tactics.attack_terms import NotUnderstood, Term, read_terms, split_lines
from rules.words import quoted

Length = Annotated[int | float, Field(ge=0, le=10_000)]
HEALING_NAME = re.compile(r"\b(?:heal(?:s|ing)?|cure)\b", re.IGNORECASE)


def no_negative_damage(what_heals: str) -> EntryCheck:
    def check(dice: str) -> None:
        if is_negative(dice):
            raise Unreadable(f"Damage of {quoted(dice)} would not heal. To heal, {what_heals}.")

    return EntryCheck(check)


class NamedAttack(LineModel):
    """A subclass with `roll`, `range` and `area` fields needs nothing more.

    One with other fields overrides `fields_from` and `phrases`.
    """

    examples: ClassVar[tuple[str, ...]] = (
        "Longsword +5 1d8+3 slashing",
        "Shortbow +4 1d6+2, range 80/320",
        "Fireball, burst 20, 8d6 fire",
    )

    name: Name
    damage: Annotated[DiceText | None, no_negative_damage("use the `heal` command")] = None
    long_range: Length | None = None

    @classmethod
    def read_lines(cls, text: str) -> list[dict[str, Any]]:
        return [cls._read_line(line) for line in split_lines(text)]

    @classmethod
    def _read_line(cls, line: str) -> dict[str, Any]:
        try:
            name, terms = read_terms(line)
            _check_terms(name, terms)
            return {"name": name, **cls.fields_from(terms)}
        except NotUnderstood as fault:
            raise Unreadable(
                f"In the attack {quoted(line)}, {fault}. {cls.how_to_write()}"
            ) from fault

    @classmethod
    def fields_from(cls, terms: dict[str, Term]) -> dict[str, Any]:
        if "heal" in terms:
            raise NotUnderstood("healing is not an attack in these rules: use the `heal` command")
        kind = terms.pop("kind", None)
        if "reach" in terms:
            terms["range"] = terms.pop("reach")
        if kind and kind.value not in ("melee", "touch") and "range" not in terms:
            raise NotUnderstood(f"{quoted(kind.written)} needs a distance, like range 60")
        for key, term in terms.items():
            if key not in cls.model_fields:
                raise NotUnderstood(f"{quoted(term.written)} means nothing in these rules")
        return {key: term.value for key, term in terms.items()}

    def line(self) -> str:
        return f"{self.name}: {', '.join(filter(None, self.phrases()))}".removesuffix(" ")

    def phrases(self) -> list[str | None]:
        """The terms of its line, in order."""
        roll, distance, area = (getattr(self, field) for field in ("roll", "range", "area"))
        return [roll and f"{roll} to hit", self.damage_phrase(), self.range_phrase(distance), area]

    def damage_phrase(self) -> str | None:
        return self.damage and f"damage {self.damage}"

    def range_phrase(self, distance: float | None) -> str | None:
        longest = "" if self.long_range is None else f"/{self.long_range:g}"
        return None if distance is None else f"range {distance:g}{longest}"


def _check_terms(name: str, terms: dict[str, Term]) -> None:
    damage, distance = terms.get("damage"), terms.get("range")
    unlabelled = damage and not re.search("damage|dmg|deals", damage.written, re.IGNORECASE)
    if damage and unlabelled and HEALING_NAME.search(name) and damage.value[0] != "-":
        amount = damage.value
        raise NotUnderstood(f"say which is meant: `heals {amount}` or `damage {amount}`")
    if distance and "reach" in terms:
        raise NotUnderstood("there is both a reach and a range: make them two attacks")
    longest = terms.get("long_range")
    if distance and longest and float(longest.value) < float(distance.value):
        raise NotUnderstood(f"{quoted(distance.written)} must give the shorter range first")
