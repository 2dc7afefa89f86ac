import random

from rules.geometry.cells import Cell, cell_name
from rules.systems.wuxia.routes import WuxiaPlanner
from rules.tactics.routes import Goal, RoutePlanner
from tests.rules.systems.wuxia.arena import arena, foe, hero


def test_a_steered_search_finds_as_short_a_route_as_one_that_tries_every_hex():
    rng = random.Random(0)
    for _ in range(40):
        cells = [Cell(x, y) for x in range(8) for y in range(12)]
        start, other, *places = rng.sample(cells, 28)
        via, chasms = places[: rng.randrange(4)], ",".join(map(cell_name, places[3:]))
        terrain = [{"kind": "impassable", "cells": chasms}]
        known = arena(hero(cell_name(start)), foe(cell_name(other)), terrain=terrain).known()
        planner, goal = WuxiaPlanner(known, known.pieces["Hero"]), Goal(beside="Foe", via=via)
        search = planner.search(planner.search_limit(), via=via)
        costs = (cost for node, cost, _ in search if planner.is_goal(goal, search.stand(node)))
        route = RoutePlanner.route(planner, goal)
        assert (route.cost if route else None) == next(costs, None)
