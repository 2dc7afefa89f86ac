"""Play between fights: no turns, and a whole turn's budget for every command."""

from typing import Generic, TypeVar

from rules.engine.context import ActionContext
from rules.geometry.cells import Cell
from rules.refusals import Illegal
from rules.state.options import TurnOptions
from rules.state.position import PendingStep
from rules.tactics.durations import count_down_all, count_down_zones
from rules.tactics.initiative import TurnSystem
from rules.tactics.routes import RoutePlanner
from rules.tactics.sightings import foes_in_sight, report_sighting
from rules.tactics.state import TacticalPiece, TacticalState

S = TypeVar("S", bound=TacticalState[TacticalPiece, PendingStep, TurnOptions])
P = TypeVar("P", bound=TacticalPiece)


class ExploringSystem(TurnSystem[S, P], Generic[S, P]):
    """The part of `TacticalSystem` that explores.

    A system with a budget for each turn writes `refresh`. What it keeps for the length of a fight
    goes in its state's `fight_fields`, or is cleared in `close_fight`.
    """

    explores = True
    planner_type: type[RoutePlanner[S, P]]

    def refresh(self, state: S, piece: P) -> None:
        """Gives a piece a whole turn's budget. It rolls and reports nothing.

        While exploring, it is called for every piece after every command.
        """
        return

    def start_turn(self, context: ActionContext[S], piece: P) -> None:
        self.refresh(context.state, piece)

    def pass_round(self, context: ActionContext[S]) -> None:
        """The party has walked for as long as a round lasts, so timed effects count down."""
        count_down_all(context, context.state.pieces.values(), "start")
        count_down_all(context, context.state.pieces.values(), "end")
        count_down_zones(context, None)

    def hazards(self, state: S, piece: P) -> frozenset[Cell]:
        """Tiles where the system's own effects would harm the piece. A follower keeps off them."""
        return frozenset()

    def close_fight(self, context: ActionContext[S]) -> None:
        super().close_fight(context)
        context.state.engagements = []
        for piece in context.state.pieces.values():
            piece.rounds_walked = piece.opportunities_taken = 0

    def victory_advice(self) -> str:
        return "The GM can go on with `/encounter explore`, or close it with `/encounter end`."

    def explore(self, context: ActionContext[S]) -> None:
        state = context.state
        if state.exploring and not state.alert:
            raise Illegal("The party is already exploring. `/encounter begin` starts a fight.")
        if state.exploring:
            context.announce("No fight: the party can go on.", "ruling")
        else:
            self._start_exploring(context)
        state.alert = None
        state.turn += 1
        # The GM has chosen to explore with these in sight, so they stop nobody.
        for foe in foes_in_sight(state, state.pieces.values()):
            foe.peaceful = True

    def _start_exploring(self, context: ActionContext[S]) -> None:
        state = context.state
        self.close_fight(context)
        context.revealed |= state.phase == "setup"
        state.phase, state.exploring, state.round = "playing", True, 0
        for piece in state.pieces.values():
            piece.uninvolved = piece.defeated and not piece.in_party
        context.update_fog()
        context.announce("Exploring")
        moving = " `/move` goes any distance, and `/lead` takes the whole party."
        context.announce("There are no turns." + moving * (state.board.grid_kind != "none"), "note")

    def settle(self, context: ActionContext[S]) -> None:
        state = context.state
        if not state.exploring:
            super().settle(context)
            return
        for piece in self.named(state, list(state.pieces)):
            self.refresh(state, piece)
        if state.alert != "fight" and (foes := foes_in_sight(state, state.pieces.values())):
            report_sighting(context, foes)
