"""The one write path, shared by Discord and the terminal. Every call here blocks."""
