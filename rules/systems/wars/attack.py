"""Attacking, defending, and trading one for the other."""

from contextlib import suppress
from statistics import mean
from typing import Annotated, get_args

from rules.commands.parameters import MINE, AnyParseContext, Choice, Flag
from rules.commands.places import PlaceOrPiece, Spot
from rules.engine.legacy import LegacyAction
from rules.geometry.cells import Cell, cell_name
from rules.refusals import Ambiguous, Illegal, Unreadable
from rules.systems.wars.battlefield import Battlefield
from rules.systems.wars.commanding import (
    WarsContext,
    fresh,
    ordered,
    require_explored,
    spend_standard,
    spend_turn,
    target_of,
)
from rules.systems.wars.piece import Unit
from rules.systems.wars.reach import attacks, blast_area, can_hit, caught, out_of_range, threats
from rules.systems.wars.scores import defense_of, signed
from rules.systems.wars.state import Opportunity, WarsState
from rules.systems.wars.strikes import Strike, counter, fight, strike
from rules.systems.wars.tables import FEATS, Trade
from rules.words import fold, listed

FACES = range(1, 21)
TRADES = {feat: row.trade for feat, row in FEATS.items() if row.trade}


class With(Choice):
    """A trade, by its own name or its feat's; or the attacker, as in `attack Moss with:Pike`."""

    def read(self, text: str, context: AnyParseContext) -> str:
        words = [*get_args(Trade), *TRADES]
        if not any(fold(word).startswith(fold(text)) for word in words) or context.exactly(text):
            with suppress(Unreadable):
                return context.piece(text)
        feats = (trade for feat, trade in TRADES.items() if fold(feat).startswith(fold(text)))
        return next(feats, None) or super().read(text, context)


WITH = With("Use the unit's feat: Combat Expertise or Reckless Attack", get_args(Trade), "feat")


class Aim(PlaceOrPiece):
    """Armies are full of names like B2, and an attack means the piece before the square."""

    def read(self, text: str, context: AnyParseContext) -> Spot:
        name = context.exactly(text)
        if name and fold(name) == fold(text):
            return Spot(piece=name)
        return super().read(text, context)


class Attack(LegacyAction[WarsState]):
    """Attack a unit or building.

    A standard action. The damage is d20 + attack - defense, and a target that can reach the
    attacker counters at -5. A mage or a bomber can aim its blast at an empty square.
    """

    path = "attack"

    target: Annotated[Spot, Aim("A piece, or its square")]
    with_: Annotated[str | None, WITH] = None
    piece: Annotated[str | None, MINE] = None
    full: Annotated[bool, Flag("Take the whole turn, for +1")] = False

    def run(self, context: WarsContext) -> None:
        state = context.state
        named = self.with_ if self.with_ not in TRADES.values() else None
        if named and self.piece not in (None, named):
            raise Ambiguous(f"One piece attacks at a time: {named} or {self.piece}.")
        attacker = self._attacker(context, named or self.piece)
        if self.with_ and not named:
            _trade(context, attacker, self.with_)
        if self.full:
            spend_turn(context, attacker, "A full attack")
        else:
            spend_standard(context, attacker)
        context.require(not attacker.has("defending"), f"{attacker.name} is defending this round.")
        target, aim = self._aim(context, attacker)
        battlefield, bonus = Battlefield(state), (int(self.full), "full attack")
        if target and not attacker.can("blast"):
            area, first = None, strike(battlefield, attacker, [target], "attacks", bonus)
        else:
            area = blast_area(battlefield, aim)
            inside = sorted(
                caught(battlefield, attacker, area), key=lambda piece: piece is not target
            )
            first = strike(battlefield, attacker, inside, f"blasts {cell_name(aim)}", bonus)
        # Only now, since a sneak attack is worked out from hiding.
        context.reveal(attacker)
        answer = counter(battlefield, target, attacker) if target else []
        _forecast(context, first, answer)
        fight(context, [first, *answer], area)

    def _attacker(self, context: WarsContext, name: str | None) -> Unit:
        state, battlefield = context.state, Battlefield(context.state)
        aim = state.pieces[self.target.piece].at if self.target.piece else self.target.cell
        attacker = ordered(
            context,
            name,
            lambda p: attacks(state, p),
            fresh,
            lambda p: p.at and aim and not out_of_range(battlefield, p, aim),
        )
        if not attacks(state, attacker):
            why = "only counters" if attacker.can("urban-warfare") else "has no attack"
            raise Illegal(f"{attacker.name} cannot attack: a {attacker.kind} {why}.")
        return attacker

    def _aim(self, context: WarsContext, attacker: Unit) -> tuple[Unit | None, Cell]:
        battlefield = Battlefield(context.state, attacker.side)
        if self.target.piece:
            target: Unit | None = target_of(context, attacker, self.target.piece)
        else:
            there = battlefield.at(self.target.cell) if self.target.cell else []
            foes = [piece for piece in there if piece.side != attacker.side]
            target = min(foes, key=lambda p: (not can_hit(attacker, p), p.building), default=None)
        aim = target.square if target else self.target.cell
        if aim is None or not (target or attacker.can("blast")):
            raise Illegal("No foe is to be seen there. Only a blast can be aimed at bare ground.")
        if target:
            context.require(target.side != attacker.side, f"{target.name} is on your own side.")
            context.require(
                can_hit(attacker, target),
                f"{target.name} is flying, out of {attacker.name}'s reach. Ranged units, anti-air "
                "and flying attackers can hit it.",
            )
        if not target:
            require_explored(context, aim)
        problem = out_of_range(battlefield, attacker, aim)
        context.require(not problem, problem or "")
        return target, aim


def _forecast(context: WarsContext, first: Strike, answer: list[Strike]) -> None:
    """The chance is that of doing the first target any damage."""
    forecast = context.forecast
    for struck in (first, *answer):
        rolls = [face + struck.attack.total for face in FACES]
        for blow in struck.blows:
            taken = [blow.damage(roll) - blow.shielded(roll) for roll in rolls]
            falls = mean(damage >= blow.target.hp for damage in taken)
            forecast.targets.append(
                f"{blow.target.name}, {blow.defense.named('Defense')}: takes {mean(taken):.1f} on "
                f"average, and falls {falls:.0%} of the time."
            )
    forecast.notes.append(f"Attack {signed(first.attack)}.")
    forecast.notes.append(f"Counter {signed(answer[0].attack)}." if answer else "No counter.")
    if first.blows:
        damage, bonus = first.blows[0].damage, first.attack.total
        forecast.chance = lambda: sum(damage(face + bonus) > 0 for face in FACES) / len(FACES)


def _trade(context: WarsContext, unit: Unit, trade: str) -> None:
    feat = next(feat for feat in TRADES if TRADES[feat] == trade)
    context.require(unit.feat == feat, f"{unit.name} does not have the feat {feat}.")
    unit.gain(trade)


class TradeOff(LegacyAction[WarsState]):
    """Use Combat Expertise or Reckless Attack until the unit's next turn.

    It takes no action, but must come before the unit's standard action.
    """

    path = "wars trade"

    piece: Annotated[str | None, MINE] = None

    def run(self, context: WarsContext) -> None:
        unit = ordered(context, self.piece, lambda p: p.training.trade, fresh)
        trade = unit.training.trade
        if not trade:
            feats = listed(TRADES, "or")
            raise Illegal(f"{unit.name} has nothing to trade: that takes the feat {feats}.")
        if unit.has(trade):
            raise Illegal(f"{unit.name} is already using {unit.feat}.")
        context.require(fresh(unit), f"{unit.name} must choose that before its standard action.")
        unit.gain(trade)
        context.say(f"{unit.name} uses {unit.feat} until its next turn.")


class Defend(LegacyAction[WarsState]):
    """Dig in for +2 defense until the unit's next turn.

    A standard action. The unit still counters, but takes no attacks of opportunity.
    """

    path = "wars defend"

    piece: Annotated[str | None, MINE] = None

    def run(self, context: WarsContext) -> None:
        unit = ordered(context, self.piece, lambda p: not p.building, fresh)
        context.require(not unit.building, f"{unit.name} is a building. Only a unit can defend.")
        spend_standard(context, unit)
        unit.gain("defending")
        context.say(
            f"{unit.name} defends.",
            against=defense_of(Battlefield(context.state), unit).named("Defense"),
        )


def still_open(state: WarsState, pending: Opportunity) -> bool:
    mover = state.pieces[pending.other]
    foes = threats(Battlefield(state), mover, mover.at) if mover.at and not mover.defeated else []
    return any(foe.name == pending.piece for foe in foes)


def take_opportunity(context: WarsContext, pending: Opportunity) -> None:
    foe, mover = context.state.pieces[pending.piece], context.state.pieces[pending.other]
    if pending.answer == "no":
        context.say(f"{foe.name} lets {mover.name} go.", style="note")
        return
    foe.opportunities_taken += 1
    battlefield = Battlefield(context.state)
    first = strike(battlefield, foe, [mover], "takes an attack of opportunity on")
    context.reveal(foe)
    fight(context, [first, *([] if foe.training.reflexes else counter(battlefield, mover, foe))])
