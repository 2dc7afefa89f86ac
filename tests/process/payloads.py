"""The least of Discord's JSON that discord.py will take."""

import discord

from bot.chat.permissions import NEEDED

APPLICATION = 900_000_000_000_000_001
ALLOWED = discord.Permissions(**dict.fromkeys(NEEDED, True)).value
TEXT_CHANNEL, THREAD, PRIVATE_THREAD = 0, 11, 12
COMMAND, CLICK, AUTOCOMPLETE = 2, 3, 4
WHEN = "2026-01-01T00:00:00+00:00"


def user(number, name):
    return {"id": str(number), "username": name, "discriminator": "0", "avatar": None}


BOT = user(APPLICATION, "Gridmarshal") | {"bot": True}
APPLICATION_INFO = {
    "id": str(APPLICATION),
    "name": "Gridmarshal",
    "description": "",
    "icon": None,
    "bot_public": False,
    "bot_require_code_grant": False,
    "owner": user(1, "host"),
    "verify_key": "",
    "flags": 0,
}


def message(number, channel, body):
    return {
        "id": str(number),
        "channel_id": str(channel),
        "author": BOT,
        "content": body.get("content") or "",
        "timestamp": WHEN,
        "edited_timestamp": None,
        "tts": False,
        "mention_everyone": False,
        "mentions": [],
        "mention_roles": [],
        "attachments": [],
        "embeds": [],
        "pinned": False,
        "type": 0,
    }


def interaction(number, kind, data, sender, channel):
    place = {"id": str(channel.id), "type": TEXT_CHANNEL, "name": "fight", "position": 0}
    if channel.thread:
        archive = {"auto_archive_duration": 60, "archive_timestamp": WHEN}
        place |= {
            "type": PRIVATE_THREAD if channel.private else THREAD,
            "parent_id": "1",
            "owner_id": "1",
            "message_count": 0,
            "member_count": 0,
            "thread_metadata": archive | {"archived": channel.archived, "locked": channel.locked},
        }
    return {
        "id": str(number),
        "application_id": str(APPLICATION),
        "type": kind,
        "data": data,
        "token": f"interaction-token-{number}",
        "version": 1,
        "guild_id": str(channel.guild),
        "channel": place,
        "member": {"user": sender, "roles": [], "joined_at": WHEN, "flags": 0, "permissions": "0"},
        "app_permissions": str(channel.permissions.value),
        "attachment_size_limit": channel.upload_limit,
    }


def command(path, options, attachments):
    """`attachments` are by the name of the option that holds each."""
    given = [{"name": name, "type": 3, "value": value} for name, value in options.items()]
    given += [{"name": name, "type": 11, "value": it["id"]} for name, it in attachments.items()]
    name, _, subcommand = path.partition(" ")
    return {
        "id": "1",
        "type": 1,
        "name": name,
        "options": [{"name": subcommand, "type": 1, "options": given}] if subcommand else given,
        "resolved": {"attachments": {it["id"]: it for it in attachments.values()}},
    }
