"""Taking the names of unknown pieces, and the ground under the fog, out of what a player knows."""

from rules.systems.fifth.conditions import Held
from rules.systems.fifth.effects import Deed
from rules.systems.fifth.offers import OCCASIONS, is_secret_offer
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.state import AnyPending, FifthState, Offer, Saving, SpellZone
from rules.tactics.state import present_pairs

# What a zone shows of itself. Its DC, dice and bonus are on its maker's sheet.
EVIDENT = ("name", "zone", "area", "level", "concentration")
SOME_REACTION = "reaction"


def conceal(state: FifthState) -> None:
    """The state is a shallow copy that has lost its secret pieces."""
    state.pieces = {name: _concealed(state, piece) for name, piece in state.pieces.items()}
    state.engagements = present_pairs(state, state.engagements)
    state.pending = [_concealed_step(state, step) for step in state.pending]
    fog = state.board.fog
    if state.burst and fog:
        cells = tuple(cell for cell in state.burst.cells if cell not in fog)
        state.burst = state.burst.model_copy(update={"cells": cells})
    seen = (zone for zone in state.spell_zones if state.zone_tiles(zone.name))
    state.spell_zones = [_concealed_zone(state, zone) for zone in seen]


def _concealed(state: FifthState, piece: Combatant) -> Combatant:
    def is_known(held: Held) -> bool:
        return held.source is None or held.source in state.pieces

    # Whether a monster's breath has recharged is the GM's secret, and its orders name its spells.
    spent = piece.spent if piece.in_party else {}
    orders = {k: v for k, v in piece.orders.items() if piece.in_party or k not in OCCASIONS}
    unchanged = (spent, orders) == (piece.spent, piece.orders) and not piece.immune_to
    if unchanged and all(map(is_known, piece.conditions)):
        return piece
    held = [h if is_known(h) else h.model_copy(update={"source": None}) for h in piece.conditions]
    immune_to = [each for each in piece.immune_to if each.rpartition("/")[0] in state.pieces]
    changes = {"conditions": held, "immune_to": immune_to, "spent": spent, "orders": orders}
    return piece.model_copy(update=changes)


def _concealed_step(state: FifthState, step: AnyPending) -> AnyPending:
    """Which reaction a GM's piece is weighing, and what a save is to avoid, are on its sheet."""
    if isinstance(step, Saving):
        return step.model_copy(update={"effects": ()})
    if isinstance(step, Offer) and is_secret_offer(state, step):
        question = step.question and step.question.model_copy(update={"kind": SOME_REACTION})
        return step.model_copy(update={"kind": SOME_REACTION, "question": question})
    return step


def _concealed_zone(state: FifthState, zone: SpellZone) -> SpellZone:
    source = state.pieces.get(zone.source or "")
    plain = Deed(**{field: getattr(zone.deed, field) for field in EVIDENT})
    return SpellZone(
        name=zone.name,
        source=source.name if source else None,
        deed=zone.deed if source and source.in_party else plain,
        fringe=tuple(cell for cell in zone.fringe if cell not in state.board.fog),
        levels=zone.levels,
        spared=[name for name in zone.spared if name in state.pieces],
        at=zone.at if source else None,
        inside=[name for name in zone.inside if name in state.pieces],
    )
