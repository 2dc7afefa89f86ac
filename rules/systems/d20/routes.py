"""The two paces: careful is slow in a foe's threat, and full gives that foe openings."""

import math
from collections.abc import Sequence

import shapely

from rules.geometry.cells import CELL_FEET, Stand
from rules.geometry.sight import stretches_in
from rules.geometry.space import HAIR, OpenSpace
from rules.systems.d20.battlefield import D20Battlefield
from rules.systems.d20.piece import Fighter
from rules.systems.d20.state import D20State, Pace
from rules.tactics.battlefield import Battlefield
from rules.tactics.open_routes import FREE_IN_THREAT, STRIDE, OpenRoutes, along
from rules.tactics.routes import RoutePlanner
from rules.tactics.steps import Route, Step


class D20Planner(RoutePlanner[D20State, Fighter]):
    battlefield_type = D20Battlefield
    pace: Pace = "careful"

    def speed(self) -> float:
        return self._modified(self.mover.speed)

    def fly_speed(self) -> float | None:
        return self._modified(self.mover.fly) if self.mover.fly else None

    def threat_slows(self) -> bool:
        return self.pace == "careful"

    def risk(self, here: Stand, there: Stand) -> float:
        return len(self.battlefield.threats_at(self.mover, here)) if self.pace == "full" else 0

    def provoked(self, here: Stand, there: Stand) -> Sequence[Fighter]:
        """None, since without a grid an opening can fall inside a step. See `with_openings`."""
        return ()

    def _modified(self, base: int) -> int:
        speed = max(0, base + sum(amount for amount, _ in self.mover.bonuses("speed")))
        return min(speed, CELL_FEET) if self.mover.has("prone") else speed


def with_openings(
    battlefield: Battlefield[D20State, Fighter], mover: Fighter, route: Route
) -> Route:
    """The route at full pace, with each step marked by the foes that get an opening before it."""
    if isinstance(battlefield.space, OpenSpace):
        end = route.steps[-1].altitude if route.steps else mover.altitude
        routes = OpenRoutes(battlefield, battlefield.space, mover, end, flying=False)
        return route._replace(steps=_gridless_openings(routes, route))
    marked, here = [], route.start
    for step in route.steps:
        foes = tuple(foe.name for foe in battlefield.threats_at(mover, here))
        marked.append(step.model_copy(update={"provokes": foes}))
        here = step.stand(mover)
    return route._replace(steps=marked)


def _gridless_openings(routes: OpenRoutes, route: Route) -> list[Step]:
    """After the first 5 ft in a foe's threat, each further 5 ft begins with an opening."""
    grid = routes.space.board.grid
    threats = routes.threats(shapely.MultiPoint(list(map(grid.centre, route.cells))), STRIDE)
    inside, given = dict.fromkeys(threats, 0.0), dict.fromkeys(threats, 0)
    marked: list[Step] = []
    last = Step(to=route.start.at, altitude=route.start.altitude)
    for step in route.steps:
        a, b = grid.centre(last.to), grid.centre(step.to)
        due: dict[float, list[str]] = {}
        for name, region in threats.items():
            for enter, leave in stretches_in(region, a, b):
                still_free = (given[name] + 1) * FREE_IN_THREAT - inside[name]
                if leave - enter > still_free + HAIR:
                    share = max(0.0, enter + still_free) / math.dist(a, b)
                    due.setdefault(round(share, 3), []).append(name)
                    given[name] += 1
                inside[name] += leave - enter
        foes: tuple[str, ...] = ()
        # The step is split at each opening, so that the mover is struck at the right spot.
        for share, names in sorted(due.items()):
            if share:
                spent = round(last.spent + (step.spent - last.spent) * share, 1)
                to = grid.at(along(a, b, share))
                marked.append(Step(to=to, altitude=last.altitude, spent=spent, provokes=foes))
            foes = tuple(names)
        marked.append(step.model_copy(update={"provokes": foes}))
        last = step
    return marked
