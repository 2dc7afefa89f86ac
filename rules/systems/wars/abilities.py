"""Capturing, healing, combining and altering terrain: standard actions on a neighbour."""

from typing import Annotated, Self

from rules.commands.command import Call
from rules.commands.parameters import MINE, AnyParseContext, Choice, PieceName
from rules.commands.places import Place
from rules.engine.action import Action
from rules.geometry.board import Patch
from rules.geometry.cells import Cell, cell_name
from rules.refusals import Full, Illegal
from rules.scenario.boards import MOST_PATCHES, with_terrain
from rules.scenario.roster import remove_piece
from rules.systems.wars.actors import (
    choose_piece,
    choose_specialist,
    near,
    require_beside,
    require_explored,
    target_of,
)
from rules.systems.wars.battlefield import WarsBattlefield
from rules.systems.wars.budget import (
    has_standard,
    require_standard,
    spend_standard,
)
from rules.systems.wars.harm import check_defeat, may_heal
from rules.systems.wars.piece import Unit
from rules.systems.wars.state import WarsContext, WarsPlanContext, WarsState
from rules.systems.wars.tables import TERRAIN
from rules.systems.wars.word_order import UnitFirst, own_piece, with_piece_first
from rules.tactics.health import damage, heal
from rules.tactics.sides import hand_over
from rules.words import listed


class Capture(Action[WarsState]):
    """Work at taking the building next to an infantry or construction unit.

    A standard action. The building loses as many hit points as the unit has, and changes hands
    at 0. No unit of its owner may be on it or next to it.
    """

    path = "wars capture"

    target: Annotated[str, PieceName("Which building", which="foe")]
    piece: Annotated[str | None, MINE] = None

    @classmethod
    def read(cls, call: Call, context: AnyParseContext) -> Self:
        """The unit may come first, as in `capture Pike Ford`."""
        target, piece = call.options.get("target"), call.options.get("piece")
        if piece and own_piece(context, target) and not own_piece(context, piece):
            call = with_piece_first(call, "target", "piece")
        return super().read(call, context)

    def plan(self, context: WarsPlanContext) -> None:
        unit = choose_specialist(context, self.piece, "capture", near(context, self.target))
        building = target_of(context, unit, self.target)
        if not building.capturable:
            raise Illegal(
                f"{building.name} ({building.kind}) cannot be captured. Units, walls and roads "
                "can only be attacked."
            )
        if building.side == unit.side:
            raise Illegal(f"{building.name} is already {unit.side}'s.")
        require_beside(context, unit, building.square, building.name)
        around = WarsBattlefield.seen_by(context.known, unit).beside(building.square)
        guards = [p.name for p in around if p.side == building.side and not p.building]
        context.require(
            not guards, f"{building.name} is defended. Clear {listed(guards)} away first."
        )

    def apply(self, context: WarsContext, plan: None) -> None:
        unit, building = context.actor, context.state.pieces[self.target]
        spend_standard(unit)
        context.reveal(unit)
        amount = unit.hp + unit.training.capture
        if amount < building.hp:
            damage(context, building, amount, unit, "capture")
            building.besieged = True
            context.say(
                f"{unit.name} is taking {building.name}: {amount} off, {building.hp} to go."
            )
        else:
            _seize(context, unit, building)


def _seize(context: WarsContext, unit: Unit, building: Unit) -> None:
    loser, building.side = building.side, unit.side
    hand_over(context.state, building)
    building.hp, building.besieged, building.actions = building.max_hp // 2, False, 0
    if building.can("territory"):
        building.gain("conquered")
    context.say(f"{unit.name} captures {building.name} for {unit.side}.", style="result")
    if building.can("command"):
        check_defeat(context, [loser])


class Heal(Action[WarsState]):
    """Have a medic heal the friendly unit next to it. A standard action."""

    path = "wars heal"

    target: Annotated[str, PieceName("Which unit", which="ally")]
    piece: Annotated[str | None, MINE] = None

    @classmethod
    def read(cls, call: Call, context: AnyParseContext) -> Self:
        """The medic may come first, as in `heal Doc Pike`. Of two, a hurt first one is healed."""
        first, second = (own_piece(context, call.options.get(name)) for name in ("target", "piece"))
        if first and second and first.can("heal"):
            is_patient = second.can("heal") and first.hp < first.max_hp
            call = call if is_patient else with_piece_first(call, "target", "piece")
        return super().read(call, context)

    def plan(self, context: WarsPlanContext) -> None:
        medic = choose_specialist(context, self.piece, "heal", near(context, self.target))
        patient = _neighbouring_friend(context, medic, self.target)
        if patient.hp == patient.max_hp:
            raise Illegal(f"{patient.name} is unhurt.")
        context.require(
            may_heal(WarsBattlefield(context.known.state), patient),
            f"{patient.name} heals only on or next to one of its side's cities.",
        )

    def apply(self, context: WarsContext, plan: None) -> None:
        medic, patient = context.actor, context.state.pieces[self.target]
        spend_standard(medic)
        if not patient.secret:
            context.reveal(medic)
        medic.acted_unseen = patient.secret and not medic.secret
        gained = heal(context, patient, context.state.figures.heal)
        context.say(f"{medic.name} heals {patient.name} by {gained}, to {patient.hp} hp.", patient)


class Combine(Action[WarsState]):
    """Merge a unit into the one of its kind next to it, adding their hit points.

    A standard action. The unit that is named stays, with its own feat and actions.
    """

    path = "wars combine"

    target: Annotated[str, PieceName("The unit that it joins", which="ally")]
    piece: Annotated[str | None, MINE] = None

    def plan(self, context: WarsPlanContext) -> None:
        state = context.known.state
        kind = state.pieces[self.target].kind
        unit = choose_piece(
            context, self.piece, near(context, self.target), lambda p: p.kind == kind, has_standard
        )
        require_standard(context, unit)
        host = _neighbouring_friend(context, unit, self.target)
        if unit.kind != kind:
            raise Illegal(f"Only like units combine: {unit.name} is {unit.kind}, not {kind}.")
        context.require(
            host.hp < host.max_hp or unit.hp < unit.max_hp,
            f"Neither is hurt, so {unit.name} would be lost for nothing.",
        )
        passengers = state.cargo(unit)
        if passengers and len(passengers + state.cargo(host)) > host.profile.holds:
            raise Illegal(f"{host.name} cannot hold both loads. Unload some first.")

    def apply(self, context: WarsContext, plan: None) -> None:
        unit, host = context.actor, context.state.pieces[self.target]
        if unit.secret != host.secret:
            context.reveal(unit if unit.secret else host)
        for passenger in context.state.cargo(unit):
            passenger.aboard = host.name
        heal(context, host, unit.hp)
        host.fatigue, host.moved = max(host.fatigue, unit.fatigue), host.moved or unit.moved
        context.say(f"{unit.name} joins {host.name}, which now has {host.hp} hp.")
        remove_piece(context, unit)


def _neighbouring_friend(context: WarsPlanContext, actor: Unit, name: str) -> Unit:
    friend = target_of(context, actor, name)
    if friend.building or friend.side != actor.side:
        raise Illegal(f"{name} is not one of {actor.side}'s units.")
    require_beside(context, actor, friend.square, name)
    return friend


class Alter(UnitFirst, Action[WarsState]):
    """Have a geomancer change the terrain of a square next to it. A standard action."""

    path = "wars alter"

    at: Annotated[Cell, Place("Which square")]
    terrain: Annotated[str, Choice("What it becomes", tuple(TERRAIN), "terrain")]
    piece: Annotated[str | None, MINE] = None

    def plan(self, context: WarsPlanContext) -> None:
        unit = choose_specialist(context, self.piece, "alter-terrain", near(context, self.at))
        battlefield, where = WarsBattlefield.seen_by(context.known, unit), cell_name(self.at)
        require_beside(context, unit, self.at)
        require_explored(context, self.at)
        context.require(self.at != unit.at, f"{unit.name} alters a square next to it, not its own.")
        if battlefield.terrain_name(self.at) == self.terrain:
            raise Illegal(f"{where} is already {self.terrain}.")
        for piece in battlefield.at(self.at):
            context.require(
                battlefield.terrain_cost(piece, self.at, TERRAIN[self.terrain]),
                f"{piece.name} is at {where}, and cannot be left in {self.terrain}.",
            )

    def apply(self, context: WarsContext, plan: None) -> None:
        unit, where = context.actor, cell_name(self.at)
        if len(context.state.board.patches) >= MOST_PATCHES:
            raise Full(f"The terrain cannot change again: a board takes {MOST_PATCHES} patches.")
        spend_standard(unit)
        patch = Patch(cells=where, kind=self.terrain)
        context.state.board = with_terrain(context.system, context.state.board, patch)
        context.reveal(unit)
        context.say(f"{unit.name} turns {where} into {self.terrain}.")
