"""Everything that touches the world: storage, files, Discord and the terminal."""
