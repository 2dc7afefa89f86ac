"""What each step costs on squares and hexes, and the cheapest way through."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from rules.geometry.cells import Cell
from rules.geometry.search import Cost, Search, detour
from rules.systems.d20.battlefield import Battlefield
from rules.systems.d20.landscape import EASY_RISE, SLOW_GROUND
from rules.systems.d20.piece import CELL_FEET, Fighter
from rules.systems.d20.space import Stand, Tiled, stand_of
from rules.systems.d20.state import Pace, Step


class Node(NamedTuple):
    """`odd` is whether the next diagonal is the dear one; `leg` counts the waypoints passed."""

    at: Cell
    altitude: int
    odd: bool = False
    leg: int = 0


def footing(space: Tiled, stand: Stand) -> bool:
    """Whether the terrain lets a piece be there."""
    barred = ("obstacle",) if stand.altitude else ("obstacle", "impassable")
    return all(space.board.ground(tile).kind not in barred for tile in space.tiles_under(stand))


@dataclass
class TiledRoutes:
    """`altitudes` are the heights that the mover may use: just 0 when it walks."""

    battlefield: Battlefield
    space: Tiled
    mover: Fighter
    pace: Pace
    altitudes: Sequence[int]
    ignore_foes: bool = False

    def __post_init__(self) -> None:
        self.threats = cache(self._threats)
        self._is_free = cache(self._has_way)

    def _foes_near(self, stand: Stand) -> Iterator[Fighter]:
        return (
            p for p in self.battlefield.near(stand) if p.side != self.mover.side and not p.defeated
        )

    def _threats(self, stand: Stand) -> tuple[Fighter, ...]:
        guards = filter(self.battlefield.on_guard, self._foes_near(stand))
        return tuple(g for g in guards if self.space.reaches(stand_of(g), stand, g.threat_reach))

    def _has_way(self, stand: Stand) -> bool:
        foes = () if self.ignore_foes else self._foes_near(stand)
        blocked = any(self.space.overlap(stand, stand_of(foe)) for foe in foes)
        return not blocked and footing(self.space, stand)

    def stand(self, node: Node) -> Stand:
        return Stand(node.at, self.mover.span, node.altitude)

    def moves(self, node: Node) -> Iterator[tuple[Node, int]]:
        """Each next place, with the feet that the step costs."""
        here, board = self.stand(node), self.space.board
        hampered = self.pace == "careful" and any(not foe.secret for foe in self.threats(here))
        level = self.altitudes.index(node.altitude)
        for altitude in self.altitudes[max(0, level - 1) : level + 2]:
            climbs = altitude != node.altitude
            across = [] if climbs and board.grid_kind == "hex" else board.tiles.around(node.at)
            for cell in [node.at, *across] if climbs else across:
                there = Stand(cell, here.span, altitude)
                if self._passable(here, there):
                    yield self._priced(node, here, there, hampered)

    def _priced(self, node: Node, here: Stand, there: Stand, hampered: bool) -> tuple[Node, int]:
        space = self.space
        climbs = here.altitude != there.altitude
        cells = space.cells_between(here.at, there.at, climbs)
        axes = (here.at.x != there.at.x) + (here.at.y != there.at.y) + climbs
        alternates = axes > 1 and space.diagonal == "alternating" and space.board.grid_kind != "hex"
        feet = (cells + (alternates and node.odd)) * CELL_FEET
        on_foot = not there.altitude and bool(space.board.terrain)
        entered = set(space.tiles_under(there)) - set(space.tiles_under(here)) if on_foot else ()
        if hampered or any(space.board.ground(tile).kind in SLOW_GROUND for tile in entered):
            feet *= 2
        if space.board.terrain:
            rise = abs(space.elevation(there) - space.elevation(here)) - EASY_RISE
            feet += max(0, math.ceil(rise / CELL_FEET)) * CELL_FEET
        return Node(there.at, there.altitude, node.odd != alternates, node.leg), feet

    def _passable(self, here: Stand, there: Stand) -> bool:
        board, (x, y) = self.space.board, there.at
        if not board.can_step(here.at, there.at, here.span) or not self._is_free(there):
            return False
        if not board.terrain or board.grid_kind == "hex" or x == here.at.x or y == here.at.y:
            return True
        # An obstacle's corner cannot be cut, any more than a wall's. A chasm's can.
        beside = Cell(x, here.at.y), Cell(here.at.x, y)
        return all(footing(self.space, Stand(cell, here.span, altitude=1)) for cell in beside)

    def search(
        self, via: Sequence[Cell], aim: Stand | None, slack: int, limit: float
    ) -> Search[Node]:
        """`aim` steers it: every goal is at its altitude, and within `slack` steps of it."""
        start = stand_of(self.mover)

        def passed(node: Node) -> Node:
            while node.leg < len(via) and node.at == via[node.leg]:
                node = node._replace(leg=node.leg + 1)
            return node

        def extend(node: Node, cost: Cost) -> Iterator[tuple[Node, Cost]]:
            openings = cost[1] + (len(self.threats(self.stand(node))) if self.pace == "full" else 0)
            source = via[node.leg - 1] if node.leg else start.at
            target = via[node.leg] if node.leg < len(via) else aim.at if aim else source
            for onward, feet in self.moves(node):
                if cost[0] + feet + estimate(onward) <= limit:
                    wander = cost[3] + detour(source, target, onward.at)
                    yield passed(onward), (cost[0] + feet, openings, cost[2] + 1, wander)

        @cache
        def estimate(node: Node) -> float:
            if aim is None:
                return 0
            levels = abs(self.altitudes.index(node.altitude) - self.altitudes.index(aim.altitude))
            cells = self.space.cells_between(node.at, aim.at, levels)
            return max(0, cells - 2 * slack) * CELL_FEET

        return Search(passed(Node(start.at, start.altitude)), (0, 0, 0, 0), extend, estimate)

    def cheapest(
        self,
        via: Sequence[Cell],
        is_goal: Callable[[Stand], bool],
        aim: Stand,
        slack: int,
        limit: float,
    ) -> list[Step] | None:
        search = self.search(via, aim, slack, limit)
        path = search.path_to(lambda node: node.leg == len(via) and is_goal(self.stand(node)))
        if path is None:
            return None
        return [Step(to=n.at, altitude=n.altitude, spent=search.costs[n][0]) for n in path[1:]]

    def with_openings(self, steps: Sequence[Step]) -> list[Step]:
        """At full pace, each step out of a threatened cell opens the mover to those threats."""
        marked, here = [], stand_of(self.mover)
        for step in steps:
            foes = tuple(foe.name for foe in self.threats(here))
            marked.append(step.model_copy(update={"opens_to": foes}))
            here = Stand(step.to, here.span, step.altitude)
        return marked
