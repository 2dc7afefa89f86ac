"""The panel's buttons for having the bot play a turn."""

from collections.abc import Iterable
from contextlib import suppress

from bot.commands.panel.screen import Screen
from bot.table.autoplay import autoplayer
from bot.table.messages import Button
from rules.commands.command import Call
from rules.effort import limited_effort, unlimited_effort
from rules.refusals import Refusal
from rules.systems import can_autoplay
from rules.tactics.autoplay.player import NOTHING_TO_DO


def suggested_turn(screen: Screen) -> Iterable[Button]:
    """A GM is shown the turn first. Only the screen's piece is planned, however many can act."""
    encounter, seats = screen.context.encounter, screen.system.seats
    state, piece = screen.parsing.known.state, screen.piece
    if state.exploring or state.outcome or encounter.seating.paused == "by the GM":
        return
    if not can_autoplay(screen.system):
        return
    own_turn, everyone = screen.call("auto"), Call(path="auto")
    if not screen.parsing.seat.gm:
        yield screen.play("Auto", [own_turn if seats.turn_piece(piece) else everyone])
        return
    # A GM who plays a side must not learn another side's plans.
    if not screen.context.viewer.hears(seats.audience(piece)):
        return
    # The suggestion has its own allowance, so that the rest of the panel never runs short.
    plan = None
    with suppress(Refusal), unlimited_effort(), limited_effort():
        plan = autoplayer(encounter).describe(encounter.state, piece.name)
    # One piece cannot end its side's turn.
    if plan and (seats.turn_piece(piece) or plan != NOTHING_TO_DO):
        screen.say(f"Suggested: {plan}.")
        if screen.context.request.seated:
            screen.context.reply.tell(f"Play it: `{own_turn}`")
        yield screen.play("Play it", [own_turn]).model_copy(update={"style": "main"})
    ready = screen.parsing.ready()
    several = sum(state.pieces[name].owner == piece.owner for name in state.active) > 1
    if several and {state.pieces[name].owner for name in ready} == {piece.owner}:
        yield screen.play("Play all", [everyone])
