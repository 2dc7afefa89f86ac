"""What rule systems share: a toolkit that each picks from."""
