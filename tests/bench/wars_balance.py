"""Wars' house prices: buying one kind of unit against buying a mix, and each scenario's sides.

`python -m tests.bench.wars_balance infantry the-strait --games 40` plays only those, and fewer.
"""

import argparse
import math
from collections.abc import Iterator
from itertools import islice
from statistics import mean

from bot.cli.simulation import starting_state
from bot.importers.scenarios import bundled_scenarios
from rules.dice.source import SeededDice
from rules.systems import autoplayer_for, system_named
from rules.systems.wars.tables import KINDS, UNITS
from rules.tactics.autoplay.player import Autoplayer
from rules.tactics.autoplay.simulation import Game, simulate, summarize
from tests.bench.figures import Figure

WARS = system_named("wars")
SCENARIOS = [name for name, found in bundled_scenarios().items() if found.system == "wars"]
# A transport cannot attack, so buying only those is no plan.
PLANS = [kind for kind in UNITS if KINDS[kind].attack is not None]
AT_SEA = ("interceptor", "battleship", "submarine")
GAMES, BATCH = 200, 20
MOST_FOR_A_PLAN, MOST_FOR_A_SIDE = 60, 65
# A plan's games stop early once it is this many standard errors under its limit.
SURE = 2.5


def run(names=(*SCENARIOS, *PLANS), games=GAMES) -> Iterator[Figure]:
    for name in names:
        yield _sides(name, games) if name in SCENARIOS else _plan(name, games)


def _sides(name, games):
    """An undecided game counts against both sides, so under the limit each wins at least 35%."""
    state = starting_state(name)
    results = simulate(WARS, state, "balance", autoplayer_for(WARS))
    summary = summarize(state, islice(results, games))
    wins = ", ".join(f"{side} {won}" for side, won in summary.wins.items())
    unit = f"% of {games}: {wins}, undecided {summary.undecided}; {summary.rounds} rounds"
    not_won = 100 - 100 * min(summary.wins.values()) / games
    return Figure(f"wars: {name}, not won by the weaker side", not_won, MOST_FOR_A_SIDE, unit)


def _plan(kind, most_games):
    """Both sides are the same player, but for the units that one may buy. They swap each game."""
    scenario = "the-strait" if kind in AT_SEA else "river-crossing"
    state, mixed = starting_state(scenario), autoplayer_for(WARS)
    single = Autoplayer(WARS, type("Single", (mixed.tactician_type,), {"buys": (kind,)}))
    won, undecided, unspent = 0, 0, []
    for games in range(1, most_games + 1):
        side = state.playing_sides[games % 2]
        game = Game(WARS, state, SeededDice(f"{kind}:{games}"), mixed, {side: single})
        winner = game.play().winner
        won, undecided = won + (winner == side), undecided + (winner is None)
        unspent += [game.state.funds_of(each) for each in state.playing_sides if each != side]
        if games % BATCH == 0 and _is_surely_under(won, games):
            break
    unit = f"% of {games}, {undecided} undecided; the mix ends with {mean(unspent):.0f} in funds"
    return Figure(f"wars: only {kind} beats a mix", 100 * won / games, MOST_FOR_A_PLAN, unit)


def _is_surely_under(won, games):
    limit = MOST_FOR_A_PLAN / 100
    return won < games * limit - SURE * math.sqrt(games * limit * (1 - limit))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[*SCENARIOS, *PLANS])
    parser.add_argument("--games", type=int, default=GAMES)
    given = parser.parse_args()
    if unknown := set(given.names) - {*SCENARIOS, *PLANS}:
        parser.error(f"{min(unknown)} is neither a scenario nor a unit that can attack")
    for what, measured, limit, unit in run(given.names, given.games):
        print(f"{what:<54}{measured:>7.1f}{limit:>5}  {unit}", flush=True)
