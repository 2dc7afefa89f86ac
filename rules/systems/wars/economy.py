"""Spending funds: a starting army, new units and new buildings."""

from collections.abc import Iterable
from typing import Annotated

from rules.commands.parameters import MINE, Choice, Completion, Number, Text
from rules.commands.parsing import ParseContext
from rules.commands.places import Place
from rules.engine.action import Action, Ruling
from rules.geometry.cells import Cell, cell_name
from rules.refusals import Unreadable
from rules.state.stats import changed_by
from rules.systems.wars.actors import (
    choose_side,
    choose_specialist,
    near,
    require_beside,
    require_way,
)
from rules.systems.wars.battlefield import WarsBattlefield
from rules.systems.wars.budget import (
    spend_standard,
)
from rules.systems.wars.feats import FEAT
from rules.systems.wars.purchases import (
    Purchase,
    bad_site,
    complete_purchase,
    draft,
    free_squares,
    plan_purchase,
)
from rules.systems.wars.state import WarsContext, WarsPlanContext, WarsState
from rules.systems.wars.tables import BUILDINGS, KINDS, MOST_FUNDS, UNITS
from rules.systems.wars.word_order import UnitFirst
from rules.tactics.battlefield import visible
from rules.words import fold, pick


def _priced(noun: str, kinds: Iterable[str]) -> Choice:
    def prices(context: ParseContext[WarsState]) -> list[Completion]:
        return [(kind, f"costs {context.known.state.figures.cost[kind]}") for kind in kinds]

    return Choice(f"Which kind of {noun}", lambda _: kinds, noun, completer=prices)


SIDE = Choice("Which side", lambda context: context.known.state.playing_sides, "side")
BUYER = Text(
    "Which side; by default yours",
    longest=32,
    completer=lambda context: context.known.state.playing_sides,
)


class Create(UnitFirst, Action[WarsState, Purchase]):
    """Have a headquarters or base make a unit, which acts from next round.

    Each makes one a round, on its own square or one next to it.
    """

    path = "wars create"

    kind: Annotated[str, _priced("unit", UNITS)]
    at: Annotated[Cell | None, Place("Where it appears; by default the first free square")] = None
    feat: Annotated[str | None, FEAT] = None
    piece: Annotated[str | None, MINE] = None

    def plan(self, context: WarsPlanContext) -> Purchase:
        maker = choose_specialist(context, self.piece, "create-unit", near(context, self.at))
        unit, home = draft(self.kind, maker.side, self.feat), maker.square
        battlefield = WarsBattlefield.seen_by(context.known, maker)
        around = [cell for cell in battlefield.within(home, 1) if battlefield.touches(home, cell)]
        around = [cell for cell in around if battlefield.slips_by(unit, home, cell)]
        at = self.at or free_squares(battlefield, unit, around, home, f"by {maker.name}")[0]
        require_beside(context, maker, at)
        require_way(context, unit, home, at)
        return plan_purchase(context, battlefield, unit, [at])

    def apply(self, context: WarsContext, plan: Purchase) -> None:
        _make(context, plan, "creates")


class Build(UnitFirst, Action[WarsState, Purchase]):
    """Have a construction unit put up a building on or next to its square. A standard action."""

    path = "wars build"

    kind: Annotated[str, _priced("building", BUILDINGS)]
    at: Annotated[Cell, Place("Where it goes")]
    piece: Annotated[str | None, MINE] = None

    def plan(self, context: WarsPlanContext) -> Purchase:
        builder = choose_specialist(context, self.piece, "build", near(context, self.at))
        require_beside(context, builder, self.at)
        battlefield = WarsBattlefield.seen_by(context.known, builder)
        return plan_purchase(context, battlefield, draft(self.kind, builder.side), [self.at])

    def apply(self, context: WarsContext, plan: Purchase) -> None:
        _make(context, plan, "builds")


def _make(context: WarsContext, purchase: Purchase, verb: str) -> None:
    """Finding a hidden foe on the square costs the maker's action, and cannot be undone."""
    maker, piece, at = context.actor, purchase.piece, purchase.squares[0]
    spend_standard(maker)
    context.reveal(maker)
    if foe := WarsBattlefield(context.state).hidden_foe_at(piece, at):
        context.reveal(foe, f"{piece.side} finds it in the way, and pays nothing")
    else:
        complete_purchase(context, purchase, at, f"{maker.name} {verb}")


class Buy(Action[WarsState, Purchase]):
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

    def plan(self, context: WarsPlanContext) -> Purchase:
        side = choose_side(context, self._named_side(context))
        piece = draft(self.kind, side, self.feat)
        battlefield = WarsBattlefield.seen_by(context.known, piece)
        territory = battlefield.territory(side)
        if self.at:
            outside = f"{cell_name(self.at)} is outside {side}'s territory, as the map outlines it."
            context.require(self.at in territory or not territory, outside)
            squares = [self.at]
        elif territory:
            centres = visible(p for p in battlefield.state.forces(side) if p.can("territory"))
            home = max(centres, key=lambda centre: centre.can("command")).square
            where = f"in {side}'s territory"
            squares = free_squares(
                battlefield, piece, territory, home, where, despite_fog=territory
            )
        else:
            raise Unreadable(f"{side} has no territory, so say where it stands, like `at:D4`.")
        return plan_purchase(context, battlefield, piece, squares, despite_fog=territory)

    def apply(self, context: WarsContext, plan: Purchase) -> None:
        """Buying takes no action, so it must not find a hidden piece: that piece is moved aside."""
        battlefield, piece = WarsBattlefield(context.state), plan.piece
        # The plan could not see the terrain in any part of the territory that is under the fog.
        at = next((c for c in plan.squares if not bad_site(battlefield, piece, c)), None)
        if at:
            complete_purchase(context, plan, at, f"{piece.side} buys")
        else:
            problem = bad_site(battlefield, piece, plan.squares[0])
            text = f"There is no room for {piece.kind}: {problem}. {piece.side} pays nothing."
            context.whisper(text, context.system.seats.audience(piece))

    def _named_side(self, context: WarsPlanContext) -> str | None:
        if not self.side:
            return None
        sides = context.known.state.playing_sides
        starts_side = context.seat.gm and "command" in KINDS[self.kind].abilities
        if starts_side and not any(fold(side).startswith(fold(self.side)) for side in sides):
            return self.side
        return pick(self.side, sides, "side") if sides else None


class Funds(Ruling[WarsState]):
    """Set a side's funds, or change them with a sign: `+500` or `-500`."""

    path = "wars funds"

    side: Annotated[str, SIDE]
    amount: Annotated[str, Text("What it has from now on, or a change like +500")]

    def run(self, context: WarsContext) -> None:
        state = context.state
        amount = changed_by(state.funds_of(self.side), self.amount)
        if isinstance(amount, str):
            amount = Number("Funds", 0, MOST_FUNDS).read(amount, context.planning())
        state.set_funds(self.side, amount)
        context.announce(f"{self.side} now has {state.funds_of(self.side)} in funds.", "ruling")
