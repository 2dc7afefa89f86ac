"""Lengths as a table writes them. The rules themselves work in feet, at 5 to a cell."""

from collections.abc import Iterable
from typing import NamedTuple

from pydantic import BaseModel

from rules.geometry.cells import CELL_FEET


class Units(NamedTuple):
    """`per_cell` is how many of the unit make 5 ft, like 1.5 for metres."""

    name: str = "ft"
    per_cell: float = CELL_FEET

    def in_feet(self, length: float) -> float:
        return round(length * CELL_FEET / self.per_cell, 6)

    def from_feet(self, feet: float) -> float:
        length = round(feet * self.per_cell / CELL_FEET, 2)
        return int(length) if length % 1 == 0 else length

    def describe(self, feet: float) -> str:
        length = self.from_feet(feet)
        return f"{length:g} {self.name.removesuffix('s') if length == 1 else self.name}"


def rescale_defaults(sheet: BaseModel, lengths: Iterable[str], old: Units, new: Units) -> None:
    """Keeps each of these lengths the same number of cells, if it was left at its default."""
    for name in lengths:
        feet = type(sheet).model_fields[name].default
        if getattr(sheet, name) == old.from_feet(feet):
            setattr(sheet, name, new.from_feet(feet))
