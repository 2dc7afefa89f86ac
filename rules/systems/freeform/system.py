"""The freeform system, as the engine sees it."""

from collections.abc import Iterable

from rules.commands.command import Suggestion
from rules.state.seats import Viewer
from rules.systems.freeform import adjudication, display
from rules.systems.freeform.attack import MakeAttack
from rules.systems.freeform.help import TOPICS
from rules.systems.freeform.movement import FreeformPlanner, FreeformWalker, Move
from rules.systems.freeform.piece import LENGTHS, Figure, FreeformOptions
from rules.systems.freeform.state import Context, FreeformState
from rules.tactics.basic_sheets import basic_sheet
from rules.tactics.battlefield import AnyBattlefield
from rules.tactics.bonuses import as_d20_roll, with_bonuses
from rules.tactics.display import with_advantages
from rules.tactics.state import present_pairs
from rules.tactics.suggestions import with_any_target
from rules.tactics.system import TacticalSystem
from rules.units import Units, rescale_defaults
from rules.view.model import Overlay
from rules.visibility.known import Known


class Freeform(TacticalSystem[FreeformState, Figure]):
    id, summary = "freeform", "Freeform: the map and the bookkeeping, for any game"
    state_type, piece_type, options_type = FreeformState, Figure, FreeformOptions
    planner_type, walker_type = FreeformPlanner, FreeformWalker
    actions = (Move, MakeAttack, *adjudication.COMMANDS)
    grids, reactions, topics = ("square", "hex", "gridless", "none"), {}, TOPICS
    bonus_stats, dice_stats = ("attack", "damage", "ac", "speed"), ("attack", "damage")
    convert_stat_block = staticmethod(basic_sheet)

    def units(self, state: FreeformState) -> Units:
        return state.units

    def roll_initiative(self, context: Context, piece: Figure) -> tuple[int, str]:
        return with_bonuses(as_d20_roll(piece.init), piece, "init").roll(context)

    def attacks_on(self, battlefield: AnyBattlefield, piece: Figure, foe: Figure) -> list[str]:
        """Areas are left to `suggestions`, which lets the player aim them."""
        single, feet = [a for a in piece.attacks if not a.area], battlefield.state.units.in_feet
        usable = [a.name for a in single if battlefield.in_range(piece, foe, feet(a.range or 0))]
        return usable if single else [*super().attacks_on(battlefield, piece, foe)]

    def refresh(self, state: FreeformState, piece: Figure) -> None:
        piece.moved, piece.attacked = 0, False

    def suggestions(self, known: Known[FreeformState], piece: Figure) -> Iterable[Suggestion]:
        yield from super().suggestions(known, piece)
        yield from (with_any_target(attack.name) for attack in piece.attacks)

    def added(self, context: Context, piece: Figure) -> None:
        rescale_defaults(piece, LENGTHS - piece.model_fields_set, Units(), context.state.units)
        super().added(context, piece)

    def options_changed(self, context: Context, before: FreeformOptions) -> None:
        for piece in context.state.pieces.values():
            rescale_defaults(piece, LENGTHS, Units("", before.cell_size), context.state.units)

    def conceal(self, state: FreeformState, viewer: Viewer) -> None:
        super().conceal(state, viewer)
        state.advantages = present_pairs(state, state.advantages)

    def removed(self, context: Context, piece: Figure) -> None:
        super().removed(context, piece)
        context.state.advantages = present_pairs(context.state, context.state.advantages)

    def overlay(self, known: Known[FreeformState]) -> Overlay:
        return with_advantages(super().overlay(known), display.advantages(known.state))
