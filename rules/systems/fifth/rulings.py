"""Keeping a piece consistent when the GM adds it, changes it or removes it."""

from rules.systems.fifth.battlefield import FifthBattlefield
from rules.systems.fifth.conditions import Held, with_implied
from rules.systems.fifth.harm import DEATH_SAVES, die, fall_unconscious, revive, wake
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.state import FifthContext
from rules.systems.fifth.statuses import DEADLY_EXHAUSTION, end
from rules.systems.fifth.zones import remove_zone


def admit(context: FifthContext, piece: Combatant) -> None:
    """A piece from an earlier encounter may have conditions whose sources are not in this one."""
    _raise_maximums(piece)
    _match_exhaustion(piece)
    if piece.dead or (piece.hp == 0 and not piece.in_party):
        piece.hp, piece.dead = 0, True
    piece.died_in = None
    for held in piece.conditions:
        if held.source and held.source not in context.state.pieces:
            _cut_loose(piece, held)


def _cut_loose(piece: Combatant, held: Held) -> None:
    held.source = None
    if held.concentration or held.name == "grappled":
        piece.drop(held)


def _raise_maximums(piece: Combatant) -> None:
    piece.max_hp = min(9999, piece.max_hp + max(0, piece.hp - piece.full_hp))
    most = [*piece.max_slots, *[0] * (len(piece.slots) - len(piece.max_slots))]
    piece.max_slots = [*map(max, piece.slots, most), *most[len(piece.slots) :]]


def _match_exhaustion(piece: Combatant) -> None:
    if piece.exhaustion:
        piece.gain("exhaustion")
    else:
        piece.lose("exhaustion")


def follow_change(context: FifthContext, piece: Combatant, stat: str) -> None:
    if stat == "conditions":
        _adopt_conditions(context, piece)
    elif stat == "exhaustion":
        _match_exhaustion(piece)
    elif stat == "movement":
        piece.moved = piece.best_speed * (1 + piece.dashes) - piece.movement
    elif stat == "max_hp":
        piece.hp = min(piece.hp, piece.full_hp)
    elif stat in ("hp", "slots"):
        _raise_maximums(piece)
    if (stat == "dead" and piece.dead) or piece.death_failures >= DEATH_SAVES:
        die(context, piece)
    elif (stat == "dead" and piece.hp == 0) or (stat == "hp" and piece.hp and piece.dead):
        piece.dead = True
        piece.hp *= revive(context, piece)
    elif stat == "hp" and piece.hp:
        if piece.has("stable") or piece.death_failures or piece.death_successes:
            wake(piece)
    elif stat == "hp" and not piece.dead:
        (fall_unconscious if piece.in_party else die)(context, piece)


def _adopt_conditions(context: FifthContext, piece: Combatant) -> None:
    """The GM's commands and zones give plain conditions, which become `Held` ones here."""
    plain = [each for each in piece.conditions if type(each) is not Held]
    adopted = [Held(**each.model_dump()) for each in plain]
    piece.conditions = [*(each for each in piece.conditions if type(each) is Held), *adopted]
    for condition in adopted:
        source = context.state.pieces.get(condition.source or "")
        if condition.name == "exhaustion":
            piece.exhaustion = condition.amount or min(DEADLY_EXHAUSTION, piece.exhaustion + 1)
            context.say(f"{piece.name} has exhaustion {piece.exhaustion}.", piece, style="note")
        if source:
            context.say(f"{source.name} is the cause of it.", piece, source, style="note")
        if source and condition.name == "grappled":
            condition.amount = FifthBattlefield(context.state).reach(source)
        if condition.save:
            text = f"{piece.name} tries a {condition.save.ability} save as each of its turns ends."
            context.say(text, piece, style="note")
        if "prone" in with_implied(condition.name):
            piece.gain("prone")
        if condition.name in piece.immune:
            context.whisper(
                f"{piece.name}'s sheet says that it is immune to being {condition.name}."
            )
    if not piece.has("exhaustion"):
        piece.exhaustion = 0


def forget(context: FifthContext, gone: Combatant) -> None:
    """What a removed piece kept up ends with it."""
    state = context.state
    state.disengage(gone.name)
    for piece in state.pieces.values():
        for held in [held for held in piece.conditions if held.source == gone.name]:
            held.source = None
            if held.concentration or held.name == "grappled":
                end(context, piece, held)
    for zone in [zone for zone in state.spell_zones if zone.source == gone.name]:
        zone.source = None
        if zone.deed.concentration:
            remove_zone(state, zone)
