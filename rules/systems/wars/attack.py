"""`/attack` in a war, and its forecast."""

from contextlib import suppress
from typing import Annotated, NamedTuple, Self, get_args

from rules.commands.command import Call
from rules.commands.parameters import MINE, AnyParseContext, Choice, Flag
from rules.commands.places import PlaceOrPiece, Spot
from rules.engine.action import Action
from rules.engine.planning import Forecast
from rules.geometry.cells import Cell, cell_name
from rules.refusals import Ambiguous, Illegal, Unreadable
from rules.systems.wars.actors import (
    choose_piece,
    require_explored,
    target_of,
)
from rules.systems.wars.battlefield import WarsBattlefield
from rules.systems.wars.budget import (
    has_standard,
    require_standard,
    require_whole_turn,
    spend_standard,
    spend_whole_turn,
)
from rules.systems.wars.piece import Unit
from rules.systems.wars.reach import blast_area, caught, out_of_range, wall_stops_attack
from rules.systems.wars.scores import signed
from rules.systems.wars.state import WarsContext, WarsPlanContext, WarsState
from rules.systems.wars.strikes import Blow, Strike, counter_to, fight, strike
from rules.systems.wars.tables import TRADES, Trade
from rules.systems.wars.word_order import UnitFirst, own_piece, with_piece_first
from rules.tactics.bonuses import RollBonus
from rules.words import fold


def _is_trade(context: AnyParseContext, text: str) -> bool:
    words = [*get_args(Trade), *TRADES]
    return any(fold(word).startswith(fold(text)) for word in words) and not context.exactly(text)


class With(Choice):
    """A trade, by its own name or its feat's; or the attacker, as in `attack Moss with:Pike`."""

    def read(self, text: str, context: AnyParseContext) -> str:
        if not _is_trade(context, text):
            with suppress(Unreadable):
                return context.piece(text)
        feats = (trade for feat, trade in TRADES.items() if fold(feat).startswith(fold(text)))
        return next(feats, None) or super().read(text, context)


WITH = With("Use the unit's feat: Combat Expertise or Reckless Attack", get_args(Trade), "feat")


class Aim(PlaceOrPiece):
    """Many units have names like B2, so a piece of that name is preferred to the square."""

    def read(self, text: str, context: AnyParseContext) -> Spot:
        name = context.exactly(text)
        if name and fold(name) == fold(text):
            return Spot(piece=name)
        return super().read(text, context)


AIM = Aim("A piece, or its square")


class AttackPlan(NamedTuple):
    """`target` is None for a blast at an empty square. `trade` is a condition that a feat gives."""

    aim: Cell
    target: str | None
    trade: str | None


class Attack(UnitFirst, Action[WarsState, AttackPlan]):
    """Attack a unit or building.

    A standard action. The damage is d20 + attack - defense, and a target that can reach the
    attacker counters at -5. A mage or a bomber can aim its blast at an empty square.
    """

    path = "attack"

    target: Annotated[Spot, AIM]
    with_: Annotated[str | None, WITH] = None
    piece: Annotated[str | None, MINE] = None
    full: Annotated[bool, Flag("Take the whole turn, for +1")] = False

    @classmethod
    def read(cls, call: Call, context: AnyParseContext) -> Self:
        """`attack Pike Moss` is Pike's attack, since Pike cannot be attacked by its own side."""
        typed = call.options
        target, other = typed.get("target", "").strip(), typed.get("with", "")
        aimed = other and not _is_trade(context, other)
        could_swap = target and aimed and "piece" not in typed and not own_piece(context, other)
        if could_swap and own_piece(context, AIM.read(target, context).piece):
            call = with_piece_first(call, "target", "with")
        return super().read(call, context)

    def plan(self, context: WarsPlanContext) -> AttackPlan:
        named = self.with_ if self.with_ not in TRADES.values() else None
        if named and self.piece not in (None, named):
            raise Ambiguous(f"One piece attacks at a time: {named} or {self.piece}.")
        attacker, trade = (
            self._attacker(context, named or self.piece),
            None if named else self.with_,
        )
        if trade:
            feat = next(feat for feat in TRADES if TRADES[feat] == trade)
            context.require(
                attacker.feat == feat, f"{attacker.name} does not have the feat {feat}."
            )
        if self.full:
            require_whole_turn(context, attacker, "A full attack")
        else:
            require_standard(context, attacker)
        context.require(not attacker.has("defending"), f"{attacker.name} is defending this round.")
        target, aim = self._aim(context, attacker)
        plan = AttackPlan(aim, target.name if target else None, trade)
        # The forecast uses a copy of the attacker, since a plan may change nothing.
        battlefield, copy = WarsBattlefield(context.known.state), attacker.model_copy(deep=True)
        if trade:
            copy.gain(trade)
        first, _ = self._strike(battlefield, copy, plan)
        copy.hidden = copy.fogged = False
        _forecast(context.forecast, first, counter_to(battlefield, first, copy))
        for struck in (blow.target for blow in first.blows if blow.target.can("self-destruct")):
            # It explodes if it falls.
            near = caught(battlefield, struck, blast_area(battlefield, struck.square))
            context.forecast.harmed += (piece.name for piece in near)
        return plan

    def apply(self, context: WarsContext, plan: AttackPlan) -> None:
        attacker, battlefield = context.actor, WarsBattlefield(context.state)
        if plan.trade:
            attacker.gain(plan.trade)
        if self.full:
            spend_whole_turn(attacker)
        else:
            spend_standard(attacker)
        # The strike is worked out before the attacker is revealed, for a sneak attack.
        first, area = self._strike(battlefield, attacker, plan)
        context.reveal(attacker)
        if not context.waived and wall_stops_attack(battlefield.board, attacker, plan.aim):
            # The plan could not see this wall. Finding it is news, so it cannot be undone.
            context.revealed = True
            context.say(f"A wall under the fog stops {attacker.name}'s attack.", style="result")
            return
        fight(context, [first, *counter_to(battlefield, first, attacker)], area)

    def _strike(
        self, battlefield: WarsBattlefield, attacker: Unit, plan: AttackPlan
    ) -> tuple[Strike, list[Cell] | None]:
        """The attacker's strike, and its area if it is a blast."""
        bonus = int(self.full), "full attack"
        if plan.target and not attacker.can("blast"):
            target = battlefield.pieces[plan.target]
            return strike(battlefield, attacker, [target], "attacks", bonus), None
        area = blast_area(battlefield, plan.aim)
        inside = sorted(caught(battlefield, attacker, area), key=lambda p: p.name != plan.target)
        return strike(battlefield, attacker, inside, f"blasts {cell_name(plan.aim)}", bonus), area

    def _attacker(self, context: WarsPlanContext, name: str | None) -> Unit:
        state, battlefield = context.known.state, WarsBattlefield(context.known.state)
        aim = state.pieces[self.target.piece].at if self.target.piece else self.target.cell
        attacker = choose_piece(
            context,
            name,
            state.can_attack,
            has_standard,
            lambda p: p.at and aim and not out_of_range(battlefield, p, aim),
        )
        if not state.can_attack(attacker):
            why = "only counters" if attacker.can("urban-warfare") else "has no attack"
            raise Illegal(f"{attacker.name} cannot attack: a {attacker.kind} {why}.")
        return attacker

    def _aim(self, context: WarsPlanContext, attacker: Unit) -> tuple[Unit | None, Cell]:
        battlefield = WarsBattlefield.seen_by(context.known, attacker)
        if self.target.piece:
            target: Unit | None = target_of(context, attacker, self.target.piece)
        else:
            there = battlefield.at(self.target.cell) if self.target.cell else []
            foes = [piece for piece in there if piece.side != attacker.side]
            target = min(foes, key=lambda p: (not attacker.can_hit(p), p.building), default=None)
        aim = target.square if target else self.target.cell
        if aim is None or not (target or attacker.can("blast")):
            raise Illegal("You see no foe there. Only a blast can be aimed at an empty square.")
        if target:
            context.require(target.side != attacker.side, f"{target.name} is on your own side.")
            context.require(
                attacker.can_hit(target),
                f"{target.name} is flying, out of {attacker.name}'s reach. Ranged units, anti-air "
                "and flying attackers can hit it.",
            )
        else:
            require_explored(context, aim)
        problem = out_of_range(battlefield, attacker, aim)
        context.require(not problem, problem or "")
        return target, aim


def _forecast(forecast: Forecast, first: Strike, answer: list[Strike]) -> None:
    """The chance is that of doing the first target any damage."""
    forecast.harmed += (blow.target.name for blow in first.blows)
    for struck in (first, *answer):
        forecast.targets += (_outlook(struck.attack, blow) for blow in struck.blows)
    forecast.notes.append(f"Attack {signed(first.attack)}.")
    forecast.notes.append(f"Counter {signed(answer[0].attack)}." if answer else "No counter.")
    if first.blows:
        damage = first.blows[0].damage
        forecast.chance = lambda: first.attack.d20_mean(lambda _, total: damage(total) > 0)


def _outlook(attack: RollBonus, blow: Blow) -> str:
    def taken(total: int) -> int:
        return blow.damage(total) - blow.shielded(total)

    average = attack.d20_mean(lambda _, total: taken(total))
    falls = attack.d20_mean(lambda _, total: taken(total) >= blow.target.hp)
    outlook = (
        f"{blow.target.name}, {blow.defense.named('Defense')}: takes {average:.1f} on "
        f"average, and falls {falls:.0%} of the time."
    )
    if blow.shield:
        share = attack.d20_mean(lambda _, total: blow.shielded(total))
        outlook += f" Its escort {blow.shield.name} takes another {share:.1f}."
    return outlook
