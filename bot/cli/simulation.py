"""`gridmarshal simulate`: a scenario that plays itself, and the report on it."""

import json
from dataclasses import asdict
from itertools import islice

from rich.console import Console
from rich.progress import track
from rich.table import Table
from rich.text import Text

from bot.cli.terminal import is_path, read_file
from bot.importers.scenarios import bundled_scenarios, read_scenario
from rules.state.position import AnyState
from rules.systems import autoplayer_for, system_named
from rules.tactics.autoplay.simulation import Summary, simulate, summarize
from rules.words import counted, pick


def starting_state(scenario: str) -> AnyState:
    """From a file or a bundled name, as `play` takes them."""
    if is_path(scenario):
        return read_scenario(read_file(scenario), seated=True).state
    bundled = bundled_scenarios()
    file = bundled[pick(scenario, bundled, "scenario")].file
    return read_scenario(file.read_bytes(), seated=True).state


def play_games(state: AnyState, games: int, seed: str, most_rounds: int) -> Summary:
    system, console = system_named(state.system), Console(stderr=True)
    results = simulate(system, state, seed, autoplayer_for(system), most_rounds=most_rounds)
    shown = track(
        islice(results, games),
        "Playing",
        games,
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
    return summarize(state, shown)


def summary_json(summary: Summary) -> str:
    return json.dumps(asdict(summary))


def show_summary(console: Console, state: AnyState, summary: Summary) -> None:
    games, rounds = counted(summary.games, "game"), counted(summary.rounds, "round")
    console.print(Text(f"{state.title}: {games}, with a median of {rounds}."))
    outcomes = list(summary.wins.items())
    outcomes += [("undecided", summary.undecided)] * bool(summary.undecided)
    falls = [(f"{name} ({state.pieces[name].side})", n) for name, n in summary.falls.items()]
    for headers, rows in ((("Side", "Wins"), outcomes), (("Piece", "Falls"), falls)):
        table = Table(*headers, box=None, pad_edge=False)
        table.columns[1].justify = "right"
        for name, times in sorted(rows, key=lambda row: -row[1]):
            table.add_row(Text(name), f"{times / summary.games:.0%}")
        console.print("", table)
