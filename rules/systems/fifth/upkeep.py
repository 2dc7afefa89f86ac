"""Ending whatever has lost its cause: a spell with no concentration, a grapple with no grip."""

from rules.systems.fifth.battlefield import FifthBattlefield
from rules.systems.fifth.conditions import CONCENTRATING, READY, Held
from rules.systems.fifth.displacement import fall
from rules.systems.fifth.economy import has_turn
from rules.systems.fifth.harm import die
from rules.systems.fifth.light import dispel_light
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.state import FifthContext, FifthState
from rules.systems.fifth.statuses import DEADLY_EXHAUSTION, end, stop_concentrating
from rules.systems.fifth.zones import remove_zone, watch_zones
from rules.tactics.battlefield import visible_first
from rules.tactics.steps import Walk


def tidy(context: FifthContext) -> None:
    """Call after anything has happened."""
    end_lapsed(context)
    for name in context.state.active:
        count_movement(context.state, context.state.pieces[name])


def end_lapsed(context: FifthContext) -> None:
    """One ending can cause another, so it repeats."""
    state = context.state
    while True:
        told = len(context.events)
        _tidy_zones(context)
        troubled = (p for p in state.pieces.values() if p.conditions or p.altitude or p.drained)
        for piece in visible_first(troubled):
            _tidy_piece(context, piece)
        if len(context.events) == told:
            return


def count_movement(state: FifthState, piece: Combatant) -> None:
    left = round(piece.left_of(piece.best_speed), 1) if has_turn(state, piece) else 0
    piece.movement = min(99_999, int(left) if left % 1 == 0 else left)


def _tidy_zones(context: FifthContext) -> None:
    state = context.state
    for zone in list(state.spell_zones):
        source = state.pieces.get(zone.source or "")
        dropped = source and zone.deed.concentration and source.concentrating_on != zone.deed.name
        if dropped or not state.zone_tiles(zone.name):
            remove_zone(state, zone)
    if state.spell_zones:
        dispel_light(context)
        watch_zones(context)


def _tidy_piece(context: FifthContext, piece: Combatant) -> None:
    if piece.incapacitated or piece.has("raging"):
        stop_concentrating(context, piece)
    for held in list(piece.conditions):
        if _has_lapsed(context.state, piece, held):
            end(context, piece, held, quietly=held.name == "hindered")
        elif held.rule.marked_damage and piece.hp == 0:
            _free_mark(context.state, held)
    piece.hp = min(piece.hp, piece.full_hp)
    if not piece.dead and (piece.exhaustion >= DEADLY_EXHAUSTION or piece.full_hp == 0):
        die(context, piece)
    if (
        piece.altitude
        and piece.at
        and _falls(context.state, piece)
        and context.state.phase == "playing"
    ):
        fall(context, piece)


def _free_mark(state: FifthState, mark: Held) -> None:
    caster = state.pieces.get(mark.source or "")
    if caster and (cast := caster.held(CONCENTRATING)):
        cast.movable = True


def _falls(state: FifthState, piece: Combatant) -> bool:
    grapplers = (state.pieces.get(h.source or "") for h in piece.conditions if h.name == "grappled")
    if any(other and other.altitude and other.can_fly for other in grapplers):
        return False
    if not piece.dead and (piece.hover or piece.flagged("flying")):
        return False
    return piece.incapacitated or piece.has("prone") or not piece.flying_speed


def _has_lapsed(state: FifthState, piece: Combatant, held: Held) -> bool:
    if held.name in ("raging", "dodging", READY) and piece.incapacitated:
        return True
    if held.name == READY and held.magical and piece.concentrating_on != held.deed:
        return True
    if held.zone and not any(
        z.name == held.zone and piece.name in z.inside for z in state.spell_zones
    ):
        return True
    if (source := state.pieces.get(held.source or "")) is None:
        return False
    if held.concentration and source.concentrating_on != held.deed:
        return True
    if held.name != "grappled":
        return False
    dragging = any(isinstance(step, Walk) and step.piece == source.name for step in state.pending)
    held_fast = dragging or FifthBattlefield(state).within(source, piece, held.amount)
    return source.incapacitated or not held_fast


def drop_idle_concentration(state: FifthState) -> None:
    """A spell that is left with no target and no zone is over. Call when nothing is pending."""
    casters = [piece for piece in state.pieces.values() if piece.has(CONCENTRATING)]
    if not casters:
        return
    kept = {
        (h.source, h.deed) for p in state.pieces.values() for h in p.conditions if h.concentration
    }
    kept |= {(zone.source, zone.deed.name) for zone in state.spell_zones}
    for caster in casters:
        held = caster.held(CONCENTRATING)
        idle = held and not (held.amount or held.movable)
        if held and held.deed and idle and (caster.name, held.deed) not in kept:
            caster.drop(held)
