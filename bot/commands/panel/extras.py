"""Further buttons for the panel's first screen, which go just before End turn.

To add one, write a function that is given the `Screen`, and list it in `EXTRAS`. It may write a
line with `screen.say`, and make its button with `screen.play`, `choose` or `ask_for_text`.
"""

from collections.abc import Callable, Iterable

from bot.commands.panel.screen import Screen, is_spent
from bot.commands.panel.suggested_turn import suggested_turn
from bot.scheduling.hidden_turns import reminder, yet_to_act
from bot.table.messages import Button
from rules.commands.command import Call
from rules.engine.planning import AWAITING_GM
from rules.tactics.battlefield import visible

Extra = Callable[[Screen], Iterable[Button]]
MOST_HIDDEN = 2


def move_and_attack(screen: Screen) -> Iterable[Button]:
    """Any cell and any target, through the chooser."""
    if not is_spent(screen.parsing, screen.name):
        for path in ("move", "attack"):
            yield screen.choose(f"{path.capitalize()}…", screen.call(path))


def lead(screen: Screen) -> Iterable[Button]:
    state = screen.parsing.known.state
    if state.alert == "fight" and not screen.parsing.seat.gm:
        screen.say(AWAITING_GM)
    elif state.exploring and screen.piece.at and screen.piece.in_party:
        yield screen.choose("Lead the party…", screen.call("lead"))


def hidden_turns(screen: Screen) -> Iterable[Button]:
    """The sender's hidden pieces that have yet to act. The menu of pieces has any more."""
    encounter, seat = screen.context.encounter, screen.parsing.seat
    others = [piece for piece in yet_to_act(encounter, seat) if piece.name != screen.name]
    if others and (line := reminder(encounter, seat)):
        screen.context.reply.lines.append(line)
    for piece in others[:MOST_HIDDEN]:
        call = Call(path="panel", options={"piece": piece.name})
        yield screen.choose(f"Play {piece.name}", call)


def explore(screen: Screen) -> Iterable[Button]:
    """For the GM, in a fight with no foe left in sight."""
    state, gm = screen.parsing.known.state, screen.parsing.seat.gm
    sides = {piece.side for piece in visible(state.pieces.values()) if not piece.defeated}
    if gm and screen.system.explores and not state.exploring and len(sides) < 2:
        yield screen.play("Explore", [Call(path="encounter explore")])


def say(screen: Screen) -> Iterable[Button]:
    yield screen.ask_for_text("Say", screen.call("say"), 0)


EXTRAS: tuple[Extra, ...] = (suggested_turn, move_and_attack, say, lead, hidden_turns, explore)
