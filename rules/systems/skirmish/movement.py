"""The commands that move an army: marching, turning and charging."""

from dataclasses import dataclass
from typing import Annotated, Literal

from rules.commands.parameters import MINE, Choice, PieceName
from rules.commands.places import DESTINATION, WAYPOINTS, Spot
from rules.engine.legacy import LegacyAction
from rules.geometry.cells import Cell, cell_name
from rules.refusals import Illegal
from rules.systems.skirmish.battlefield import Battlefield, shifted
from rules.systems.skirmish.forming import loosen, room_for, take_ground
from rules.systems.skirmish.marching import forecast_move, set_off, start_charge
from rules.systems.skirmish.piece import ACTIONS, Army
from rules.systems.skirmish.routes import HERE, Router
from rules.systems.skirmish.shapes import (
    AHEAD,
    BEHIND,
    CELL_FEET,
    COMPASS_WORDS,
    arranged,
    minus,
    plus,
    rotated,
)
from rules.systems.skirmish.state import Battle, BattleContext, Stride
from rules.systems.skirmish.strikes import chance_to_hit
from rules.words import counted

Pace = Literal["back", "full"]
FOE = PieceName("Which foe", which="foe")


def on_the_field(context: BattleContext, name: str | None) -> Army:
    army = context.legacy_actor(name)
    if army.defeated:
        raise Illegal(f"{army.name} is out of the fight.")
    return army


def steady_army(context: BattleContext, name: str | None) -> Army:
    """The sender's army, if it is not running for camp."""
    army = on_the_field(context, name)
    running = "and runs for camp when its turn ends"
    context.require(not army.has("routing"), f"{army.name} is routing, {running}. Order `rally`.")
    context.require(
        army.tactic != "retreat", f"{army.name} is retreating, {running}. Order another tactic."
    )
    return army


def foe_named(context: BattleContext, army: Army, name: str) -> Army:
    foe = context.state.pieces[name]
    if foe.defeated or foe is army:
        raise Illegal(
            f"{name} is {'out of the fight' if foe.defeated else 'that army'}. Name a foe."
        )
    context.require(foe.side != army.side, f"{name} is on {army.name}'s side. Name a foe.")
    return foe


def require_actions(context: BattleContext, army: Army, needed: int) -> None:
    left = counted(army.conduct.actions, "action")
    context.require(
        army.conduct.actions >= needed,
        f"That takes {needed} of {army.name}'s actions, and it has {left} left this round.",
    )


def spend(context: BattleContext, army: Army, actions: int) -> None:
    require_actions(context, army, actions)
    army.conduct.actions = max(0, army.conduct.actions - actions)


def backstep_feet(army: Army) -> int:
    return max(CELL_FEET, army.pace // 3)


def reach_feet(army: Army) -> int:
    """The furthest that one command can take it."""
    if army.tactic == "withdrawal":
        return army.pace if army.conduct.actions >= ACTIONS else backstep_feet(army)
    return army.pace * army.conduct.actions


@dataclass(frozen=True)
class March:
    strides: list[Stride]
    actions: int
    about_face: bool = False

    def begin(self, context: BattleContext, army: Army) -> None:
        army.conduct.actions = max(0, army.conduct.actions - self.actions)
        if self.about_face:
            army.facing = BEHIND[army.facing]
        verb = "double-moves" if self.actions == ACTIONS else "moves"
        if army.tactic == "withdrawal":
            verb = "turns about and withdraws" if self.about_face else "withdraws"
        set_off(context, army, self.strides, verb)


def plan_march(
    context: BattleContext,
    router: Router,
    to: Spot,
    via: tuple[Cell, ...] = (),
    pace: Pace | None = None,
) -> March:
    army = router.army
    context.require(not army.rooted, f"{army.name} {army.rooted}.")
    require_actions(context, army, 1)
    way = [HERE]
    for cell in [*via, *to.waypoints(router.board.grid, army.corner, CELL_FEET)]:
        way += _leg(router, way[-1], cell)[1:]
    if to.piece:
        way += _approach(context, router, way[-1], to.piece)[1:]
    if len(way) < 2:
        raise Illegal(f"{army.name} is already there.")
    if others := router.battlefield.others_on(army, router.cells_at(way[-1])):
        raise Illegal(f"{army.name} cannot end its move on {others[0].name}. Go further, or less.")
    strides = router.strides(way)
    feet = strides[-1].spent
    if army.tactic == "withdrawal":
        return _withdrawal(context, army, strides, pace)
    if pace == "back":
        raise Illegal("`pace:back` is for a withdrawal. Order `withdrawal` first, or leave it out.")
    within = [p for p, s in zip(way[1:], strides, strict=True) if s.spent <= reach_feet(army)]
    stops = [cell_name(plus(army.corner, place)) for place in within if router.can_stop(place)]
    context.require(
        feet <= reach_feet(army),
        f"That is {feet} ft, and {army.name} can move {reach_feet(army)} ft."
        + (f" It can get as far as `{stops[-1]}`." if stops else ""),
    )
    return March(strides, 1 if feet <= army.pace else ACTIONS)


def _leg(router: Router, start: Cell, cell: Cell) -> list[Cell]:
    army, goal = router.army, minus(cell, router.army.corner)
    cells = router.cells_at(goal)
    fault = router.battlefield.unfit(army, cells)
    if army.tactic != "pass-through" and (others := router.battlefield.others_on(army, cells)):
        fault = f"{others[0].name} is in the way"
    if fault:
        raise Illegal(f"{army.name} does not fit with its top left at {cell_name(cell)}: {fault}.")
    way = router.way_to(start, goal)
    if way is None:
        raise Illegal(f"No way to {cell_name(cell)} is wide enough for {army.name}.")
    return way


def _approach(context: BattleContext, router: Router, start: Cell, name: str) -> list[Cell]:
    army, other = router.army, context.state.pieces[name]
    if other.defeated or other.name == army.name:
        raise Illegal(f"{army.name} cannot move next to {name}. Name a cell or another army.")
    way = router.way_beside(start, other, reach_feet(army))
    if not router.battlefield.adjacent(shifted(army, way[-1]), other):
        nearest = f" The nearest is `{cell_name(plus(army.corner, way[-1]))}`." * (len(way) > 1)
        raise Illegal(f"{army.name} cannot reach {name} in {reach_feet(army)} ft.{nearest}")
    return way


def _withdrawal(
    context: BattleContext, army: Army, strides: list[Stride], pace: Pace | None
) -> March:
    feet, backwards = strides[-1].spent, AHEAD[BEHIND[army.facing]]
    is_backstep = feet <= backstep_feet(army) and all(s.step == backwards for s in strides)
    fresh = army.conduct.actions >= ACTIONS
    if is_backstep and pace != "full":
        moved = not fresh and not army.conduct.used_standard
        context.require(not moved, f"{army.name} has moved, and has only its standard action left.")
        return March(strides, 1)
    context.require(
        pace != "back" and fresh and feet <= army.pace,
        f"Withdrawing, {army.name} can go {backstep_feet(army)} ft straight back, or with both "
        f"actions turn about and go {army.pace} ft.",
    )
    return March(strides, ACTIONS, about_face=True)


class Move(LegacyAction[Battle]):
    """Move an army as one body, keeping its facing.

    `to` is where its top left goes. Up to its speed is one move action, and up to twice that is
    two. Leaving a threatened square provokes, unless a Withdrawal was ordered first.
    """

    path = "move"

    to: Annotated[Spot, DESTINATION]
    via: Annotated[tuple[Cell, ...], WAYPOINTS] = ()
    pace: Annotated[
        Pace | None,
        Choice(
            "In a withdrawal: back keeps the facing, full turns about", ("back", "full"), "pace"
        ),
    ] = None
    piece: Annotated[str | None, MINE] = None

    def run(self, context: BattleContext) -> None:
        army = steady_army(context, self.piece)
        loosen(context, army)
        router = Router(context.state, army)
        march = plan_march(context, router, self.to, self.via, self.pace)
        forecast_move(context, router, march.strides)
        march.begin(context, army)


class Turn(LegacyAction[Battle]):
    """Wheel an army to face another way, for one move action."""

    path = "skirmish turn"

    facing: Annotated[str, Choice("The way to face", tuple(COMPASS_WORDS.values()), "facing")]
    piece: Annotated[str | None, MINE] = None

    def run(self, context: BattleContext) -> None:
        army = steady_army(context, self.piece)
        facing = next(way for way in AHEAD if COMPASS_WORDS[way] == self.facing)
        if facing == army.facing:
            raise Illegal(f"{army.name} already faces {self.facing}.")
        context.require(not army.rooted, f"{army.name} {army.rooted}.")
        spend(context, army, 1)
        body = arranged("block", army.squares, facing)
        if army.formation == "shaped":
            body = rotated(army.body, army.facing, facing)
        room = room_for(Battlefield(context.state, army), army, body)
        if room is None:
            raise Illegal(f"{army.name} has no room to wheel {self.facing}. Move clear first.")
        if take_ground(context, army, room):
            army.facing = facing
            context.say(f"{army.name} turns {self.facing}.", army)


class Charge(LegacyAction[Battle]):
    """Charge a foe with both actions: +2 to hit it in the melee phase, and -2 AC this round."""

    path = "skirmish charge"

    target: Annotated[str, FOE]
    piece: Annotated[str | None, MINE] = None

    def run(self, context: BattleContext) -> None:
        army = steady_army(context, self.piece)
        target = foe_named(context, army, self.target)
        hindrance = army.rooted or army.unable_to_use("melee")
        if army.tactic == "withdrawal":
            hindrance = "is withdrawing, and cannot charge this round. Use `/move`"
        context.require(not hindrance, f"{army.name} {hindrance}.")
        spend(context, army, ACTIONS)
        loosen(context, army)
        router = Router(context.state, army)
        strides = router.charge(target)
        forecast_move(context, router, strides)
        arrived = army.model_copy(update={"at": (context.forecast.path or [army.corner])[-1]})
        chance = chance_to_hit(
            Battlefield(context.state, army), arrived, target, "melee", charge=True
        )
        context.forecast.chance = lambda: chance
        start_charge(context, army, strides)
