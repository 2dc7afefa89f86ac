"""The freeform system, as the engine sees it."""

from rules.state.seats import Viewer
from rules.systems.freeform import adjudication, display
from rules.systems.freeform.attack import MakeAttack
from rules.systems.freeform.help import TOPICS
from rules.systems.freeform.movement import FreeformPlanner, FreeformWalker, Move
from rules.systems.freeform.piece import Figure, FreeformOptions
from rules.systems.freeform.state import Context, FreeformState
from rules.tactics.bonuses import as_d20_roll, with_bonuses
from rules.tactics.display import with_advantages
from rules.tactics.state import present_pairs
from rules.tactics.system import TacticalSystem
from rules.units import Units
from rules.view.model import Overlay
from rules.visibility.known import Known


class Freeform(TacticalSystem[FreeformState, Figure]):
    id, summary = "freeform", "Freeform: the map and the bookkeeping, for any game"
    state_type, piece_type, options_type = FreeformState, Figure, FreeformOptions
    planner_type, walker_type = FreeformPlanner, FreeformWalker
    actions = (Move, MakeAttack, *adjudication.COMMANDS)
    grids, reactions, topics = ("square", "hex", "gridless", "none"), {}, TOPICS
    bonus_stats, dice_stats = ("attack", "damage", "ac", "speed"), ("attack", "damage")

    def units(self, state: FreeformState) -> Units:
        return state.units

    def roll_initiative(self, context: Context, piece: Figure) -> tuple[int, str]:
        return with_bonuses(as_d20_roll(piece.init), piece, "init").roll(context)

    def start_turn(self, context: Context, piece: Figure) -> None:
        piece.moved = 0

    def added(self, context: Context, piece: Figure) -> None:
        piece.rescale(Units(), context.state.units, {"speed", "reach"} - piece.model_fields_set)
        super().added(context, piece)

    def options_changed(self, context: Context, before: FreeformOptions) -> None:
        for piece in context.state.pieces.values():
            piece.rescale(Units("", before.cell_size), context.state.units, {"speed", "reach"})

    def conceal(self, state: FreeformState, viewer: Viewer) -> None:
        super().conceal(state, viewer)
        state.advantages = present_pairs(state, state.advantages)

    def removed(self, context: Context, piece: Figure) -> None:
        super().removed(context, piece)
        context.state.advantages = present_pairs(context.state, context.state.advantages)

    def overlay(self, known: Known[FreeformState]) -> Overlay:
        return with_advantages(super().overlay(known), display.advantages(known.state))
