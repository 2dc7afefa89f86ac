"""Characters and monsters from other programs, each read into a `StatBlock`."""
