"""`/encounter pace`: every setting that shortens a round, in one command."""

from typing import Annotated

from bot.commands.base import TableCommand
from bot.table.autoplay import is_handed_over
from bot.table.context import RequestContext
from rules.commands.parameters import Choice
from rules.engine.context import AnyContext
from rules.systems import can_autoplay
from rules.tactics.hidden_turns import some_names
from rules.view.turn_order import by_side

FASTEST, USUAL = "fastest", "usual"
# For each pace, what the channel is told about the sides, the GM's pieces and the questions.
CHANGES = {
    FASTEST: (
        "each side acts together",
        "the bot plays the GM's pieces",
        "the bot answers questions that come out of turn, unless your `/orders` say otherwise",
    ),
    USUAL: (
        "pieces take single turns",
        "the GM plays their own pieces",
        "the usual questions are asked",
    ),
}


class SetPace(TableCommand):
    """Set up the fastest pace: one visit a round for each player, and none for the GM.

    It turns `side_initiative` on, sets `questions` to `fewest`, and has the bot play every piece
    that no player plays, later ones too. `usual` puts those three back to their defaults.
    """

    path = "encounter pace"
    gm_only = True

    pace: Annotated[str, Choice("fastest (the default) or usual", tuple(CHANGES), "pace")] = FASTEST

    def run(self, context: RequestContext) -> None:
        encounter, fastest = context.running, self.pace == FASTEST
        autoplay, system = encounter.seating.autoplay, encounter.system
        sides, pieces, questions = CHANGES[self.pace]
        wanted: dict[str, object] = {"questions": "fewest", "side_initiative": True}
        fields, old = system.options_type.model_fields, encounter.state.options
        options = {n: v if fastest else fields[n].default for n, v in wanted.items() if n in fields}
        new = old.model_copy(update=options)
        handed_over = fastest and can_autoplay(system)
        changed = {
            sides: by_side(encounter.state) != fastest
            and options.get("side_initiative") == fastest,
            pieces: handed_over != (autoplay.unowned != "off"),
            questions: old.questions != new.questions,
        }
        if new == old and not changed[pieces]:
            context.reply.tell(f"The pace is already the {self.pace} one.")
            _tell_exceptions(context, handed_over=handed_over)
            return
        if changed[pieces]:
            autoplay.unowned, autoplay.hold = "on" if handed_over else "off", None
            encounter.seating.passed, autoplay.attended_round = [], encounter.state.round
        told = "; ".join(words for words, did in changed.items() if did) or "the default options"

        def set_options(action: AnyContext) -> None:
            action.state.options = new
            action.rule(f"The {self.pace} pace: {told}.")
            action.system.options_changed(action, old)

        encounter.apply(context.seat, set_options, f"{self.path} {self.pace}")
        _tell_exceptions(context, handed_over=handed_over)
        if fastest and not handed_over:
            context.reply.tell(
                f"The bot cannot play the {system.id} rules, so your turns are yours."
            )
        elif fastest:
            context.reply.tell(
                "A player who runs out of time is still passed, unless they choose "
                f"`/away away:false auto:true`. `/{self.path} {USUAL}` goes back."
            )


def _tell_exceptions(context: RequestContext, *, handed_over: bool) -> None:
    """What `/gm auto` set for a piece or a side comes before the pace."""
    encounter, pieces = context.encounter, context.encounter.known(context.seat).pieces.values()
    own = (piece for piece in pieces if not (piece.owner or piece.defeated))
    if kept := [piece for piece in own if is_handed_over(encounter, piece) != handed_over]:
        who, command = (
            ("You still play", "all") if handed_over else ("The bot still plays", "all off")
        )
        context.reply.tell(
            f"{who} {some_names(kept)}, as you set earlier. `/gm auto {command}` changes that."
        )
