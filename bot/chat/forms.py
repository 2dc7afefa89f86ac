"""Forms. Each is routed by its id, so one opened before a restart still works."""

from typing import Any

import discord

from bot.commands.character import Character, Form
from bot.commands.uploads import LoadRoster
from bot.importers.creatures.kept_sheet import LONGEST_BOX
from bot.table.buttons import LONGEST_NOTE
from bot.table.messages import Click, TextForm
from rules.commands.command import Call
from rules.systems import system_named
from rules.words import clipped

FORM_ID, ROSTER_FORM_ID = "character:", "roster"
LONGEST_TITLE, LONGEST_PLACEHOLDER = 45, 100
# The options that the roster form has a box for, each with its label and an example.
ROSTER_BOXES = {
    "names": ("Which, and how many", "Goblin x3, Orc"),
    "at": ("Where to gather them", "F4"),
    "side": ("Their side", "foes"),
}


def opens_form(call: Call) -> bool:
    given = {"stats", "attacks", "remove", "file", "paste"} & call.options.keys()
    return call.path == Character.path and not given


def opens_roster_form(call: Call) -> bool:
    return call.path == LoadRoster.path and not {"file", "paste"} & call.options.keys()


def _paste_box(label: str, hint: str, *, required: bool) -> discord.ui.Label[discord.ui.Modal]:
    box: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id="paste", required=required, style=discord.TextStyle.paragraph
    )
    return discord.ui.Label(text=label, description=hint, component=box)


def roster_modal(call: Call) -> discord.ui.Modal:
    modal = discord.ui.Modal(title="Add pieces", custom_id=ROSTER_FORM_ID)
    hint = f"Up to {LONGEST_BOX:,} characters. For more, use /gm roster file:"
    modal.add_item(_paste_box("Stat blocks, CSV or TOML", hint, required=True))
    for option, (label, example) in ROSTER_BOXES.items():
        box: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            custom_id=option,
            default=call.options.get(option, "")[:LONGEST_BOX] or None,
            placeholder=example,
            required=False,
        )
        modal.add_item(discord.ui.Label(text=label, component=box))
    modal.stop()
    return modal


def modal_for(form: Form) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=f"Your {form.system} character", custom_id=FORM_ID + form.system)
    name: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id="name", default=form.name[:32], max_length=32
    )
    sheet: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id="stats", default=form.sheet[:LONGEST_BOX], style=discord.TextStyle.paragraph
    )
    modal.add_item(discord.ui.Label(text="Name", component=name))
    modal.add_item(discord.ui.Label(text="Sheet", component=sheet))
    if form.examples:
        # The placeholder has as many whole examples as fit.
        examples = "".join(f"{example}\n" for example in form.examples)
        attacks: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            custom_id="attacks",
            default=form.attacks or None,
            placeholder=examples[: LONGEST_PLACEHOLDER + 1].rpartition("\n")[0],
            required=False,
            style=discord.TextStyle.paragraph,
        )
        # The placeholder is hidden once the box has text, so the description has an example too.
        hint = f"One to a line, like: {form.examples[0]}"
        modal.add_item(discord.ui.Label(text="Attacks", description=hint, component=attacks))
    if form.takes_paste:
        hint = "For 5e or freeform. It takes the place of the sheet and the attacks above."
        modal.add_item(_paste_box("Or paste a stat block", hint, required=False))
    modal.stop()
    return modal


def submitted(data: dict[str, Any]) -> Call | Click:
    if not data["custom_id"].startswith((FORM_ID, ROSTER_FORM_ID)):
        return Click(data["custom_id"], data["components"][0]["component"]["value"] or "")
    fields = (label["component"] for label in data["components"])
    options = {field["custom_id"]: field["value"] for field in fields}
    if data["custom_id"] == ROSTER_FORM_ID:
        filled = {name: value for name, value in options.items() if value and value.strip()}
        return Call(path=LoadRoster.path, options=filled)
    system = data["custom_id"].removeprefix(FORM_ID)
    if paste := (options.pop("paste", None) or "").strip():
        # With no encounter, the form is the default system's, which may not read stat blocks.
        named = {"system": system} if system_named(system).reads_stat_blocks else {}
        return Call(path=Character.path, options={"name": options["name"], "paste": paste, **named})
    if "attacks" in options:
        # An empty option would leave the attacks as they were.
        options["attacks"] = (options["attacks"] or "").strip() or "none"
    return Call(path=Character.path, options=options | {"system": system})


def text_modal(form: TextForm) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=clipped(form.title, LONGEST_TITLE), custom_id=form.id)
    box: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id="text",
        default=form.text[: form.longest] or None,
        max_length=form.longest,
        required=form.required,
        style=discord.TextStyle.paragraph if form.paragraphs else discord.TextStyle.short,
    )
    hint = clipped(form.help, LONGEST_NOTE)
    modal.add_item(discord.ui.Label(text=form.label, description=hint, component=box))
    modal.stop()
    return modal
