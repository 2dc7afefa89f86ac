"""Taking combat advantage by a maneuver, and shaking it off."""

from collections.abc import Callable
from typing import Annotated

from rules.core.command import Action
from rules.core.kinds import MINE, Flag, PieceName
from rules.core.play import Play
from rules.core.tally import Tally
from rules.refusals import Illegal
from rules.systems.d20.actions_left import spend_action
from rules.systems.d20.field import Field
from rules.systems.d20.harm import contest, maneuver_bonus
from rules.systems.d20.sheet import Fighter
from rules.systems.d20.state import LEVELS, D20State, Grant

MARGIN_PER_LEVEL = 5
PENALTY = -5


def require_advantage_rules(state: D20State) -> None:
    if not state.options.combat_advantage:
        raise Illegal("Combat advantage is off. The GM can switch it on with `/gm option`.")


def _chance(maker: Fighter, foe: Fighter, penalty: Tally) -> Callable[[], float]:
    lead = (maneuver_bonus(maker) + penalty).total - maneuver_bonus(foe).total
    faces = range(1, 21)
    return lambda: sum(mine + lead >= theirs for mine in faces for theirs in faces) / 400


def outmaneuver(
    play: Play[D20State], maker: Fighter, target: Fighter, penalty: Tally, *, lasting: bool = False
) -> None:
    play.reveal(maker)
    margin, roll = contest(play, maker, target, penalty)
    if margin < 0:
        play.say(f"{maker.name} fails to outmaneuver {target.name}.", target, roll=roll)
        return
    level = LEVELS[min(2, margin // MARGIN_PER_LEVEL)]
    until = None if lasting else maker.name
    play.state.grants.append(
        Grant(holder=maker.name, target=target.name, source="maneuver", level=level, until=until)
    )
    length = "it recovers" if lasting else f"{maker.name}'s next turn"
    text = f"{maker.name} outmaneuvers {target.name}, who is {level} until {length}."
    play.say(text, target, roll=roll)


class Maneuver(Action[D20State]):
    """Gain combat advantage over a foe in reach, by opposed maneuver checks.

    One action. A tie or better leaves the foe off-balance; by 5, vulnerable; by 10, flat-footed.
    """

    path = "d20 maneuver"

    target: Annotated[str, PieceName("The foe", which="foe")]
    lasting: Annotated[bool, Flag("At -5, it lasts until the foe recovers")] = False
    fast: Annotated[bool, Flag("At -5, it takes no action; once a turn")] = False
    piece: Annotated[str | None, MINE] = None

    def run(self, play: Play[D20State]) -> None:
        require_advantage_rules(play.state)
        maker, target = play.actor(self.piece), play.state.pieces[self.target]
        if target.side == maker.side or target.out:
            raise Illegal(f"{target.name} is not a foe who is still in the fight.")
        near = Field(play.known).in_reach(maker, target, maker.threat_reach)
        approach = f"`/move to:{target.name}` goes next to it."
        play.require(near, f"{target.name} is out of reach. {approach}")
        if self.fast:
            again = f"{maker.name} has made its fast maneuver this turn. Leave out `fast`."
            play.require(not maker.used_fast_maneuver, again)
            maker.used_fast_maneuver = True
        else:
            spend_action(play, maker)
        penalty = Tally().plus(PENALTY * self.lasting, "lasting").plus(PENALTY * self.fast, "fast")
        play.forecast.chance = _chance(maker, target, penalty)
        outmaneuver(play, maker, target, penalty, lasting=self.lasting)


def _lasting_over(state: D20State, piece: Fighter) -> list[Grant]:
    lasting = (g for g in state.grants if g.source == "maneuver" and g.until is None)
    return [grant for grant in lasting if grant.target == piece.name]


class Recover(Action[D20State]):
    """Shake off a lasting maneuver, by winning an opposed maneuver check. One action."""

    path = "d20 recover"

    target: Annotated[str | None, PieceName("Whose maneuver", which="foe")] = None
    piece: Annotated[str | None, MINE] = None

    def run(self, play: Play[D20State]) -> None:
        require_advantage_rules(play.state)
        piece = play.actor(self.piece)
        grants = [g for g in _lasting_over(play.known, piece) if self.target in (None, g.holder)]
        if not grants:
            who = f"{self.target} holds no" if self.target else "Nobody holds a"
            raise Illegal(
                f"{who} lasting maneuver over {piece.name}. "
                "Other advantage ends by itself, or when you move."
            )
        spend_action(play, piece)
        holder = play.state.pieces[grants[0].holder]
        play.forecast.chance = _chance(piece, holder, Tally())
        margin, roll = contest(play, piece, holder, Tally())
        if margin >= 0:
            shaken = [grant for grant in grants if grant.holder == holder.name]
            play.state.grants = [grant for grant in play.state.grants if grant not in shaken]
        verb = "recovers" if margin >= 0 else "fails to recover"
        play.say(f"{piece.name} {verb} from {holder.name}'s maneuver.", piece, holder, roll=roll)
