"""Handling a tap on one of the panel's own buttons."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from bot.commands.dispatch import perform
from bot.commands.panel.abbreviations import Abbreviations, written
from bot.commands.panel.choices import with_option
from bot.commands.panel.chooser import form_for, show_step
from bot.commands.panel.command import open_panel, reopen_panel
from bot.commands.panel.review import show_review
from bot.commands.panel.screen import Screen, Step, names_actor
from bot.commands.panel.stamps import position_stamp
from bot.commands.panel.trials import rehearsals
from bot.commands.say import Say
from bot.scheduling.follow_ups import keep_follow_up
from bot.table.buttons import turn_stamp
from bot.table.context import RequestContext
from rules.actions.dispatch import allies_harmed
from rules.commands.command import Call
from rules.commands.parameters import AnyParseContext
from rules.effort import limited_effort
from rules.engine.action import GameCommand
from rules.refusals import Forbidden, Illegal, Refusal

STALE = "That button is from an earlier moment, so nothing happened."
CHANGED = "The position has changed, so nothing has happened yet. This is what it would do now."


def handle_tap(
    context: RequestContext, kind: str, stamp: str, payload: str, text: str | None
) -> None:
    """`text` is what was typed into a form."""
    if kind == "open":
        perform(context, Call(path="panel"))
        return
    if kind in ("do", "yes"):
        _handle_play(context, stamp, payload, confirmed=kind == "yes")
        return
    step, _, command = payload.partition(":")
    # Narration is not tied to a turn, and may have taken a while to write.
    narrates = kind == "text" and command.startswith(f"{Say.path} ")
    if not narrates and stamp != turn_stamp(context.encounter):
        _refresh(context)
        return
    parsing = context.parse_context
    call = Abbreviations(context.registry, parsing).expand(command)[0]
    _navigate(context, parsing, kind, Step.read(step), call, text)


def _handle_play(context: RequestContext, stamp: str, command: str, *, confirmed: bool) -> None:
    now = position_stamp(context)
    if not stamp.startswith(now.own):
        _refresh(context)
        return
    parsing = context.parse_context
    calls = Abbreviations(context.registry, parsing).expand(command)
    # Ending one piece's turn means the same whatever others have done meanwhile.
    if stamp != str(now) and not (calls[0].path == "end" and "piece" in calls[0].options):
        _ask_again(context, parsing, calls)
    elif confirmed or not _asks_first(context, parsing, calls):
        _play(context, calls)


def _refresh(context: RequestContext) -> None:
    context.reply.tell(STALE)
    reopen_panel(context, None)


@limited_effort()
def _ask_again(context: RequestContext, parsing: AnyParseContext, calls: Sequence[Call]) -> None:
    """Someone else has changed the position, so show what the same commands would do now."""
    if _are_game_commands(context, calls):
        with suppress(Refusal):
            screen = screen_for(context, parsing, calls[-1])
            context.reply.tell(CHANGED)
            show_review(screen, calls)
            return
    _refresh(context)


def _are_game_commands(context: RequestContext, calls: Sequence[Call]) -> bool:
    return all(issubclass(context.registry.find(call.path), GameCommand) for call in calls)


def screen_for(context: RequestContext, parsing: AnyParseContext, call: Call) -> Screen:
    """For the piece that the call names, or else the sender's likeliest."""
    named = call.options.get("piece") if names_actor(context.registry, call) else None
    name = parsing.piece(named) if named else parsing.likely_actor()
    if name is None or not parsing.controls(parsing.known.pieces[name]):
        raise Forbidden(f"{name or 'That piece'} is not yours to command.")
    return Screen(context, parsing, name)


@limited_effort()
def _navigate(
    context: RequestContext,
    parsing: AnyParseContext,
    kind: str,
    step: Step,
    call: Call,
    text: str | None,
) -> None:
    screen = screen_for(context, parsing, call)
    if call.path == "panel":
        open_panel(context, screen.name, (step.page, step.second_page or 0))
        return
    parameters = screen.parameters(call)
    if step.option is not None and step.option >= len(parameters):
        raise Illegal(STALE)
    if kind == "pick" or step.option is None:
        show_step(screen, call, step)
    elif kind == "form":
        context.reply.form = form_for(screen, call, step.option)
        # Shown only if the bot was too busy to open the form in time.
        screen.say("The form could not be opened in time.")
        screen.show([[screen.ask_for_text("Try again", call, step.option), screen.back()]])
    else:
        typed = with_option(call, parameters[step.option].name, (text or "").strip())
        if call.path == Say.path:
            perform(context, typed)
            context.after_play = partial(reopen_panel, context, screen.name)
        else:
            show_step(screen, typed, Step())


@limited_effort()
def _asks_first(context: RequestContext, parsing: AnyParseContext, calls: Sequence[Call]) -> bool:
    """If a command could harm the piece or an ally, shows that with a Confirm button."""
    if not _are_game_commands(context, calls):
        return False
    # A refusal is left for the command itself to make.
    with suppress(Refusal):
        for count, action in enumerate(rehearsals(parsing, calls), 1):
            if allies_harmed(action):
                show_review(screen_for(context, parsing, calls[count - 1]), calls[:count])
                return True
    return False


def _play(context: RequestContext, calls: Sequence[Call]) -> None:
    encounter, piece = context.encounter, calls[0].options.get("piece")
    problem, rest = perform(context, calls[0]), list(calls[1:])
    while rest and not problem and not encounter.state.waiting:
        try:
            problem = perform(context, rest[0])
        except Refusal as refusal:
            problem = str(refusal)
        else:
            rest.pop(0)
    if rest and problem:
        context.reply.tell(f"{problem} Not done: `{written(rest)}`")
    elif rest:
        keep_follow_up(encounter, context.seat, rest, from_button=True)
    if context.reply.rows:
        # The command has asked something, with buttons of its own.
        return
    if calls[0].path == "undo" or issubclass(context.registry.find(calls[0].path), GameCommand):
        context.after_play = partial(reopen_panel, context, piece)
