"""An attack while exploring is not free: it calls the GM, who may begin a fight."""

from rules.commands.command import Command
from rules.commands.parameters import PieceName
from rules.commands.places import Spot
from rules.engine.context import AnyContext
from rules.engine.planning import AWAITING_GM, AnyPlanContext
from rules.refusals import Illegal

HELD_FOR_GM = "Nothing is rolled until the GM answers."


def is_hostile(command: Command, context: AnyPlanContext) -> bool:
    """Whether a planned command is aimed at a foe or a place, or rolls to hit anyone."""
    pieces, forecast, named = context.known.pieces, context.forecast, set[str]()
    if context.commanded is None:
        return False
    for parameter in command.parameters():
        # Narration is an option with no field.
        value = getattr(command, parameter.field, None)
        if isinstance(value, Spot):
            if value.piece is None:
                # A hidden foe could be there.
                return True
            named.add(value.piece)
        elif isinstance(parameter.type, PieceName) and value:
            named |= {value} if isinstance(value, str) else set(value)
    others, side = named - {context.commanded}, pieces[context.commanded].side
    at_a_foe = any(pieces[name].side != side for name in others)
    return bool(at_a_foe or forecast.harmed or (others and forecast.chance))


def call_gm_instead(context: AnyContext, intent: str) -> None:
    """Nothing is spent or rolled. It refuses if the GM is the sender, or is already called."""
    if context.seat.gm:
        raise Illegal(
            "An attack starts a fight, so use `/encounter begin` first. "
            "`/gm waive` lets this one through without a fight."
        )
    if context.state.alert == "fight":
        raise Illegal(AWAITING_GM)
    context.say(f"{context.actor.name} wants to {intent}. Nothing is rolled yet.", style="result")
    context.forecast.notes.append("This calls the GM, who may begin a fight.")
    context.call_gm("fight")
    context.setback = HELD_FOR_GM
