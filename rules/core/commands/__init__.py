"""Commands that mean the same in every rule system."""
