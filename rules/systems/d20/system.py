"""The d20 system, as the core sees it."""

from collections.abc import Iterable, Sequence

from pydantic import JsonValue

from rules.commands.command import Suggestion
from rules.dice.modifiers import Modifiers
from rules.engine.context import ActionContext
from rules.engine.system import Reaction
from rules.geometry.board import Board
from rules.geometry.cells import Cell
from rules.refusals import Illegal
from rules.scenario.roster import check_room
from rules.state.position import Question
from rules.state.seats import Viewer
from rules.systems.d20 import actions, display, engagements, maneuvers, rulings
from rules.systems.d20.actions_left import refill_actions
from rules.systems.d20.attack import MakeAttack, attack_named, land
from rules.systems.d20.battlefield import Battlefield
from rules.systems.d20.harm import fell, forget
from rules.systems.d20.help import TERRAIN, TOPICS
from rules.systems.d20.movement import Move
from rules.systems.d20.piece import D20Options, Fighter
from rules.systems.d20.reactions import opportunity_attack, reaction_choices
from rules.systems.d20.routes import bad_ground
from rules.systems.d20.space import Stand, space_of, stand_of
from rules.systems.d20.state import (
    AnyPending,
    D20State,
    Doing,
    Moving,
    Opportunity,
    ReactionAttack,
    Running,
    Striking,
)
from rules.systems.d20.strikes import defense_of, strike_now
from rules.systems.d20.suggestions import suggestions
from rules.systems.d20.walking import walk
from rules.tactics.initiative import TurnSystem
from rules.view.model import Overlay, Token, Zone
from rules.words import fold

LINES = ("a clear line", "cover", "hard cover", "no line of sight")


class D20(TurnSystem[D20State, Fighter]):
    id = "d20"
    summary = "d20 tactics: threat, combat advantage and attacks of opportunity"
    state_type = D20State
    piece_type = Fighter
    options_type = D20Options
    actions = (
        Move,
        MakeAttack,
        maneuvers.Maneuver,
        maneuvers.Recover,
        actions.Act,
        actions.StandUp,
        actions.Rearm,
        engagements.Engage,
        engagements.Disengage,
        rulings.GiveAdvantage,
        rulings.Arm,
    )
    grids = ("square", "hex", "gridless", "none")
    terrain = TERRAIN
    reactions = {
        "opportunity": Reaction("A free melee attack on a foe who drops their guard"),
        "reaction-attack": Reaction("An action bought with a Hero Die", "ask", spends=True),
    }
    conditions = (
        *("stunned", "staggered", "helpless", "flat-footed", "prone", "disarmed"),
        *("invisible", "blinded", "concealed", "cover", "hard-cover"),
    )
    bonus_stats = ("attack", "defense", "effect", "toughness", "maneuver", "speed", "actions")

    def begin(self, context: ActionContext[D20State]) -> None:
        # The secret ones roll last, so that they do not change anyone else's dice.
        reports = {}
        for piece in sorted(context.state.pieces.values(), key=lambda piece: piece.secret):
            self._take_place(context, piece)
            reports[piece.name] = context.events.pop()
        context.events += (reports[name] for name in context.state.order)
        super().begin(context)

    def _take_place(self, context: ActionContext[D20State], piece: Fighter) -> None:
        state, roll = context.state, ""
        if piece.initiative is None:
            _, piece.rolled_initiative, roll = context.d20(Modifiers().plus(piece.dex, "dex"))
        else:
            piece.rolled_initiative = piece.initiative
        piece.unready = not state.round or piece.unready
        ahead = sum(_rank(state.pieces[name]) >= _rank(piece) for name in state.order)
        self.enter_order(state, piece, ahead)
        text = f"{piece.name}: initiative {piece.rolled_initiative}"
        context.say(f"{text}, from {roll}" if roll else text, piece, style="note")

    def start_round(self, context: ActionContext[D20State]) -> None:
        for piece in context.state.pieces.values():
            piece.opportunities_taken = 0

    def start_turn(self, context: ActionContext[D20State], piece: Fighter) -> None:
        context.state.grants = [
            grant for grant in context.state.grants if grant.until != piece.name
        ]
        piece.unready = piece.used_fast_maneuver = False
        refill_actions(context, piece)

    def end_turn(self, context: ActionContext[D20State], piece: Fighter) -> None:
        piece.actions = 0

    def resume(self, context: ActionContext[D20State], pending: AnyPending) -> None:
        match pending:
            case Moving():
                walk(context, pending)
            case Striking():
                land(context, pending)
            case Doing():
                actions.complete(context, pending)
            case Running():
                engagements.break_away(context, pending)
            case Opportunity() | ReactionAttack():
                _react(context, pending)

    def lapsed(self, state: D20State, pending: AnyPending) -> bool:
        if not isinstance(pending, Opportunity | ReactionAttack):
            return False
        can_react = opportunity_attack if isinstance(pending, Opportunity) else reaction_choices
        return not can_react(
            Battlefield(state), state.pieces[pending.piece], state.pieces[pending.other]
        )

    def read_answer(self, known: D20State, question: Question, text: str) -> str:
        if question.kind == "opportunity" and fold(text) in ("trip", "disarm"):
            raise Illegal(f"An attack of opportunity is a plain attack, never a {text}: yes or no.")
        return super().read_answer(known, question, text)

    def may_share(self, state: D20State, piece: Fighter, other: Fighter) -> bool:
        return not space_of(state).overlap(stand_of(piece), stand_of(other))

    def objection(self, known: D20State, piece: Fighter) -> str | None:
        reason = bad_ground(Battlefield(known), stand_of(piece))
        where = known.board.grid.name(stand_of(piece).at)
        return reason and f"{piece.name} cannot stand at {where}: {reason}."

    def added(self, context: ActionContext[D20State], piece: Fighter) -> None:
        if context.state.phase == "playing":
            self._take_place(context, piece)

    def changed(self, context: ActionContext[D20State], piece: Fighter, stat: str) -> None:
        state = context.state
        if stat == "initiative" and piece.name in state.order:
            state.order.remove(piece.name)
            done = list(state.done)
            self._take_place(context, piece)
            state.done = done
        elif stat == "altitude":
            check_room(context, piece)
        elif stat == "hp" and piece.hp and piece.defeated:
            piece.lose("helpless")
        elif piece.defeated or (stat == "hp" and piece.hp == 0):
            fell(state, piece)
        elif stat == "conditions" and piece.has("injured"):
            piece.lose("injured")
            piece.injuries += 1

    def removed(self, context: ActionContext[D20State], piece: Fighter) -> None:
        forget(context.state, piece)

    def conceal(self, known: D20State, viewer: Viewer) -> None:
        seen = known.pieces.keys()
        known.grants = [grant for grant in known.grants if {grant.holder, grant.target} <= seen]
        known.engagements = [pair for pair in known.engagements if set(pair) <= seen]

    def token(self, known: D20State, piece: Fighter, plain: Token) -> Token:
        return display.token(known, piece, plain)

    def overlay(self, known: D20State) -> Overlay:
        return display.overlay(known)

    def suggestions(self, known: D20State, piece: Fighter) -> Iterable[Suggestion]:
        return suggestions(known, piece)

    def movement(self, known: D20State, piece: Fighter) -> Sequence[Zone]:
        return display.movement(known, piece)

    def measure(
        self, known: D20State, start: Cell | Fighter, end: Cell | Fighter
    ) -> tuple[str, dict[str, JsonValue]]:
        if known.board.grid_kind == "none":
            raise Illegal("With no map there are no distances. `/map` shows who is engaged.")
        battlefield = Battlefield(known)
        a, b = (stand_of(e) if isinstance(e, Fighter) else Stand(e) for e in (start, end))
        feet = battlefield.space.feet(a, b)
        return f"{feet:g} ft, with {LINES[battlefield.sight.behind_walls(a, b)]}", {"feet": feet}

    def status(self, known: D20State, piece: Fighter) -> list[str]:
        left = max(0, piece.opportunities - piece.opportunities_taken)
        defense = defense_of(Battlefield(known), piece).named("Defense")
        return [defense, f"Attacks of opportunity left this round: {left}"]

    def help_topics(self, known: D20State | None) -> dict[str, str]:
        return TOPICS

    def scale(self, board: Board) -> str:
        return "" if board.grid_kind in ("none", "gridless") else super().scale(board)


def _rank(piece: Fighter) -> tuple[int, int]:
    """Rolled ties go to the higher dex; fixed ones stay in the order in which they came."""
    return piece.rolled_initiative, piece.dex if piece.initiative is None else 0


def _react(context: ActionContext[D20State], pending: Opportunity | ReactionAttack) -> None:
    state, battlefield = context.state, Battlefield(context.state)
    piece, target = state.pieces[pending.piece], state.pieces[pending.other]
    if pending.answer == "no":
        if pending.question and pending.question.number:
            context.say(f"{piece.name} lets the chance go.", style="note")
    elif isinstance(pending, ReactionAttack):
        choices = reaction_choices(battlefield, piece, target)
        choice = pending.answer if pending.answer in choices else choices[0]
        piece.hero_dice -= 1
        context.say(f"{piece.name} spends a Hero Die.", style="note")
        if choice == "maneuver":
            maneuvers.outmaneuver(context, piece, target, Modifiers())
        else:
            chosen = attack_named(piece, choice)
            strike_now(context, piece, target, chosen, "makes a reaction attack on")
    elif attack := opportunity_attack(battlefield, piece, target):
        piece.opportunities_taken += 1
        strike_now(context, piece, target, attack, "takes an attack of opportunity on")
