"""Rolling dice, writing them, and adding to them."""
