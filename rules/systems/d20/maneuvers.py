"""Taking combat advantage by a maneuver, and shaking it off."""

from collections.abc import Callable
from typing import Annotated

from rules.commands.parameters import MINE, Flag, PieceName
from rules.dice.modifiers import Modifiers
from rules.engine.action import Action
from rules.engine.planning import PlanContext
from rules.refusals import Illegal
from rules.systems.d20.battlefield import D20Battlefield
from rules.systems.d20.economy import require_action, spend_action
from rules.systems.d20.harm import contest, maneuver_bonus
from rules.systems.d20.piece import Fighter
from rules.systems.d20.state import LEVELS, D20Context, D20State, Grant

MARGIN_PER_LEVEL = 5
PENALTY = -5


def require_advantage_rules(state: D20State) -> None:
    if not state.options.combat_advantage:
        raise Illegal("Combat advantage is off. The GM can switch it on with `/gm option`.")


def _chance(maker: Fighter, foe: Fighter, penalty: Modifiers) -> Callable[[], float]:
    own, opposed = maneuver_bonus(maker, penalty), maneuver_bonus(foe)
    return lambda: own.chance_against(opposed)


def outmaneuver(
    context: D20Context,
    maker: Fighter,
    target: Fighter,
    penalty: Modifiers,
    *,
    lasting: bool = False,
) -> None:
    context.reveal(maker)
    margin, roll = contest(context, maker, target, penalty)
    if margin < 0:
        context.say(f"{maker.name} fails to outmaneuver {target.name}.", target, roll=roll)
        return
    level = LEVELS[min(2, margin // MARGIN_PER_LEVEL)]
    until = None if lasting else maker.name
    context.state.grants.append(
        Grant(holder=maker.name, target=target.name, source="maneuver", level=level, until=until)
    )
    length = "it recovers" if lasting else f"{maker.name}'s next turn"
    text = f"{maker.name} outmaneuvers {target.name}, who is {level} until {length}."
    context.say(text, target, roll=roll)


class Maneuver(Action[D20State]):
    """Gain combat advantage over a foe in reach, by opposed maneuver checks.

    One action. A tie or better leaves the foe off-balance; by 5, vulnerable; by 10, flat-footed.
    """

    path = "d20 maneuver"

    target: Annotated[str, PieceName("The foe", which="foe")]
    lasting: Annotated[bool, Flag("At -5, it lasts until the foe recovers")] = False
    fast: Annotated[bool, Flag("At -5, it takes no action; once a turn")] = False
    piece: Annotated[str | None, MINE] = None

    @property
    def _penalty(self) -> Modifiers:
        return Modifiers().plus(PENALTY * self.lasting, "lasting").plus(PENALTY * self.fast, "fast")

    def plan(self, context: PlanContext[D20State]) -> None:
        state = context.known.state
        require_advantage_rules(state)
        maker, target = context.actor(self.piece), state.pieces[self.target]
        if target.side == maker.side or target.defeated:
            raise Illegal(f"{target.name} is not a foe who is still in the fight.")
        near = D20Battlefield(state).in_reach(maker, target)
        approach = f"`/move to:{target.name}` goes next to it."
        context.require(near, f"{target.name} is out of reach. {approach}")
        if self.fast:
            again = f"{maker.name} has made its fast maneuver this turn. Leave out `fast`."
            context.require(not maker.used_fast_maneuver, again)
        else:
            require_action(context, maker)
        context.forecast.chance = _chance(maker, target, self._penalty)

    def apply(self, context: D20Context, plan: None) -> None:
        maker, target = context.actor, context.state.pieces[self.target]
        if self.fast:
            maker.used_fast_maneuver = True
        else:
            spend_action(context, maker)
        outmaneuver(context, maker, target, self._penalty, lasting=self.lasting)


def _lasting_over(state: D20State, piece: Fighter) -> list[Grant]:
    lasting = (g for g in state.grants if g.source == "maneuver" and g.until is None)
    return [grant for grant in lasting if grant.target == piece.name]


class Recover(Action[D20State, str]):
    """Shake off a lasting maneuver, by winning an opposed maneuver check. One action."""

    path = "d20 recover"

    target: Annotated[str | None, PieceName("Whose maneuver", which="foe")] = None
    piece: Annotated[str | None, MINE] = None

    def plan(self, context: PlanContext[D20State]) -> str:
        """The foe whose maneuver to shake off."""
        state = context.known.state
        require_advantage_rules(state)
        piece = context.actor(self.piece)
        grants = [g for g in _lasting_over(state, piece) if self.target in (None, g.holder)]
        if not grants:
            who = f"{self.target} holds no" if self.target else "Nobody holds a"
            raise Illegal(
                f"{who} lasting maneuver over {piece.name}. "
                "Other advantage ends by itself, or when you move."
            )
        require_action(context, piece)
        context.forecast.chance = _chance(piece, state.pieces[grants[0].holder], Modifiers())
        return grants[0].holder

    def apply(self, context: D20Context, plan: str) -> None:
        state, piece, holder = context.state, context.actor, context.state.pieces[plan]
        spend_action(context, piece)
        margin, roll = contest(context, piece, holder, Modifiers())
        if margin >= 0:
            shaken = [grant for grant in _lasting_over(state, piece) if grant.holder == plan]
            state.grants = [grant for grant in state.grants if grant not in shaken]
        verb = "recovers" if margin >= 0 else "fails to recover"
        context.say(f"{piece.name} {verb} from {plan}'s maneuver.", piece, holder, roll=roll)
