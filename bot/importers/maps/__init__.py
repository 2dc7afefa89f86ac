"""Importing other programs' maps. Each format is read into a `ParsedMap`, then made a board."""
