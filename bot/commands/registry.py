"""Which commands there are: at one table, and in all."""

from functools import cache

from bot.commands.archive import History
from bot.commands.auto import Auto, HandOver
from bot.commands.base import TableCommand
from bot.commands.batches import Do
from bot.commands.character import Character
from bot.commands.erasure import Forget, ForgetMe
from bot.commands.export import Export, Replay, SaveScenario
from bot.commands.finish import Finish
from bot.commands.help import Help
from bot.commands.history import Log, Rewind, Undo
from bot.commands.map import ShowMap
from bot.commands.measure import Measure
from bot.commands.pace import SetPace
from bot.commands.panel import Panel
from bot.commands.party import BringParty
from bot.commands.preview import Preview
from bot.commands.queue import Queue
from bot.commands.roll import Roll
from bot.commands.say import Say
from bot.commands.seats import Away, CoGm, Kick, Pause, Resume, TakeOver, Waive
from bot.commands.simulate import Simulate
from bot.commands.slash_paths import aliases
from bot.commands.start import Start
from bot.commands.status import Status
from bot.commands.uploads import LoadMap, LoadRoster, TokenArt
from rules.actions import COMMON_ACTIONS
from rules.commands.command import Command
from rules.commands.registry import CommandRegistry
from rules.systems import SYSTEM_IDS, system_named

TABLE_COMMANDS: tuple[type[TableCommand], ...] = (
    Panel,
    ShowMap,
    Status,
    Measure,
    Preview,
    Queue,
    Auto,
    Away,
    Undo,
    Log,
    Roll,
    Say,
    Character,
    TokenArt,
    Help,
    Do,
    ForgetMe,
    Start,
    Pause,
    Resume,
    Finish,
    History,
    Export,
    Replay,
    Forget,
    TakeOver,
    Waive,
    Rewind,
    LoadMap,
    LoadRoster,
    SaveScenario,
    BringParty,
    CoGm,
    Kick,
    HandOver,
    SetPace,
    Simulate,
)


@cache
def registry_for(system_id: str | None) -> CommandRegistry:
    """With no system it has all systems' commands, so each is refused for want of an encounter."""
    systems = [system_id] if system_id else SYSTEM_IDS[::-1]
    own = [action for name in systems for action in system_named(name).actions]
    bestiary = system_named(system_id).bestiary if system_id else None
    return CommandRegistry(
        [*COMMON_ACTIONS, *own, *TABLE_COMMANDS], system_id or "", aliases(systems), bestiary
    )


@cache
def declarations() -> dict[str, list[type[Command]]]:
    """Each path with every class that declares it: each system has its own `move`."""
    found: dict[str, list[type[Command]]] = {}
    own = [action for name in SYSTEM_IDS for action in system_named(name).actions]
    for command in (*COMMON_ACTIONS, *own, *TABLE_COMMANDS):
        found.setdefault(command.path, []).append(command)
    return found
