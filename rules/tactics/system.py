"""A ready-made assembly of the toolkit, for games that move in feet and roll initiative once."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Generic, TypeVar

from rules.commands.command import Suggestion
from rules.commands.lexer import quote
from rules.dice.modifiers import Modifiers
from rules.engine.context import ActionContext
from rules.engine.system import Measurement
from rules.geometry.board import GridKind
from rules.geometry.cells import Cell, Stand
from rules.geometry.terrain import TERRAIN_HELP
from rules.refusals import Illegal
from rules.ruleset import Reaction
from rules.state.options import TurnOptions
from rules.state.pieces import Piece
from rules.state.position import PendingStep
from rules.state.seats import Viewer
from rules.tactics.battlefield import Battlefield, visible_first
from rules.tactics.display import blast_zone, range_words, threat_zones
from rules.tactics.exploring import ExploringSystem
from rules.tactics.exploring_walker import ExploringWalker
from rules.tactics.health import (
    damage,
    heal,
    may_show_outcome,
    report_damage,
    report_healing,
    shown_health,
)
from rules.tactics.party import Follow, Lead
from rules.tactics.reactions import Opportunity, accepted
from rules.tactics.rest import (
    FULL_REST,
    end_conditions,
    heal_fully,
    pass_time_elsewhere,
)
from rules.tactics.routes import Goal
from rules.tactics.state import TacticalPiece, TacticalState, present_pairs
from rules.tactics.steps import Walk
from rules.tactics.suggestions import NEAREST, advance_on, for_each
from rules.tactics.walker import Walker
from rules.view.model import Health, Link, Overlay, Token, Zone
from rules.visibility.known import Known

S = TypeVar("S", bound=TacticalState[TacticalPiece, PendingStep, TurnOptions])
P = TypeVar("P", bound=TacticalPiece)


class TacticalSystem(ExploringSystem[S, P], Generic[S, P]):
    """It expects commands called `move` and `attack`, and `Walk` and `Opportunity` as steps."""

    walker_type: type[Walker[S, P]] = Walker
    grids: ClassVar[Sequence[GridKind]] = ("square", "hex", "gridless")
    terrain = TERRAIN_HELP
    reactions = {"opportunity": Reaction("A free attack on a foe who leaves your reach")}
    rests = FULL_REST

    def __init_subclass__(cls) -> None:
        """Every such system gets the commands for moving as a party."""
        super().__init_subclass__()
        cls.actions = tuple(dict.fromkeys((*getattr(cls, "actions", ()), Lead, Follow)))

    def opportunity_attack(self, context: ActionContext[S], piece: P, target: P) -> None:
        """Makes the attack, once the piece has chosen to. The piece may still be hidden."""
        raise NotImplementedError

    def health(self, state: S, piece: P) -> Health | None:
        """What everyone is shown of the piece's health. None if it has no pool at all."""
        return shown_health(piece, "hp") if piece.pool.full else None

    def has_opportunity(self, battlefield: Battlefield[S, P], piece: P, target: P) -> bool:
        """Whether the piece can still take an opportunity attack. By default, one in a round."""
        return not (piece.opportunities_taken or target.defeated) and battlefield.on_guard(piece)

    def attacks_on(self, battlefield: Battlefield[S, P], piece: P, foe: P) -> Iterable[str]:
        """The names of the attacks to suggest against a foe. An empty name is a plain attack."""
        return [""] if battlefield.in_reach(piece, foe) else []

    def roll_initiative(self, context: ActionContext[S], piece: P) -> tuple[int, str]:
        """The result, and the roll written out."""
        return context.d20(Modifiers())[1:]

    def rank(self, piece: P) -> tuple[int, ...]:
        """The highest acts first. Pieces that tie keep the order in which they came."""
        return (piece.rolled_initiative,)

    def battlefield(self, state: S) -> Battlefield[S, P]:
        return self.planner_type.battlefield_type(state)

    # Turns

    def begin(self, context: ActionContext[S]) -> None:
        reports = {}
        pieces = self.battlefield(context.state).pieces.values()
        for piece in visible_first(piece for piece in pieces if not piece.uninvolved):
            self._take_place(context, piece)
            reports[piece.name] = context.events.pop()
        context.events += (reports[name] for name in context.state.order)
        super().begin(context)

    def start_round(self, context: ActionContext[S]) -> None:
        for piece in context.state.pieces.values():
            piece.opportunities_taken = 0

    def added(self, context: ActionContext[S], piece: P) -> None:
        if context.state.phase == "playing" and not context.state.exploring:
            self._take_place(context, piece)

    def join_fight(self, context: ActionContext[S], piece: P) -> None:
        self._take_place(context, piece)

    def changed(self, context: ActionContext[S], piece: P, stat: str) -> None:
        state = context.state
        if stat == "initiative" and piece.name in state.order:
            state.order.remove(piece.name)
            done = list(state.done)
            self._take_place(context, piece)
            state.done = done

    def _take_place(self, context: ActionContext[S], piece: P) -> None:
        state, roll = context.state, ""
        piece.peaceful = False
        if piece.initiative is None:
            piece.rolled_initiative, roll = self.roll_initiative(context, piece)
        else:
            piece.rolled_initiative = piece.initiative
        ahead = sum(
            self.rank(other) >= self.rank(piece) for other in self.named(state, state.order)
        )
        self.enter_order(state, piece, ahead)
        text = f"{piece.name}: initiative {piece.rolled_initiative}"
        context.say(f"{text}, from {roll}" if roll else text, piece, style="note")

    # Health

    def hurt(
        self,
        context: ActionContext[S],
        piece: P,
        amount: int,
        kind: str = "",
        source: P | None = None,
    ) -> None:
        if may_show_outcome(context, piece):
            damage(context, piece, amount, source, kind)
            report_damage(context, piece, amount, kind, self.health(context.state, piece))
        else:
            report_damage(context, piece, amount, kind, None)

    def heal(self, context: ActionContext[S], piece: P, amount: int) -> None:
        if may_show_outcome(context, piece):
            regained = heal(context, piece, amount)
            report_healing(context, piece, amount, regained, self.health(context.state, piece))
        else:
            report_healing(context, piece, amount, amount, None)

    def rest(self, context: ActionContext[S], pieces: Sequence[P], kind: str) -> None:
        for piece in pieces:
            heal_fully(context, piece)
            end_conditions(context, piece)
        pass_time_elsewhere(context, pieces)

    # Pending steps

    def resume(self, context: ActionContext[S], pending: Any) -> None:
        if isinstance(pending, Walk) and context.state.exploring:
            ExploringWalker(context, pending, self).run()
        elif isinstance(pending, Walk):
            self.walker_type(context, pending).run()
        elif accepted(context, pending):
            piece, target = self.named(context.state, [pending.piece, pending.other])
            piece.opportunities_taken += 1
            self.opportunity_attack(context, piece, target)

    def lapsed(self, state: S, pending: Any) -> bool:
        if not isinstance(pending, Opportunity):
            return False
        piece, target = self.named(state, [pending.piece, pending.other])
        return not self.has_opportunity(self.battlefield(state), piece, target)

    # The board

    def may_share(self, state: S, piece: P, other: P) -> bool:
        return not self.battlefield(state).space.overlap(piece.stand, other.stand)

    def ground_objection(self, state: S, piece: P) -> str | None:
        reason = self.battlefield(state).bad_ground(piece, piece.stand)
        where = state.board.grid.name(piece.stand.at)
        return reason and f"{piece.name} cannot stand at {where}: {reason}."

    def conceal(self, state: S, viewer: Viewer) -> None:
        state.engagements = present_pairs(state, state.engagements)

    def removed(self, context: ActionContext[S], piece: P) -> None:
        context.state.disengage(piece.name)

    # Display

    def key_numbers(self, known: Known[S], piece: P) -> list[str]:
        (left, full), armour = piece.pool, getattr(piece, "ac", None)
        return [f"{left} of {full} hp"] * bool(full) + [f"AC {armour}"] * (armour is not None)

    def token(self, known: Known[S], piece: P, plain: Token) -> Token:
        return replace(plain, health=self.health(known.state, piece))

    def overlay(self, known: Known[S]) -> Overlay:
        state, battlefield = known.state, self.battlefield(known.state)
        blast = [blast_zone(battlefield.space, state.blast)] if state.blast else []
        return Overlay(
            zones=(*threat_zones(battlefield), *blast),
            links=tuple(Link(*pair) for pair in state.engagements),
        )

    def suggestions(self, known: Known[S], piece: P) -> Iterable[Suggestion]:
        planner = self.planner_type(known, piece)
        foes = planner.battlefield.foes(piece)[:NEAREST]
        for foe in foes:
            for name in self.attacks_on(planner.battlefield, piece, foe):
                command = f"attack {quote(foe.name)}" + f" with:{quote(name)}" * bool(name)
                yield Suggestion(f"{name} at {foe.name}" if name else f"Attack {foe.name}", command)
        if piece.at is None:
            yield from for_each(foes, "Go to {}", "move {}")
        elif foes:
            near = (foe for foe in foes if planner.route(Goal(beside=foe.name), planner.speed()))
            yield from for_each(near, "Move next to {}", "move {}")
            yield from advance_on(planner, foes[0])

    def turn_left(self, known: Known[S], piece: P) -> str:
        speed = max(0, self.planner_type(known, piece).speed())
        return f"{self.units(known.state).describe(speed)} of movement" if piece.at else ""

    def movement(self, known: Known[S], piece: P) -> Sequence[Zone]:
        if piece.at is None:
            return []
        return [Zone("safe", "can move here", cells=self.planner_type(known, piece).reachable())]

    def measure(self, known: Known[S], start: Cell | P, end: Cell | P) -> Measurement:
        if known.board.grid_kind == "none":
            raise Illegal("With no map there are no distances.")
        space = self.battlefield(known.state).space
        a, b = (e.stand if isinstance(e, Piece) else Stand(e) for e in (start, end))
        return range_words(space, a, b, self.units(known.state)), {"feet": space.feet(a, b)}

    def scale(self, state: S) -> str:
        if state.board.grid_kind in ("none", "gridless"):
            return ""
        return f"1 {state.board.tiles.noun} = {self.units(state).describe(self.cell_feet)}"
