"""Forms. Each is routed by its id, so one opened before a restart still works."""

from typing import Any

import discord

from bot.commands.character import LONGEST_BOX, Character, Form
from bot.table.buttons import LONGEST_NOTE
from bot.table.messages import Click, TextForm
from rules.commands.command import Call
from rules.words import clipped

FORM_ID = "character:"
LONGEST_TITLE = 45


def opens_form(call: Call) -> bool:
    return call.path == Character.path and not {"stats", "attacks", "remove"} & call.options.keys()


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
        attacks: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            custom_id="attacks",
            default=form.attacks or None,
            placeholder="\n".join(form.examples),
            required=False,
            style=discord.TextStyle.paragraph,
        )
        # The placeholder is hidden once the box has text, so the description has an example too.
        hint = f"One to a line, like: {form.examples[0]}"
        modal.add_item(discord.ui.Label(text="Attacks", description=hint, component=attacks))
    modal.stop()
    return modal


def submitted(data: dict[str, Any]) -> Call | Click:
    if not data["custom_id"].startswith(FORM_ID):
        return Click(data["custom_id"], data["components"][0]["component"]["value"] or "")
    fields = (label["component"] for label in data["components"])
    options = {field["custom_id"]: field["value"] for field in fields}
    if "attacks" in options:
        # An empty option would leave the attacks as they were.
        options["attacks"] = (options["attacks"] or "").strip() or "none"
    system = data["custom_id"].removeprefix(FORM_ID)
    return Call(path=Character.path, options=options | {"system": system})


def text_modal(form: TextForm) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=clipped(form.title, LONGEST_TITLE), custom_id=form.id)
    box: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id="text",
        default=form.text[: form.longest] or None,
        max_length=form.longest,
        required=form.required,
    )
    hint = clipped(form.help, LONGEST_NOTE)
    modal.add_item(discord.ui.Label(text=form.label, description=hint, component=box))
    modal.stop()
    return modal
