"""Getting on and off transports."""

from typing import Annotated

from rules.commands.parameters import MINE, PieceName
from rules.commands.places import Place
from rules.engine.action import Action
from rules.geometry.cells import Cell, cell_name
from rules.refusals import Illegal
from rules.scenario.roster import make_way, remove_piece
from rules.state.facts import Entered
from rules.systems.wars.actors import (
    choose_piece,
    near,
    require_beside,
    require_way,
    target_of,
)
from rules.systems.wars.battlefield import WarsBattlefield
from rules.systems.wars.budget import (
    require_move,
    spend_move,
)
from rules.systems.wars.piece import Unit
from rules.systems.wars.state import WarsContext, WarsPlanContext, WarsState
from rules.systems.wars.word_order import UnitFirst
from rules.tactics.walker import run_into
from rules.words import listed


def portable(piece: Unit) -> bool:
    return not piece.building and not piece.can("bulky")


class Load(Action[WarsState, str]):
    """Put a unit aboard the transport next to it. It is the passenger's move action."""

    path = "wars load"

    transport: Annotated[str, PieceName("A troop transport or carrier ship", which="ally")]
    piece: Annotated[str | None, MINE] = None

    def plan(self, context: WarsPlanContext) -> str:
        """The name of the transport."""
        state, passenger, vessel = context.known.state, self.piece, self.transport
        # A transport is never cargo, so the two names can come either way round.
        if (
            passenger
            and state.pieces[passenger].can("transport")
            and portable(state.pieces[vessel])
        ):
            passenger, vessel = vessel, passenger
        unit = choose_piece(
            context, passenger, near(context, vessel), portable, lambda p: p.actions
        )
        transport = target_of(context, unit, vessel)
        if not transport.can("transport") or transport.side != unit.side:
            raise Illegal(f"{transport.name} is not one of {unit.side}'s transports.")
        if not portable(unit) or state.cargo(unit):
            raise Illegal(f"{unit.name} ({unit.kind}) is too bulky for a transport.")
        require_move(context, unit)
        require_beside(context, unit, transport.square, transport.name)
        require_way(context, unit, unit.square, transport.square)
        cargo = [passenger.name for passenger in state.cargo(transport)]
        context.require(
            len(cargo) < transport.profile.holds,
            f"{transport.name} is full, with {listed(cargo)} aboard. Unload one first.",
        )
        return transport.name

    def apply(self, context: WarsContext, plan: str) -> None:
        state, unit = context.state, context.actor
        transport = state.pieces[plan]
        spend_move(unit)
        unit.at, unit.aboard, unit.moved = None, transport.name, True
        state.trails = [trail for trail in state.trails if trail.piece != unit.name]
        context.say(f"{unit.name} boards {transport.name}.", unit, transport)


class Unload(UnitFirst, Action[WarsState]):
    """Land a passenger next to its transport. It is the passenger's move action."""

    path = "wars unload"

    to: Annotated[Cell, Place("A square next to the transport")]
    piece: Annotated[str | None, MINE] = None

    def plan(self, context: WarsPlanContext) -> None:
        state, alongside = context.known.state, near(context, self.to)
        unit = choose_piece(
            context,
            self.piece,
            lambda p: p.aboard,
            lambda p: p.aboard and alongside(state.pieces[p.aboard]),
            lambda p: p.actions,
            aboard=True,
        )
        if cargo := [passenger.name for passenger in state.cargo(unit)]:
            raise Illegal(f"Say which passenger lands, with `piece:` {listed(cargo, 'or')}.")
        if not unit.aboard:
            raise Illegal(f"{unit.name} is not aboard a transport. `/wars load` puts it on one.")
        transport = state.pieces[unit.aboard]
        require_move(context, unit)
        require_beside(context, transport, self.to)
        require_way(context, unit, transport.square, self.to)
        if problem := WarsBattlefield.seen_by(context.known, unit).no_room(unit, self.to):
            raise Illegal(f"{unit.name} cannot land there: {problem}.")

    def apply(self, context: WarsContext, plan: None) -> None:
        unit = context.actor
        transport = context.state.pieces[unit.aboard or ""]
        spend_move(unit)
        if foe := WarsBattlefield(context.state).hidden_foe_at(unit, self.to):
            context.reveal(transport)
            run_into(context, unit, foe)
            context.say(f"{unit.name} stays aboard {transport.name}.", style="result")
            return
        unit.at, unit.aboard, unit.moved = self.to, None, True
        make_way(context, unit)
        source = "" if transport.secret else f" from {transport.name}"
        context.say(f"{unit.name} lands at {cell_name(self.to)}{source}.")
        context.emit(Entered(unit, self.to))


def lose_cargo(context: WarsContext, transport: Unit) -> None:
    for passenger in context.state.cargo(transport):
        lost = f"{passenger.name} is lost with {transport.name}."
        context.say(lost, passenger, transport, style="result")
        remove_piece(context, passenger)
