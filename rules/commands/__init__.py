"""How a command is declared, and how typed text is read into one."""
