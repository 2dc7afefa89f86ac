"""`/encounter start`."""

import secrets
from typing import Annotated

from bot.commands.base import CompletionContext, TableCommand
from bot.commands.next_steps import offer_next_steps, offer_other_starts
from bot.importers.saves import StartingPoint
from bot.importers.scenarios import bundled_scenarios, read_scenario, scenario_state
from bot.store.records import Record, Seating
from bot.table.buttons import join_buttons
from bot.table.context import RequestContext
from bot.table.earlier import check_look_posted
from bot.table.encounter import Encounter
from bot.table.messages import Click, Post
from bot.table.saved_scenarios import open_saved, saved_scenarios
from renderers.narration import Line
from rules.commands.parameters import Choice, Completion, Text, Upload
from rules.dice.source import seed_hash
from rules.refusals import Illegal, Unreadable
from rules.systems import SYSTEM_IDS
from rules.words import listed, pick

GRIDS = ("square", "hex", "gridless", "none", "pointy-hex")


class Start(TableCommand):
    """Start an encounter in this channel, with you as its GM.

    Give a scenario or a file, or else a system, grid and size for an empty board. You prepare
    unseen until `/encounter begin`.
    """

    path = "encounter start"
    heavy = True

    scenario: Annotated[str | None, Text("A bundled scenario, or one that you saved")] = None
    file: Annotated[str | None, Upload("A scenario file, or an export to go on with")] = None
    system: Annotated[str | None, Choice("The rules; d20 by default", SYSTEM_IDS, "system")] = None
    grid: Annotated[str | None, Choice("The kind of board", GRIDS, "grid")] = None
    size: Annotated[str | None, Text("In cells, like 12x8")] = None

    @classmethod
    def suggestions(
        cls, option: str, typed: str, context: CompletionContext
    ) -> list[Completion] | None:
        if option != "scenario":
            return None
        saved = context.library.names(saved_scenarios(context.request))
        bundled = [(name, found.system) for name, found in bundled_scenarios().items()]
        return [*((name, "yours") for name in saved), *bundled]

    def run(self, context: RequestContext) -> None:
        request, last = context.request, context.loaded
        switching = self._switches(context)
        if last and last.state.phase != "ended" and not switching:
            raise Illegal(
                "This channel already has an encounter. Its GM can `/encounter end` it, or you can "
                "start yours in a thread."
            )
        if request.lacks:
            raise Illegal(
                f"The bot needs {listed(request.lacks)} in this channel. Ask someone who can "
                "manage its permissions, then start again."
            )
        context.check_quota()
        state, pictures, people = self._starting_point(context)
        if last and switching:
            # Deleted, so that the server is not given the commands of rules that it never played.
            with context.store.receipts.issuing(None):
                context.store.erasure.forget_encounters(request.channel, [last.record.id])
        owners = {piece.owner: piece.owner for piece in state.pieces.values() if piece.owner}
        record = Record(
            id=secrets.token_hex(8),
            channel=request.channel,
            number=last.record.number + (not switching) if last else 1,
            guild=request.guild,
            version=0,
            head=0,
            seed=secrets.token_hex(32),
            dice_used=0,
            seating=Seating(
                gms=[request.user], names={**owners, **people, request.user: request.name}
            ),
        )
        encounter = context.loaded = Encounter(record, state, 0, context.now, request.faces)
        for picture in pictures:
            context.keep_picture(picture)
        encounter.open(context.seat)
        self._invite(context)
        context.reply.tell(*encounter.system.setup_notes(state))
        if bestiary := encounter.system.bestiary:
            context.reply.tell(*bestiary.notes(list(state.pieces.values())))
        between_fights = (state.outcome or state.exploring) and encounter.system.seats.has_party
        if state.phase == "setup" or between_fights:
            offer_next_steps(context)
        if not (self.scenario or self.file or self.system or self.grid or self.size) or (
            switching and self.system
        ):
            offer_other_starts(context)

    def _switches(self, context: RequestContext) -> bool:
        """Whether this is the GM's tap on other rules, for an encounter that nobody has touched."""
        last = context.loaded
        if not (isinstance(context.request.what, Click) and last and last.state.phase != "ended"):
            return False
        if last.record.head > 1:
            raise Illegal(
                "This encounter has changed since it started, so it was kept. To play another, "
                "`/encounter end` it and `/encounter start` again."
            )
        return context.seat.gm

    def _starting_point(self, context: RequestContext) -> StartingPoint:
        seated, library = context.request.seated, context.store.library
        board = {key: value for key, value in (("grid", self.grid), ("size", self.size)) if value}
        if (self.scenario and self.file) or (
            (self.scenario or self.file) and (board or self.system)
        ):
            raise Unreadable("Give one of these: a scenario, a file, or a system, grid and size.")
        if self.file:
            return read_scenario(context.request.read_file(self.file), seated=seated)
        if not self.scenario:
            return StartingPoint(
                scenario_state(
                    {"system": self.system or SYSTEM_IDS[0], "map": board}, seated=seated
                )
            )
        shelf = saved_scenarios(context.request)
        name = pick(self.scenario, [*library.names(shelf), *bundled_scenarios()], "scenario")
        if saved := library.fetch(shelf, name):
            check_look_posted(context)
            return open_saved(library, context.request, name, saved)
        return read_scenario(bundled_scenarios()[name].file.read_bytes(), seated=seated)

    def _invite(self, context: RequestContext) -> None:
        encounter, record = context.encounter, context.encounter.record
        free = encounter.system.seats.open_seats(encounter.known(encounter.seat("")).state)
        lines = (
            Line(text=encounter.state.title, style="heading"),
            Line(text=f"{encounter.system.summary}. GM: {context.seat.name}.", style="action"),
            Line(text=f"`/join` to play {listed(free, 'or')}." if free else "`/join` to play."),
            Line(text=f"Dice seed hash: {seed_hash(record.seed)}", style="note"),
        )
        rows = (join_buttons(encounter),)
        context.posts.append(
            Post(lines=lines, rows=rows, encounter=record.id, sequence=record.head)
        )
        if encounter.state.phase != "setup":
            return
        context.reply.tell(
            "You are the GM. Prepare with `/gm add`, `/gm map` and `/gm terrain`, then "
            "`/encounter begin`."
        )
        if encounter.system.seats.prepares_unseen:
            context.reply.tell("Until then, the players do not see your pieces.")
            context.show(encounter.view(context.viewer))
