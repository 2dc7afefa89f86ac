"""Frozen databases of format 1, as SQL. Every later version must open them as they are."""
