"""The d20 system, as the core sees it."""

from collections.abc import Iterable, Sequence

from pydantic import JsonValue

from rules.core.command import Offer
from rules.core.play import Play
from rules.core.roster import check_room
from rules.core.seats import Viewer
from rules.core.state import Question
from rules.core.system import Reaction
from rules.core.tally import Tally
from rules.core.turns import TurnSystem
from rules.core.view import Overlay, Token, Zone
from rules.geometry.board import Board
from rules.geometry.cells import Cell
from rules.refusals import Illegal
from rules.systems.d20 import cards, deeds, display, engaging, maneuvers, rulings
from rules.systems.d20.actions_left import refill_actions
from rules.systems.d20.attacking import MakeAttack, attack_named, land
from rules.systems.d20.field import Field
from rules.systems.d20.harm import fell, forget
from rules.systems.d20.moving import Move
from rules.systems.d20.offers import offers
from rules.systems.d20.openings import opportunity_attack, reaction_choices
from rules.systems.d20.planning import bad_ground
from rules.systems.d20.sheet import D20Options, Fighter
from rules.systems.d20.space import Stand, space_of, stand_of
from rules.systems.d20.state import (
    AnyFrame,
    D20State,
    Doing,
    Moving,
    Opportunity,
    ReactionAttack,
    Running,
    Striking,
)
from rules.systems.d20.strikes import defense_of, strike_now
from rules.systems.d20.walking import walk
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
        deeds.Act,
        deeds.StandUp,
        deeds.Rearm,
        engaging.Engage,
        engaging.Disengage,
        rulings.GiveAdvantage,
        rulings.Arm,
    )
    grids = ("square", "hex", "gridless", "none")
    terrain = cards.TERRAIN
    reactions = {
        "opportunity": Reaction("A free melee attack on a foe who drops their guard"),
        "reaction-attack": Reaction("An action bought with a Hero Die", "ask", spends=True),
    }
    conditions = (
        *("stunned", "staggered", "helpless", "flat-footed", "prone", "disarmed"),
        *("invisible", "blinded", "concealed", "cover", "hard-cover"),
    )
    bonus_stats = ("attack", "defense", "effect", "toughness", "maneuver", "speed", "actions")

    def begin(self, play: Play[D20State]) -> None:
        # The secret ones roll last, so that they do not change anyone else's dice.
        reports = {}
        for piece in sorted(play.state.pieces.values(), key=lambda piece: piece.secret):
            self._take_place(play, piece)
            reports[piece.name] = play.events.pop()
        play.events += (reports[name] for name in play.state.order)
        super().begin(play)

    def _take_place(self, play: Play[D20State], piece: Fighter) -> None:
        state, roll = play.state, ""
        if piece.initiative is None:
            _, piece.rolled_initiative, roll = play.d20(Tally().plus(piece.dex, "dex"))
        else:
            piece.rolled_initiative = piece.initiative
        piece.unready = not state.round or piece.unready
        ahead = sum(_rank(state.pieces[name]) >= _rank(piece) for name in state.order)
        self.enter_order(state, piece, ahead)
        text = f"{piece.name}: initiative {piece.rolled_initiative}"
        play.say(f"{text}, from {roll}" if roll else text, piece, style="note")

    def start_round(self, play: Play[D20State]) -> None:
        for piece in play.state.pieces.values():
            piece.opportunities_taken = 0

    def start_turn(self, play: Play[D20State], piece: Fighter) -> None:
        play.state.grants = [grant for grant in play.state.grants if grant.until != piece.name]
        piece.unready = piece.used_fast_maneuver = False
        refill_actions(play, piece)

    def end_turn(self, play: Play[D20State], piece: Fighter) -> None:
        piece.actions = 0

    def resume(self, play: Play[D20State], frame: AnyFrame) -> None:
        match frame:
            case Moving():
                walk(play, frame)
            case Striking():
                land(play, frame)
            case Doing():
                deeds.complete(play, frame)
            case Running():
                engaging.break_away(play, frame)
            case Opportunity() | ReactionAttack():
                _react(play, frame)

    def lapsed(self, state: D20State, frame: AnyFrame) -> bool:
        if not isinstance(frame, Opportunity | ReactionAttack):
            return False
        can_react = opportunity_attack if isinstance(frame, Opportunity) else reaction_choices
        return not can_react(Field(state), state.pieces[frame.piece], state.pieces[frame.other])

    def read_answer(self, known: D20State, question: Question, text: str) -> str:
        if question.kind == "opportunity" and fold(text) in ("trip", "disarm"):
            raise Illegal(f"An attack of opportunity is a plain attack, never a {text}: yes or no.")
        return super().read_answer(known, question, text)

    def may_share(self, state: D20State, piece: Fighter, other: Fighter) -> bool:
        return not space_of(state).overlap(stand_of(piece), stand_of(other))

    def objection(self, known: D20State, piece: Fighter) -> str | None:
        reason = bad_ground(Field(known), stand_of(piece))
        where = known.board.grid.name(stand_of(piece).at)
        return reason and f"{piece.name} cannot stand at {where}: {reason}."

    def added(self, play: Play[D20State], piece: Fighter) -> None:
        if play.state.phase == "playing":
            self._take_place(play, piece)

    def changed(self, play: Play[D20State], piece: Fighter, field: str) -> None:
        state = play.state
        if field == "initiative" and piece.name in state.order:
            state.order.remove(piece.name)
            done = list(state.done)
            self._take_place(play, piece)
            state.done = done
        elif field == "altitude":
            check_room(play, piece)
        elif field == "hp" and piece.hp and piece.out:
            piece.lose("helpless")
        elif piece.out or (field == "hp" and piece.hp == 0):
            fell(state, piece)
        elif field == "conditions" and piece.has("injured"):
            piece.lose("injured")
            piece.injuries += 1

    def removed(self, play: Play[D20State], piece: Fighter) -> None:
        forget(play.state, piece)

    def conceal(self, known: D20State, viewer: Viewer) -> None:
        seen = known.pieces.keys()
        known.grants = [grant for grant in known.grants if {grant.holder, grant.target} <= seen]
        known.engagements = [pair for pair in known.engagements if set(pair) <= seen]

    def token(self, known: D20State, piece: Fighter, plain: Token) -> Token:
        return display.token(known, piece, plain)

    def overlay(self, known: D20State) -> Overlay:
        return display.overlay(known)

    def offers(self, known: D20State, piece: Fighter) -> Iterable[Offer]:
        return offers(known, piece)

    def movement(self, known: D20State, piece: Fighter) -> Sequence[Zone]:
        return display.movement(known, piece)

    def measure(
        self, known: D20State, start: Cell | Fighter, end: Cell | Fighter
    ) -> tuple[str, dict[str, JsonValue]]:
        if known.board.grid_kind == "none":
            raise Illegal("With no map there are no distances. `/map` shows who is engaged.")
        field = Field(known)
        a, b = (stand_of(e) if isinstance(e, Fighter) else Stand(e) for e in (start, end))
        feet = field.space.feet(a, b)
        return f"{feet:g} ft, with {LINES[field.sight.behind_walls(a, b)]}", {"feet": feet}

    def status(self, known: D20State, piece: Fighter) -> list[str]:
        left = max(0, piece.opportunities - piece.opportunities_taken)
        defense = defense_of(Field(known), piece).named("Defense")
        return [defense, f"Attacks of opportunity left this round: {left}"]

    def cards(self, known: D20State | None) -> dict[str, str]:
        return cards.CARDS

    def scale(self, board: Board) -> str:
        return "" if board.grid_kind in ("none", "gridless") else super().scale(board)


def _rank(piece: Fighter) -> tuple[int, int]:
    """Rolled ties go to the higher dex; fixed ones stay in the order in which they came."""
    return piece.rolled_initiative, piece.dex if piece.initiative is None else 0


def _react(play: Play[D20State], frame: Opportunity | ReactionAttack) -> None:
    state, field = play.state, Field(play.state)
    piece, target = state.pieces[frame.piece], state.pieces[frame.other]
    if frame.answer == "no":
        if frame.question and frame.question.number:
            play.say(f"{piece.name} lets the chance go.", style="note")
    elif isinstance(frame, ReactionAttack):
        choices = reaction_choices(field, piece, target)
        choice = frame.answer if frame.answer in choices else choices[0]
        piece.hero_dice -= 1
        play.say(f"{piece.name} spends a Hero Die.", style="note")
        if choice == "maneuver":
            maneuvers.outmaneuver(play, piece, target, Tally())
        else:
            chosen = attack_named(piece, choice)
            strike_now(play, piece, target, chosen, "makes a reaction attack on")
    elif attack := opportunity_attack(field, piece, target):
        piece.opportunities_taken += 1
        strike_now(play, piece, target, attack, "takes an attack of opportunity on")
