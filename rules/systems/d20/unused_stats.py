"""Telling people that hit points and damage do nothing while `harm` is `toughness`."""

from rules.systems.d20.piece import Fighter
from rules.systems.d20.state import D20Context, D20State

HIT_POINT_STATS = ("hp", "max_hp", "damage", "attacks")
NOTICE = (
    "Hit points and damage dice are not used in this encounter: a hit rolls `effect` against "
    "`toughness` instead. To use them, the GM can send `/gm option harm hit_points`."
)


def has_hit_point_stats(piece: Fighter) -> bool:
    own_damage = piece.damage != Fighter.model_fields["damage"].default
    has_pool = piece.hp is not None or piece.max_hp is not None
    return has_pool or own_damage or any(attack.damage for attack in piece.attacks)


def setup_notes(state: D20State) -> list[str]:
    unused = state.options.harm == "toughness"
    return [NOTICE] if unused and any(map(has_hit_point_stats, state.pieces.values())) else []


def note_added(context: D20Context, piece: Fighter) -> None:
    # The character form always gives `damage`, so for a joining piece the default does not count.
    typed_damage = "damage" in piece.model_fields_set and piece.owner != context.seat.id
    if typed_damage or has_hit_point_stats(piece):
        _tell_once(context, piece)


def note_changed(context: D20Context, piece: Fighter, stat: str) -> None:
    given = any(a.damage for a in piece.attacks) if stat == "attacks" else stat in HIT_POINT_STATS
    if given and getattr(piece, stat) is not None:
        _tell_once(context, piece)


def _tell_once(context: D20Context, piece: Fighter) -> None:
    if context.state.options.harm != "toughness" or any(e.text == NOTICE for e in context.events):
        return
    if context.seat.gm:
        context.whisper(NOTICE)
    else:
        # Only a command's sender gets a private reply, so the channel is how to reach the GM too.
        context.say(NOTICE, piece, style="note")
