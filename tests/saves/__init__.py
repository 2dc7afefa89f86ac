"""Frozen databases (as SQL) and exports of format 1. Every later version must open them."""
