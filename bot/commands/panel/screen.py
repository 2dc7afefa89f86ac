"""What every screen of the panel is built with."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from bot.commands.panel.abbreviations import Abbreviations, written
from bot.commands.panel.stamps import position_stamp
from bot.commands.panel.trials import system_of
from bot.table.buttons import LONGEST_LABEL, fits_in_id, turn_stamp
from bot.table.context import RequestContext
from bot.table.gm_look import announce_look, names_player_secret
from bot.table.messages import Button
from renderers.narration import Line
from rules.commands.command import Call, Parameter
from rules.commands.parameters import AnyParseContext
from rules.commands.registry import CommandRegistry
from rules.engine.system import AnySystem
from rules.state.pieces import Piece
from rules.view.model import Focus, View
from rules.words import clipped


def names_actor(registry: CommandRegistry, call: Call) -> bool:
    """Whether the command's `piece` says who acts. A required one says who is acted on."""
    return any(p.name == "piece" and not p.required for p in registry.find(call.path).parameters())


def is_spent(parsing: AnyParseContext, name: str) -> bool:
    known = parsing.known
    return not known.state.exploring and system_of(parsing).has_nothing_left(
        known, known.pieces[name]
    )


class Step(NamedTuple):
    """Where the chooser is. With no `option`, it asks for the next that is needed, or confirms.

    option: its place among the command's parameters.
    page, second_page: the pages of the screen's menus. With no `second_page`, it is chosen to suit.
    column: the column of the board whose cells are listed.
    """

    option: int | None = None
    page: int = 0
    second_page: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        return ".".join(str(n) if n is not None else "" for n in self).rstrip(".")

    @classmethod
    def read(cls, text: str) -> Self:
        numbers = [int(part) if part.isdecimal() else None for part in text.split(".")]
        option, page, second_page, column = [*numbers, None, None, None][:4]
        return cls(option, page or 0, second_page, column)


@dataclass
class Screen:
    """One screen of the panel for one piece. It writes into the request's reply."""

    context: RequestContext
    parsing: AnyParseContext
    name: str

    @property
    def piece(self) -> Piece:
        return self.parsing.known.pieces[self.name]

    @cached_property
    def shows_targets(self) -> bool:
        return self.context.encounter.shows_targets(self.context.viewer)

    @property
    def system(self) -> AnySystem:
        return self.context.encounter.system

    def parameters(self, call: Call) -> tuple[Parameter, ...]:
        return self.context.registry.find(call.path).parameters()

    def call(self, text: str) -> Call:
        """The command, for this screen's piece unless it names another."""
        call = self.context.registry.read(text)
        if names_actor(self.context.registry, call):
            call.options.setdefault("piece", self.name)
        return call

    def missing(self, call: Call) -> int | None:
        """The place of the first option that is required and lacking, or is given as `""`."""
        given = (
            call.options.get(p.name, "" if p.required else None) for p in self.parameters(call)
        )
        return next((n for n, value in enumerate(given) if value == ""), None)

    def play(self, label: str, calls: Sequence[Call], *, confirmed: bool = False) -> Button:
        """Gives the commands. Unless `confirmed`, it asks first if they could harm an ally."""
        return self._button(f"{'yes' if confirmed else 'do'}:{self._position}:", label, calls)

    def choose(self, label: str, call: Call, step: Step | None = None) -> Button:
        """Opens the chooser on a command that may be incomplete."""
        return self._button(f"pick:{self._turn}:{step or Step()}:", label, [call])

    def ask_for_text(self, label: str, call: Call, option: int) -> Button:
        """Opens a form for one of the command's options."""
        return self._button(f"form:{self._turn}:{Step(option)}:", label, [call])

    def back(self) -> Button:
        return self.choose("Back", self.call("panel"))

    def say(self, *texts: str) -> None:
        """Plain text, in which a backtick in a name stays a backtick."""
        self.context.reply.lines += (Line(text=text, style="action") for text in texts if text)

    def show(
        self, rows: Sequence[Sequence[Button]], view: View | None = None, focus: Focus | None = None
    ) -> None:
        context, reply = self.context, self.context.reply
        reply.rows += (tuple(row) for row in rows if row)
        reply.panel, reply.turn = True, self._turn
        if view:
            context.show(view, focus)
        words = [line.text for line in reply.lines]
        words += (text for row in rows for b in row for text in (b.label, *b.choices, *b.notes))
        if view or names_player_secret(context.encounter, context.seat, "\n".join(words)):
            announce_look(context.encounter, context.seat)

    def _button(self, start: str, label: str, calls: Sequence[Call]) -> Button:
        if not fits_in_id(whole := start + written(calls)):
            whole = start + self._abbreviations.shorten(calls)
        return Button(id=whole, label=clipped(label, LONGEST_LABEL))

    @cached_property
    def _abbreviations(self) -> Abbreviations:
        return Abbreviations(self.context.registry, self.parsing)

    @cached_property
    def _position(self) -> str:
        return str(position_stamp(self.context))

    @cached_property
    def _turn(self) -> str:
        return turn_stamp(self.context.encounter)
