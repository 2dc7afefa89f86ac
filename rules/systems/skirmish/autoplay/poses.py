"""An army as it stands, or as it might stand when its turn ends."""

from typing import NamedTuple

from rules.geometry.cells import Cell
from rules.systems.skirmish.autoplay.masks import Masks, shifted
from rules.systems.skirmish.conduct import Face
from rules.systems.skirmish.piece import Army
from rules.systems.skirmish.shapes import AHEAD, BEHIND, Facing, bounds, half_squares


class Pose(NamedTuple):
    """`army` gives all but the place, which is the mask of its squares and the box round them."""

    army: Army
    mask: int
    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def of(cls, masks: Masks, army: Army) -> "Pose":
        (x, y), (across, down) = army.corner, bounds(army.body)[1]
        mask = masks.of(army.body) << masks.offset(army.corner)
        return cls(army, mask, x, y, x + across, y + down)

    @property
    def corner(self) -> Cell:
        return Cell(self.left, self.top)

    def moved(self, masks: Masks, to: Cell) -> "Pose":
        dx, dy = to.x - self.left, to.y - self.top
        mask = shifted(self.mask, dy * masks.width + dx)
        return Pose(self.army, mask, to.x, to.y, self.right + dx, self.bottom + dy)

    def gap(self, other: "Pose") -> int:
        """In half squares, between the boxes. Neighbours are 2 apart."""
        dx = max(self.left - other.right, other.left - self.right, 0)
        return half_squares(dx, max(self.top - other.bottom, other.top - self.bottom, 0))

    def way_to(self, other: "Pose") -> Facing:
        """The side that the other is furthest beyond. In a tie, the one that the army faces."""
        clear: dict[Facing, int] = {
            "n": self.top - other.bottom,
            "e": other.left - self.right,
            "s": other.top - self.bottom,
            "w": self.left - other.right,
        }
        best = max(clear, key=clear.__getitem__)
        return self.army.facing if clear[self.army.facing] == clear[best] else best

    def breadth(self, way: Facing) -> int:
        """How many squares wide that side is."""
        return 1 + (self.right - self.left if way in "ns" else self.bottom - self.top)

    def face_met(self, way: Facing) -> Face:
        """The face that a foe strikes when it attacks in that direction."""
        if BEHIND[way] == self.army.facing or self.army.formation == "hedgehog":
            return "front"
        return "back" if way == self.army.facing else "flank"

    def touch(self, masks: Masks, other: "Pose") -> tuple[int, Face]:
        """How many squares of its front touch the other, and on which face."""
        for way in self.army.fronts if self.gap(other) <= 2 else ():
            step = AHEAD[way]
            if met := shifted(self.mask, masks.offset(step)) & other.mask & ~masks.walled[step]:
                return met.bit_count(), other.face_met(way)
        return 0, "front"

    def squares_in_range(self, other: "Pose", halves: int) -> int:
        """How many of its squares have the other's box in their arc and range, walls apart."""
        if self.gap(other) > halves:
            return 0
        army, count = self.army, 0
        all_round, (ahead_x, ahead_y) = army.formation == "hedgehog", AHEAD[army.facing]
        left, right = other.left - self.left, other.right - self.left
        top, bottom = other.top - self.top, other.bottom - self.top
        for x, y in army.body:
            dx, dy = max(left - x, x - right, 0), max(top - y, y - bottom, 0)
            if not all_round:
                if ahead_x:
                    depth, aside, dx = (
                        max(ahead_x * (left - x), ahead_x * (right - x)),
                        dy,
                        max(dx, dy),
                    )
                else:
                    depth, aside, dy = (
                        max(ahead_y * (top - y), ahead_y * (bottom - y)),
                        dx,
                        max(dx, dy),
                    )
                if depth < max(1, aside):
                    continue
            count += half_squares(dx, dy) <= halves
        return count
