"""`/move`, `/5e stand` and `/5e prone`: movement that can be split around actions."""

from itertools import pairwise
from typing import Annotated

from rules.commands.parameters import MINE
from rules.engine.action import Action
from rules.geometry.cells import CELL_FEET, Stand
from rules.refusals import Illegal
from rules.systems.fifth.battlefield import FifthBattlefield
from rules.systems.fifth.conditions import READY
from rules.systems.fifth.displacement import pass_over, put_near
from rules.systems.fifth.economy import action_payment, has_readied, has_turn
from rules.systems.fifth.engagements import check_move, set_off
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.state import FifthContext, FifthPlanning, FifthState
from rules.systems.fifth.zones import occupants, tread
from rules.tactics.movement import ALTITUDE, FLANK, MoveAction, read_goal
from rules.tactics.routes import AnyPlanner, Goal, RoutePlanner
from rules.tactics.steps import Route, Step, Walk
from rules.tactics.walker import Walker
from rules.visibility.known import Known

# A walk's `pace`: the GM has let it through, so running out of movement does not stop it.
WAIVED = "waived"
# It set off prone. Any other walk ends if the mover is knocked down.
CRAWLING = "crawling"


def extra_cost(battlefield: FifthBattlefield, mover: Combatant) -> int:
    """The extra feet that each foot costs: one for crawling, and one for dragging someone."""
    held = battlefield.grappled_by(mover)
    drags = any(p.size != "tiny" and p.size_rank > mover.size_rank - 2 for p in held)
    return mover.has("prone") + drags


class FifthPlanner(RoutePlanner[FifthState, Combatant]):
    battlefield_type = FifthBattlefield
    battlefield: FifthBattlefield

    def __init__(
        self, known: Known[FifthState], mover: Combatant, toward: str | None = None
    ) -> None:
        super().__init__(known, mover, toward)
        battlefield = self.battlefield
        self.extra = extra_cost(battlefield, mover)
        self._on_its_turn = has_turn(known.state, mover)
        foes = (p for p in battlefield.pieces.values() if p.side != mover.side and not p.dead)
        # Only a foe at the mover's own height is in its way.
        level = (p for p in foes if p.at and abs(p.altitude - mover.altitude) < CELL_FEET)
        crossed = (p for p in level if p.size != "tiny" and battlefield.may_pass(mover, p))
        battlefield.slowed |= {tile for piece in crossed for tile in piece.tiles(self.board)}

    def speed(self) -> float:
        return self._budget(self.mover.walking_speed)

    def fly_speed(self) -> float | None:
        return self._budget(self.mover.flying_speed) if self.mover.can_fly else None

    def _budget(self, speed: int) -> float:
        """The extra cost is not in the steps of this planner, so it comes off the budget."""
        return (self.mover.left_of(speed) if self._on_its_turn else speed) / (1 + self.extra)


class HinderedPlanner(FifthPlanner):
    """For crawling or dragging on tiles. It is apart, since its own step costs slow the search."""

    def __init__(
        self, known: Known[FifthState], mover: Combatant, toward: str | None = None
    ) -> None:
        super().__init__(known, mover, toward)
        self._extra_per_cell, self.extra = self.extra * CELL_FEET, 0

    def step_cost(self, here: Stand, there: Stand, cells: int) -> float:
        return super().step_cost(here, there, cells) + self._extra_per_cell * cells


def planner_for(
    known: Known[FifthState], mover: Combatant, toward: str | None = None
) -> FifthPlanner:
    planner = FifthPlanner(known, mover, toward)
    hindered = planner.extra and known.board.grid_kind != "gridless"
    return HinderedPlanner(known, mover, toward) if hindered else planner


class Move(MoveAction[FifthState, Route | None]):
    """Move, by the cheapest path. You can move again with what is left, before or after attacking.

    Leaving a foe's reach provokes an opportunity attack, unless you have disengaged. With no map,
    name whom to go next to, or yourself to get away from everyone.
    """

    piece: Annotated[str | None, MINE] = None
    flank: Annotated[bool, FLANK] = False
    altitude: Annotated[int | None, ALTITUDE] = None

    def plan(self, context: FifthPlanning) -> Route | None:
        mover, state = context.controlled(self.piece), context.known.state
        if has_turn(state, mover) or not (has_readied(mover) and mover.can_react):
            context.actor(self.piece)
        if state.is_off_board(mover):
            raise Illegal(f"{mover.name} is not on the board. The GM can use `/gm place`.")
        stuck = mover.flagged("speed_zero")
        why = f" while it is {stuck}" if stuck else ": its speed is 0"
        context.require(mover.best_speed, f"{mover.name} cannot move{why}.")
        if not state.has_map:
            fresh = not has_turn(state, mover) or mover.left_of(mover.best_speed)
            context.require(
                fresh, f"{mover.name} has already moved. `/5e dash` gives another move."
            )
            check_move(context, mover, self.to.piece or mover.name)
            return None
        if self.altitude or mover.altitude:
            grounded = f"{mover.name} cannot fly. The GM can set its `fly` or `altitude`."
            context.require(mover.flying_speed, grounded)
            context.require(mover.can_fly, f"{mover.name} is prone. Use `/5e stand` first.")
        planner = planner_for(context.known, mover, self.to.piece)
        goal = read_goal(
            context, planner, self.to, self.via, altitude=self.altitude, flank=self.flank
        )
        route = self.find_route(context, planner, goal)
        self._check_fear(context, planner, route)
        _forecast_spells(context, planner, route)
        factor = 1 + planner.extra
        steps = [step.model_copy(update={"spent": step.spent * factor}) for step in route.steps]
        context.forecast.cost = route.cost * factor
        return route._replace(steps=steps) if planner.extra else route

    def _check_fear(self, context: FifthPlanning, planner: FifthPlanner, route: Route) -> None:
        mover = planner.mover
        stands = [route.start, *(step.stand(mover) for step in route.steps)]
        for foe in planner.battlefield.feared(mover):
            distances = [planner.space.feet(stand, foe.stand) for stand in stands]
            keeps_away = all(after >= before for before, after in pairwise(distances))
            context.require(
                keeps_away, f"{mover.name} is frightened of {foe.name}, and cannot go nearer."
            )

    def advice(self, planner: AnyPlanner, goal: Goal, route: Route) -> str:
        mover: Combatant = planner.mover
        hints = [super().advice(planner, goal, route)]
        if mover.has("prone"):
            hints.append("Crawling costs double, and `/5e stand` gets it up.")
        elif action_payment(mover, simple=True):
            hints.append(f"`/5e dash` gives it {mover.best_speed} ft more.")
        return " ".join(filter(None, hints))

    def apply(self, context: FifthContext, plan: Route | None) -> None:
        mover = context.actor
        if not has_turn(context.state, mover) and mover.has(READY) and mover.reaction:
            mover.reaction -= 1
            mover.moved = mover.dashes = 0
            mover.lose(READY)
        if plan is None:
            set_off(context, mover, self.to.piece or mover.name)
            return
        mover.run_from = mover.at
        pace = WAIVED if context.waived else CRAWLING * mover.has("prone")
        context.state.pending.append(Walk.along(plan, mover.name, pace))


def _forecast_spells(context: FifthPlanning, planner: FifthPlanner, route: Route) -> None:
    """Warns of each spell that would harm the mover on its way."""
    state, mover = context.known.state, planner.mover
    for zone in state.spell_zones:
        if not (zone.deed.zone and {"enters", "step"}.intersection(zone.deed.zone.triggers)):
            continue
        walked = {
            str(n): mover.model_copy(update={"at": s.to, "altitude": s.altitude})
            for n, s in enumerate(route.steps)
        }
        source = {name: piece for name, piece in state.pieces.items() if name == zone.source}
        trial = FifthBattlefield(state.model_copy(update={"pieces": source | walked}))
        if zone.source != mover.name and any(p.name == mover.name for p in occupants(trial, zone)):
            context.forecast.notes.append(f"{zone.name} can catch {mover.name} on the way.")
            context.forecast.harmed.append(mover.name)


class FifthWalker(Walker[FifthState, Combatant]):
    battlefield_type = FifthBattlefield

    def can_go_on(self) -> bool:
        """Its speed may have fallen on the way, or it may have been knocked down."""
        mover, walk = self.mover, self.walk
        knocked_down = mover.has("prone") and not walk.pace
        if mover.hp == 0 or knocked_down or mover.at != walk.walked[-1].to:
            return False
        cost = walk.steps[0].spent - walk.walked[-1].spent
        return walk.pace == WAIVED or cost <= mover.left_of(mover.best_speed) + 0.05

    def take(self, step: Step) -> None:
        super().take(step)
        self.mover.moved = min(99_999, self.mover.moved + step.spent - self.walk.walked[-2].spent)
        tread(self.context.state, self.mover, self.walk.walked[-2].to)

    def after_arrival(self) -> None:
        context, mover = self.context, self.mover
        walked = self.walk.walked
        for held in FifthBattlefield(context.state).grappled_by(mover) if walked[1:] else ():
            if FifthBattlefield(context.state).in_reach(mover, held, CELL_FEET):
                continue
            way = [held.stand, *(step.stand(held) for step in walked[:-2])]
            held.altitude = mover.altitude
            if put_near(context, held, walked[-2].to):
                where = self.place(held.stand)
                context.say(f"{mover.name} drags {held.name} to {where}.", mover, held)
                pass_over(context, held, [*way, held.stand])


class StandUp(Action[FifthState]):
    """Get up from prone, for half of your speed."""

    path = "5e stand"

    piece: Annotated[str | None, MINE] = None

    def plan(self, context: FifthPlanning) -> None:
        piece = context.actor(self.piece)
        if not piece.has("prone"):
            raise Illegal(f"{piece.name} is not prone.")
        held = piece.flagged("cannot_stand") or piece.flagged("speed_zero")
        why = f" while it is {held}" if held else ": its speed is 0"
        context.require(piece.best_speed and not held, f"{piece.name} cannot stand{why}.")
        cost, left = piece.standing_cost, piece.left_of(piece.best_speed)
        context.require(
            cost <= left, f"Standing takes {cost} ft, and {piece.name} has {left:g} ft."
        )
        context.forecast.cost = cost

    def apply(self, context: FifthContext, plan: None) -> None:
        piece = context.actor
        piece.moved += piece.standing_cost
        piece.lose("prone")
        context.say(f"{piece.name} stands up, for {piece.standing_cost} ft.")


class DropProne(Action[FifthState]):
    """Drop prone, for nothing. Attacks on you from more than 5 ft away then have disadvantage."""

    path = "5e prone"

    piece: Annotated[str | None, MINE] = None

    def plan(self, context: FifthPlanning) -> None:
        piece = context.actor(self.piece)
        if piece.has("prone"):
            raise Illegal(f"{piece.name} is already prone.")
        context.require(piece.best_speed, f"{piece.name} cannot drop prone: its speed is 0.")
        if piece.altitude and not piece.hover:
            context.forecast.notes.append(f"{piece.name} falls {piece.altitude} ft.")
            context.forecast.harmed.append(piece.name)

    def apply(self, context: FifthContext, plan: None) -> None:
        context.actor.gain("prone")
        context.say(f"{context.actor.name} drops prone.")
