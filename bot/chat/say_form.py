"""The Say button's form. It is routed by its id, so one opened before a restart still works."""

from typing import Any

import discord

from bot.commands.say import Say
from bot.service.posts import SAY_BUTTON
from rules.commands.command import Call
from rules.commands.narration import LONGEST_NARRATION

FORM_ID = "say:form"


async def open_if_asked(interaction: discord.Interaction, data: dict[str, Any]) -> bool:
    """Returns whether the interaction was a tap on Say, which is now answered."""
    if data.get("custom_id") != SAY_BUTTON.id:
        return False
    modal = discord.ui.Modal(title="Say", custom_id=FORM_ID)
    text: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id="text", max_length=LONGEST_NARRATION, style=discord.TextStyle.paragraph
    )
    piece: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id="piece", max_length=100, required=False
    )
    modal.add_item(discord.ui.Label(text="What is said or done", component=text))
    hint = "Leave it empty for your own piece. Or name a piece, or put: me"
    modal.add_item(discord.ui.Label(text="Who speaks", description=hint, component=piece))
    modal.stop()
    await interaction.response.send_modal(modal)
    return True


def submitted(data: dict[str, Any]) -> Call | None:
    """None for any other form."""
    if data["custom_id"] != FORM_ID:
        return None
    fields = (label["component"] for label in data["components"])
    return Call(path=Say.path, options={f["custom_id"]: f["value"] or "" for f in fields})
