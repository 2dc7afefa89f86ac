"""Why a command was turned down. Each message names the cause and what would work."""


class Refusal(Exception):
    """The command changed nothing."""


class Unreadable(Refusal):
    """The words do not make a command."""


class Ambiguous(Refusal):
    """The words could mean more than one thing."""


class Illegal(Refusal):
    """The command is understood, and the rules forbid it."""


class Forbidden(Refusal):
    """The command is not this sender's to give."""


class Full(Illegal):
    """The encounter has no room for more pieces or sides. The message names no piece."""
