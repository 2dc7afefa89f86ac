"""Commands about the table rather than moves in the game, and running any command."""
