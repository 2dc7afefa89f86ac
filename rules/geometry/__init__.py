"""Boards: cells, walls, paths and sight. Plane coordinates are in cell widths."""
