"""The wars system, as the core sees it."""

from collections.abc import Iterable, Sequence

from pydantic import JsonValue

from rules.actions.join import JoinSide
from rules.commands.command import Suggestion
from rules.engine.system import System
from rules.geometry.board import Board
from rules.geometry.cells import Cell
from rules.refusals import Illegal
from rules.ruleset import Reaction
from rules.scenario.placement import check_room
from rules.state.seats import Viewer
from rules.systems.wars import abilities, attack, display, economy, hiding, transport, turns
from rules.systems.wars.battlefield import Battlefield, distance, may_share
from rules.systems.wars.commanding import WarsContext
from rules.systems.wars.harm import hand_over
from rules.systems.wars.help import CONDITIONS, help_topics
from rules.systems.wars.movement import Move, march
from rules.systems.wars.officers import UsePower
from rules.systems.wars.piece import Unit, WarsOptions
from rules.systems.wars.state import AnyPending, March, WarsState
from rules.systems.wars.suggestions import suggestions
from rules.systems.wars.tables import HOUSE_FIGURES, TERRAIN
from rules.view.model import Overlay, Token, Zone
from rules.visibility.seating import SideSeats
from rules.words import counted


class Wars(System[WarsState, Unit]):
    id = "wars"
    cost_unit = "squares"
    summary = "Advanced Wars: rival sides with units, buildings and funds"
    state_type = WarsState
    piece_type = Unit
    options_type = WarsOptions
    actions = (
        Move,
        attack.Attack,
        attack.Defend,
        attack.TradeOff,
        abilities.Capture,
        abilities.Combine,
        abilities.Heal,
        abilities.Alter,
        hiding.Hide,
        transport.Load,
        transport.Unload,
        economy.Create,
        economy.Build,
        economy.Buy,
        economy.Funds,
        UsePower,
        JoinSide,
    )
    terrain = {name: row.help for name, row in TERRAIN.items()}
    ground = "plains"
    reactions = {
        "opportunity": Reaction("A free attack on a foe who leaves the next square"),
        "ambush": Reaction("The same by a hidden unit, which gives it away", "never", spends=True),
    }
    conditions = (*CONDITIONS, "defending")
    bonus_stats = ("attack", "defense", "speed")
    seats = SideSeats()
    scenario_keys = ("funds", "figures")

    def begin(self, context: WarsContext) -> None:
        turns.begin(context)

    def end(self, context: WarsContext, pieces: Sequence[Unit]) -> None:
        turns.pass_on(context)

    def give_turn(self, context: WarsContext, piece: Unit) -> None:
        turns.give_turn(context, piece)

    def resume(self, context: WarsContext, pending: AnyPending) -> None:
        if isinstance(pending, March):
            march(context, pending)
        else:
            attack.take_opportunity(context, pending)

    def settle(self, context: WarsContext) -> None:
        turns.settle(context)

    def lapsed(self, state: WarsState, pending: AnyPending) -> bool:
        if isinstance(pending, March):
            return state.pieces[pending.piece].defeated or state.pieces[pending.piece].building
        return not attack.still_open(state, pending)

    def may_share(self, state: WarsState, piece: Unit, other: Unit) -> bool:
        return may_share(piece, other)

    def ground_objection(self, state: WarsState, piece: Unit) -> str | None:
        # Most pieces stand on open ground, which needs no index of the board.
        if not piece.can("naval") and piece.at not in state.board.terrain:
            return None
        problem = Battlefield(state).bad_ground(piece, piece.square)
        return problem and f"{piece.name} cannot stand there: {problem}."

    def added(self, context: WarsContext, piece: Unit) -> None:
        forces = context.state.forces(piece.side)
        owner = piece.owner or next((fellow.owner for fellow in forces if fellow.owner), None)
        for fellow in forces:
            fellow.owner = fellow.owner or owner
        if piece.side == context.state.side_to_act:
            turns.refresh(piece)
        turns.muster(context.state)

    def changed(self, context: WarsContext, piece: Unit, stat: str) -> None:
        state = context.state
        if stat == "at":
            piece.aboard = None
        elif stat == "kind":
            if piece.aboard and not transport.portable(piece):
                raise Illegal(f"{piece.name} is aboard {piece.aboard}. Use `/gm place` first.")
            check_room(context.system, context.known, piece)
        elif stat == "side":
            hand_over(state, piece)
            _forget_empty_sides(state)
            turns.muster(state)
        elif stat == "initiative":
            turns.reorder(state, piece.side)
        elif stat == "hp":
            piece.besieged = piece.besieged and piece.hp < piece.max_hp
        elif stat == "conditions":
            piece.hidden = piece.hidden or piece.has("hidden")
            piece.hp = 0 if piece.has("defeated") else piece.hp
            piece.lose("hidden")
            piece.lose("defeated")

    def removed(self, context: WarsContext, piece: Unit) -> None:
        transport.lose_cargo(context, piece)
        _forget_empty_sides(context.state)

    def conceal(self, state: WarsState, viewer: Viewer) -> None:
        hiding.conceal(state, viewer)

    def token(self, known: WarsState, piece: Unit, plain: Token) -> Token:
        return display.token(known, piece, plain)

    def overlay(self, known: WarsState) -> Overlay:
        return display.overlay(known)

    def suggestions(self, known: WarsState, piece: Unit) -> Iterable[Suggestion]:
        return suggestions(known, piece)

    def movement(self, known: WarsState, piece: Unit) -> Sequence[Zone]:
        return display.movement(known, piece)

    def measure(
        self, known: WarsState, start: Cell | Unit, end: Cell | Unit
    ) -> tuple[str, dict[str, JsonValue]]:
        squares = distance(_square(known, start), _square(known, end))
        return counted(squares, "square"), {"squares": squares, "feet": squares * self.cell_feet}

    def status(self, known: WarsState, piece: Unit) -> list[str]:
        return display.status(known, piece)

    def help_topics(self, known: WarsState | None) -> dict[str, str]:
        return help_topics(known.figures if known else HOUSE_FIGURES)

    def scale(self, board: Board) -> str:
        return "1 round = 1 day"


def _forget_empty_sides(state: WarsState) -> None:
    """Before the battle, so that a slip of the GM's leaves no seat to join and no row of funds."""
    if state.phase == "setup":
        state.sides = [side for side in state.sides if state.forces(side)]


def _square(known: WarsState, place: Cell | Unit) -> Cell:
    if isinstance(place, Unit):
        return known.pieces[place.aboard or place.name].square
    return place
