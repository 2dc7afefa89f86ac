"""The fifth edition system, as the engine sees it."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from rules.commands.command import Suggestion
from rules.geometry.cells import Cell
from rules.scenario.placement import check_room
from rules.state.facts import Entered, Fact
from rules.state.pieces import Condition
from rules.state.seats import Viewer
from rules.state.stat_block import Conversion, StatBlock
from rules.systems.fifth import (
    actions,
    checks,
    commands,
    display,
    grappling,
    harm,
    ready,
    rests,
    rulings,
    steps,
    turns,
)
from rules.systems.fifth.advantage import armor_class
from rules.systems.fifth.battlefield import FifthBattlefield
from rules.systems.fifth.bestiary.catalogue import FifthBestiary
from rules.systems.fifth.bestiary.conversion import convert
from rules.systems.fifth.concealment import conceal
from rules.systems.fifth.features import not_automated
from rules.systems.fifth.help import CONDITIONS, TERRAIN, topics
from rules.systems.fifth.interpreter import begin
from rules.systems.fifth.movement import (
    DropProne,
    FifthPlanner,
    FifthWalker,
    Move,
    StandUp,
    planner_for,
)
from rules.systems.fifth.offers import REACTIONS
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.reactions import offer_readied
from rules.systems.fifth.repertoire import opportunity_use
from rules.systems.fifth.rolls import initiative_test, shares_initiative
from rules.systems.fifth.state import (
    AnyPending,
    FifthContext,
    FifthOptions,
    FifthState,
    is_veiled,
)
from rules.systems.fifth.suggestions import has_nothing_left, suggestions
from rules.systems.fifth.typed_conditions import read_typed
from rules.systems.fifth.upkeep import drop_idle_concentration, end_lapsed, tidy
from rules.systems.fifth.zones import harmful_tiles, watch_zones
from rules.tactics.battlefield import Battlefield, visible, visible_first
from rules.tactics.rest import pass_time_elsewhere
from rules.tactics.system import TacticalSystem
from rules.view.model import Health, Overlay, Token, Zone
from rules.visibility.known import Known
from rules.words import fold


class Fifth(TacticalSystem[FifthState, Combatant]):
    id = "5e"
    summary = "Fifth edition: attacks, spells and conditions, enforced on the map"
    grids = ("square", "hex", "gridless", "none")
    state_type = FifthState
    piece_type = Combatant
    options_type = FifthOptions
    planner_type = FifthPlanner
    walker_type = FifthWalker
    bestiary = FifthBestiary()
    actions = (
        *(Move, commands.MakeAttack, commands.Cast, commands.UseFeature),
        *(actions.Dash, actions.Disengage, actions.Dodge, actions.Assist, actions.Hide),
        *(ready.Ready, grappling.Grapple, grappling.Shove, StandUp, DropProne),
        *(actions.Escape, actions.Search, grappling.Release, checks.MakeSave, checks.MakeCheck),
        checks.SpendInspiration,
    )
    terrain = TERRAIN
    reactions = REACTIONS
    rests = rests.RESTS
    conditions = tuple(CONDITIONS)
    bonus_stats = ("attack", "ac", "damage", "save", "check", "speed")
    dice_stats = ("attack", "damage", "save", "check")

    def help_topics(self, known: Known[FifthState] | None) -> Mapping[str, str]:
        return topics()

    def convert_stat_block(self, block: StatBlock) -> Conversion:
        conversion = convert(block)
        if names := not_automated(block.features):
            conversion.notes.append(f"These features are left to the GM: {', '.join(names)}.")
        return conversion

    # Turns

    def roll_initiative(self, context: FifthContext, piece: Combatant) -> tuple[int, str]:
        """The GM's monsters of one kind share a roll. A secret one lends it to no visible one."""
        rolled = self.named(context.state, context.state.order)
        for other in rolled if piece.secret else visible(rolled):
            if other.initiative is None and shares_initiative(piece, other):
                return other.rolled_initiative, ""
        return initiative_test(piece).roll(context)[1:]

    def refresh(self, state: FifthState, piece: Combatant) -> None:
        turns.refresh(state, piece)

    def start_turn(self, context: FifthContext, piece: Combatant) -> None:
        end_lapsed(context)
        turns.start_turn(context, piece)

    def end_turn(self, context: FifthContext, piece: Combatant) -> None:
        turns.end_turn(context, piece)

    def end(self, context: FifthContext, pieces: Sequence[Combatant]) -> None:
        """What looks at every piece is done once, however many shared the turn."""
        super().end(context, pieces)
        for piece in visible_first(pieces)[:1]:
            turns.forget_last_turn(context.state, piece)
            end_lapsed(context)

    def close_fight(self, context: FifthContext) -> None:
        super().close_fight(context)
        for piece in context.state.pieces.values():
            if piece.died_in is not None:
                # Rounds are counted afresh from here.
                piece.died_in -= context.state.round
            turns.refresh(context.state, piece)
            piece.action = piece.bonus_action = piece.movement = 0

    def pass_round(self, context: FifthContext) -> None:
        super().pass_round(context)
        turns.pass_round(context)
        tidy(context)

    def hazards(self, state: FifthState, piece: Combatant) -> frozenset[Cell]:
        return harmful_tiles(state, piece)

    def settle(self, context: FifthContext) -> None:
        """A piece that can neither act nor move is not waited for."""
        state = context.state
        while True:
            tidy(context)
            if state.pending:
                return
            drop_idle_concentration(state)
            super().settle(context)
            tidy(context)
            helpless = [
                piece for piece in visible(self.named(state, state.active)) if _is_helpless(piece)
            ]
            everyone = visible(self.named(state, state.order))
            if state.pending or not helpless or all(map(_is_helpless, everyone)):
                return
            for piece in (piece for piece in helpless if piece.hp):
                context.say(f"{piece.name} cannot act, so its turn passes.", piece, style="note")
            self.end(context, helpless)

    def react(self, context: FifthContext, fact: Fact) -> None:
        if isinstance(fact, Entered) and isinstance(mover := fact.piece, Combatant):
            if not context.state.exploring:
                offer_readied(context, mover)
            if context.state.spell_zones:
                watch_zones(context)

    # Pending steps

    def resume(self, context: FifthContext, pending: AnyPending) -> None:
        if isinstance(pending, steps.OwnStep):
            steps.resume(context, pending)
        else:
            super().resume(context, pending)
        tidy(context)

    def lapsed(self, state: FifthState, pending: AnyPending) -> bool:
        if isinstance(pending, steps.OwnStep):
            return steps.lapsed(state, pending)
        return super().lapsed(state, pending)

    def has_opportunity(
        self, battlefield: Battlefield[FifthState, Combatant], piece: Combatant, target: Combatant
    ) -> bool:
        assert isinstance(battlefield, FifthBattlefield)
        able = not target.defeated and battlefield.may_take_opportunity(piece, target)
        return able and opportunity_use(battlefield, piece, target) is not None

    def opportunity_attack(
        self, context: FifthContext, piece: Combatant, target: Combatant
    ) -> None:
        use = opportunity_use(FifthBattlefield(context.state), piece, target)
        assert use is not None
        piece.reaction -= 1
        begin(context, piece, use, None)

    # The GM's rulings

    def read_condition(
        self, known: Known[FifthState], text: str, read_usual: Callable[[str], Condition]
    ) -> Condition:
        return read_typed(known.state, text, read_usual)

    def hurt(
        self,
        context: FifthContext,
        piece: Combatant,
        amount: int,
        kind: str = "",
        source: Combatant | None = None,
    ) -> None:
        if not is_veiled(context, piece):
            harm.take_damage(context, piece, {fold(kind): amount}, source)
            tidy(context)

    def heal(self, context: FifthContext, piece: Combatant, amount: int) -> None:
        """The GM's healing also brings back the dead."""
        if piece.dead and amount and harm.revive(context, piece):
            piece.hp = 0
        harm.heal(context, piece, amount)

    def rest(self, context: FifthContext, pieces: Sequence[Combatant], kind: str) -> None:
        for piece in pieces:
            rests.rest(context, piece, kind)
        pass_time_elsewhere(context, pieces, rests.ROUNDS[kind])
        tidy(context)

    def added(self, context: FifthContext, piece: Combatant) -> None:
        rulings.admit(context, piece)
        super().added(context, piece)

    def changed(self, context: FifthContext, piece: Combatant, stat: str) -> None:
        super().changed(context, piece, stat)
        if stat in ("altitude", "size"):
            check_room(self, context.known, piece)
        rulings.follow_change(context, piece, stat)
        tidy(context)

    def removed(self, context: FifthContext, piece: Combatant) -> None:
        rulings.forget(context, piece)

    # The board, and what is shown

    def may_share(self, state: FifthState, piece: Combatant, other: Combatant) -> bool:
        return piece.dead or other.dead or super().may_share(state, piece, other)

    def conceal(self, state: FifthState, viewer: Viewer) -> None:
        conceal(state)

    def health(self, state: FifthState, piece: Combatant) -> Health:
        return harm.shown_health(piece)

    def key_numbers(self, known: Known[FifthState], piece: Combatant) -> list[str]:
        return [f"{piece.hp} of {piece.full_hp} hp", f"AC {armor_class(piece).total}"]

    def token(self, known: Known[FifthState], piece: Combatant, plain: Token) -> Token:
        return display.token(piece, plain)

    def overlay(self, known: Known[FifthState]) -> Overlay:
        return display.overlay(known.state)

    def status(self, known: Known[FifthState], piece: Combatant) -> list[str]:
        return display.status(piece)

    def suggestions(self, known: Known[FifthState], piece: Combatant) -> Iterable[Suggestion]:
        return suggestions(known, piece)

    def turn_left(self, known: Known[FifthState], piece: Combatant) -> str:
        return display.turn_left(known.state, piece)

    def has_nothing_left(self, known: Known[FifthState], piece: Combatant) -> bool:
        return has_nothing_left(known.state, piece)

    def movement(self, known: Known[FifthState], piece: Combatant) -> Sequence[Zone]:
        if piece.at is None:
            return []
        return [Zone("safe", "can move here", cells=planner_for(known, piece).reachable())]


def _is_helpless(piece: Combatant) -> bool:
    return piece.incapacitated and not piece.best_speed
