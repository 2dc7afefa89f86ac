"""Moving the whole party behind a leader, while exploring."""

import math
from typing import Annotated, Any

from rules.commands.parameters import MINE, Choice
from rules.engine.action import Action
from rules.engine.context import ActionContext
from rules.engine.planning import PlanContext
from rules.refusals import Illegal
from rules.state.options import TurnOptions
from rules.state.position import PendingStep
from rules.tactics.battlefield import visible
from rules.tactics.exploring import ExploringSystem
from rules.tactics.movement import MoveAction
from rules.tactics.state import TacticalPiece, TacticalState
from rules.tactics.steps import Walk
from rules.visibility.known import Known

PartyState = TacticalState[TacticalPiece, PendingStep, TurnOptions]


def _on_their_feet(known: Known[PartyState]) -> list[TacticalPiece]:
    return [p for p in visible(known.pieces.values()) if p.in_party and p.at and not p.defeated]


def followers_of(
    system: ExploringSystem[Any, Any], known: Known[Any], leader: TacticalPiece
) -> list[str]:
    """The nearest first, but large pieces last, so that they do not fill a corridor."""
    allies = (p for p in _on_their_feet(known) if p.side == leader.side and p.name != leader.name)
    able = [p for p in allies if p.follows and system.planner_type(known, p).speed() > 0]
    able.sort(key=lambda piece: (piece.span, math.dist(piece.stand.at, leader.stand.at)))
    return [piece.name for piece in able]


class Lead(MoveAction[Any, Walk]):
    """While exploring, move your piece with the whole party behind it.

    The others walk in its footsteps. The fallen and the hidden stay, as does anyone who has used
    `/follow off`. Without `piece`, a GM leads with the party's first piece.
    """

    path = "lead"

    piece: Annotated[str | None, MINE] = None

    def plan(self, context: PlanContext[PartyState]) -> Walk:
        known, system = context.known, context.system
        assert isinstance(system, ExploringSystem)
        if not known.state.exploring:
            raise Illegal("In a fight each piece moves on its own turn. Use `/move`.")
        if known.board.grid_kind == "none":
            raise Illegal("With no map there is nowhere to lead the party. Say where you go.")
        party = _on_their_feet(known)
        by_gm = party and context.seat.gm and not context.ready()
        leader = context.actor(self.piece or (party[0].name if by_gm else None))
        if leader.secret or leader.defeated or leader.at is None:
            raise Illegal(f"The party cannot follow {leader.name} now. Use `/move`.")
        planner = system.planner_type(known, leader, self.to.piece)
        walk = Walk.along(self.find_route(context, planner), leader.name)
        walk.followers = followers_of(system, known, leader)
        return walk

    def apply(self, context: ActionContext[PartyState], plan: Walk) -> None:
        context.state.pending.append(plan)


class Follow(Action[Any, bool]):
    """Choose whether your piece goes along when someone leads the party."""

    path = "follow"
    when = "always"

    mode: Annotated[str | None, Choice("By default, switch it", ("on", "off"))] = None
    piece: Annotated[str | None, MINE] = None

    def plan(self, context: PlanContext[PartyState]) -> bool:
        piece = context.controlled(self.piece)
        return self.mode == "on" if self.mode else not piece.follows

    def apply(self, context: ActionContext[PartyState], plan: bool) -> None:
        context.actor.follows = plan
        does = "goes along with the party" if plan else "stays put when the party moves"
        context.say(f"{context.actor.name} {does}.", style="note")
