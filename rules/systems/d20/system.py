"""The d20 system, as the engine sees it."""

from collections.abc import Iterable, Sequence

from rules.commands.command import Suggestion
from rules.dice.modifiers import Modifiers
from rules.refusals import Illegal
from rules.ruleset import Reaction
from rules.scenario.placement import check_room
from rules.state.facts import Damaged, Fact
from rules.state.position import Question
from rules.state.seats import Viewer
from rules.systems.d20 import actions, display, engagements, maneuvers, rulings, unused_stats
from rules.systems.d20.attack import MakeAttack, land
from rules.systems.d20.battlefield import D20Battlefield
from rules.systems.d20.economy import refill_actions
from rules.systems.d20.harm import fell, forget, heal, health, hurt
from rules.systems.d20.help import TERRAIN, TOPICS
from rules.systems.d20.movement import D20Walker, Move
from rules.systems.d20.piece import ACTIONS, D20Options, Fighter
from rules.systems.d20.reactions import (
    opportunity_attack,
    plain_attack,
    reaction_choices,
    spend_hero_die,
)
from rules.systems.d20.routes import D20Planner
from rules.systems.d20.state import (
    AnyPending,
    BreakingAway,
    D20Context,
    D20State,
    Doing,
    ReactionAttack,
    Striking,
)
from rules.systems.d20.strikes import defense_of, strike_now
from rules.systems.d20.suggestions import fast_maneuver_targets, suggestions
from rules.tactics.reactions import Opportunity, accepted
from rules.tactics.rest import end_conditions, heal_fully, pass_time_elsewhere
from rules.tactics.system import TacticalSystem
from rules.view.model import Health, Overlay, Token, Zone
from rules.visibility.known import Known
from rules.words import counted, fold

ENDED_BY_REST = ("stunned", "staggered", "helpless", "prone", "disarmed")


class D20(TacticalSystem[D20State, Fighter]):
    id = "d20"
    summary = "d20 tactics: threat, combat advantage and attacks of opportunity"
    state_type = D20State
    piece_type = Fighter
    options_type = D20Options
    planner_type = D20Planner
    walker_type = D20Walker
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
    topics = TOPICS
    reactions = {
        "opportunity": Reaction("A free melee attack on a foe who drops their guard"),
        "reaction-attack": Reaction("An action bought with a Hero Die", "ask", spends=True),
    }
    conditions = (
        *("stunned", "staggered", "helpless", "flat-footed", "prone", "disarmed"),
        *("invisible", "blinded", "concealed", "cover", "hard-cover"),
    )
    rests = {"full": "Heals all harm, and ends prone, disarmed and timed conditions"}
    bonus_stats = ("attack", "defense", "effect", "toughness", "maneuver", "speed", "actions")
    dice_stats = ("attack", "effect", "maneuver")

    def begin(self, context: D20Context) -> None:
        for piece in context.state.pieces.values():
            piece.unready = True
        super().begin(context)

    def roll_initiative(self, context: D20Context, piece: Fighter) -> tuple[int, str]:
        return context.d20(Modifiers().plus(piece.dex, "dex"))[1:]

    def rank(self, piece: Fighter) -> tuple[int, ...]:
        """Rolled ties go to the higher dex."""
        return piece.rolled_initiative, piece.dex if piece.initiative is None else 0

    def start_turn(self, context: D20Context, piece: Fighter) -> None:
        state = context.state
        state.grants = [grant for grant in state.grants if grant.until != piece.name]
        piece.unready = piece.used_fast_maneuver = False
        refill_actions(context, piece)

    def end_turn(self, context: D20Context, piece: Fighter) -> None:
        piece.actions = 0

    def refresh(self, state: D20State, piece: Fighter) -> None:
        piece.actions = ACTIONS
        piece.unready = piece.reeling = piece.used_fast_maneuver = False

    def close_fight(self, context: D20Context) -> None:
        super().close_fight(context)
        for piece in context.state.pieces.values():
            piece.actions, piece.reeling = 0, False

    def pass_round(self, context: D20Context) -> None:
        super().pass_round(context)
        for piece in context.state.pieces.values():
            if any(held.name == "stunned" and not held.rounds for held in piece.conditions):
                piece.lose("stunned")
                context.say(f"{piece.name} is no longer stunned.", piece, style="note")

    def hurt(
        self,
        context: D20Context,
        piece: Fighter,
        amount: int,
        kind: str = "",
        source: Fighter | None = None,
    ) -> None:
        hurt(context, piece, amount, kind, source)

    def heal(self, context: D20Context, piece: Fighter, amount: int) -> None:
        heal(context, piece, amount)

    def rest(self, context: D20Context, pieces: Sequence[Fighter], kind: str) -> None:
        for piece in pieces:
            if context.state.options.harm == "hit_points":
                heal_fully(context, piece)
            elif piece.injuries:
                heal(context, piece, piece.injuries)
            end_conditions(context, piece, ENDED_BY_REST)
        pass_time_elsewhere(context, pieces)

    def react(self, context: D20Context, fact: Fact) -> None:
        match fact:
            case Damaged(piece=Fighter(hp=0) as piece) if (
                context.state.options.harm == "hit_points"
            ):
                fell(context.state, piece)

    def resume(self, context: D20Context, pending: AnyPending) -> None:
        match pending:
            case Striking():
                land(context, pending)
            case Doing():
                actions.complete(context, pending)
            case BreakingAway():
                engagements.break_away(context, pending)
            case ReactionAttack():
                if accepted(context, pending):
                    spend_hero_die(context, pending)
            case _:
                super().resume(context, pending)

    def lapsed(self, state: D20State, pending: AnyPending) -> bool:
        if not isinstance(pending, Opportunity | ReactionAttack):
            return False
        can_react = opportunity_attack if isinstance(pending, Opportunity) else reaction_choices
        piece, target = state.pieces[pending.piece], state.pieces[pending.other]
        return not can_react(D20Battlefield(state), piece, target)

    def opportunity_attack(self, context: D20Context, piece: Fighter, target: Fighter) -> None:
        battlefield = D20Battlefield(context.state)
        attack = plain_attack(battlefield, piece, target)
        assert attack is not None
        strike_now(context, piece, target, attack, "takes an attack of opportunity on")

    def read_answer(self, known: Known[D20State], question: Question, text: str) -> str:
        if question.kind == "opportunity" and fold(text) in ("trip", "disarm"):
            raise Illegal(
                f"An attack of opportunity is a plain attack, not a {text}. Say yes or no."
            )
        return super().read_answer(known, question, text)

    def setup_notes(self, state: D20State) -> list[str]:
        return unused_stats.setup_notes(state)

    def added(self, context: D20Context, piece: Fighter) -> None:
        if piece.hp == 0 and context.state.options.harm == "hit_points":
            fell(context.state, piece)
        super().added(context, piece)
        unused_stats.note_added(context, piece)

    def changed(self, context: D20Context, piece: Fighter, stat: str) -> None:
        unused_stats.note_changed(context, piece, stat)
        if stat == "initiative":
            super().changed(context, piece, stat)
        elif stat == "altitude":
            check_room(self, context.known, piece)
        elif stat == "hp" and piece.hp and piece.defeated:
            piece.lose("helpless")
        elif piece.defeated or (stat == "hp" and piece.hp == 0):
            fell(context.state, piece)
        elif stat == "conditions" and piece.has("injured"):
            piece.lose("injured")
            piece.injuries += 1
        elif stat == "conditions" and context.acting is piece:
            # A zone has just given the mover its newest condition. These two end a move.
            piece.reeling |= piece.conditions[-1].name in ("prone", "stunned")

    def removed(self, context: D20Context, piece: Fighter) -> None:
        forget(context.state, piece)

    def conceal(self, state: D20State, viewer: Viewer) -> None:
        seen = state.pieces.keys()
        state.grants = [grant for grant in state.grants if {grant.holder, grant.target} <= seen]
        super().conceal(state, viewer)

    def health(self, state: D20State, piece: Fighter) -> Health:
        return health(state, piece)

    def key_numbers(self, known: Known[D20State], piece: Fighter) -> list[str]:
        harm = [counted(piece.injuries, "injury", "injuries"), f"Toughness {piece.toughness:+}"]
        if known.state.options.harm == "hit_points":
            harm = super().key_numbers(known, piece)
        return [*harm, f"Defense {defense_of(D20Battlefield(known.state), piece).total}"]

    def token(self, known: Known[D20State], piece: Fighter, plain: Token) -> Token:
        return display.token(known, piece, plain)

    def overlay(self, known: Known[D20State]) -> Overlay:
        return display.overlay(known)

    def suggestions(self, known: Known[D20State], piece: Fighter) -> Iterable[Suggestion]:
        return suggestions(known, piece)

    def turn_left(self, known: Known[D20State], piece: Fighter) -> str:
        return counted(piece.actions, "action")

    def has_nothing_left(self, known: Known[D20State], piece: Fighter) -> bool:
        return not piece.actions and not fast_maneuver_targets(known.state, piece)

    def movement(self, known: Known[D20State], piece: Fighter) -> Sequence[Zone]:
        return display.movement(known, piece)

    def status(self, known: Known[D20State], piece: Fighter) -> list[str]:
        left = max(0, piece.opportunities - piece.opportunities_taken)
        defense = defense_of(D20Battlefield(known.state), piece).named("Defense")
        return [defense, f"Attacks of opportunity left this round: {left}"]
