"""The skirmish system, as the core sees it."""

import math
from collections.abc import Collection, Iterable, Sequence

from pydantic import JsonValue

from rules.core.command import Offer
from rules.core.seats import Viewer
from rules.core.state import Question
from rules.core.system import Reaction
from rules.core.tally import Tally
from rules.core.turns import TurnSystem
from rules.core.view import Overlay, Token, Zone
from rules.geometry.cells import Cell, cell_name
from rules.refusals import Illegal, Unreadable
from rules.systems.skirmish import cards, display, phases
from rules.systems.skirmish.attacking import Attack, TakeCover
from rules.systems.skirmish.command_range import feet_centre_to_centre
from rules.systems.skirmish.field import bad_ground, feet_between
from rules.systems.skirmish.forming import shrink
from rules.systems.skirmish.marching import flee, march
from rules.systems.skirmish.moving import Charge, Move, Turn
from rules.systems.skirmish.obeying import obey
from rules.systems.skirmish.offers import offers
from rules.systems.skirmish.ordering import OTHER_ACTION_DCS, GiveOrder
from rules.systems.skirmish.rulings import SetCamp
from rules.systems.skirmish.shapes import BEHIND, CELL_FEET
from rules.systems.skirmish.sheet import Army, Conduct, Order, SkirmishOptions
from rules.systems.skirmish.state import (
    AnyFrame,
    Battle,
    BattlePlay,
    Fleeing,
    Marching,
    Obeying,
    Opportunity,
)
from rules.words import fold


class Skirmish(TurnSystem[Battle, Army]):
    id = "skirmish"
    summary = "Skirmish: armies with facing, formations and tactics"
    state_type = Battle
    piece_type = Army
    options_type = SkirmishOptions
    actions = (Move, Attack, GiveOrder, Turn, Charge, TakeCover, SetCamp)
    cell_feet = CELL_FEET
    terrain = cards.TERRAIN
    reactions = {
        "opportunity": Reaction("A free melee attack on a foe that leaves your threat"),
        "other-action": Reaction("The GM sets the DC of an Other Action", "ask"),
    }
    conditions = ("routing", "fled", "prone", "disarmed", "grappled", "sundered")
    bonus_stats = ("attack", "ac", "morale", "reflex", "dc", "speed")
    scenario_keys = ("camps",)

    def start_round(self, play: BattlePlay) -> None:
        """Lowest first. An army with no commander follows the last commander of its side."""
        armies = list(play.state.pieces.values())
        ranks: dict[str, tuple[float, int]] = {}
        last: dict[str, float] = {}
        for army in sorted(armies, key=lambda army: army.secret):
            if (result := self._initiative(play, army)) is not None:
                ranks[army.name] = result, 0
                if army.commander and not army.secret:
                    last[army.side] = max(result, last.get(army.side, result))
        armies.sort(key=lambda army: ranks.get(army.name, (last.get(army.side, -math.inf), 1)))
        play.state.order = [army.name for army in armies]

    def _initiative(self, play: BattlePlay, army: Army) -> int | None:
        if army.initiative is not None or army.out or not army.commander:
            return army.initiative
        _, total, roll = play.d20(Tally().plus(army.commander.soldier_ranks, "ranks"))
        play.say(f"{army.name}: initiative {total}", army, roll=roll, style="note")
        return total

    def give_turn(self, play: BattlePlay, piece: Army) -> None:
        if piece.name in play.state.done:
            so_far = piece.conduct
            piece.conduct = Conduct(snared=so_far.snared, lost=so_far.lost)
        super().give_turn(play, piece)

    def end_turn(self, play: BattlePlay, piece: Army) -> None:
        if piece.conduct.actions and (piece.has("routing") or piece.tactic == "retreat"):
            play.state.frames.append(Fleeing(piece=piece.name, moves=piece.conduct.actions))

    def end_round(self, play: BattlePlay) -> None:
        phases.resolve_round(play)

    def settle(self, play: BattlePlay) -> None:
        state = play.state
        for army in state.pieces.values():
            if not army.secret:
                state.camps.setdefault(fold(army.side), BEHIND[army.facing])
        super().settle(play)

    def resume(self, play: BattlePlay, frame: AnyFrame) -> None:
        match frame:
            case Marching():
                march(play, frame)
            case Fleeing():
                flee(play, frame)
            case Obeying():
                obey(play, frame)
            case Opportunity():
                phases.take_opportunity(play, frame)

    def lapsed(self, state: Battle, frame: AnyFrame) -> bool:
        if isinstance(frame, Opportunity):
            return phases.opportunity_strike(state, frame) is None
        return state.pieces[frame.piece].out

    def read_answer(self, known: Battle, question: Question, text: str) -> str:
        if question.kind != "other-action":
            return super().read_answer(known, question, text)
        if text.strip() not in map(str, OTHER_ACTION_DCS):
            raise Unreadable("The DC is a whole number from 10 to 30, like `/react 15`.")
        return text.strip()

    def cells(self, state: Battle, piece: Army) -> Sequence[Cell]:
        return piece.cells

    def objection(self, known: Battle, piece: Army) -> str | None:
        fault = bad_ground(known.board, piece.cells)
        return fault and f"{piece.name} does not fit at {cell_name(piece.corner)}: {fault}."

    def added(self, play: BattlePlay, piece: Army) -> None:
        if play.state.phase == "playing":
            self.enter_order(play.state, piece, len(play.state.order))

    def changed(self, play: BattlePlay, piece: Army, field: str) -> None:
        state, formation = play.state, piece.formation
        if field == "soldiers" and state.phase == "setup":
            piece.full_strength = piece.soldiers
        if field == "tactic":
            piece.adopt(Order(tactic=piece.tactic, round=state.round))
        elif field == "conditions" and piece.has("routing"):
            piece.adopt(Order())
        elif field == "soldiers" and state.round and piece.squares >= piece.squares_in(formation):
            shrink(piece)
        elif field in ("facing", "squares"):
            piece.body = piece.drawn_up()
        elif field in ("soldiers", "formation", "traits"):
            due = piece.density_in(formation), piece.squares_in(formation)
            if field != "traits" or due != (piece.density, piece.squares):
                piece.density, piece.squares = due
                piece.body = piece.drawn_up()

    def removed(self, play: BattlePlay, piece: Army) -> None:
        state = play.state
        state.pieces = _knowing_only(state.pieces)

    def conceal(self, known: Battle, viewer: Viewer) -> None:
        sides = {fold(army.side) for army in known.pieces.values()}
        known.pieces = _knowing_only(known.pieces)
        known.camps = {side: where for side, where in known.camps.items() if side in sides}
        known.snares = [
            snare
            for snare in known.snares
            if snare.side in viewer.sides or not (snare.hidden or snare.cell in known.board.fog)
        ]

    def token(self, known: Battle, piece: Army, plain: Token) -> Token:
        return display.token(known, piece, plain)

    def overlay(self, known: Battle) -> Overlay:
        return display.overlay(known)

    def offers(self, known: Battle, piece: Army) -> Iterable[Offer]:
        return offers(self, known, piece)

    def movement(self, known: Battle, piece: Army) -> Sequence[Zone]:
        return display.movement(known, piece)

    def measure(
        self, known: Battle, start: Cell | Army, end: Cell | Army
    ) -> tuple[str, dict[str, JsonValue]]:
        feet = feet_between(_ground(start), _ground(end))
        if not (isinstance(start, Army) and isinstance(end, Army)):
            return f"{feet} ft", {"feet": feet}
        centres = math.ceil(feet_centre_to_centre(start, end))
        return f"{feet} ft, and {centres} ft centre to centre", {"feet": feet, "centres": centres}

    def status(self, known: Battle, piece: Army) -> list[str]:
        return display.status(piece)

    def cards(self, known: Battle | None) -> dict[str, str]:
        return cards.CARDS


def _ground(end: Cell | Army) -> Collection[Cell]:
    if not isinstance(end, Army):
        return [end]
    if end.out:
        raise Illegal(f"{end.name} has left the field. Measure to a cell instead.")
    return end.cells


def _knowing_only(armies: dict[str, Army]) -> dict[str, Army]:
    """The armies, with no mention left of any that is not among them."""
    return {name: _without_strangers(army, armies.keys()) for name, army in armies.items()}


def _without_strangers(army: Army, names: Collection[str]) -> Army:
    order, aims = army.order, army.conduct.aims
    named = [*order.targets, *army.exposed_to, *(aim.target for aim in aims)]
    if all(name in names for name in [*named, order.ally or army.name]):
        return army
    targets = tuple(name for name in order.targets if name in names)
    ally = order.ally if order.ally in names else None
    return army.model_copy(
        update={
            "order": order.model_copy(update={"targets": targets, "ally": ally}),
            "conduct": army.conduct.model_copy(
                update={"aims": [aim for aim in aims if aim.target in names]}
            ),
            "exposed_to": [name for name in army.exposed_to if name in names],
        }
    )
