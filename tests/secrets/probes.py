"""Commands aimed at secret pieces, worked out from a table's own command declarations.

Where there are too many combinations, they take turns. With GRIDMARSHAL_SOAK, all are tried.
"""

import os
from itertools import cycle, islice, product
from typing import NamedTuple

from renderers.narration import plain
from rules.commands.command import Call
from rules.commands.parameters import (
    MINE,
    Choice,
    Fields,
    Flag,
    Number,
    Person,
    PieceName,
    PieceNames,
    Text,
    Upload,
)
from rules.commands.places import Place, PlaceOrPiece, Places
from rules.engine.action import GameCommand
from tests.secrets.arena import NEWCOMER, PLAYER, SHEETS

# These take no cell or piece in the game, or hold other commands.
NOT_AIMED = {
    "encounter",
    "forget-me",
    "character",
    "token",
    "roll",
    "help",
    "do",
    "preview",
    "queue",
}
NEITHER_CELL_NOR_PIECE = Choice | Fields | Flag | Number | Person | Upload
WAYS = ("preview", "queue", "real")
SOAK = bool(os.environ.get("GRIDMARSHAL_SOAK"))
MOST_VARIANTS = None if SOAK else 3


class Probe(NamedTuple):
    """`aim` is `onto`, `past`, `via`, `name`, `label`, `prefix`, `doorway` or `visible`."""

    way: str
    aim: str
    call: Call

    @property
    def seat(self):
        return NEWCOMER if self.call.path == "join" else PLAYER

    @property
    def line(self):
        return str(self.call) if self.way == "real" else f"{self.way} {self.call}"


def player_commands(desk):
    commands = desk.service.context(desk.request(PLAYER, "")).registry.commands.values()
    return [command for command in commands if not command.gm_only]


def completions(desk, path, option, options):
    return desk.service.suggest(desk.request(PLAYER, Call(path=path, options=options)), option)


def by_cell(desk, secrets):
    """Every option that may take a cell: onto, past and via each secret piece, in every way."""
    grid = desk.state.board.grid
    for command, parameter in _aimed_options(desk):
        if type(parameter.type) in (PieceName, PieceNames):
            continue
        usual, variants = _usual_options(desk, command, parameter), None
        for secret in secrets:
            aims = _aims(parameter, usual, secret)
            if variants is None:
                aimed = usual | next(iter(aims.values()))
                place = grid.name(grid.read(secret.at))
                variants = [] if _is_text(parameter) else _variants(desk, command, aimed, place)
            for (aim, options), variant in product(aims.items(), [{}, *variants]):
                call = Call(path=command.path, options=usual | variant | options)
                real_only = not SOAK and (_is_text(parameter) or (variant and aim != "onto"))
                yield from (Probe(way, aim, call) for way in _ways(command, real_only))


def by_name(desk, secrets, labels, *, thorough):
    """Every option that may take a piece, with each secret piece.

    Unless `thorough`, the `piece` option that most commands share is tried only on a few.
    """
    pairs = list(product(WAYS, ("name", "label", "prefix")))
    in_turn = cycle(pairs)
    for command, parameter in _aimed_options(desk):
        repeated = parameter.type is MINE and command.path not in ("move", "attack", "panel")
        if type(parameter.type) in (Place, Places) or (repeated and not thorough):
            continue
        usual = _usual_options(desk, command, parameter)
        for name, *_ in secrets:
            spellings = {"name": name, "label": labels[name], "prefix": name[:2].lower()}
            for way, aim in pairs if SOAK else [next(in_turn)]:
                call = Call(path=command.path, options=usual | {parameter.name: spellings[aim]})
                yield Probe(way if way in _ways(command) else "real", aim, call)


def at_the_visible(desk):
    """Every move in the game, aimed at nothing secret. Secret pieces nearby must not change it."""
    for command in player_commands(desk):
        if issubclass(command, GameCommand):
            usual = _usual_options(desk, command)
            varied = SOAK or command.path == "attack"
            for variant in ({}, *(_variants(desk, command, usual, "Orc") if varied else ())):
                yield Probe("real", "visible", Call(path=command.path, options=usual | variant))


def at_the_door():
    """Through the secret door south of Hero, and the plain one that sight fog has to the east."""
    for path, option in (("door", "at"), ("move", "to")):
        for cell, way in product(("E5", "F4"), WAYS):
            yield Probe(way, "doorway", Call(path=path, options={option: cell, "piece": "Hero"}))


def _aims(parameter, usual, secret):
    if isinstance(parameter.type, Places) and "to" in usual:
        return {"via": {parameter.name: secret.at, "to": secret.beyond}}
    if isinstance(parameter.type, PlaceOrPiece):
        return {"onto": {parameter.name: secret.at}, "past": {parameter.name: secret.beyond}}
    return {"onto": {parameter.name: secret.at}}


def _is_text(parameter):
    return isinstance(parameter.type, Text)


def _ways(command, real_only=False):
    """Only a move in the game can be previewed or queued."""
    return WAYS if issubclass(command, GameCommand) and not real_only else ("real",)


def _aimed_options(desk):
    for command in player_commands(desk):
        if command.path.split()[0] not in NOT_AIMED:
            for parameter in command.parameters():
                if not isinstance(parameter.type, NEITHER_CELL_NOR_PIECE):
                    yield command, parameter


def _usual_options(desk, command, probed=None):
    """Hero as the piece, and for each other required option the first value that is offered."""
    options = {}
    if issubclass(command, GameCommand) and any(p.name == "piece" for p in command.parameters()):
        options["piece"] = "Hero"
    if command.path == "join" and (sheet := SHEETS.get(desk.state.system)):
        options["stats"] = sheet
    for parameter in command.parameters():
        if parameter.required and parameter != probed:
            offered = completions(desk, command.path, parameter.name, options)
            options[parameter.name] = offered[0][0] if offered else "1"
    return options


def _variants(desk, command, options, target):
    """Changes to one option, such as a weapon, whose preview is accepted and names the target."""
    found = []
    for parameter in command.parameters() if issubclass(command, GameCommand) else ():
        if isinstance(parameter.type, Place | PieceName) and parameter.name != "piece":
            continue
        offered = completions(desk, command.path, parameter.name, options | {parameter.name: ""})
        values = [value for value, _ in offered if value != options.get(parameter.name)]
        changes = ({parameter.name: value} for value in values if value != "false")
        working = (c for c in changes if target in _preview(desk, command.path, options | c))
        found += islice(working, MOST_VARIANTS)
    return found


def _preview(desk, path, options):
    """Without its heading, which repeats the command. A refusal has no lines."""
    heard = desk.send(f"preview {Call(path=path, options=options)}", seat=PLAYER)
    return plain(heard.reply.lines[1:], {})
