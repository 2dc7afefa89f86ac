"""The stances system, as the engine sees it."""

from collections.abc import Iterable, Sequence

from rules.commands.command import Suggestion
from rules.engine.system import Measurement
from rules.geometry.cells import CELL_FEET, Cell, cell_name
from rules.refusals import Illegal
from rules.ruleset import Reaction
from rules.state.seats import Viewer
from rules.systems.stances import display, harm, rounds, suggestions
from rules.systems.stances.battlefield import StancesBattlefield
from rules.systems.stances.commands import COMMANDS
from rules.systems.stances.declaration import declare_pending
from rules.systems.stances.delay import interrupt, offer_to_cut_in, resume_turn, unpause
from rules.systems.stances.gear import check_arms, helm_relief
from rules.systems.stances.help import TERRAIN, TOPICS
from rules.systems.stances.movement import StancesWalker
from rules.systems.stances.piece import Combatant, StancesOptions
from rules.systems.stances.points import renew
from rules.systems.stances.registry import ACTIONS
from rules.systems.stances.state import (
    AnyPending,
    CuttingIn,
    Declaring,
    Doing,
    Losing,
    Resisting,
    Rolled,
    StancesContext,
    StancesState,
    StancesWalk,
)
from rules.systems.stances.trials import with_hope
from rules.tactics.initiative import TurnSystem
from rules.tactics.rest import end_conditions, heal_fully, pass_time_elsewhere
from rules.view.model import Overlay, Token, Zone
from rules.visibility.known import Known
from rules.words import counted, fold


class Stances(TurnSystem[StancesState, Combatant]):
    id = "stances"
    cost_unit = "AP"
    summary = "Action points and stances for The One Ring"
    state_type = StancesState
    piece_type = Combatant
    options_type = StancesOptions
    actions = COMMANDS
    terrain = TERRAIN
    topics = TOPICS
    reactions = {
        "hope": Reaction("Spend 1 Hope to turn a failure", "auto", spends=True),
        "knockback": Reaction("Halve a blow for 2 AP", "auto", spends=True),
        "protect": Reaction("Spend 1 Hope to take a blow for your ward", "auto", spends=True),
        "feint": Reaction("Feint at a foe just before it strikes you", "never", spends=True),
        "delay": Reaction(
            "End a wait, and act before a foe does", "ask", spends=True, advised=True
        ),
        "ruling": Reaction("The GM's call on a trait or an intimidation", "ask"),
    }
    conditions = ("weary", "wounded", "dying", "prone")
    rests = {"full": "Endurance comes back, and Weary and prone end. Wounds and lost Hope stay"}
    bonus_stats = ("attack", "parry", "protection", "ap")
    dice_stats = ("attack", "protection")
    scenario_keys = ("weapons",)

    def start_round(self, context: StancesContext) -> None:
        rounds.open_round(context)

    def end_round(self, context: StancesContext) -> None:
        rounds.close_round(context)

    def close_fight(self, context: StancesContext) -> None:
        super().close_fight(context)
        rounds.close_fight(context.state)

    def before_turn(self, context: StancesContext, block: Sequence[Combatant]) -> None:
        offer_to_cut_in(context, block)

    def is_cutting_in(self, state: StancesState) -> bool:
        started = {*state.done, *state.active}
        return any(foe.name not in started for foe in state.standing(tuple(state.awaited)))

    def start_turn(self, context: StancesContext, piece: Combatant) -> None:
        rounds.open_turn(context, piece)

    def end_turn(self, context: StancesContext, piece: Combatant) -> None:
        rounds.close_turn(context, piece)

    def give_turn(self, context: StancesContext, piece: Combatant) -> None:
        if not piece.secret:
            # The GM's ruling ends an interrupted turn along with the one under way.
            unpause(context.state)
            context.state.held = {}
        super().give_turn(context, piece)

    def settle(self, context: StancesContext) -> None:
        state = context.state
        rounds.forget_the_absent(state)
        resume_turn(context)
        super().settle(context)
        # Skip the turn of a hero who can do nothing more in this round.
        while not state.pending and (
            idle := [
                piece
                for piece in state.standing(tuple(state.active))
                if piece.spent.closed_by and not piece.spent.turn_start
            ]
        ):
            self.end(context, idle)
            resume_turn(context)
            super().settle(context)

    def hurt(
        self,
        context: StancesContext,
        piece: Combatant,
        amount: int,
        kind: str = "",
        source: Combatant | None = None,
    ) -> None:
        harm.hurt(context, piece, amount, kind, source)

    def heal(self, context: StancesContext, piece: Combatant, amount: int) -> None:
        harm.heal(context, piece, amount)

    def rest(self, context: StancesContext, pieces: Sequence[Combatant], kind: str) -> None:
        for piece in pieces:
            end_conditions(context, piece, ("weary", "prone"))
            heal_fully(context, piece)
        pass_time_elsewhere(context, pieces)

    def resume(self, context: StancesContext, pending: AnyPending) -> None:
        piece = context.state.pieces[pending.piece]
        match pending:
            case StancesWalk():
                StancesWalker(context, pending, ACTIONS[pending.intent.action]).run()
            case Doing(stage=""):
                ACTIONS[pending.intent.action].perform(context, piece, pending.intent)
            case Doing():
                ACTIONS[pending.intent.action].proceed(context, piece, pending)
            case Rolled(intent=intent):
                result = with_hope(context, piece, pending.result, pending.answer, intent.skill)
                if intent.skill and result.success:
                    piece.last_success = intent.skill
                ACTIONS[intent.action].rolled(context, piece, intent, result, pending.stage)
            case Declaring():
                declare_pending(context, piece, pending)
            case Losing():
                harm.suffer(context, piece, pending)
            case Resisting():
                harm.resist(context, piece, pending)
            case CuttingIn():
                self._end_wait(context, piece, pending)

    def _end_wait(self, context: StancesContext, hero: Combatant, pending: CuttingIn) -> None:
        if pending.answer != "yes" or hero.secret:
            context.say(f"{hero.name} waits on.", hero, style="note")
            return
        context.state.lift("delaying", hero)
        foe = context.state.pieces[pending.other]
        context.say(f"{hero.name} cuts in before {foe.name}.", hero, foe)
        if foe.name in context.state.active:
            interrupt(context.state, foe)
        self.cut_in(context, hero)
        hero.spent.put_off = False
        hero.spent.turn_start = hero.spent.cutting_in = True

    def lapsed(self, state: StancesState, pending: AnyPending) -> bool:
        if isinstance(pending, StancesWalk):
            # The walker ends a fallen piece's move itself, and reports where.
            return state.pieces[pending.piece].at is None
        targets = pending.intent.targets if isinstance(pending, Doing | Rolled) else ()
        return state.pieces[pending.piece].defeated or bool(targets and not state.standing(targets))

    def may_share(self, state: StancesState, piece: Combatant, other: Combatant) -> bool:
        return piece.felled or other.felled

    def ground_objection(self, state: StancesState, piece: Combatant) -> str | None:
        reason = StancesBattlefield(state).space.bad_terrain(piece.stand)
        return reason and f"{piece.name} cannot stand at {cell_name(piece.cell)}: {reason}."

    def added(self, context: StancesContext, piece: Combatant) -> None:
        state = context.state
        check_arms(state, piece)
        renew(state, piece)
        if state.phase == "playing":
            own = rounds.rank(state, piece)
            ahead = (rounds.rank(state, state.pieces[name]) <= own for name in state.order)
            index = max((place for place, before in enumerate(ahead, 1) if before), default=0)
            self.enter_order(state, piece, index)

    def carried_over(self, state: StancesState, piece: Combatant, earlier: StancesState) -> None:
        """What it had dropped lies at its feet."""
        lacking = set(map(fold, piece.belongings)) - state.armoury.keys()
        state.weapons = [*state.weapons, *(w for w in earlier.weapons if fold(w.name) in lacking)]
        piece.dropped = [thing.model_copy(update={"at": piece.cell}) for thing in piece.dropped]
        piece.absence = None

    def changed(self, context: StancesContext, piece: Combatant, stat: str) -> None:
        if stat == "weapon":
            check_arms(context.state, piece)
        elif stat == "encumbrance":
            piece.fatigue = max(0, piece.encumbrance - helm_relief(piece))
        elif stat == "at":
            piece.absence = None
        if context.state.phase == "setup":
            renew(context.state, piece)

    def removed(self, context: StancesContext, piece: Combatant) -> None:
        rounds.forget_the_absent(context.state)
        for pending in context.state.pending:
            # If a protector is removed while being asked, the blow lands on the ward.
            if pending.question and pending.question.piece == piece.name:
                pending.question = None

    def conceal(self, state: StancesState, viewer: Viewer) -> None:
        state.pieces = {name: piece.glimpsed() for name, piece in state.pieces.items()}
        seen = state.pieces.keys()
        # A scenario's weapon would give away the secret piece that carries it.
        borne = {fold(item) for piece in state.pieces.values() for item in piece.belongings}
        state.weapons = [weapon for weapon in state.weapons if fold(weapon.name) in borne]
        state.effects = [effect for effect in state.effects if effect.names <= seen]
        state.awaited = [name for name in state.awaited if name in seen]
        state.promised = {name: each for name, each in state.promised.items() if name in seen}
        state.held = {
            name: each for name, each in state.held.items() if {name, *each.targets} <= seen
        }
        state.begun = {
            name: begun
            for name, begun in state.begun.items()
            if {name, *begun.intent.targets} <= seen
        }
        state.pending = [
            pending
            for pending in state.pending
            if not pending.question or pending.question.piece in seen
            if not isinstance(pending, Doing | Rolled | Declaring | StancesWalk)
            or {*pending.intent.targets} <= seen
        ]

    def key_numbers(self, known: Known[StancesState], piece: Combatant) -> list[str]:
        spirit = f"{piece.hope} Hope" if piece.hero else f"{piece.hate} Hate"
        return [f"{piece.endurance} of {piece.pool.full} Endurance", spirit]

    def token(self, known: Known[StancesState], piece: Combatant, plain: Token) -> Token:
        return display.token(known.state, piece, plain)

    def overlay(self, known: Known[StancesState]) -> Overlay:
        return display.overlay(known.state)

    def suggestions(self, known: Known[StancesState], piece: Combatant) -> Iterable[Suggestion]:
        return suggestions.suggestions(known, piece)

    def turn_left(self, known: Known[StancesState], piece: Combatant) -> str:
        return f"{piece.ap} AP"

    def has_nothing_left(self, known: Known[StancesState], piece: Combatant) -> bool:
        """A hero can still strain, or change stance."""
        return piece.ap <= 0 and not piece.hero

    def movement(self, known: Known[StancesState], piece: Combatant) -> Sequence[Zone]:
        return display.movement(known, piece)

    def measure(
        self, known: Known[StancesState], start: Cell | Combatant, end: Cell | Combatant
    ) -> Measurement:
        a, b, battlefield = _place(start), _place(end), StancesBattlefield(known.state)
        squares = battlefield.squares(a, b)
        feet = squares * CELL_FEET
        stances = "" if known.board.walled_off(a, b) else display.stances_reaching(squares)
        reach = f"in reach from {stances}" if stances else "out of close reach"
        line = "a clear line" if battlefield.clear_line(a, b) else "no line of sight"
        text = f"{feet} ft ({counted(squares, 'square')}), {reach}, with {line}"
        return text, {"feet": feet, "squares": squares}

    def status(self, known: Known[StancesState], piece: Combatant) -> list[str]:
        return suggestions.status(known, piece)


def _place(end: Cell | Combatant) -> Cell:
    if not isinstance(end, Combatant):
        return end
    if end.at is None:
        raise Illegal(f"{end.name} is off the board. Measure to a square instead.")
    return end.at
