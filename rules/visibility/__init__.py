"""Who may know what: fog, and taking secrets out of a state."""
