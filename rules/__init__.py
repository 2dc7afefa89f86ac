"""The game itself: pure and synchronous, with no Discord, pictures, database or clock."""
