"""The chooser's last screen: what a command would do, its other options, and Confirm."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from bot.commands.panel.abbreviations import written
from bot.commands.panel.choices import choices_for, is_free_text, with_option
from bot.commands.panel.forecasts import forecast_view, write_forecast
from bot.commands.panel.menus import Entry, menu
from bot.commands.panel.screen import Screen, Step, names_actor
from bot.commands.panel.trials import Trial, approach_for, try_calls
from bot.table.buttons import BUTTONS_IN_A_ROW, MENU_CHOICES
from bot.table.messages import Button
from rules.commands.command import Call
from rules.commands.parameters import Choice, Flag
from rules.commands.places import Place
from rules.refusals import Refusal

# How many changes to a refused command are tried, to find one that would work.
MOST_VARIANTS = 8


def show_draft(screen: Screen, calls: Sequence[Call]) -> None:
    """The heading, which also teaches the typed form."""
    registry = screen.context.registry
    plain = [with_option(c, "piece", None) if names_actor(registry, c) else c for c in calls]
    screen.context.reply.head(f"{screen.name}: {written(plain)}")


def show_review(screen: Screen, calls: Sequence[Call]) -> None:
    context, call = screen.context, calls[-1]
    options = menu("options", "Change or add an option…", list(_options(screen, call)))
    try:
        trial = _try_or_close_in(screen, calls)
    except Refusal as refusal:
        show_draft(screen, calls)
        context.reply.tell(str(refusal))
        screen.show(
            [list(islice(_remedies(screen, call), BUTTONS_IN_A_ROW)), options, [screen.back()]]
        )
        return
    show_draft(screen, trial.calls)
    for action in trial.actions:
        write_forecast(context.reply, action, context.viewer, targets=screen.shows_targets)
    placed = any(
        isinstance(parameter.type, Place) and parameter.name in call.options
        for parameter in screen.parameters(call)
    )
    view = None
    if (placed or trial.allies_harmed) and screen.parsing.known.board.grid_kind != "none":
        view = forecast_view(screen.system, trial.actions[-1], context.viewer)
    screen.show([options, [confirm_button(screen, trial), screen.back()]], view)


def confirm_button(screen: Screen, trial: Trial) -> Button:
    style = "danger" if trial.allies_harmed or trial.provokes else "main"
    return screen.play("Confirm", trial.calls, confirmed=True).model_copy(update={"style": style})


def _try_or_close_in(screen: Screen, calls: Sequence[Call]) -> Trial:
    try:
        return try_calls(screen.parsing, calls)
    except Refusal:
        if move := approach_for(screen.parsing, calls[0]):
            with suppress(Refusal):
                return try_calls(screen.parsing, [move, *calls])
        raise


def _options(screen: Screen, call: Call) -> Iterator[Entry]:
    for number, parameter in enumerate(screen.parameters(call)[:MENU_CHOICES]):
        name, given = parameter.name, call.options.get(parameter.name)
        label = f"{name}: {given}" if given else name
        if name == "piece" and not parameter.required:
            continue
        if isinstance(parameter.type, Flag):
            button = screen.choose(label, with_option(call, name, None if given else "true"))
        elif is_free_text(parameter):
            button = screen.ask_for_text(label, call, number)
        else:
            button = screen.choose(label, call, Step(number))
        yield Entry(button, parameter.type.help)


def _remedies(screen: Screen, call: Call) -> Iterator[Button]:
    """Buttons that add one option with which the command would work, such as a faster pace."""
    variants = (
        (parameter.name, value)
        for parameter in screen.parameters(call)
        if parameter.name not in call.options
        if isinstance(parameter.type, Choice) or parameter.name == "with"
        for value in choices_for(screen.parsing, call, parameter)
    )
    for name, value in islice(variants, MOST_VARIANTS):
        with suppress(Refusal):
            try_calls(screen.parsing, [changed := with_option(call, name, value)])
            yield screen.choose(f"{name}: {value}", changed)
