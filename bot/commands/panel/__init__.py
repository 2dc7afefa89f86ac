"""The panel: one private message with buttons for all that a piece can do."""

from bot.commands.panel.command import Panel

__all__ = ["Panel"]
