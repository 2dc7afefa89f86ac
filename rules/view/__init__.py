"""What a renderer is given to draw."""
