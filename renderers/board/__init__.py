"""The board, layer by layer: ground, zones, walls, fog, and what is marked on them."""
