"""Pieces that play themselves. A system supplies a `Tactician`, and an `Autoplayer` chooses."""
