"""The `gridmarshal` program."""
