"""What the bot needs in a channel, and the link that asks for it."""

import base64
import binascii

import discord

from rules.refusals import Unreadable

NEEDED = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "attach_files": "Attach Files",
}


def missing(interaction: discord.Interaction) -> list[str]:
    """The permissions that the bot lacks here, named as in Discord's settings."""
    in_thread = isinstance(interaction.channel, discord.Thread)
    needless = "send_messages" if in_thread else "send_messages_in_threads"
    held = interaction.app_permissions
    return [name for flag, name in NEEDED.items() if flag != needless and not getattr(held, flag)]


def application_in(token: str) -> int:
    """A bot token begins with its application's id."""
    try:
        return int(base64.urlsafe_b64decode(token.partition(".")[0] + "=="))
    except (binascii.Error, ValueError):
        raise Unreadable("That is not a bot token. Copy it again from the Bot page.") from None


def invite_link(application: int) -> str:
    permissions = discord.Permissions(**dict.fromkeys(NEEDED, True))
    return discord.utils.oauth_url(application, permissions=permissions)
