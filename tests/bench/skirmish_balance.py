"""Skirmish's house figures: each scenario's sides, what tactics are worth, and hosts of one kind.

`python -m tests.bench.skirmish_balance Riders barrow --games 40` plays only those, and fewer.
"""

import argparse
import tomllib
from collections.abc import Iterator
from importlib.resources import files
from itertools import islice

from bot.cli.simulation import starting_state
from bot.importers.scenarios import scenario_state
from rules.dice.source import SeededDice
from rules.systems import autoplayer_for, system_named
from rules.tactics.autoplay.player import Autoplayer
from rules.tactics.autoplay.simulation import Game, simulate, summarize
from tests.bench.figures import Figure

SKIRMISH = system_named("skirmish")
PLAYER = autoplayer_for(SKIRMISH)
SCENARIOS = ("pike-and-horse", "barrow")
# The bundled armies that the manual offers as equals.
KINDS = MIXED = ("Shieldmen", "Archers", "Pikes", "Riders")
STUDIES = (*SCENARIOS, "tactics", *KINDS)
GAMES = 200
MOST_FOR_A_SIDE, MOST_FOR_A_KIND, MOST_WITHOUT_TACTICS = 65, 60, 45
# The top rows of a host's four armies, and the columns that they start in.
ROWS, COLUMNS = (2, 6, 10, 14), {"west": "C", "east": "T"}
SHEETS = {
    piece["name"]: piece
    for name in SCENARIOS
    for piece in tomllib.loads(
        (files("rules.systems.skirmish") / "scenarios" / f"{name}.toml").read_text("utf-8")
    )["pieces"]
}


class WithoutTactics(PLAYER.tactician_type):
    """The same player, which gives no orders."""

    def deeds(self):
        return (deed for deed in super().deeds() if deed.call.path != "skirmish order")


def run(names=STUDIES, games=GAMES) -> Iterator[Figure]:
    for name in names:
        if name in SCENARIOS:
            yield _sides(name, games)
        elif name == "tactics":
            plain = Autoplayer(SKIRMISH, WithoutTactics)
            yield _contest("no tactics beat tactics", MIXED, plain, games, MOST_WITHOUT_TACTICS)
        else:
            yield _contest(f"only {name} beat a mix", [name] * 4, PLAYER, games, MOST_FOR_A_KIND)


def _sides(name, games):
    """An undecided game counts against both sides, so under the limit each wins at least 35%."""
    state = starting_state(name)
    summary = summarize(state, islice(simulate(SKIRMISH, state, "balance", PLAYER), games))
    wins = ", ".join(f"{side} {won}" for side, won in summary.wins.items())
    falls = ", ".join(f"{army} {fell}" for army, fell in summary.falls.items())
    unit = f"% of {games}: {wins}; {summary.rounds} rounds; falls: {falls}"
    not_won = 100 - 100 * min(summary.wins.values()) / games
    return Figure(f"skirmish: {name}, not won by the weaker side", not_won, MOST_FOR_A_SIDE, unit)


def _contest(what, host, player, games, limit):
    """That host and player against the mixed host. They change ends after each game."""
    won = undecided = 0
    for number in range(games):
        side, other = list(COLUMNS)[:: (-1) ** number]
        state = _field({side: host, other: MIXED})
        game = Game(SKIRMISH, state, SeededDice(f"{what}:{number}"), PLAYER, {side: player})
        winner = game.play().winner
        won, undecided = won + (winner == side), undecided + (winner is None)
    return Figure(
        f"skirmish: {what}", 100 * won / games, limit, f"% of {games}, {undecided} undecided"
    )


def _field(hosts):
    """Open ground. Initiative is rolled, and every sheet is public."""
    pieces = [
        {key: value for key, value in SHEETS[kind].items() if key != "initiative"}
        | {"name": f"{kind} {side} {row}", "side": side, "owner": side, "at": f"{column}{row}"}
        | {"facing": "e" if side == "west" else "w"}
        for side, column in COLUMNS.items()
        for kind, row in zip(hosts[side], ROWS, strict=True)
    ]
    tables = {"system": "skirmish", "map": {"size": "24x17"}, "options": {"strike_back": True}}
    return scenario_state(tables | {"pieces": pieces}, seated=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=STUDIES)
    parser.add_argument("--games", type=int, default=GAMES)
    given = parser.parse_args()
    if unknown := set(given.names) - set(STUDIES):
        parser.error(f"{min(unknown)} is not one of {', '.join(STUDIES)}")
    for what, measured, limit, unit in run(given.names, given.games):
        print(f"{what:<56}{measured:>7.1f}{limit:>5}  {unit}", flush=True)
