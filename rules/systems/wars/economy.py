"""Spending funds: a starting army, new units and new buildings."""

from collections.abc import Iterable
from typing import Annotated

from rules.commands.parameters import MINE, Choice, Completion, Number, Text
from rules.commands.parsing import ParseContext
from rules.commands.places import Place
from rules.engine.action import Ruling
from rules.engine.legacy import LegacyAction
from rules.geometry.cells import Cell, cell_name
from rules.refusals import Illegal, Unreadable
from rules.scenario.roster import add_pieces
from rules.systems.wars.battlefield import Battlefield, distance
from rules.systems.wars.commanding import (
    WarsContext,
    charted,
    commanded_side,
    near,
    require_beside,
    specialist,
)
from rules.systems.wars.naming import issue_name
from rules.systems.wars.piece import Unit
from rules.systems.wars.state import WarsState, is_neutral
from rules.systems.wars.tables import BUILDINGS, FEATS, KINDS, MOST_FUNDS, UNITS
from rules.words import fold, pick


def _priced(noun: str, kinds: Iterable[str]) -> Choice:
    def prices(context: ParseContext[WarsState]) -> list[Completion]:
        return [(kind, f"costs {context.known.figures.cost[kind]}") for kind in kinds]

    return Choice(f"Which kind of {noun}", lambda _: kinds, noun, completer=prices)


FEAT = Choice("The unit's one feat, which is free", tuple(FEATS), "feat")
SIDE = Choice("Which side", lambda context: context.known.rivals, "side")
BUYER = Text(
    "Which side; by default yours", longest=32, completer=lambda context: context.known.rivals
)


class Create(LegacyAction[WarsState]):
    """Have a headquarters or base make a unit, which acts from next round.

    Each makes one a round, on its own square or one next to it.
    """

    path = "wars create"

    kind: Annotated[str, _priced("unit", UNITS)]
    at: Annotated[Cell | None, Place("Where it appears; by default the first free square")] = None
    feat: Annotated[str | None, FEAT] = None
    piece: Annotated[str | None, MINE] = None

    def run(self, context: WarsContext) -> None:
        maker = specialist(context, self.piece, "create-unit", near(context, self.at))
        unit = _draft(self.kind, maker.side, self.feat)
        battlefield = charted(context, maker.side)
        around = [
            c for c in battlefield.within(maker.square, 1) if battlefield.touches(maker.square, c)
        ]
        unit.at = self.at or _first_free(
            battlefield, unit, around, maker.square, f"by {maker.name}"
        )
        require_beside(context, maker, unit.at)
        _raise(context, battlefield, unit, f"{maker.name} creates", maker)


class Build(LegacyAction[WarsState]):
    """Have a construction unit put up a building on or next to its square. A standard action."""

    path = "wars build"

    kind: Annotated[str, _priced("building", BUILDINGS)]
    at: Annotated[Cell, Place("Where it goes")]
    piece: Annotated[str | None, MINE] = None

    def run(self, context: WarsContext) -> None:
        builder = specialist(context, self.piece, "build", near(context, self.at))
        require_beside(context, builder, self.at)
        building = _draft(self.kind, builder.side, None)
        building.at = self.at
        _raise(context, charted(context, builder.side), building, f"{builder.name} builds", builder)


class Buy(LegacyAction[WarsState]):
    """Before the battle, buy a unit or building and place it in your territory.

    A side with no territory can place anywhere, and its first headquarters is free. The GM starts
    a new side by buying its headquarters.
    """

    path = "wars buy"
    when = "setup"

    kind: Annotated[str, _priced("unit or building", KINDS)]
    at: Annotated[Cell | None, Place("Where it stands; by default near your headquarters")] = None
    feat: Annotated[str | None, FEAT] = None
    side: Annotated[str | None, BUYER] = None

    def run(self, context: WarsContext) -> None:
        side = commanded_side(context, self._named_side(context))
        piece, battlefield = _draft(self.kind, side, self.feat), Battlefield(context.state, side)
        # Even under fog, a side knows the ground of its own territory.
        territory = battlefield.territory(side)
        battlefield = battlefield if territory else charted(context, side)
        if self.at:
            piece.at = self.at
            outside = f"{cell_name(self.at)} is outside {side}'s territory, as the map outlines it."
            context.require(self.at in territory or not territory, outside)
        elif territory:
            seats = (p for p in battlefield.pieces() if p.side == side and p.can("territory"))
            home = max(seats, key=lambda seat: (not seat.secret, seat.can("command"))).square
            piece.at = _first_free(battlefield, piece, territory, home, f"in {side}'s territory")
        else:
            raise Unreadable(f"{side} has no territory, so say where it stands, like `at:D4`.")
        _raise(context, battlefield, piece, f"{side} buys")

    def _named_side(self, context: WarsContext) -> str | None:
        if not self.side:
            return None
        rivals, founds = (
            context.state.rivals,
            context.seat.gm and "command" in KINDS[self.kind].abilities,
        )
        if founds and not any(fold(side).startswith(fold(self.side)) for side in rivals):
            return self.side
        return pick(self.side, rivals, "side") if rivals else None


def _draft(kind: str, side: str, feat: str | None) -> Unit:
    piece = Unit(name=f"new {kind}", side=side, kind=kind, feat=feat)
    if feat and piece.building:
        raise Illegal("Only a unit takes a feat. Leave `feat:` out.")
    return piece


def _first_free(
    battlefield: Battlefield, piece: Unit, cells: Iterable[Cell], home: Cell, where: str
) -> Cell:
    free = [cell for cell in cells if not battlefield.no_room(piece, cell)]
    if not free:
        ground = "aquatic square" if piece.can("naval") else "square that it can stand on"
        raise Illegal(f"There is no room for {piece.kind} {where}: it needs a free {ground}.")
    return min(free, key=lambda cell: (distance(home, cell), cell))


def _price(state: WarsState, piece: Unit) -> int:
    seated = any(p.can("command") and not p.secret for p in state.forces(piece.side))
    is_free = piece.can("command") and state.phase == "setup" and not seated
    return 0 if is_free else state.figures.cost[piece.kind]


def _raise(
    context: WarsContext,
    battlefield: Battlefield,
    piece: Unit,
    deed: str,
    maker: Unit | None = None,
) -> None:
    """Pays for a drafted piece, names it and puts it on the board, all in public."""
    state, side, where = context.state, piece.side, cell_name(piece.square)
    if is_neutral(side):
        raise Illegal("Neutral pieces have no funds. `/gm add` brings in a piece for nothing.")
    price, funds = _price(state, piece), state.funds_of(side)
    context.require(price <= funds, f"{side} has {funds} in funds, and {piece.kind} costs {price}.")
    if problem := battlefield.no_room(piece, piece.square):
        raise Illegal(f"There is no room for {piece.kind}: {problem}.")
    if piece.building and battlefield.terrain(piece.square).sailable:
        raise Illegal(f"{where} is aquatic. Build on land or on a river.")
    if maker:
        context.reveal(maker)
    if lurker := Battlefield(state).lurker(side, piece.square):
        context.reveal(lurker, f"{side} finds it in the way, and pays nothing")
        return
    piece.name = issue_name(context, piece.kind)
    state.set_funds(side, funds - price)
    left = f"{state.funds_of(side)} left"
    context.forecast.notes.append(f"It costs {price}, with {left}.")
    trained = f", {piece.feat}" if piece.feat else ""
    context.announce(
        f"{deed} {piece.name} ({piece.kind}{trained}) at {where} for {price}: {left}.", "action"
    )
    add_pieces(context, piece)
    piece.actions = 0


class Funds(Ruling[WarsState]):
    """Set a side's funds."""

    path = "wars funds"

    side: Annotated[str, SIDE]
    amount: Annotated[int, Number("What it has from now on", 0, MOST_FUNDS)]

    def run(self, context: WarsContext) -> None:
        context.state.set_funds(self.side, self.amount)
        context.announce(f"{self.side} now has {self.amount} in funds.", "ruling")
