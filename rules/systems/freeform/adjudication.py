"""Commands with which anyone at the table keeps count, for rules that the bot does not know."""

from typing import Annotated, Any

from rules.actions import gm_conditions, gm_health
from rules.commands.parameters import MINE, Choice, Number, PieceName, Text
from rules.commands.places import PlaceOrPiece, Spot
from rules.engine.action import Action, Ruling
from rules.refusals import Forbidden, Illegal
from rules.scenario.zones import place_zone
from rules.state.stats import changed_by, with_field
from rules.state.zones import Zone
from rules.systems.freeform.movement import FreeformBattlefield
from rules.systems.freeform.state import Context, FreeformState, Planning
from rules.tactics import areas
from rules.words import fold


class Adjudication(Action[Any, Any]):
    gm_only, when, signed = False, "always", True

    def permit(self, context: Planning) -> None:
        if not context.seat.gm and not context.known.state.options.players_adjudicate:
            raise Forbidden(f"At this table only the GM uses `/{self.path}`. Ask them for it.")
        if not context.seat.gm and not context.owned():
            raise Forbidden("You have no piece in this encounter. Take one with `/join`.")


class Damage(Adjudication, gm_health.Damage):
    path, __doc__ = "freeform damage", gm_health.Damage.__doc__


class Heal(Adjudication, gm_health.Heal):
    path, __doc__ = "freeform heal", gm_health.Heal.__doc__


class SetCondition(Adjudication, gm_conditions.SetCondition):
    path, __doc__ = "freeform condition", gm_conditions.SetCondition.__doc__


class Count(Adjudication):
    """Change one of a piece's counters, such as stress or ammunition."""

    path = "freeform count"

    piece: Annotated[str, PieceName("Which piece")]
    name: Annotated[str, Text("The counter, like stress", longest=32)]
    amount: Annotated[str, Text("+1 by default. With no sign, its new value")] = "+1"

    def plan(self, context: Planning) -> tuple[str, int]:
        piece = context.known.pieces[self.piece]
        name = next((each for each in piece.counters if fold(each) == fold(self.name)), self.name)
        value = changed_by(piece.counters.get(name, 0), self.amount)
        return name, with_field(piece, ("counters", name), value, piece.name).counters[name]

    def apply(self, context: Context, plan: tuple[str, int]) -> None:
        piece, (name, value) = context.state.pieces[self.piece], plan
        context.say(f"{piece.name}'s {name}: {piece.counters.get(name, 0)} → {value}.", piece)
        piece.counters[name] = value


class PlaceArea(Adjudication):
    """Draw an area on the map, and see who is in it. It does nothing to them."""

    path = "freeform area"

    at: Annotated[Spot, PlaceOrPiece("A burst's centre, or where a cone or line points")]
    shape: Annotated[str, Text("Like burst 20, cone 15 or line 60", rest=True)]
    name: Annotated[str, Text("What to call it; using a name again moves it", longest=32)] = "Area"
    rounds: Annotated[int, Number("How many rounds it stays; 1 by default", 1, 999)] = 1
    piece: Annotated[str | None, MINE] = None

    def plan(self, context: Planning) -> Zone:
        source = None if "burst" in fold(self.shape) else context.controlled(self.piece)
        blast = areas.aim(context, source, self.at, self.shape, self.name)
        return areas.as_zone(FreeformBattlefield(context.known.state), blast, self.rounds)

    def apply(self, context: Context, plan: Zone) -> None:
        place_zone(context.state, plan)
        areas.report_zone(context, FreeformBattlefield(context.state), plan)


class GiveAdvantage(Ruling[FreeformState]):
    """Mark on the map that one piece has advantage over another. The level `none` ends it."""

    path = "gm advantage"

    holder: Annotated[str, PieceName("Who holds it")]
    target: Annotated[str, PieceName("Over whom")]
    level: Annotated[str, Choice("none ends it", ("advantage", "none"), "level")] = "advantage"

    def run(self, context: Context) -> None:
        state, pair, ends = context.state, (self.holder, self.target), self.level == "none"
        if self.holder == self.target:
            raise Illegal("Advantage is held by one piece over another. Name two.")
        state.advantages = [old for old in state.advantages if old != pair] + [pair] * (not ends)
        text = f"{self.holder} {'loses' if ends else 'has'} advantage over {self.target}."
        context.rule(text, *(state.pieces[name] for name in pair))


COMMANDS = Damage, Heal, SetCondition, Count, PlaceArea, GiveAdvantage
