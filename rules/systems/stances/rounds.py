"""The edges of rounds and turns: who acts when, and what renews or ends."""

from rules.systems.stances.defences import review_ward
from rules.systems.stances.delay import charge_for_waiting
from rules.systems.stances.piece import Combatant
from rules.systems.stances.points import renew
from rules.systems.stances.state import Declaring, StancesContext, StancesState
from rules.systems.stances.tables import STANCES
from rules.tactics.battlefield import visible, visible_first
from rules.tactics.durations import count_down
from rules.words import fold


def rank(state: StancesState, piece: Combatant) -> tuple[int, ...]:
    """Lowest first: by side, then heroes by stance and Wits, then adversaries."""
    sides, first = state.side_order, fold(state.options.first_side or "")
    side = sides.index(piece.side) if piece.side in sides else len(sides)
    own = (STANCES.index(piece.stance), -piece.wits) if piece.hero else (len(STANCES), 0)
    return fold(piece.side) != first, side, *own, -(piece.initiative or 0)


def open_round(context: StancesContext) -> None:
    state = context.state
    pieces = list(state.pieces.values())
    # A side takes its place when it is first seen, so that a hidden piece cannot change the order.
    seen = (piece.side for piece in visible(pieces))
    state.side_order = list(dict.fromkeys([*state.side_order, *seen]))
    state.order = [piece.name for piece in sorted(pieces, key=lambda piece: rank(state, piece))]
    state.stirred, state.awaited, state.held = False, [], {}
    for piece in pieces:
        renew(state, piece)
        if piece.at is None and piece.absence and piece.absence.shoots == state.round:
            context.say(f"{piece.name} may rejoin the fight.", piece, style="note")
    promised = state.standing(tuple(name for name in state.order if name in state.promised))
    for hero in reversed(visible_first(promised)):
        state.pending.append(Declaring(piece=hero.name, intent=state.promised[hero.name]))
    state.promised = {}


def close_round(context: StancesContext) -> None:
    state = context.state
    state.effects = [e for e in state.effects if e.until is None or e.until > state.round]
    for piece in state.pieces.values():
        if piece.spent.put_off:
            count_down(context, piece, "end")


def close_fight(state: StancesState) -> None:
    """Wounds, broken gear and dropped items last. A hero who escaped may rejoin at once."""
    for piece in state.pieces.values():
        piece.borrowed = piece.lost_dice = 0
        piece.knocked_back = False
        if piece.absence:
            piece.absence = piece.absence.model_copy(update={"shoots": 1, "fights": 1})


def open_turn(context: StancesContext, piece: Combatant) -> None:
    state = context.state
    if piece.spent.turn:
        # Only the GM can give a second turn in a round, and it is a whole one.
        renew(state, piece)
    piece.spent.turn = True
    state.effects = [effect for effect in state.effects if effect.until_turn_of != piece.name]
    review_ward(context, piece)
    if begun := state.begun.pop(piece.name, None):
        state.pending.append(
            Declaring(piece=piece.name, intent=begun.intent, carried=begun.carried)
        )


def close_turn(context: StancesContext, piece: Combatant) -> None:
    piece.spent.cutting_in = False
    if piece.takes_turns:
        charge_for_waiting(context, piece)


def forget_the_absent(state: StancesState) -> None:
    """Drops the effects and unfinished actions of pieces that have fallen, fled or been removed."""
    present = {name for name, piece in state.pieces.items() if not piece.defeated}
    for piece in state.pieces.values():
        if piece.felled:
            piece.lose("weary")
    state.effects = [effect for effect in state.effects if effect.names <= present]
    state.begun = {name: begun for name, begun in state.begun.items() if name in present}
    state.promised = {name: each for name, each in state.promised.items() if name in present}
    state.held = {name: each for name, each in state.held.items() if name in present}
