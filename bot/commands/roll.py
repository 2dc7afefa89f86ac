"""`/roll`."""

import secrets
from typing import Annotated

from bot.commands.base import TableCommand
from bot.table.context import RequestContext
from bot.table.messages import Post
from renderers.narration import event_lines
from rules.commands.parameters import Flag, Text
from rules.dice.notation import read_dice
from rules.dice.source import SeededDice
from rules.state.events import Event
from rules.state.seats import Audience


class Roll(TableCommand):
    """Roll dice, like 1d20+5 or 4d6kh3. Words after the dice are a comment.

    adv and dis work on a d20. kh and kl keep the highest or lowest, dh and dl drop them, r1
    rolls a 1 again once, ! explodes, and 6d10>=8 counts successes. + - * /, brackets and labels
    like 1d6[fire] work. In an encounter, the roll is logged and can be verified.
    """

    path = "roll"

    dice: Annotated[str, Text("Like 1d20+5 adv, 4d6kh3 or 1d8 slashing + 2d6 fire", rest=True)]
    private: Annotated[bool, Flag("For you and the GM alone")] = False

    def run(self, context: RequestContext) -> None:
        expression, seat = read_dice(self.dice), context.seat
        encounter = (
            context.loaded if context.loaded and context.loaded.state.phase != "ended" else None
        )
        dice = (
            encounter.dice()
            if encounter
            else SeededDice(secrets.token_hex(), 0, context.request.faces)
        )
        total, shown = expression.roll(dice)
        comment = f": {expression.comment}" if expression.comment else "."
        event = Event(
            text=f"{seat.name} rolls {total}{comment}",
            roll=f"{shown} = {total}",
            audience=Audience(seat=seat.id) if self.private else None,
            dice=tuple(range(len(dice.fallen))),
        )
        context.reply.result = {"total": total}
        if encounter:
            encounter.note(seat, f"roll {self.dice}", [event], dice)
        elif self.private:
            context.reply.lines += event_lines([event], targets=True)
        else:
            context.posts.append(Post(lines=tuple(event_lines([event], targets=True))))
