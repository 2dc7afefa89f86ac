"""The wuxia system, as the core sees it."""

from collections.abc import Iterable, Sequence
from typing import Any

from pydantic import JsonValue

from rules.core.command import Action, Offer
from rules.core.options import TurnOptions
from rules.core.play import Play
from rules.core.seats import Viewer
from rules.core.state import Question
from rules.core.system import Reaction
from rules.core.turns import TurnSystem
from rules.core.view import Overlay, Token, Zone
from rules.geometry.cells import CELL_NAME, Cell, cell_name
from rules.refusals import Illegal
from rules.systems.wuxia import cards, display
from rules.systems.wuxia.attacking import Attack, land
from rules.systems.wuxia.constraining import Constrain, impose
from rules.systems.wuxia.course import IMPASSABLE
from rules.systems.wuxia.initiative import fastest_first, place_in_order, roll_initiative
from rules.systems.wuxia.moving import Move, Stretch
from rules.systems.wuxia.offers import offers
from rules.systems.wuxia.orders import RiverOrders
from rules.systems.wuxia.privacy import as_it_looks
from rules.systems.wuxia.rolling import ask_again, finish_roll, river_of, roll_resistance
from rules.systems.wuxia.sets import spaced
from rules.systems.wuxia.sheet import CLOSE_SKILLS, HEX_FEET, SKILLS, Warrior
from rules.systems.wuxia.state import (
    AnyFrame,
    Attacking,
    Constraining,
    Deed,
    Moving,
    Resisting,
    Rolling,
    WuxiaState,
)
from rules.systems.wuxia.walking import walk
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
    terrain = cards.TERRAIN
    reactions = {
        "river": Reaction("The River after a roll: always draws the best", "ask", spends=True),
        "stretch": Reaction("A stretch's action: always is full, never free", "ask", spends=True),
        "oppose": Reaction("Melee or fight against a foe pushing past: the better, unless asked"),
        "defend": Reaction("Dodge or block an attack: the best skill, unless asked"),
    }
    bonus_stats = (*SKILLS, "attack", "defense", "rolls")

    def start_round(self, play: Play[WuxiaState]) -> None:
        pieces = list(play.state.pieces.values())
        roll_initiative(play, pieces)
        play.state.order = [piece.name for piece in fastest_first(pieces)]

    def end_round(self, play: Play[WuxiaState]) -> None:
        state = play.state
        if any(not state.pieces[held.piece].secret for held in state.constraints):
            play.announce("The round's constraints end.", "note")
        state.constraints = []

    def start_turn(self, play: Play[WuxiaState], piece: Warrior) -> None:
        piece.full_action = piece.free_move = piece.free_constraint = True

    def end_turn(self, play: Play[WuxiaState], piece: Warrior) -> None:
        piece.full_action = piece.free_move = piece.free_constraint = False

    def resume(self, play: Play[WuxiaState], frame: AnyFrame) -> None:
        match frame:
            case Moving():
                walk(play, frame)
            case Constraining():
                impose(play, frame)
            case Attacking():
                land(play, frame)
            case Resisting():
                roll_resistance(play, frame)
            case Rolling():
                finish_roll(play, frame)

    def lapsed(self, state: WuxiaState, frame: AnyFrame) -> bool:
        deed = state.deed
        if deed is None:
            return True
        involved = {frame.piece, deed.piece, deed.other or deed.piece}
        return any(state.pieces[name].out for name in involved)

    def read_answer(self, known: WuxiaState, question: Question, text: str) -> str:
        frame = next((f for f in known.frames if f.question == question), None)
        if isinstance(frame, Rolling):
            return str(river_of(known.pieces[frame.piece], frame.roll).read(text))
        if isinstance(frame, Moving) and CELL_NAME.fullmatch(text):
            raise Illegal(
                f"{frame.piece} must keep to the declared path, to {cell_name(frame.path[-1])}. "
                "The roll stands: answer `full` or `free`."
            )
        if question.kind == "defend" and fold(text) == "block":
            return next(skill for skill in question.options if skill in CLOSE_SKILLS)
        return super().read_answer(known, question, text)

    def objection(self, known: WuxiaState, piece: Warrior) -> str | None:
        if known.board.ground(piece.cell).kind != IMPASSABLE:
            return None
        return f"{piece.name} cannot stand at {cell_name(piece.cell)}: it is impassable."

    def added(self, play: Play[WuxiaState], piece: Warrior) -> None:
        piece.most_health = max(piece.most_health, piece.health)
        if play.state.phase == "playing":
            roll_initiative(play, [piece])
            self.enter_order(play.state, piece, place_in_order(play.state, piece))

    def changed(self, play: Play[WuxiaState], piece: Warrior, field: str) -> None:
        state = play.state
        if field == "health":
            piece.most_health = max(
                piece.health, 1 if state.phase == "setup" else piece.most_health
            )
        elif field in ("river", "river_size"):
            ask_again(play, piece)
        elif field == "initiative" and piece.initiative is not None and piece.name in state.order:
            piece.round_initiative = piece.initiative
            state.order.remove(piece.name)
            state.order.insert(place_in_order(state, piece), piece.name)

    def removed(self, play: Play[WuxiaState], piece: Warrior) -> None:
        _forget_the_absent(play.state)

    def conceal(self, known: WuxiaState, viewer: Viewer) -> None:
        _forget_the_absent(known)
        known.reports = [report for report in known.reports if viewer.hears(report.audience)]
        known.pieces = {name: as_it_looks(piece) for name, piece in known.pieces.items()}
        known.veiled = known.options.hide_targets

    def token(self, known: WuxiaState, piece: Warrior, plain: Token) -> Token:
        return display.token(piece, plain)

    def overlay(self, known: WuxiaState) -> Overlay:
        return display.overlay(known)

    def offers(self, known: WuxiaState, piece: Warrior) -> Iterable[Offer]:
        return offers(known, piece)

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

    def cards(self, known: WuxiaState | None) -> dict[str, str]:
        return cards.CARDS


def _forget_the_absent(state: WuxiaState) -> None:
    """Drops whatever names a piece that is not in this state, changing nothing that it shares."""
    present = state.pieces.keys()
    state.constraints = [held for held in state.constraints if held.piece in present]
    state.reports = [report for report in state.reports if set(report.about) <= present]
    state.frames = [
        frame.model_copy(update={"rolls": [roll for roll in frame.rolls if roll.piece in present]})
        if isinstance(frame, Deed)
        else frame
        for frame in state.frames
    ]
