"""The GM's own skirmish command."""

from typing import Annotated

from rules.commands.parameters import Choice, Text
from rules.engine.action import Ruling
from rules.systems.skirmish.shapes import COMPASS_WORDS
from rules.systems.skirmish.state import SkirmishContext, SkirmishState, read_camp
from rules.words import fold


class SetCamp(Ruling[SkirmishState]):
    """Set a side's camp, which its armies retreat and rout toward."""

    path = "skirmish camp"

    side: Annotated[str, Choice("Which side", lambda context: context.known.state.sides, "side")]
    where: Annotated[
        str,
        Text("An edge of the map, or cells like A1:B4", completer=lambda _: COMPASS_WORDS.values()),
    ]

    def run(self, context: SkirmishContext) -> None:
        state, where = context.state, read_camp(self.where)
        if where not in COMPASS_WORDS:
            state.board.tiles.read_many(where)
        state.camps[fold(self.side)] = where
        place = f"the {COMPASS_WORDS[where]} edge" if where in COMPASS_WORDS else where.upper()
        ruling = f"The camp of {self.side} is now {place}."
        if any(army.side == self.side and not army.secret for army in state.pieces.values()):
            context.rule(ruling)
        else:
            context.whisper(ruling, style="ruling")
