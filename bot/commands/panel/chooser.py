"""The chooser: any command, built one option at a time from its declaration."""

from bot.commands.panel.cells import CellPicker
from bot.commands.panel.choices import choices_for, with_choice, with_option
from bot.commands.panel.menus import Entry, in_rows, menu, paged
from bot.commands.panel.review import show_draft, show_review
from bot.commands.panel.screen import Screen, Step
from bot.table.buttons import BUTTONS_IN_A_ROW
from bot.table.messages import Button, TextForm
from rules.commands.command import Call
from rules.commands.narration import Narration
from rules.commands.parameters import Text
from rules.commands.places import Place

LONGEST_TYPED = 200


def show_step(screen: Screen, call: Call, step: Step) -> None:
    option = screen.missing(call) if step.option is None else step.option
    if option is None:
        show_review(screen, [call])
        return
    step, parameter = step._replace(option=option), screen.parameters(call)[option]
    show_draft(screen, [call])
    screen.say(f"{parameter.name.capitalize()}: {parameter.type.help}.")
    choices = list(choices_for(screen.parsing, call, parameter).items())

    def entry(choice: tuple[str, str]) -> Entry:
        return Entry(screen.choose(choice[0], with_choice(call, parameter, choice[0])), choice[1])

    def turn_to(label: str, page: int) -> Button:
        return screen.choose(label, call, Step(option, page))

    entries = paged(choices, step.page, entry, turn_to)
    on_map = isinstance(parameter.type, Place) and screen.parsing.known.board.grid_kind != "none"
    if len(entries) <= BUTTONS_IN_A_ROW:
        rows = in_rows([each.button for each in entries])
    else:
        rows = [menu("values", "A piece…" if on_map else "Choose…", entries)]
    last = [screen.ask_for_text("Type it…", call, option)]
    if parameter.name in call.options and not parameter.required:
        last.append(screen.choose("Leave it out", with_option(call, parameter.name, None)))
    last.append(screen.choose("Back", call) if screen.missing(call) is None else screen.back())
    if not on_map:
        screen.show([*rows, _without_repeats(last, rows)])
        return
    picker = CellPicker(screen, call, parameter)
    rows += [picker.columns(step), picker.rows(step)]
    last = _without_repeats([*picker.retreat(), *last], rows)
    screen.show([*rows, last], picker.view, picker.focus(step))


def _without_repeats(buttons: list[Button], rows: list[tuple[Button, ...]]) -> list[Button]:
    """Discord refuses a message in which two buttons have one id."""
    taken = {button.id for row in rows for button in row}
    return list({button.id: button for button in buttons if button.id not in taken}.values())


def form_for(screen: Screen, call: Call, option: int) -> TextForm:
    parameter = screen.parameters(call)[option]
    opener = screen.ask_for_text("", call, option)
    return TextForm(
        id=opener.id.replace("form", "text", 1),
        title=f"{screen.name}: {call.path}",
        label=parameter.name.capitalize(),
        help=parameter.type.help,
        text=call.options.get(parameter.name, ""),
        longest=parameter.type.longest if isinstance(parameter.type, Text) else LONGEST_TYPED,
        required=parameter.required,
        paragraphs=isinstance(parameter.type, Narration),
    )
