"""Choosing a unit's one feat, when it was not named as the unit was bought."""

from typing import Annotated

from rules.commands.parameters import MINE, Choice
from rules.engine.action import Action
from rules.refusals import Illegal
from rules.systems.wars.actors import choose_piece, only_one
from rules.systems.wars.piece import Unit
from rules.systems.wars.state import WarsContext, WarsPlanContext, WarsState
from rules.systems.wars.tables import FEATS
from rules.systems.wars.word_order import UnitFirst

FEAT = Choice("The unit's one feat, which is free", tuple(FEATS), "feat")


class ChooseFeat(UnitFirst, Action[WarsState]):
    """Choose the feat of a unit that has none, or of a new one that was given the default.

    It takes no action, and the choice is final. Use it before the battle or in your turn.
    """

    path = "wars feat"
    when = "always"

    feat: Annotated[str, FEAT]
    piece: Annotated[str | None, MINE] = None

    def plan(self, context: WarsPlanContext) -> None:
        if context.known.waiting:
            raise Illegal("A question is open. Choose the feat once it is answered.")
        unit = self._unit(context)
        if unit.building:
            raise Illegal(f"{unit.name} is a building. Only a unit takes a feat.")
        if not unit.may_choose_feat:
            raise Illegal(f"{unit.name} has its one feat, {unit.feat}. `/gm set` can change it.")

    def apply(self, context: WarsContext, plan: None) -> None:
        unit = context.actor
        lost = unit.max_hp - unit.hp
        unit.feat, unit.feat_unchosen = self.feat, False
        unit.hp = unit.max_hp - lost
        context.say(f"{unit.name} takes the feat {self.feat}.", *context.state.with_transport(unit))

    def _unit(self, context: WarsPlanContext) -> Unit:
        own = filter(context.controls, context.known.pieces.values())
        undecided = [unit for unit in own if unit.may_choose_feat]
        if not self.piece and not undecided:
            raise Illegal("None of your units has a feat left to choose.")
        if context.known.state.phase == "setup":
            return context.controlled(self.piece or only_one(undecided))
        return choose_piece(context, self.piece, lambda p: p.may_choose_feat, aboard=True)
