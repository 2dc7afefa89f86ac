"""The skirmish system, as the engine sees it."""

import math
from collections.abc import Collection, Iterable, Sequence

from rules.commands.command import Suggestion
from rules.dice.modifiers import Modifiers
from rules.engine.system import Measurement
from rules.geometry.cells import Cell, cell_name
from rules.refusals import Illegal, Unreadable
from rules.ruleset import Reaction
from rules.state.position import Question
from rules.state.seats import Viewer
from rules.systems.skirmish import display, losses, phases
from rules.systems.skirmish.attack import Attack, TakeCover, provoke_by_shooting
from rules.systems.skirmish.battlefield import bad_ground, feet_between
from rules.systems.skirmish.command_range import feet_centre_to_centre
from rules.systems.skirmish.conditions import CONDITIONS
from rules.systems.skirmish.conduct import Conduct, Order
from rules.systems.skirmish.help import TERRAIN, TOPICS
from rules.systems.skirmish.movement import Charge, Move, Turn
from rules.systems.skirmish.obedience import obey
from rules.systems.skirmish.orders import OTHER_ACTION_DCS, GiveOrder
from rules.systems.skirmish.piece import Army, SkirmishOptions
from rules.systems.skirmish.reforming import finish_reforming
from rules.systems.skirmish.rulings import SetCamp
from rules.systems.skirmish.shapes import BEHIND, CELL_FEET
from rules.systems.skirmish.state import (
    AnyPending,
    Fleeing,
    March,
    Obeying,
    Reforming,
    SkirmishContext,
    SkirmishState,
)
from rules.systems.skirmish.suggestions import possible_orders, suggestions
from rules.systems.skirmish.walker import SkirmishWalker, flee
from rules.tactics.battlefield import visible, visible_first
from rules.tactics.initiative import TurnSystem
from rules.tactics.reactions import Opportunity
from rules.tactics.rest import end_conditions, pass_time_elsewhere
from rules.view.model import Overlay, Token, Zone
from rules.visibility.known import Known
from rules.words import counted, fold


class Skirmish(TurnSystem[SkirmishState, Army]):
    id = "skirmish"
    summary = "Skirmish: armies with facing, formations and tactics"
    state_type = SkirmishState
    piece_type = Army
    options_type = SkirmishOptions
    actions = (Move, Attack, GiveOrder, Turn, Charge, TakeCover, SetCamp)
    cell_feet = CELL_FEET
    terrain = TERRAIN
    topics = TOPICS
    reactions = {
        "opportunity": Reaction(
            "A free melee attack on a foe that moves, reforms or shoots in your threat"
        ),
        "other-action": Reaction("The GM sets the DC of an Other Action", "ask"),
    }
    conditions = tuple(CONDITIONS)
    rests = {"full": "Carried damage, routing and timed conditions end. Lost soldiers stay lost"}
    bonus_stats = ("attack", "ac", "morale", "reflex", "dc", "speed")
    dice_stats = ("attack", "morale", "reflex")
    scenario_keys = ("camps",)

    def start_round(self, context: SkirmishContext) -> None:
        """Lowest first. An army with no commander follows the last commander of its side."""
        armies = list(context.state.pieces.values())
        ranks: dict[str, tuple[float, int]] = {}
        last: dict[str, float] = {}
        for army in visible_first(armies):
            if (result := self._initiative(context, army)) is not None:
                ranks[army.name] = result, 0
                if army.commander and not army.secret:
                    last[army.side] = max(result, last.get(army.side, result))
        armies.sort(key=lambda army: ranks.get(army.name, (last.get(army.side, -math.inf), 1)))
        if context.state.options.side_initiative:
            # Moving last is the prize, so a side goes at its highest result and not its lowest.
            best = {a.side: n for n, a in enumerate(visible(armies)) if a.takes_turns}
            armies.sort(key=lambda army: best.get(army.side, -1))
        context.state.order = [army.name for army in armies]

    def _initiative(self, context: SkirmishContext, army: Army) -> int | None:
        if army.initiative is not None or not army.takes_turns or not army.commander:
            return army.initiative
        _, total, roll = context.d20(Modifiers().plus(army.commander.soldier_ranks, "ranks"))
        context.say(f"{army.name}: initiative {total}", army, roll=roll, style="note")
        return total

    def close_fight(self, context: SkirmishContext) -> None:
        super().close_fight(context)
        for army in context.state.pieces.values():
            army.adopt(Order())
            army.conduct = Conduct()
            army.covered_in, army.shaken_in, army.exposed_to = [], [], []

    def give_turn(self, context: SkirmishContext, piece: Army) -> None:
        if piece.name in context.state.done:
            so_far = piece.conduct
            piece.conduct = Conduct(snared=so_far.snared, lost=so_far.lost)
        super().give_turn(context, piece)

    def end_turn(self, context: SkirmishContext, piece: Army) -> None:
        if piece.conduct.actions and (piece.has("routing") or piece.tactic == "retreat"):
            context.state.pending.append(Fleeing(piece=piece.name, moves=piece.conduct.actions))
        provoke_by_shooting(context, piece)

    def end_round(self, context: SkirmishContext) -> None:
        phases.resolve_round(context)

    def settle(self, context: SkirmishContext) -> None:
        state = context.state
        for army in visible(state.pieces.values()):
            state.camps.setdefault(fold(army.side), BEHIND[army.facing])
        super().settle(context)

    def hurt(
        self,
        context: SkirmishContext,
        piece: Army,
        amount: int,
        kind: str = "",
        source: Army | None = None,
    ) -> None:
        losses.hurt(context, piece, amount, kind, source)

    def heal(self, context: SkirmishContext, piece: Army, amount: int) -> None:
        losses.heal(context, piece, amount)

    def rest(self, context: SkirmishContext, pieces: Sequence[Army], kind: str) -> None:
        for army in pieces:
            army.carried = 0
            end_conditions(context, army, ("routing", "prone", "disarmed", "grappled"))
        pass_time_elsewhere(context, pieces)

    def resume(self, context: SkirmishContext, pending: AnyPending) -> None:
        match pending:
            case March():
                SkirmishWalker(context, pending).run()
            case Fleeing():
                flee(context, pending)
            case Obeying():
                obey(context, pending)
            case Reforming():
                finish_reforming(context, pending)
            case Opportunity():
                phases.take_opportunity(context, pending)

    def lapsed(self, state: SkirmishState, pending: AnyPending) -> bool:
        if isinstance(pending, Opportunity):
            return phases.opportunity_strike(state, pending) is None
        return state.pieces[pending.piece].defeated

    def read_answer(self, known: Known[SkirmishState], question: Question, text: str) -> str:
        if question.kind != "other-action":
            return super().read_answer(known, question, text)
        if text.strip() not in map(str, OTHER_ACTION_DCS):
            raise Unreadable("The DC is a whole number from 10 to 30, like `/react 15`.")
        return text.strip()

    def ground_objection(self, state: SkirmishState, piece: Army) -> str | None:
        fault = bad_ground(state.board, piece.cells)
        return fault and f"{piece.name} does not fit at {cell_name(piece.corner)}: {fault}."

    def added(self, context: SkirmishContext, piece: Army) -> None:
        if context.state.phase == "playing":
            self.enter_order(context.state, piece, len(context.state.order))

    def changed(self, context: SkirmishContext, piece: Army, stat: str) -> None:
        state, formation = context.state, piece.formation
        if stat == "soldiers" and state.phase == "setup":
            piece.full_strength = piece.soldiers
        if stat == "tactic":
            piece.adopt(Order(tactic=piece.tactic, round=state.round))
        elif stat == "conditions" and piece.has("routing"):
            piece.adopt(Order())
        elif stat == "soldiers" and state.round and piece.squares >= piece.squares_in(formation):
            piece.shrink()
        elif stat in ("facing", "squares"):
            piece.body = piece.drawn_up()
        elif stat in ("soldiers", "formation", "traits"):
            due = piece.density_in(formation), piece.squares_in(formation)
            if stat != "traits" or due != (piece.density, piece.squares):
                piece.density, piece.squares = due
                piece.body = piece.drawn_up()

    def removed(self, context: SkirmishContext, piece: Army) -> None:
        state = context.state
        state.pieces = _knowing_only(state.pieces)

    def conceal(self, state: SkirmishState, viewer: Viewer) -> None:
        sides = {fold(army.side) for army in state.pieces.values()}
        state.pieces = _knowing_only(state.pieces)
        state.camps = {side: where for side, where in state.camps.items() if side in sides}
        state.snares = [
            snare
            for snare in state.snares
            if snare.side in viewer.sides or not (snare.hidden or snare.cell in state.board.fog)
        ]

    def token(self, known: Known[SkirmishState], piece: Army, plain: Token) -> Token:
        return display.token(piece, plain)

    def overlay(self, known: Known[SkirmishState]) -> Overlay:
        return display.overlay(known.state)

    def suggestions(self, known: Known[SkirmishState], piece: Army) -> Iterable[Suggestion]:
        return suggestions(self, known, piece)

    def turn_left(self, known: Known[SkirmishState], piece: Army) -> str:
        return counted(piece.conduct.actions, "action")

    def has_nothing_left(self, known: Known[SkirmishState], piece: Army) -> bool:
        """An army that has named its target can still name another."""
        spent = not piece.conduct.actions and not piece.conduct.aims
        return spent and not any(possible_orders(self, known, piece, with_followers=True))

    def movement(self, known: Known[SkirmishState], piece: Army) -> Sequence[Zone]:
        return display.movement(known, piece)

    def measure(
        self, known: Known[SkirmishState], start: Cell | Army, end: Cell | Army
    ) -> Measurement:
        feet = feet_between(_ground(start), _ground(end))
        if not (isinstance(start, Army) and isinstance(end, Army)):
            return f"{feet} ft", {"feet": feet}
        centres = math.ceil(feet_centre_to_centre(start, end))
        return f"{feet} ft, and {centres} ft centre to centre", {"feet": feet, "centres": centres}

    def status(self, known: Known[SkirmishState], piece: Army) -> list[str]:
        return display.status(piece)


def _ground(end: Cell | Army) -> Collection[Cell]:
    if not isinstance(end, Army):
        return [end]
    if end.defeated:
        raise Illegal(f"{end.name} has left the field. Measure to a cell instead.")
    return end.cells


def _knowing_only(armies: dict[str, Army]) -> dict[str, Army]:
    """The armies, without targets or allies that name an army which is not among them."""
    return {name: _without_strangers(army, armies.keys()) for name, army in armies.items()}


def _without_strangers(army: Army, names: Collection[str]) -> Army:
    order, aims = army.order, army.conduct.aims
    named = [*order.targets, *army.exposed_to, *(aim.target for aim in aims)]
    if all(name in names for name in [*named, order.ally or army.name]):
        return army
    targets = tuple(name for name in order.targets if name in names)
    ally = order.ally if order.ally in names else None
    return army.model_copy(
        update={
            "order": order.model_copy(update={"targets": targets, "ally": ally}),
            "conduct": army.conduct.model_copy(
                update={"aims": [aim for aim in aims if aim.target in names]}
            ),
            "exposed_to": [name for name in army.exposed_to if name in names],
        }
    )
