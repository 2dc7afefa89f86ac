"""From board coordinates to pixels: the cells' shapes, and the part of the board on show."""
