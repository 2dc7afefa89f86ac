"""One channel's table, loaded for one request: its encounter, people and messages."""
