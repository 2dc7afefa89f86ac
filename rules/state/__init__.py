"""What is stored about an encounter: its pieces, options, position and events."""
