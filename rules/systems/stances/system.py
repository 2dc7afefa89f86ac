"""The stances system, as the core sees it."""

from collections.abc import Iterable, Sequence

from pydantic import JsonValue

from rules.core.command import Offer
from rules.core.seats import Viewer
from rules.core.system import Reaction
from rules.core.turns import TurnSystem
from rules.core.view import Overlay, Token, Zone
from rules.geometry.cells import Cell, cell_name
from rules.refusals import Illegal
from rules.systems.stances import cards, display, harm, panel, rounds
from rules.systems.stances.commands import COMMANDS
from rules.systems.stances.declaring import declare_unbidden
from rules.systems.stances.deeds import DEEDS
from rules.systems.stances.delaying import offer_to_cut_in
from rules.systems.stances.gear import check_arms, helm_relief
from rules.systems.stances.points import renew
from rules.systems.stances.routes import BLOCKING
from rules.systems.stances.scene import SQUARE_FEET, Scene
from rules.systems.stances.sheet import Combatant, StancesOptions
from rules.systems.stances.state import (
    AnyFrame,
    CuttingIn,
    Declaring,
    Doing,
    Fight,
    Losing,
    Resisting,
    Rolled,
    StancesState,
)
from rules.systems.stances.trials import with_hope
from rules.words import counted, fold


class Stances(TurnSystem[StancesState, Combatant]):
    id = "stances"
    cost_unit = "AP"
    summary = "Action points and stances for The One Ring"
    state_type = StancesState
    piece_type = Combatant
    options_type = StancesOptions
    actions = COMMANDS
    terrain = cards.TERRAIN
    reactions = {
        "hope": Reaction("Spend 1 Hope to turn a failure", "ask", spends=True),
        "knockback": Reaction("Halve a blow for 2 AP", "ask", spends=True),
        "protect": Reaction("Spend 1 Hope to take a blow for your ward", "ask", spends=True),
        "feint": Reaction("Feint at a foe just before it strikes you", "never", spends=True),
        "delay": Reaction("End a wait, and act before a foe does", "ask", spends=True),
        "ruling": Reaction("The GM's call on a trait or an intimidation", "ask"),
    }
    conditions = ("weary", "wounded", "dying", "prone")
    bonus_stats = ("attack", "parry", "protection", "ap")
    scenario_keys = ("weapons",)

    def start_round(self, play: Fight) -> None:
        rounds.open_round(play)

    def end_round(self, play: Fight) -> None:
        rounds.close_round(play)

    def before_turn(self, play: Fight, block: Sequence[Combatant]) -> None:
        offer_to_cut_in(play, block)

    def start_turn(self, play: Fight, piece: Combatant) -> None:
        rounds.open_turn(play, piece)

    def end_turn(self, play: Fight, piece: Combatant) -> None:
        rounds.close_turn(play, piece)

    def settle(self, play: Fight) -> None:
        state = play.state
        rounds.forget_the_absent(state)
        super().settle(play)
        # Nobody waits for a hero whose round was over before their turn came.
        while not state.frames and (
            idle := [
                piece
                for piece in state.standing(tuple(state.active))
                if piece.spent.closed_by and not piece.spent.turn_start
            ]
        ):
            self.end(play, idle)
            super().settle(play)

    def resume(self, play: Fight, frame: AnyFrame) -> None:
        piece = play.state.pieces[frame.piece]
        match frame:
            case Doing(stage=""):
                DEEDS[frame.intent.deed].perform(play, piece, frame.intent)
            case Doing():
                DEEDS[frame.intent.deed].proceed(play, piece, frame)
            case Rolled(intent=intent):
                result = with_hope(play, piece, frame.result, frame.answer, intent.skill)
                if intent.skill and result.success:
                    piece.last_success = intent.skill
                DEEDS[intent.deed].rolled(play, piece, intent, result, frame.stage)
            case Declaring():
                declare_unbidden(play, piece, frame)
            case Losing():
                harm.suffer(play, piece, frame)
            case Resisting():
                harm.resist(play, piece, frame)
            case CuttingIn():
                self._end_wait(play, piece, frame)

    def _end_wait(self, play: Fight, hero: Combatant, frame: CuttingIn) -> None:
        if frame.answer != "yes" or hero.secret:
            play.say(f"{hero.name} waits on.", hero, style="note")
            return
        play.state.lift("delaying", hero)
        play.say(f"{hero.name} cuts in before {frame.other}.", hero, play.state.pieces[frame.other])
        self.cut_in(play, hero)
        hero.spent.put_off = False
        hero.spent.turn_start = hero.spent.cutting_in = True

    def lapsed(self, state: StancesState, frame: AnyFrame) -> bool:
        targets = frame.intent.targets if isinstance(frame, Doing | Rolled) else ()
        return state.pieces[frame.piece].out or bool(targets and not state.standing(targets))

    def may_share(self, state: StancesState, piece: Combatant, other: Combatant) -> bool:
        return piece.felled or other.felled

    def objection(self, known: StancesState, piece: Combatant) -> str | None:
        kind = known.board.ground(piece.cell).kind
        where = cell_name(piece.cell)
        return f"{piece.name} cannot stand at {where} ({kind})." if kind in BLOCKING else None

    def added(self, play: Fight, piece: Combatant) -> None:
        state = play.state
        check_arms(state, piece)
        renew(state, piece)
        if state.phase == "playing":
            own = rounds.rank(state, piece)
            ahead = (rounds.rank(state, state.pieces[name]) <= own for name in state.order)
            index = max((place for place, before in enumerate(ahead, 1) if before), default=0)
            self.enter_order(state, piece, index)

    def changed(self, play: Fight, piece: Combatant, field: str) -> None:
        if field == "weapon":
            check_arms(play.state, piece)
        elif field == "encumbrance":
            piece.fatigue = max(0, piece.encumbrance - helm_relief(piece))
        elif field == "at":
            piece.absence = None
        if play.state.phase == "setup":
            renew(play.state, piece)

    def removed(self, play: Fight, piece: Combatant) -> None:
        rounds.forget_the_absent(play.state)
        for frame in play.state.frames:
            # A blow lands on the ward after all, when the protector who was asked is gone.
            if frame.question and frame.question.piece == piece.name:
                frame.question = None

    def conceal(self, known: StancesState, viewer: Viewer) -> None:
        known.pieces = {name: piece.glimpsed() for name, piece in known.pieces.items()}
        seen = known.pieces.keys()
        # A scenario's weapon would tell of the unseen piece that bears it.
        borne = {fold(item) for piece in known.pieces.values() for item in piece.belongings}
        known.weapons = [weapon for weapon in known.weapons if fold(weapon.name) in borne]
        known.effects = [effect for effect in known.effects if effect.names <= seen]
        known.awaited = [name for name in known.awaited if name in seen]
        known.promised = {name: each for name, each in known.promised.items() if name in seen}
        known.begun = {
            name: begun
            for name, begun in known.begun.items()
            if {name, *begun.intent.targets} <= seen
        }
        known.frames = [
            frame
            for frame in known.frames
            if not frame.question or frame.question.piece in seen
            if not isinstance(frame, Doing | Rolled | Declaring) or {*frame.intent.targets} <= seen
        ]

    def token(self, known: StancesState, piece: Combatant, plain: Token) -> Token:
        return display.token(known, piece, plain)

    def overlay(self, known: StancesState) -> Overlay:
        return display.overlay(known)

    def offers(self, known: StancesState, piece: Combatant) -> Iterable[Offer]:
        return panel.offers(known, piece)

    def movement(self, known: StancesState, piece: Combatant) -> Sequence[Zone]:
        return display.movement(known, piece)

    def measure(
        self, known: StancesState, start: Cell | Combatant, end: Cell | Combatant
    ) -> tuple[str, dict[str, JsonValue]]:
        a, b, scene = _place(start), _place(end), Scene(known)
        squares = scene.squares(a, b)
        feet = squares * SQUARE_FEET
        stances = "" if known.board.walled_off(a, b) else display.stances_reaching(squares)
        reach = f"in reach from {stances}" if stances else "out of close reach"
        line = "a clear line" if scene.clear_line(a, b) else "no line of sight"
        text = f"{feet} ft ({counted(squares, 'square')}), {reach}, with {line}"
        return text, {"feet": feet, "squares": squares}

    def status(self, known: StancesState, piece: Combatant) -> list[str]:
        return panel.status(known, piece)

    def cards(self, known: StancesState | None) -> dict[str, str]:
        return cards.CARDS


def _place(end: Cell | Combatant) -> Cell:
    if not isinstance(end, Combatant):
        return end
    if end.at is None:
        raise Illegal(f"{end.name} has left the field. Measure to a square instead.")
    return end.at
