"""What must hold on any board, tried on seeded random ones."""

import math
from itertools import pairwise, permutations, product
from random import Random

import pytest
import shapely

from rules.geometry.cells import Cell, cell_name
from rules.refusals import Refusal
from rules.systems.d20.battlefield import D20Battlefield
from rules.systems.d20.sight import sees
from tests.rules.systems.d20.fights import cost, fight, foe, held, hero, patch

GRIDS = ["square", "hex", "pointy-hex", "gridless"]
SWITCHES = ["combat_advantage", "attacks_of_opportunity", "block_initiative", "flat_footed_start"]
SIDE = 7
CELLS = [Cell(x, y) for x in range(SIDE) for y in range(SIDE)]


def scatter(random, grid, pieces, kinds, *, walls=2, options=None):
    """A board with some terrain and walls, and the pieces wherever they fit."""
    while True:
        terrain = [patch(cell_name(random.choice(CELLS)), kind) for kind in kinds]
        runs = []
        for x, y in random.sample(CELLS, walls):
            dx, dy = random.choice([(2, 0), (0, 2), (1, 1)])
            runs.append(f"{cell_name(Cell(x, y))}-{cell_name(Cell(x + dx, y + dy))}")
        placed = [{**piece, "at": cell_name(random.choice(CELLS))} for piece in pieces]
        try:
            board = {"size": f"{SIDE}x{SIDE}", "terrain": terrain, "walls": runs}
            return fight(*placed, grid=grid, options=options, **board)
        except Refusal:
            continue


def least_costs(game, pace):
    """Relaxes every step on the board until nothing gets cheaper, straight from the rules."""
    board, rule = game.state.board, game.state.options.diagonal
    tiles, (mover, *others) = board.tiles, game.state.pieces.values()
    foes = [(p, set(tiles.footprint(p.at, p.span))) for p in others if p.side != mover.side]
    steps = []
    for here, there in ((cell, near) for cell in CELLS for near in tiles.neighbours(cell)):
        left, taken = (set(tiles.footprint(cell, mover.span)) for cell in (here, there))
        if not board.can_step(here, there, mover.span) or any(taken & body for _, body in foes):
            continue
        if any(board.ground(cell).kind == "impassable" for cell in taken):
            continue
        threatened = any(
            tiles.steps(a, b) * 5 <= piece.reach and not board.walled_off(a, b)
            for piece, body in foes
            for a, b in product(body, left)
        )
        rough = any(board.ground(cell).kind == "difficult" for cell in taken - left)
        diagonal = board.grid_kind == "square" and here.x != there.x and here.y != there.y
        steps.append(
            (here, there, diagonal, 2 if rough or (threatened and pace == "careful") else 1)
        )
    prices = {"double": (10, 10), "equal": (5, 5), "alternating": (5, 10)}[rule]
    best, before = {(mover.at, 0): 0}, None
    while best != before:
        before = dict(best)
        for (here, there, diagonal, factor), odd in product(steps, (0, 1)):
            total = best.get((here, odd), math.inf) + factor * (prices[odd] if diagonal else 5)
            if total < best.get((there, odd ^ diagonal), math.inf):
                best[there, odd ^ diagonal] = total
    occupied = {cell for piece in others for cell in tiles.footprint(piece.at, piece.span)}
    free = (cell for cell in CELLS if occupied.isdisjoint(tiles.footprint(cell, mover.span)))
    return {cell: min(best.get((cell, odd), math.inf) for odd in (0, 1)) for cell in free}


def cost_or_never(game, move):
    try:
        return cost(game, move)
    except Refusal:
        return math.inf


@pytest.mark.parametrize("size", ["medium", "large", "huge"])
@pytest.mark.parametrize(
    ("grid", "rule"),
    [
        ("square", "double"),
        ("square", "equal"),
        ("square", "alternating"),
        ("hex", "alternating"),
        ("pointy-hex", "alternating"),
    ],
)
def test_a_path_on_tiles_costs_the_least_that_brute_force_finds(grid, rule, size):
    random = Random(f"{grid} {rule} {size}")
    for pace in ("careful", "full") * 2:
        pieces = (
            hero("Aria", size=size, speed=900),
            hero("Borin"),
            foe("Orc", reach=random.choice([5, 10])),
        )
        kinds = ["difficult"] * 14 + ["impassable"]
        game = scatter(
            random, grid, pieces, kinds, walls=1 + (size == "medium"), options={"diagonal": rule}
        )
        least, start = least_costs(game, pace), game.state.pieces["Aria"].at
        goals = [cell for cell in least if cell != start]
        reachable = [cell for cell in goals if least[cell] < math.inf]
        for cell in [*random.sample(reachable, min(6, len(reachable))), random.choice(goals)]:
            assert cost_or_never(game, f"{cell_name(cell)} pace:{pace}") == least[cell]
        orc = game.state.pieces["Orc"].at
        board, span = game.state.board, game.state.pieces["Aria"].span
        beside = min(
            (
                price
                for cell, price in least.items()
                for part in board.tiles.footprint(cell, span)
                if board.tiles.steps(part, orc) == 1 and not board.walled_off(part, orc)
            ),
            default=math.inf,
        )
        assert cost_or_never(game, f"Orc pace:{pace}") == (beside or math.inf)


def lattice_costs(game):
    """Feet to each point of a fine lattice, by straight hops in sixteen directions."""
    board, (mover, orc) = game.state.board, game.state.pieces.values()
    radius, body = mover.span / 2, shapely.Point(board.grid.centre(orc.at))
    points = [(x / 2, y / 2) for x, y in product(range(2 * SIDE + 1), repeat=2)]
    hops = [(x / 2, y / 2) for x, y in product(range(-2, 3), repeat=2) if math.gcd(x, y) == 1]
    pairs = [(a, (a[0] + x, a[1] + y)) for a in points for x, y in hops]
    pairs = [(a, b) for a, b in pairs if min(b) >= 0 and max(b) <= SIDE]
    lines = shapely.linestrings(pairs)
    clear = shapely.distance(lines, board.solid.shape) > radius - 0.19
    clear &= shapely.distance(lines, body) >= radius + 0.5
    prices = feet_along(lines, rubble(board))
    onward = {}
    for (a, b), price, is_clear in zip(pairs, prices.tolist(), clear, strict=True):
        onward.setdefault(a, []).extend([(b, price)] * bool(is_clear))
    best = {tuple(board.grid.centre(mover.at)): 0}
    changed = list(best)
    for a in changed:
        for b, price in onward[a]:
            if best[a] + price < best.get(b, math.inf) - 1e-9:
                best[b] = best[a] + price
                changed.append(b)
    return best


def feet_along(lines, slow):
    return 5 * (shapely.length(lines) + shapely.length(shapely.intersection(lines, slow)))


def rubble(board):
    return shapely.union_all([shapely.box(x, y, x + 1, y + 1) for x, y in board.terrain])


@pytest.mark.parametrize(("size", "seed"), list(product(["medium", "large"], range(3))))
def test_a_gridless_path_is_legal_rightly_priced_and_no_dearer_than_brute_force(size, seed):
    random = Random(seed)
    pieces = hero("Aria", size=size, speed=900), foe("Orc")
    game = scatter(random, "gridless", pieces, ["difficult"] * 10)
    board, mover, best = game.state.board, game.state.pieces["Aria"], lattice_costs(game)
    for x, y in random.sample(list(best)[1:], min(6, len(best) - 1)):
        forecast = game.preview(f"move {x * 5},{y * 5} pace:full")
        legs = shapely.linestrings(list(pairwise(map(board.grid.centre, forecast.path))))
        # A path that skirts the rubble is drawn to within an inch or so of it.
        edges = (shapely.buffer(rubble(board), margin) for margin in (-0.03, 0.03))
        least, most = (sum(feet_along(legs, slow)) for slow in edges)
        assert least - 0.1 <= forecast.cost <= most + 0.1
        assert min(shapely.distance(legs, board.solid.shape)) > mover.span / 2 - 0.25
        assert forecast.cost <= best[x, y] * 1.01 + 0.15


@pytest.mark.parametrize("grid", GRIDS)
def test_flanking_is_mutual(grid):
    random, flanks = Random(grid), 0
    for _ in range(200 if grid == "square" else 60):
        sizes = random.choices(["medium", "medium", "large"], k=3)
        allies = (hero(name, size=size, reach=20) for name, size in zip("AB", sizes, strict=False))
        game = scatter(random, grid, [*allies, foe("Orc", size=sizes[2])], [], walls=1)
        flankers = [pair for pair, sources in held(game).items() if "flanking" in sources]
        assert flankers in ([], [("A", "Orc"), ("B", "Orc")])
        flanks += bool(flankers)
    assert flanks


@pytest.mark.parametrize("grid", GRIDS)
def test_sight_and_equal_reach_are_symmetric(grid):
    random, outcomes = Random(grid), set()
    for _ in range(12):
        pieces = [hero("Ogre", size="large"), *(hero(name) for name in "ABCD")]
        game = scatter(random, grid, pieces, ["obstacle"] * 3 + ["smoke"] * 12, walls=3)
        field = D20Battlefield(game.state)
        for a, b in permutations(game.state.pieces.values(), 2):
            assert sees(field.space, a, b) == sees(field.space, b, a)
            assert field.in_reach(a, b, 10) == field.in_reach(b, a, 10)
            outcomes.add(sees(field.space, a, b))
    assert outcomes == {True, False}


def meddling(random, game):
    """Any command at all, legal or not."""
    a, b = random.choices(list(game.state.pieces), k=2)
    cell, option = cell_name(random.choice(CELLS)), random.choice(SWITCHES)
    return random.choice(
        [
            f"move {cell} pace:full",
            f"move {b} pace:full",
            f"move {cell} altitude:{random.choice([0, 5, 12])}",
            f"@alice attack {b} with:{random.choice(['trip', 'disarm', 'ranged', 'Fire'])}",
            f"attack {cell} Fire",
            f"maneuver {b} lasting fast",
            f"engage {a} past:{b}",
            "@alice act waves",
            "@bob end",
            f"orders ask {a}",
            f"gm place {a} {cell}",
            f"gm {random.choice(['hide', 'reveal', 'turn'])} {a}",
            f"gm remove {a}" if len(game.state.pieces) > 4 else f"gm add Imp {cell} hero_dice:1",
            f"gm set {a} {random.choice(['size large', 'reach 0', 'side foes', 'altitude 5'])}",
            f"gm condition {a} {random.choice(game.system.conditions)} rounds:1",
            f"gm advantage {a} {b} flat-footed",
            f"gm terrain {cell} {random.choice(list(game.system.terrain))}",
            f"gm option {option} {random.choice(['on', 'off'])}",
        ]
    )


@pytest.mark.parametrize("grid", [*GRIDS, "none"])
@pytest.mark.parametrize("seed", range(2))
def test_a_refusal_changes_nothing_and_a_meddled_game_moves_on(grid, seed):
    random = Random(f"{grid} {seed}")
    fire = {"name": "Fire", "range": "ranged", "area": "burst 10"}
    heroes = hero("Aria", fly=30, hero_dice=3), hero("Mira", attacks=[fire], ranged=2)
    pieces = *heroes, foe("Orc"), foe("Ogre", size="large")
    game, refusals = scatter(random, grid, pieces, ["difficult", "smoke", "obstacle"]), 0
    for _ in range(70):
        before = game.state.model_dump_json(), game.counter
        try:
            game.do(meddling(random, game), waived=random.random() < 0.1)
        except Refusal:
            refusals += 1
            assert (game.state.model_dump_json(), game.counter) == before
        if game.state.waiting:
            question = game.state.waiting[0]
            game.do(f'react {random.choice(question.options)} "{question.piece}"')
        elif game.state.active and random.random() < 0.3:
            name = game.state.active[0]
            offers = [offer.command for offer in game.suggestions(name)]
            game.do(random.choice(offers) if offers else f'end "{name}"')
        seen = [
            piece for piece in game.state.pieces.values() if not piece.secret and not piece.defeated
        ]
        assert game.active or game.waiting or not seen
    assert refusals
    assert game.state.turn > 2
