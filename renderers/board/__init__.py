"""The board, layer by layer: terrain, zones, walls, fog, and what is marked on them."""
