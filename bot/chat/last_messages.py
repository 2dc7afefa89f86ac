"""Knowing whether one of the bot's messages is still the last in its channel."""

import discord


class LastMessages:
    """The id of the newest public message in each channel where the bot has been used.

    An interaction carries that id, but discord.py drops it for a channel in its cache. So it is
    kept up from the gateway's message events.
    """

    def __init__(self) -> None:
        self._newest: dict[int, int] = {}

    def watch(self, interaction: discord.Interaction) -> None:
        channel = interaction.channel_id or 0
        if channel not in self._newest or not interaction.client.get_channel(channel):
            self.note(channel, getattr(interaction.channel, "last_message_id", 0) or 0, watch=True)

    def note(self, channel: int, message: int, *, watch: bool = False) -> None:
        if watch or channel in self._newest:
            self._newest[channel] = max(self._newest.get(channel, 0), message)

    def note_deleted(self, channel: int, message: int) -> None:
        """It is no longer the last, so text that a moderator deleted is not posted again."""
        if self._newest.get(channel) == message:
            self._newest[channel] += 1

    def is_last(self, channel: int, message: int) -> bool:
        """False if that is not known. Ids grow with time."""
        return channel in self._newest and self._newest[channel] <= message

    def forget_all(self) -> None:
        """For a new connection, since messages may have been missed."""
        self._newest.clear()
