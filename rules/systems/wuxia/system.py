"""The wuxia system, as the core sees it."""

from collections.abc import Iterable, Sequence
from typing import Any

from pydantic import JsonValue

from rules.commands.command import Suggestion
from rules.engine.action import Action
from rules.engine.context import ActionContext
from rules.geometry.cells import CELL_NAME, Cell, cell_name
from rules.refusals import Illegal
from rules.ruleset import Reaction
from rules.state.options import TurnOptions
from rules.state.position import Question
from rules.state.seats import Viewer
from rules.systems.wuxia import display
from rules.systems.wuxia.attack import Attack, land
from rules.systems.wuxia.battlefield import IMPASSABLE
from rules.systems.wuxia.constraining import Constrain, impose
from rules.systems.wuxia.help import TERRAIN, TOPICS
from rules.systems.wuxia.initiative import fastest_first, place_in_order, roll_initiative
from rules.systems.wuxia.movement import Move, Stretch
from rules.systems.wuxia.orders import RiverOrders
from rules.systems.wuxia.piece import CLOSE_SKILLS, HEX_FEET, SKILLS, Warrior
from rules.systems.wuxia.privacy import as_it_looks
from rules.systems.wuxia.rolling import ask_again, finish_roll, river_of, roll_resistance
from rules.systems.wuxia.sets import spaced
from rules.systems.wuxia.state import (
    AnyPending,
    Attacking,
    Constraining,
    Deed,
    Moving,
    Resisting,
    Rolling,
    WuxiaState,
)
from rules.systems.wuxia.suggestions import suggestions
from rules.systems.wuxia.walking import walk
from rules.tactics.initiative import TurnSystem
from rules.view.model import Overlay, Token, Zone
from rules.words import counted, fold, listed


class Wuxia(TurnSystem[WuxiaState, Warrior]):
    id = "wuxia"
    summary = "Wuxia: rolled movement, the River and tactical difficulty on hexes"
    state_type = WuxiaState
    piece_type = Warrior
    options_type = TurnOptions
    actions: Sequence[type[Action[Any]]] = (Move, Attack, Stretch, Constrain, RiverOrders)
    grids = ("hex",)
    cell_feet = HEX_FEET
    terrain = TERRAIN
    reactions = {
        "river": Reaction("The River after a roll: always draws the best", "ask", spends=True),
        "stretch": Reaction("A stretch's action: always is full, never free", "ask", spends=True),
        "oppose": Reaction("Melee or fight against a foe pushing past: the better, unless asked"),
        "defend": Reaction("Dodge or block an attack: the best skill, unless asked"),
    }
    bonus_stats = (*SKILLS, "attack", "defense", "rolls")

    def start_round(self, context: ActionContext[WuxiaState]) -> None:
        pieces = list(context.state.pieces.values())
        roll_initiative(context, pieces)
        context.state.order = [piece.name for piece in fastest_first(pieces)]

    def end_round(self, context: ActionContext[WuxiaState]) -> None:
        state = context.state
        if any(not state.pieces[held.piece].secret for held in state.constraints):
            context.announce("The round's constraints end.", "note")
        state.constraints = []

    def start_turn(self, context: ActionContext[WuxiaState], piece: Warrior) -> None:
        piece.full_action = piece.free_move = piece.free_constraint = True

    def end_turn(self, context: ActionContext[WuxiaState], piece: Warrior) -> None:
        piece.full_action = piece.free_move = piece.free_constraint = False

    def resume(self, context: ActionContext[WuxiaState], pending: AnyPending) -> None:
        match pending:
            case Moving():
                walk(context, pending)
            case Constraining():
                impose(context, pending)
            case Attacking():
                land(context, pending)
            case Resisting():
                roll_resistance(context, pending)
            case Rolling():
                finish_roll(context, pending)

    def lapsed(self, state: WuxiaState, pending: AnyPending) -> bool:
        deed = state.deed
        if deed is None:
            return True
        involved = {pending.piece, deed.piece, deed.other or deed.piece}
        return any(state.pieces[name].defeated for name in involved)

    def read_answer(self, known: WuxiaState, question: Question, text: str) -> str:
        pending = next((f for f in known.pending if f.question == question), None)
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

    def added(self, context: ActionContext[WuxiaState], piece: Warrior) -> None:
        piece.most_health = max(piece.most_health, piece.health)
        if context.state.phase == "playing":
            roll_initiative(context, [piece])
            self.enter_order(context.state, piece, place_in_order(context.state, piece))

    def changed(self, context: ActionContext[WuxiaState], piece: Warrior, stat: str) -> None:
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

    def removed(self, context: ActionContext[WuxiaState], piece: Warrior) -> None:
        _forget_the_absent(context.state)

    def conceal(self, state: WuxiaState, viewer: Viewer) -> None:
        _forget_the_absent(state)
        state.reports = [report for report in state.reports if viewer.hears(report.audience)]
        state.pieces = {name: as_it_looks(piece) for name, piece in state.pieces.items()}
        state.veiled = state.options.hide_targets

    def token(self, known: WuxiaState, piece: Warrior, plain: Token) -> Token:
        return display.token(piece, plain)

    def overlay(self, known: WuxiaState) -> Overlay:
        return display.overlay(known)

    def suggestions(self, known: WuxiaState, piece: Warrior) -> Iterable[Suggestion]:
        return suggestions(known, piece)

    def movement(self, known: WuxiaState, piece: Warrior) -> Sequence[Zone]:
        return display.movement(known, piece)

    def measure(
        self, known: WuxiaState, start: Cell | Warrior, end: Cell | Warrior
    ) -> tuple[str, dict[str, JsonValue]]:
        a, b = (e.cell if isinstance(e, Warrior) else e for e in (start, end))
        hexes = known.board.tiles.steps(a, b)
        wall = ", with a wall between" if known.board.walled_off(a, b) else ""
        words = f"{HEX_FEET * hexes} ft ({counted(hexes, 'hex', 'hexes')}){wall}"
        return words, {"feet": HEX_FEET * hexes, "hexes": hexes}

    def status(self, known: WuxiaState, piece: Warrior) -> list[str]:
        room = counted(piece.river_size - len(piece.river), "die", "dice")
        lines = [f"River: {spaced(piece.river) or 'empty'}, with room for {room}"]
        if piece.name in known.active:
            lines.append(f"Left this turn: {display.turn_left(piece)}")
        return lines + [
            f"Holds {listed(map(cell_name, held.cells))} at difficulty {held.difficulty}"
            for held in known.constraints
            if held.piece == piece.name
        ]

    def help_topics(self, known: WuxiaState | None) -> dict[str, str]:
        return TOPICS


def _forget_the_absent(state: WuxiaState) -> None:
    """Drops whatever names a piece that is not in this state, changing nothing that it shares."""
    present = state.pieces.keys()
    state.constraints = [held for held in state.constraints if held.piece in present]
    state.reports = [report for report in state.reports if set(report.about) <= present]
    state.pending = [
        pending.model_copy(
            update={"rolls": [roll for roll in pending.rolls if roll.piece in present]}
        )
        if isinstance(pending, Deed)
        else pending
        for pending in state.pending
    ]
