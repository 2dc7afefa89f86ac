"""The character form. It is routed by its id, so one opened before a restart still works."""

from typing import Any

import discord

from bot.commands.character import Character, Form
from rules.commands.command import Call

FORM_ID = "character:"


def opens_form(call: Call) -> bool:
    return call.path == Character.path and not {"stats", "remove"} & call.options.keys()


def modal_for(form: Form) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=f"Your {form.system} character", custom_id=FORM_ID + form.system)
    name: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id="name", default=form.name[:32], max_length=32
    )
    sheet: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id="stats", default=form.sheet[:4000], style=discord.TextStyle.paragraph
    )
    modal.add_item(discord.ui.Label(text="Name", component=name))
    modal.add_item(discord.ui.Label(text="Sheet", component=sheet))
    modal.stop()
    return modal


def submitted(data: dict[str, Any]) -> Call:
    fields = (label["component"] for label in data["components"])
    options = {field["custom_id"]: field["value"] for field in fields}
    system = data["custom_id"].removeprefix(FORM_ID)
    return Call(path=Character.path, options=options | {"system": system})
