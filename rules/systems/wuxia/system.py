"""The wuxia system, as the engine sees it."""

from collections.abc import Iterable, Sequence
from typing import Any

from rules.commands.command import Suggestion
from rules.engine.action import GameCommand
from rules.engine.system import Measurement
from rules.geometry.cells import CELL_NAME, Cell, cell_name
from rules.refusals import Illegal
from rules.ruleset import Reaction
from rules.state.options import TurnOptions
from rules.state.position import Question
from rules.state.seats import Viewer
from rules.systems.wuxia import display
from rules.systems.wuxia.attack import Attack, land
from rules.systems.wuxia.battlefield import IMPASSABLE
from rules.systems.wuxia.concealment import WuxiaTerrain, conceal, forget_absent_pieces
from rules.systems.wuxia.constraints import Constrain, Describe, impose
from rules.systems.wuxia.help import TERRAIN, TOPICS
from rules.systems.wuxia.initiative import fastest_first, place_in_order, roll_initiative
from rules.systems.wuxia.movement import Move, Stretch
from rules.systems.wuxia.orders import RiverOrders
from rules.systems.wuxia.piece import CLOSE_SKILLS, HEALTH_WORDS, HEX_FEET, SKILLS, Warrior
from rules.systems.wuxia.progress import resolve_move
from rules.systems.wuxia.rolls import ask_again, finish_roll, river_of, roll_resistance
from rules.systems.wuxia.sets import spaced
from rules.systems.wuxia.state import (
    AnyPending,
    Attacking,
    Constraining,
    Moving,
    Resisting,
    Rolling,
    WuxiaContext,
    WuxiaState,
)
from rules.systems.wuxia.suggestions import suggestions
from rules.systems.wuxia.walker import WuxiaWalker
from rules.tactics import health
from rules.tactics.battlefield import visible
from rules.tactics.initiative import TurnSystem
from rules.tactics.rest import FULL_REST, end_conditions, heal_fully, pass_time_elsewhere
from rules.tactics.steps import Walk
from rules.view.model import Overlay, Token, Zone
from rules.visibility.known import Known
from rules.words import counted, fold, listed


class Wuxia(TurnSystem[WuxiaState, Warrior]):
    id = "wuxia"
    summary = "Wuxia: rolled movement, the River and tactical difficulty on hexes"
    state_type = WuxiaState
    piece_type = Warrior
    options_type = TurnOptions
    actions: Sequence[type[GameCommand[Any]]] = (
        Move,
        Attack,
        Stretch,
        Constrain,
        Describe,
        RiverOrders,
        WuxiaTerrain,
    )
    grids = ("hex",)
    cell_feet = HEX_FEET
    terrain = TERRAIN
    topics = TOPICS
    reactions = {
        "river": Reaction(
            "Using the River after a roll: always means draw the best", "auto", spends=True
        ),
        "stretch": Reaction(
            "A stretch's action: always means full, and never means free", "ask", spends=True
        ),
        "oppose": Reaction("Melee or fight against a foe pushing past: the better, unless asked"),
        "defend": Reaction("Dodge or block an attack: the best skill, unless asked"),
    }
    rests = FULL_REST
    bonus_stats = dice_stats = (*SKILLS, "attack", "defense", "rolls")

    def start_round(self, context: WuxiaContext) -> None:
        pieces = list(context.state.pieces.values())
        roll_initiative(context, pieces)
        context.state.order = [piece.name for piece in fastest_first(pieces)]

    def end_round(self, context: WuxiaContext) -> None:
        state = context.state
        if visible(state.pieces[held.piece] for held in state.constraints):
            context.announce("The round's constraints end.", "note")
        state.constraints = []

    def close_fight(self, context: WuxiaContext) -> None:
        super().close_fight(context)
        for piece in context.state.pieces.values():
            self.end_turn(context, piece)

    def start_turn(self, context: WuxiaContext, piece: Warrior) -> None:
        piece.full_action = piece.free_move = piece.free_constraint = True

    def end_turn(self, context: WuxiaContext, piece: Warrior) -> None:
        piece.full_action = piece.free_move = piece.free_constraint = False

    def hurt(
        self,
        context: WuxiaContext,
        piece: Warrior,
        amount: int,
        kind: str = "",
        source: Warrior | None = None,
    ) -> None:
        health.damage(context, piece, amount, source, kind)
        shown = health.shown_health(piece, "health", HEALTH_WORDS)
        health.report_damage(context, piece, amount, kind, shown)

    def heal(self, context: WuxiaContext, piece: Warrior, amount: int) -> None:
        regained = health.heal(context, piece, amount)
        shown = health.shown_health(piece, "health", HEALTH_WORDS)
        health.report_healing(context, piece, amount, regained, shown)

    def rest(self, context: WuxiaContext, pieces: Sequence[Warrior], kind: str) -> None:
        for piece in pieces:
            heal_fully(context, piece)
            end_conditions(context, piece)
        pass_time_elsewhere(context, pieces)

    def resume(self, context: WuxiaContext, pending: AnyPending) -> None:
        match pending:
            case Moving():
                resolve_move(context, pending)
            case Walk():
                WuxiaWalker(context, pending).run()
            case Constraining():
                impose(context, pending)
            case Attacking():
                land(context, pending)
            case Resisting():
                roll_resistance(context, pending)
            case Rolling():
                finish_roll(context, pending)

    def lapsed(self, state: WuxiaState, pending: AnyPending) -> bool:
        action = state.action
        if action is None:
            return True
        if isinstance(action, Moving) and action.halt:
            # The walker ends the move itself if the mover falls on the way.
            return False
        involved = {pending.piece, action.piece, action.other or action.piece}
        return any(state.pieces[name].defeated for name in involved)

    def read_answer(self, known: Known[WuxiaState], question: Question, text: str) -> str:
        pending = next((step for step in known.state.pending if step.question == question), None)
        if isinstance(pending, Rolling):
            return str(river_of(known.pieces[pending.piece], pending.roll).read(text))
        if isinstance(pending, Moving) and CELL_NAME.fullmatch(text):
            raise Illegal(
                f"{pending.piece} must keep to the declared path, "
                f"to {cell_name(pending.path[-1])}. "
                "The roll stands: answer `full` or `free`."
            )
        if question.kind == "defend" and fold(text) == "block":
            return next(skill for skill in question.options if skill in CLOSE_SKILLS)
        return super().read_answer(known, question, text)

    def ground_objection(self, state: WuxiaState, piece: Warrior) -> str | None:
        if state.board.ground(piece.cell).kind != IMPASSABLE:
            return None
        return f"{piece.name} cannot stand at {cell_name(piece.cell)}: it is impassable."

    def added(self, context: WuxiaContext, piece: Warrior) -> None:
        piece.most_health = max(piece.most_health, piece.health)
        if context.state.phase == "playing":
            roll_initiative(context, [piece])
            self.enter_order(context.state, piece, place_in_order(context.state, piece))

    def changed(self, context: WuxiaContext, piece: Warrior, stat: str) -> None:
        state = context.state
        if stat == "health":
            piece.most_health = max(
                piece.health, 1 if state.phase == "setup" else piece.most_health
            )
        elif stat in ("river", "river_size"):
            ask_again(context, piece)
        elif stat == "initiative" and piece.initiative is not None and piece.name in state.order:
            piece.round_initiative = piece.initiative
            state.order.remove(piece.name)
            state.order.insert(place_in_order(state, piece), piece.name)

    def removed(self, context: WuxiaContext, piece: Warrior) -> None:
        forget_absent_pieces(context.state)

    def conceal(self, state: WuxiaState, viewer: Viewer) -> None:
        conceal(state, viewer)

    def key_numbers(self, known: Known[WuxiaState], piece: Warrior) -> list[str]:
        return [f"{piece.health} of {piece.most_health} health", f"{piece.chi} chi"]

    def token(self, known: Known[WuxiaState], piece: Warrior, plain: Token) -> Token:
        return display.token(piece, plain)

    def overlay(self, known: Known[WuxiaState]) -> Overlay:
        return display.overlay(known.state)

    def suggestions(self, known: Known[WuxiaState], piece: Warrior) -> Iterable[Suggestion]:
        return suggestions(known, piece)

    def turn_left(self, known: Known[WuxiaState], piece: Warrior) -> str:
        return display.turn_left(piece)

    def has_nothing_left(self, known: Known[WuxiaState], piece: Warrior) -> bool:
        return not (piece.full_action or piece.free_move or piece.free_constraint)

    def movement(self, known: Known[WuxiaState], piece: Warrior) -> Sequence[Zone]:
        return display.movement(known, piece)

    def measure(
        self, known: Known[WuxiaState], start: Cell | Warrior, end: Cell | Warrior
    ) -> Measurement:
        a, b = (e.cell if isinstance(e, Warrior) else e for e in (start, end))
        hexes = known.board.tiles.steps(a, b)
        wall = ", with a wall between" if known.board.walled_off(a, b) else ""
        words = f"{HEX_FEET * hexes} ft ({counted(hexes, 'hex', 'hexes')}){wall}"
        return words, {"feet": HEX_FEET * hexes, "hexes": hexes}

    def status(self, known: Known[WuxiaState], piece: Warrior) -> list[str]:
        room = counted(piece.river_size - len(piece.river), "die", "dice")
        lines = [f"River: {spaced(piece.river) or 'empty'}, with room for {room}"]
        if piece.name in known.state.active:
            lines.append(f"Left this turn: {display.turn_left(piece)}")
        return lines + [
            f"Holds {listed(map(cell_name, held.cells))} at difficulty {held.difficulty}"
            for held in known.state.constraints
            if held.piece == piece.name
        ]
