"""Which pieces the bot plays at this moment, and in what style."""

from bot.table.encounter import Encounter
from rules.state.pieces import Piece
from rules.state.position import Question
from rules.systems import autoplayer_for
from rules.tactics.autoplay.player import Autoplayer
from rules.tactics.autoplay.styles import StyleName
from rules.tactics.hidden_turns import in_unexplored_ground


def autoplayer(encounter: Encounter) -> Autoplayer:
    """Unless it has a style, a hidden piece of the GM's lies in wait until it sees a foe."""
    styles: dict[str, StyleName] = {}
    for piece in encounter.state.pieces.values():
        setting = encounter.seating.autoplay.setting(piece)
        if setting != "on" and setting != "off":
            styles[piece.name] = setting
        elif piece.hidden and _is_gms(encounter, piece):
            styles[piece.name] = "guard"
    return autoplayer_for(encounter.system, styles)


def _is_gms(encounter: Encounter, piece: Piece) -> bool:
    return encounter.system.seats.has_party and not piece.in_party


def is_asleep(encounter: Encounter, piece: Piece) -> bool:
    """Whether it is the GM's, and the party has yet to come upon it."""
    if not (piece.fogged and _is_gms(encounter, piece)):
        return False
    return piece.uninvolved or in_unexplored_ground(encounter.state, piece)


def asked_by(encounter: Encounter, piece: Piece) -> str | None:
    """The seat that has asked the bot to play the piece's present turn, if any."""
    current = encounter.seating.autoplay.current
    if current is None or current.turn != encounter.state.turn:
        return None
    return current.pieces.get(piece.name) or current.sides.get(piece.side)


def is_handed_over(encounter: Encounter, piece: Piece) -> bool:
    """By the GM, or by its player while they are away."""
    seating = encounter.seating
    away = piece.owner in seating.away and piece.owner in seating.autoplay.players
    return away or seating.autoplay.setting(piece) != "off"


def _is_running(encounter: Encounter) -> bool:
    state, seating = encounter.state, encounter.seating
    fighting = state.phase == "playing" and not (state.exploring or state.outcome)
    return seating.autoplay.in_use and fighting and not seating.paused


def plays_turn(encounter: Encounter, piece: Piece) -> bool:
    """Whether the bot plays this active piece's turn. A queued turn comes first."""
    if not _is_running(encounter):
        return False
    if asked_by(encounter, piece):
        return True
    hold = encounter.seating.autoplay.hold
    if hold and hold.turn == encounter.state.turn:
        return False
    return is_handed_over(encounter, piece) and not _has_queued_turn(encounter, piece)


def _has_queued_turn(encounter: Encounter, piece: Piece) -> bool:
    seating, turn = encounter.seating, encounter.state.turn
    seats = [piece.owner] if piece.owner else seating.gms
    return any(
        queued.seat in seats and queued.piece in (None, piece.name)
        for queued in seating.queued
        if not queued.failed and queued.turn != turn
        if queued.begun in (None, (seating.epoch, turn))
    )


def answers(encounter: Encounter, question: Question) -> bool:
    """Whether the bot answers it. A ruling is always left to the GM."""
    if question.for_gm or not _is_running(encounter):
        return False
    piece, hold = encounter.state.pieces[question.piece], encounter.seating.autoplay.hold
    if asked_by(encounter, piece):
        return True
    return is_handed_over(encounter, piece) and not (hold and question.number <= hold.question)
