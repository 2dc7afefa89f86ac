"""Running one call, whether it is a table command or a move in the game."""

from collections.abc import Callable, Mapping

from bot.commands.base import TableCommand
from bot.commands.joining import choose_piece
from bot.commands.skipping import ask_before_skipping
from bot.scheduling.queues import is_held_up
from bot.scheduling.spent_turns import absorb_late_end
from bot.store.records import Refused
from bot.table.context import RequestContext
from bot.table.encounter import Encounter
from rules.actions.dispatch import operation_for
from rules.actions.join import JoinOptions
from rules.actions.turn import End
from rules.commands.command import Call, Command
from rules.commands.narration import OPTION as NARRATION_OPTION
from rules.commands.parameters import Person, Upload
from rules.commands.parsing import NO_ENCOUNTER
from rules.effort import limited_effort
from rules.engine.action import GameCommand
from rules.engine.hostility import HELD_FOR_GM
from rules.refusals import Illegal

# The rules cannot read the store. A game command that needs something stored has a function here,
# under its path, which writes that into the call's options before the rules read them.
# It returns None if it has asked the sender something instead.
OPTION_FILLERS: Mapping[str, Callable[[RequestContext, Call], Call | None]] = {
    JoinOptions.path: choose_piece,
    End.path: ask_before_skipping,
}
QUEUE_IT = " You need not wait: `/queue` your turn, and it plays once that is answered."


class Waivable(Illegal):
    """A move that the rules refused. `refused` is what `/gm waive` needs to let it through."""

    def __init__(self, reason: str, refused: Refused) -> None:
        super().__init__(reason)
        self.refused = refused


@limited_effort()
def perform(context: RequestContext, call: Call) -> str | None:
    """Returns the setback, if any, that should stop the commands listed after this one."""
    if context.loaded is None and call.path not in context.registry.commands:
        raise Illegal(NO_ENCOUNTER)
    command = context.registry.find(call.path)
    if context.loaded and context.request.seated:
        call = _seat_named_people(context.loaded, command, call)
    if issubclass(command, TableCommand):
        if command.gm_only and context.loaded is None:
            raise Illegal(NO_ENCOUNTER)
        table_command = command.read(call, context.parse_context)
        if _has_attachment(command, call):
            context.check_quota()
        table_command.run(context)
        return None
    if ended := absorb_late_end(context, call):
        if words := call.options.get(NARRATION_OPTION, "").strip():
            perform(context, Call(path="say", options={"text": words, "piece": ended}))
        return None
    if fill_options := OPTION_FILLERS.get(call.path):
        if (filled := fill_options(context, call)) is None:
            return None
        call = filled
    return _play(context, command, call)


def _play(context: RequestContext, command: type[Command], call: Call) -> str | None:
    """A move that is refused, or that calls the GM, is kept for `/gm waive`."""
    encounter = context.encounter
    try:
        setback = context.act(operation_for(encounter.system, call), str(call)).setback
    except Illegal as refusal:
        if command.gm_only:
            raise
        refused = Refused(seat=context.seat.id, call=call, turn=encounter.state.turn)
        own = (p.name for p in encounter.state.pieces.values() if p.owner == context.seat.id)
        takes_a_turn = issubclass(command, GameCommand) and command.when == "turn"
        held_up = takes_a_turn and any(is_held_up(encounter, name) for name in own)
        raise Waivable(f"{refusal}{QUEUE_IT * held_up}", refused) from refusal
    if setback == HELD_FOR_GM:
        held = Refused(seat=context.seat.id, call=call, turn=encounter.state.turn, held=True)
        encounter.seating.keep_refused(held)
    return setback


def _has_attachment(command: type[Command], call: Call) -> bool:
    """An avatar does not count, since it is filled in even with `/token remove`."""
    uploads = (p for p in command.parameters() if isinstance(p.type, Upload) and not p.type.avatar)
    return any(upload.name in call.options for upload in uploads)


def _seat_named_people(encounter: Encounter, command: type[Command], call: Call) -> Call:
    """At the terminal any name is a seat, so add the people that the call names to the table."""
    people = [p.name for p in command.parameters() if isinstance(p.type, Person)]
    seats = {
        name: call.options[name].lstrip("@").casefold() for name in people if name in call.options
    }
    known = encounter.seating.names
    encounter.add_people({seat: seat for seat in seats.values() if seat not in known})
    return Call(path=call.path, options=call.options | seats)
