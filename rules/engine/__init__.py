"""What a rule system provides, and how a command is carried out with it."""
