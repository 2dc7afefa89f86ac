"""The floors of a Foundry scene. A board has one floor, so one level is imported."""

import math
from typing import NamedTuple

from bot.importers.maps.foundry_scene import FoundryScene, FoundryToken, FoundryWall
from bot.importers.maps.parsed_map import choose, numbered
from rules.refusals import Unreadable
from rules.words import listed, one_line, quoted


class Level(NamedTuple):
    """A level of version 14 has an `id`. One of the Levels module has a range of heights."""

    name: str = ""
    id: str | None = None
    heights: tuple[float, float] | None = None
    picture: str | None = None

    def has_wall(self, wall: FoundryWall) -> bool:
        if self.heights:
            # A wall that ends exactly at this floor belongs to the floor below.
            low, high = _range(wall.bottom, wall.top)
            return low < self.heights[1] and high > self.heights[0]
        return not (self.id and wall.levels) or self.id in wall.levels

    def has_token(self, token: FoundryToken) -> bool:
        if self.heights:
            height = token.elevation or 0
            return height == self.heights[0] or self.heights[0] < height < self.heights[1]
        return not (self.id and token.level) or token.level == self.id


def choose_level(scene: FoundryScene, wanted: str | None) -> tuple[Level, list[str]]:
    """The level that is named, or else the one that the scene opens on, with a note if needed."""
    levels = _levels(scene)
    if not levels:
        if wanted:
            raise Unreadable("That scene has no levels. Leave out `level`.")
        return Level(), []
    names = [level.name for level in levels]
    opening = (level for level in levels if _is_opening(scene, level))
    chosen = levels[choose(wanted, names, "level")] if wanted else next(opening, levels[0])
    if len(levels) == 1:
        return chosen, []
    return chosen, [
        f"This is the level {quoted(chosen.name)}. For another, add `level:` with one of these: "
        f"{listed(numbered(names), 'or')}."
    ]


def _levels(scene: FoundryScene) -> list[Level]:
    if scene.levels:
        return [
            Level(one_line(level.name or "") or "Unnamed", level.id, picture=level.picture)
            for level in scene.levels
        ]
    levels = []
    for bottom, top, *name in scene.module_levels or ():
        heights = _range(bottom, top)
        label = one_line("".join(filter(None, name))) or f"Height {heights[0]:g}"
        levels.append(Level(label, heights=heights))
    return levels


def _is_opening(scene: FoundryScene, level: Level) -> bool:
    if level.heights:
        return level.heights[0] <= 0 < level.heights[1]
    return level.id == scene.initial_level


def _range(bottom: float | None, top: float | None) -> tuple[float, float]:
    return -math.inf if bottom is None else bottom, math.inf if top is None else top
