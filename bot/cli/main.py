"""The `gridmarshal` command line."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from rich.console import Console
from sqlalchemy.exc import SQLAlchemyError

from bot.cli.output import as_json, show
from bot.cli.simulation import play_games, show_summary, starting_state, summary_json
from bot.cli.terminal import GM, Outcome, Terminal, read_file
from bot.importers.scenarios import bundled_scenarios, read_scenario
from bot.importers.verification import verify as verify_dice
from bot.service.pipeline import GameService
from bot.settings import Settings, load_settings
from bot.store.backup import back_up, restore_from
from bot.store.database import NewerDatabase
from bot.store.store import Store
from rules.refusals import Refusal, Unreadable
from rules.systems import SYSTEM_IDS, system_named
from rules.tactics.autoplay.simulation import MOST_ROUNDS
from rules.words import counted, listed

NO_TOKEN = """\
Gridmarshal needs a Discord bot token.

1. Open https://discord.com/developers/applications and choose New Application.
2. On its Bot page, choose Reset Token and copy the token. It needs no privileged intents.
3. Put it in config.toml as  token = "..."  or set GRIDMARSHAL_TOKEN.
4. Run  gridmarshal invite  and open the link, to add the bot to your server.
5. Run  gridmarshal run  and type  /encounter start  in a channel.

To try it with no token:  gridmarshal demo"""

app = typer.Typer(
    help="A tactical table for play-by-chat role-playing groups on Discord.",
    add_completion=False,
    no_args_is_help=True,
    # Its tracebacks can print local variables, and one of them is the token.
    pretty_exceptions_enable=False,
)
Config = Annotated[Path | None, typer.Option(help="The settings file; config.toml by default.")]
Out = Annotated[Path, typer.Option(help="Where maps and exports are written.")]


@contextmanager
def plain_errors() -> Iterator[None]:
    """Prints an error that the user can fix as one line, with no traceback."""
    try:
        yield
    except (Refusal, NewerDatabase) as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None
    except OSError as error:
        typer.echo(f"{error.filename}: {error.strerror}." if error.filename else error, err=True)
        raise typer.Exit(1) from None
    except SQLAlchemyError as error:
        typer.echo(
            f"The database cannot be used: {getattr(error, 'orig', None) or type(error).__name__}",
            err=True,
        )
        raise typer.Exit(1) from None


def _token(settings: Settings) -> str:
    if not (token := settings.token.get_secret_value().strip()):
        raise Unreadable(NO_TOKEN)
    return token


@contextmanager
def _terminal(db: Path | None, out: Path) -> Iterator[Terminal]:
    with plain_errors(), TemporaryDirectory() as scratch:
        store = Store(f"sqlite:///{db or Path(scratch) / 'table.db'}")
        try:
            yield Terminal(store, out)
        finally:
            store.database.close()


@app.command()
def run(config: Config = None) -> None:
    """Start the bot."""
    # Imported here, since discord.py is slow to load and most commands have no use for it.
    from bot.chat.runner import run_bot

    with plain_errors():
        settings = load_settings(config)
        token = _token(settings)
        store = Store(settings.database.get_secret_value())
        run_bot(settings, GameService(store, quota_mb=settings.quota_mb), token)


@app.command()
def invite(
    application: Annotated[
        int | None, typer.Argument(help="By default, read from the token.")
    ] = None,
    config: Config = None,
) -> None:
    """Print the link that adds the bot to a server."""
    from bot.chat.permissions import application_in, invite_link

    with plain_errors():
        typer.echo(invite_link(application or application_in(_token(load_settings(config)))))


@app.command()
def sync(config: Config = None) -> None:
    """Have the bot send Discord all of its slash commands again, changed or not."""
    with plain_errors():
        Store(load_settings(config).database.get_secret_value()).slash_commands.force_sync()
        typer.echo("A running bot begins within 10 seconds, and a stopped one when it next starts.")


@app.command()
def play(
    scenario: Annotated[str | None, typer.Argument(help="A file, or a bundled name.")] = None,
    db: Annotated[Path | None, typer.Option(help="Keep the game in this file.")] = None,
    out: Out = Path("out"),
    json: Annotated[
        bool, typer.Option("--json", help="One line of JSON for each line read.")
    ] = False,
) -> None:
    """Play at the terminal. `@alice move D4` is alice's command; a bare line is the GM's."""
    console = Console(highlight=False, soft_wrap=True)
    with _terminal(db, out) as terminal:
        opening = terminal.start(scenario) if scenario else Outcome(GM)
        if opening.error:
            raise Unreadable(opening.error)
        if not json:
            show(console, opening)
            if not scenario and terminal.view(GM) is None:
                names = listed(bundled_scenarios(), "or")
                console.print(f"Type `encounter start`, with {names} if you like.", markup=False)
        for line in io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig", errors="replace"):
            outcome = terminal.enter(line)
            if json:
                print(as_json(outcome, terminal.view(outcome.seat)), flush=True)
            else:
                show(console, outcome)


@app.command()
def demo(out: Out = Path("out/demo")) -> None:
    """Play a bundled fight with no token, and write its maps and a transcript."""
    console = Console(highlight=False, soft_wrap=True, record=True)
    script = files("bot.cli").joinpath("demo.txt").read_text(encoding="utf-8").splitlines()
    with _terminal(None, out) as terminal:
        show(console, terminal.start("bridge"))
        for line in script:
            if not line.startswith("!"):
                console.print(
                    f"> {line}" if line[:1] not in "#" else line, style="bold", markup=False
                )
            outcome = terminal.enter(line)
            if outcome.error:
                raise Unreadable(outcome.error)
            show(console, outcome)
        console.save_text(str(out / "transcript.txt"))
    console.print(f"\nThe maps and the transcript are in {out}.", markup=False)


@app.command()
def simulate(
    scenario: Annotated[str, typer.Argument(help="A file, or a bundled name.")],
    games: Annotated[int, typer.Option(min=1, help="How many games to play.")] = 100,
    seed: Annotated[str, typer.Option(help="The same seed gives the same games.")] = "1",
    json: Annotated[bool, typer.Option("--json", help="Print one line of JSON.")] = False,
    rounds: Annotated[
        int, typer.Option(min=1, help="A game that lasts longer is undecided.")
    ] = MOST_ROUNDS,
) -> None:
    """Let every side play itself, and say how the fight is likely to go."""
    with plain_errors():
        state = starting_state(scenario)
        summary = play_games(state, games, seed, rounds)
    if json:
        typer.echo(summary_json(summary))
    else:
        show_summary(Console(highlight=False), state, summary)


@app.command()
def check(file: Annotated[str, typer.Argument(help="A scenario file or an export.")]) -> None:
    """Say what is in a scenario file, or what is wrong with it."""
    with plain_errors():
        state = read_scenario(read_file(file), seated=True).state
    board, pieces = state.board, counted(len(state.pieces), "piece")
    shape = (
        "no map" if board.grid_kind == "none" else f"{board.columns}x{board.rows} {board.grid_name}"
    )
    typer.echo(f"{state.title}: {state.system}, {shape}, {pieces}.")
    for piece in state.pieces.values():
        where = f" at {board.grid.name(piece.at)}" if piece.at else ""
        typer.echo(f"  {piece.name} ({piece.side}){where}")


@app.command()
def bestiary(
    misses: Annotated[bool, typer.Option("--misses", help="List what needs a GM.")] = False,
) -> None:
    """Print how much of each system's bestiary plays with no GM."""
    for system in map(system_named, SYSTEM_IDS):
        if system.bestiary:
            typer.echo(f"{system.id}: " + "\n".join(system.bestiary.report(misses=misses)))


@app.command()
def verify(
    file: Annotated[str, typer.Argument(help="The encounter.json of an ended encounter.")],
    posted: Annotated[
        str | None, typer.Option("--hash", help="The hash that the channel was shown at the start.")
    ] = None,
) -> None:
    """Check every roll in an export against the hash posted at the encounter's start."""
    with plain_errors():
        typer.echo(verify_dice(read_file(file), posted))


@app.command()
def backup(
    target: Annotated[Path, typer.Argument(help="The SQLite file to write.")], config: Config = None
) -> None:
    """Copy the database to a new file. The bot can keep running."""
    with plain_errors():
        back_up(load_settings(config).database.get_secret_value(), target)
        typer.echo(f"Copied to {target}.")


@app.command()
def restore(
    source: Annotated[Path, typer.Argument(help="A file written by backup.")], config: Config = None
) -> None:
    """Fill an empty database from a backup. It also moves a bot from SQLite to PostgreSQL."""
    with plain_errors():
        restore_from(source, load_settings(config).database.get_secret_value())
        typer.echo(f"Restored from {source}.")
