"""Pieces: figures, units, buildings and armies."""
