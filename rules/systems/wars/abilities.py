"""Capturing, healing, combining and altering terrain: standard actions on a neighbour."""

from typing import Annotated

from rules.core.command import Action
from rules.core.commands.gm_board import with_terrain
from rules.core.kinds import MINE, Choice, PieceName
from rules.core.places import Place
from rules.core.roster import remove_piece
from rules.geometry.board import Patch
from rules.geometry.cells import Cell, cell_name
from rules.refusals import Illegal
from rules.systems.wars.commanding import (
    WarsPlay,
    fresh,
    near,
    ordered,
    require_beside,
    require_explored,
    specialist,
    spend_standard,
    target_of,
)
from rules.systems.wars.field import Field
from rules.systems.wars.harm import hand_over, judge, may_heal, mend
from rules.systems.wars.sheet import Unit
from rules.systems.wars.state import WarsState
from rules.systems.wars.tables import TERRAIN
from rules.words import listed


class Capture(Action[WarsState]):
    """Work at taking the building next to an infantry or construction unit.

    A standard action. The building loses as many hit points as the unit has, and changes hands
    at 0. No unit of its owner may be on it or next to it.
    """

    path = "wars capture"

    target: Annotated[str, PieceName("Which building", which="foe")]
    piece: Annotated[str | None, MINE] = None

    def run(self, play: WarsPlay) -> None:
        unit = specialist(play, self.piece, "capture", near(play, self.target))
        building = target_of(play, unit, self.target)
        if not building.capturable:
            raise Illegal(
                f"{building.name} ({building.kind}) cannot be captured. Units, walls and roads "
                "can only be attacked."
            )
        if building.side == unit.side:
            raise Illegal(f"{building.name} is already {unit.side}'s.")
        require_beside(play, unit, building.square, building.name)
        around = Field(play.state, unit.side).beside(building.square)
        guards = [p.name for p in around if p.side == building.side and not p.building]
        play.require(not guards, f"{building.name} is defended. Clear {listed(guards)} away first.")
        play.reveal(unit)
        damage = unit.hp + unit.training.capture
        if damage < building.hp:
            building.hp -= damage
            building.besieged = True
            play.say(f"{unit.name} is taking {building.name}: {damage} off, {building.hp} to go.")
        else:
            _seize(play, unit, building)


def _seize(play: WarsPlay, unit: Unit, building: Unit) -> None:
    loser, building.side = building.side, unit.side
    hand_over(play.state, building)
    building.hp, building.besieged, building.actions = building.max_hp // 2, False, 0
    if building.can("territory"):
        building.gain("conquered")
    play.say(f"{unit.name} captures {building.name} for {unit.side}.", style="result")
    if building.can("command"):
        judge(play, [loser])


class Heal(Action[WarsState]):
    """Have a medic heal the friendly unit next to it. A standard action."""

    path = "wars heal"

    target: Annotated[str, PieceName("Which unit", which="ally")]
    piece: Annotated[str | None, MINE] = None

    def run(self, play: WarsPlay) -> None:
        medic = specialist(play, self.piece, "heal", near(play, self.target))
        patient = _neighbouring_friend(play, medic, self.target)
        if patient.hp == patient.max_hp:
            raise Illegal(f"{patient.name} is unhurt.")
        play.require(
            may_heal(Field(play.state), patient),
            f"{patient.name} heals only on or next to one of its side's cities.",
        )
        if not patient.secret:
            play.reveal(medic)
        medic.acted_unseen = patient.secret and not medic.secret
        gained = mend(patient, play.state.figures.heal)
        play.say(f"{medic.name} heals {patient.name} by {gained}, to {patient.hp} hp.", patient)


class Combine(Action[WarsState]):
    """Merge a unit into the one of its kind next to it, adding their hit points.

    A standard action. The unit that is named stays, with its own feat and actions.
    """

    path = "wars combine"

    target: Annotated[str, PieceName("The unit that it joins", which="ally")]
    piece: Annotated[str | None, MINE] = None

    def run(self, play: WarsPlay) -> None:
        state = play.state
        kind = state.pieces[self.target].kind
        unit = ordered(play, self.piece, near(play, self.target), lambda p: p.kind == kind, fresh)
        spend_standard(play, unit)
        host = _neighbouring_friend(play, unit, self.target)
        if unit.kind != kind:
            raise Illegal(f"Only like units combine: {unit.name} is {unit.kind}, not {kind}.")
        play.require(
            host.hp < host.max_hp or unit.hp < unit.max_hp,
            f"Neither is hurt, so {unit.name} would be lost for nothing.",
        )
        passengers = state.cargo(unit)
        if passengers and len(passengers + state.cargo(host)) > host.profile.holds:
            raise Illegal(f"{host.name} cannot hold both loads. Unload some first.")
        if unit.secret != host.secret:
            play.reveal(unit if unit.secret else host)
        for passenger in passengers:
            passenger.aboard = host.name
        mend(host, unit.hp)
        host.fatigue, host.moved = max(host.fatigue, unit.fatigue), host.moved or unit.moved
        play.say(f"{unit.name} joins {host.name}, which now has {host.hp} hp.")
        remove_piece(play, unit)


def _neighbouring_friend(play: WarsPlay, actor: Unit, name: str) -> Unit:
    friend = target_of(play, actor, name)
    if friend.building or friend.side != actor.side:
        raise Illegal(f"{name} is not one of {actor.side}'s units.")
    require_beside(play, actor, friend.square, name)
    return friend


class Alter(Action[WarsState]):
    """Have a geomancer change the terrain of a square next to it. A standard action."""

    path = "wars alter"

    at: Annotated[Cell, Place("Which square")]
    terrain: Annotated[str, Choice("What it becomes", tuple(TERRAIN), "terrain")]
    piece: Annotated[str | None, MINE] = None

    def run(self, play: WarsPlay) -> None:
        unit = specialist(play, self.piece, "alter-terrain", near(play, self.at))
        field, where = Field(play.state, unit.side), cell_name(self.at)
        require_beside(play, unit, self.at)
        require_explored(play, self.at)
        play.require(self.at != unit.at, f"{unit.name} alters a square next to it, not its own.")
        if field.terrain_name(self.at) == self.terrain:
            raise Illegal(f"{where} is already {self.terrain}.")
        for piece in field.at(self.at):
            play.require(
                field.going(piece, self.at, TERRAIN[self.terrain]),
                f"{piece.name} is at {where}, and cannot be left in {self.terrain}.",
            )
        patch = Patch(cells=where, kind=self.terrain)
        play.state.board = with_terrain(play.system, play.state.board, patch)
        play.reveal(unit)
        play.say(f"{unit.name} turns {where} into {self.terrain}.")
