"""`/skirmish order`: a commander's one order of the round."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

from rules.core.command import Action
from rules.core.kinds import MINE, AnyScope, Kind, Number, PieceName, PieceNames, Suggestion, Text
from rules.core.places import Place, Places
from rules.core.scope import Scope
from rules.geometry.cells import Cell
from rules.refusals import Forbidden, Illegal, Unreadable
from rules.systems.skirmish.command_range import followers, unheard
from rules.systems.skirmish.moving import on_the_field
from rules.systems.skirmish.obeying import chance_to_obey, opponents
from rules.systems.skirmish.offers import possible_orders
from rules.systems.skirmish.requirements import checked
from rules.systems.skirmish.sheet import Army, Order
from rules.systems.skirmish.state import Battle, BattlePlay, Obeying
from rules.systems.skirmish.tactics import GETAWAYS, TACTICS, UNUSED, slug, title
from rules.words import fold, listed, pick

OTHER_ACTION_DCS = range(10, 31)
USUAL_DC = 15
TARGETS = PieceNames("The foe, two for a cavalry charge, or the ally to screen", which="foe")


def _usable(scope: Scope[Battle]) -> list[Order]:
    army = scope.known.pieces.get(scope.likely_actor() or "")
    if army is None:
        return []
    return list(possible_orders(scope.system, scope.known, army, with_followers=True))


def _tactics(scope: Scope[Battle]) -> Iterable[Suggestion]:
    return {order.tactic: TACTICS[order.tactic].help for order in _usable(scope)}.items()


def _forms(scope: Scope[Battle]) -> Iterable[Suggestion]:
    typed = slug(scope.typed.get("tactic", "change-formation"))
    return dict.fromkeys(o.form for o in _usable(scope) if o.form and o.tactic.startswith(typed))


@dataclass(frozen=True)
class TacticName(Kind):
    """A formation's own name stands for Change Formation."""

    def read(self, text: str, scope: AnyScope) -> str:
        name, formations = slug(text), TACTICS["change-formation"].forms
        if name in UNUSED:
            raise Illegal(f"{title(name)} is not a tactic in a skirmish: {UNUSED[name]}.")
        return name if name in formations else pick(name, TACTICS, "tactic")


@dataclass(frozen=True)
class Recipients(PieceNames):
    """`all` reads as no names."""

    def read(self, text: str, scope: AnyScope) -> tuple[str, ...]:
        return () if fold(text) == "all" and not scope.exactly(text) else super().read(text, scope)

    def candidates(self, typed: str, scope: AnyScope) -> Iterable[Suggestion]:
        return [("all", "every army that can hear the order"), *super().candidates(typed, scope)]


class GiveOrder(Action[Battle]):
    """Give your commander's one order of the round. Each army checks morale to heed it.

    It costs the army no action of its own. `order open` is short for `order change-formation
    open`. Without `armies`, only the commander's own army is ordered.
    """

    path = "skirmish order"

    tactic: Annotated[str, TacticName("Which tactic", offers=_tactics)]
    formation: Annotated[
        str,
        Text(
            "The formation, or the maneuver, shield side, trap or task", longest=70, offers=_forms
        ),
    ] = ""
    target: Annotated[tuple[str, ...], TARGETS] = ()
    armies: Annotated[
        tuple[str, ...] | None,
        Recipients("Who is ordered: your army, leaderless allies in range, or all", which="ally"),
    ] = None
    piece: Annotated[str | None, MINE] = None
    cells: Annotated[
        tuple[Cell, ...], Places("The squares of a shape, or of spikes or traps", most=4000)
    ] = ()
    at: Annotated[
        Cell | None, Place("Where its top left ends up: in a formation, withdrawal, pass or ride")
    ] = None
    ally: Annotated[str | None, PieceName("The ally to cover or screen", which="ally")] = None
    dc: Annotated[int | None, Number("GM only: the DC of an Other Action", 10, 30)] = None

    def run(self, play: BattlePlay) -> None:
        leader = on_the_field(play, self.piece)
        if (commander := leader.commander) is None:
            raise Illegal(
                f"{leader.name} has no commander. An ally's commander in range can order it, "
                f"with `armies:`."
            )
        if self.dc and not play.seat.gm:
            raise Forbidden("Only the GM sets a DC. Leave `dc` out, and the GM is asked.")
        order = self._order(play)
        play.require(
            not leader.conduct.gave_order,
            f"The commander of {leader.name} has given this round's one order.",
        )
        frames = [
            Obeying(
                piece=army.name,
                other=leader.name,
                order=checked(play, army, commander, order),
                dc=self._dc(army, order),
            )
            for army in self._recipients(play, leader)
        ]
        leader.conduct.gave_order = True
        self._forecast(play, frames)
        what = title(order.tactic)
        if order.form and order.tactic != "set-spikes":
            what += f" ({order.form})"
        play.say(f"{commander.name} of {leader.name} orders {what}.", leader)
        for frame in frames if order.tactic == "other-action" and not self.dc else ():
            frame.question = play.ask(
                play.state.pieces[frame.piece],
                "other-action",
                f"What is the DC, from 10 to 30, for {frame.piece} to do “{order.form}”?",
                [str(dc) for dc in OTHER_ACTION_DCS[::5]],
                default=str(USUAL_DC),
                for_gm=True,
            )
        play.state.frames += reversed(frames)

    def _order(self, play: BattlePlay) -> Order:
        tactic, form, targets = self.tactic, self.formation, self.target
        if tactic not in TACTICS:
            tactic, form = "change-formation", tactic
        forms = TACTICS[tactic].forms
        if tactic == "other-action":
            if not 0 < len(form) <= 40:
                raise Unreadable('Name the task in 40 letters, like `order other-action "dig in"`.')
        elif not forms and form:
            # With no formation to give, the second bare word is the target.
            form, targets = "", (*TARGETS.read(form, play.scope), *targets)
        elif form:
            form = pick(form, forms, f"kind of {title(tactic)} called")
        elif tactic == "change-formation" and self.cells:
            form = "shaped"
        elif tactic in ("change-formation", "combat-maneuver"):
            raise Unreadable(f"Say which, as the `formation`: {listed(forms, 'or')}.")
        return Order(
            tactic=tactic,
            form=form or next(iter(forms), ""),
            targets=tuple(dict.fromkeys(targets)),
            ally=self.ally,
            cells=self.cells,
            at=self.at,
            round=play.state.round,
        )

    def _recipients(self, play: BattlePlay, leader: Army) -> list[Army]:
        if self.armies is None:
            return [leader]
        armies = [play.state.pieces[name] for name in self.armies]
        for army in armies:
            if army.out:
                raise Illegal(f"{army.name} is out of the fight. Leave it out of `armies`.")
            reason = unheard(leader, army)
            play.require(not reason, f"{army.name} cannot be given the order: {reason}.")
        armies = armies or [leader, *followers(play.state, leader)]
        return sorted(armies, key=lambda army: army.secret)

    def _dc(self, army: Army, order: Order) -> int:
        special = {"rally": army.rout_dc, "other-action": self.dc or USUAL_DC}
        return special.get(order.tactic, TACTICS[order.tactic].dc)

    def _forecast(self, play: BattlePlay, frames: list[Obeying]) -> None:
        if not play.rehearsal:
            return
        state, order = play.state, frames[0].order
        if order.tactic != "other-action" or self.dc:
            chance = math.prod(chance_to_obey(state, frame) for frame in frames)
            play.forecast.chance = lambda: chance
        if len(frames) > 1:
            play.forecast.notes.append("The chance is that every army heeds it.")
        if order.tactic in GETAWAYS:
            foes = opponents(state, state.pieces[frames[0].piece], order)
            play.forecast.notes += [f"{foe.name} attacks if it wins its check." for foe in foes]
