"""Discord: commands, buttons and delivery. Nothing here blocks the event loop."""
