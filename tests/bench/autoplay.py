"""How well and how quickly pieces play themselves.

`python -m tests.bench.autoplay d20 --games 20` runs one system, with fewer games.
"""

import argparse
import io
from collections.abc import Iterator
from itertools import islice
from statistics import median

from bot.cli.simulation import starting_state
from bot.importers.scenarios import bundled_scenarios, scenario_state
from renderers.picture import compose_map
from rules.dice.source import SeededDice
from rules.engine.views import view_of
from rules.state.seats import PUBLIC
from rules.systems import SYSTEM_IDS, autoplayer_for, can_autoplay, system_named
from rules.tactics.autoplay.simulation import Game, simulate
from tests.bench import duels
from tests.bench.figures import Figure, timed, times
from tests.bench.parties import PARTIES, SIDES, Brawler, mirrored
from tests.bench.scenes import scenario

GAMES = 200
MOST_NOT_WON = 30
TURN_LIMIT = 10
CROWD, TURNS = 50, 25
STALL_GAMES = 5
DUELS_A_GAME = 3


def run(systems=SYSTEM_IDS, games=GAMES) -> Iterator[Figure]:
    for system in filter(can_autoplay, map(system_named, systems)):
        yield _against_the_brawler(system, games)
        yield _turn_in_a_crowd(system)
        yield _stalls(system)
        if system.id == "5e":
            yield from duels.run(DUELS_A_GAME * games)


def _against_the_brawler(system, games):
    """Each seed is played four ways: from either end of the board, moving first and second."""
    player, won = autoplayer_for(system), 0
    brawler = Brawler(system, player.tactician_type)
    seconds = 0
    for number in range(games):
        side, first = SIDES[number % 2], SIDES[number // 2 % 2]
        state = scenario_state(mirrored(system.id, first), seated=True)
        game = Game(system, state, SeededDice(str(number // 4)), brawler, {side: player})
        spent, result = timed(game.play)
        won, seconds = won + (result.winner == side), seconds + spent
    what = f"{system.id}: games of {games} not won against the brawler"
    unit = f"%, at {1000 * seconds / games:.0f} ms a game"
    return Figure(what, 100 * (games - won) / games, MOST_NOT_WON, unit)


def _turn_in_a_crowd(system):
    """All of a turn's choices, each checked against the rules, as the bot asks for them."""
    tables, party = scenario(system.id, 30, 20, CROWD), PARTIES[system.id]
    for number, piece in enumerate(tables["pieces"]):
        piece |= party[number // 2 % len(party)]
    player = autoplayer_for(system)
    game = Game(system, scenario_state(tables, seated=True), SeededDice("crowd"), player)
    game.play(budget=1)
    picture = compose_map(view_of(system, game.state, PUBLIC))
    baseline = median(timed(_as_jpeg, picture)[0] for _ in range(9))
    turns = {}
    while len(turns) <= TURNS:
        state = game.state
        asked = state.waiting[0].piece if state.waiting else None
        seconds, choice = timed(player.next_choice, state, state.pieces)
        key = state.round, asked or choice.piece
        if not asked:
            turns[key] = turns.get(key, 0) + seconds
        game.step()
    what = f"{system.id}: a piece's turn among {CROWD}"
    return Figure(
        what, median(turns.values()) / baseline, TURN_LIMIT, times(baseline, "for the JPEG")
    )


def _as_jpeg(image):
    image.save(io.BytesIO(), "JPEG", quality=90, subsampling=0)


def _stalls(system):
    names = [name for name, found in bundled_scenarios().items() if found.system == system.id]
    player, undecided = autoplayer_for(system), 0
    for name in names:
        results = islice(simulate(system, starting_state(name), name, player), STALL_GAMES)
        undecided += sum(result.winner is None for result in results)
    return Figure(f"{system.id}: bundled games that stall", undecided, 0, "games")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", nargs="?", choices=SYSTEM_IDS)
    parser.add_argument("--games", type=int, default=GAMES)
    given = parser.parse_args()
    for figure in run([given.system] if given.system else SYSTEM_IDS, given.games):
        print(
            f"{figure.what:<60}{figure.measured:>7.1f}{figure.limit:>5}  {figure.unit}", flush=True
        )
