"""Further buttons for the panel's first screen, which go just before End turn.

To add one, write a function that is given the `Screen`, and list it in `EXTRAS`. It may write a
line with `screen.say`, and make its button with `screen.play`, `choose` or `ask_for_text`.
"""

from collections.abc import Callable, Iterable

from bot.commands.panel.screen import Screen, is_spent
from bot.table.messages import Button

Extra = Callable[[Screen], Iterable[Button]]


def move_and_attack(screen: Screen) -> Iterable[Button]:
    """Any cell and any target, through the chooser."""
    if not is_spent(screen.parsing, screen.name):
        for path in ("move", "attack"):
            yield screen.choose(f"{path.capitalize()}…", screen.call(path))


EXTRAS: tuple[Extra, ...] = (move_and_attack,)
