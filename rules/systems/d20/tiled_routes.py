"""What each step costs on squares and hexes, and the cheapest way through."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rules.geometry.cells import Cell
from rules.geometry.search import Cost, Search, detour
from rules.systems.d20.field import Field
from rules.systems.d20.sheet import CELL_FEET, Fighter
from rules.systems.d20.space import Stand, Tiled, stand_of
from rules.systems.d20.state import Pace, Step

SLOW_GROUND = frozenset({"difficult", "cover", "water"})
EASY_RISE = 5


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

    field: Field
    space: Tiled
    mover: Fighter
    pace: Pace
    altitudes: Sequence[int]
    ignore_foes: bool = False

    @cached_property
    def _foes(self) -> list[Fighter]:
        pieces = self.field.state.pieces.values()
        return [p for p in pieces if p.side != self.mover.side and not p.out]

    @cached_property
    def _watchers(self) -> dict[Cell, list[Fighter]]:
        watchers = defaultdict(list)
        for foe in filter(self.field.on_guard, self._foes):
            for cell in self.space.cells_in_reach(stand_of(foe), foe.threat_reach):
                watchers[cell].append(foe)
        return watchers

    @cached_property
    def _blockers(self) -> dict[Cell, list[Stand]]:
        blockers = defaultdict(list)
        for foe in () if self.ignore_foes else self._foes:
            for cell in self.space.tiles_under(stand_of(foe)):
                blockers[cell].append(stand_of(foe))
        return blockers

    def stand(self, node: Node) -> Stand:
        return Stand(node.at, self.mover.span, node.altitude)

    def threats(self, stand: Stand) -> tuple[str, ...]:
        near = (f for cell in self.space.tiles_under(stand) for f in self._watchers.get(cell, ()))
        return tuple(
            {
                foe.name: None
                for foe in near
                if self.space.levels_apart(stand_of(foe), stand) <= foe.threat_reach // CELL_FEET
            }
        )

    def moves(self, node: Node) -> Iterator[tuple[Node, int]]:
        """Each next place, with the feet that the step costs."""
        here, board = self.stand(node), self.space.board
        hampered = self.pace == "careful" and bool(self.threats(here))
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
        cells = space.cells_between(here.at, there.at, here.altitude != there.altitude)
        axes = sum(
            a != b
            for a, b in zip((*here.at, here.altitude), (*there.at, there.altitude), strict=True)
        )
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
        if not board.can_step(here.at, there.at, here.span):
            return False
        if board.terrain and not footing(self.space, there):
            return False
        if board.terrain and board.grid_kind == "square" and x != here.at.x and y != here.at.y:
            # An obstacle's corner cannot be cut, any more than a wall's.
            beside = (
                Stand(cell, here.span, 1) for cell in (Cell(x, here.at.y), Cell(here.at.x, y))
            )
            if not all(footing(self.space, stand) for stand in beside):
                return False
        cells = self.space.tiles_under(there)
        return all(
            self.space.levels_apart(foe, there) for c in cells for foe in self._blockers.get(c, ())
        )

    def search(
        self, via: Sequence[Cell], aim: Stand | None, slack: int, limit: float
    ) -> Search[Node]:
        """`aim` steers it: no goal lies more than `slack` steps from there."""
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
                if cost[0] + feet <= limit:
                    wander = cost[3] + detour(source, target, onward.at)
                    yield passed(onward), (cost[0] + feet, openings, cost[2] + 1, wander)

        def estimate(node: Node) -> float:
            steps = self.space.board.tiles.steps(node.at, aim.at) - slack if aim else 0
            return max(0, steps) * CELL_FEET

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
            marked.append(step.model_copy(update={"opens_to": self.threats(here)}))
            here = Stand(step.to, here.span, step.altitude)
        return marked
