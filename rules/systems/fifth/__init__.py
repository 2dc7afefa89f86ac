"""The fifth edition rules."""
