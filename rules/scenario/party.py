"""Bringing the players' pieces from one encounter into the next."""

from collections.abc import Sequence

from rules.dice.source import NoDice
from rules.engine.context import ActionContext, AnyContext
from rules.refusals import Illegal
from rules.scenario.arrival import arrival_place
from rules.scenario.placement import fits
from rules.scenario.roster import enter_piece, remove_piece, spelt_as_known
from rules.state.options import Options
from rules.state.pieces import Piece
from rules.state.position import AnyState
from rules.state.stats import shown
from rules.words import listed, look_alike

# These belong to a map or a scenario, not to a table's way of playing.
LOCAL_OPTIONS = frozenset({"fog", "first_side"})


def bring_party(
    context: AnyContext, earlier: AnyState, names: Sequence[str], replaces: bool
) -> None:
    """Before play begins, the party takes the places of any ready-made pieces that are free.

    If it `replaces`, it also takes those of the same characters, who have joined afresh.
    """
    state, earlier = context.state, _party_alone(context, earlier, names)
    party = list(earlier.pieces.values())
    leaving = [
        piece
        for piece in state.pieces.values()
        if _gives_way(context, piece, party if replaces else ())
    ]
    staying = [piece.name for piece in state.pieces.values() if piece not in leaving]
    here = [p.name for p in party if any(look_alike(p.name, name) for name in staying)]
    arriving = [piece for piece in party if piece.name not in here]
    if not arriving:
        raise Illegal(f"This encounter already has {listed(here)}.")
    sides = [piece.side for piece in state.pieces.values() if piece.in_party]
    places = {piece.name: piece.at for piece in leaving}
    _carry_options(context, earlier.options)
    for piece in leaving:
        remove_piece(context, piece)
    # A piece that replaces its namesake goes first, so that it gets the namesake's place.
    for piece in sorted(arriving, key=lambda piece: (piece.name not in places, piece.secret)):
        if len(set(sides)) == len({member.side for member in party}) == 1:
            piece.side = sides[0]
        piece.side = spelt_as_known(context.known, piece.side)
        piece.at = places.pop(piece.name if piece.name in places else next(iter(places), ""), None)
        _enter(context, piece, {other.name for other in arriving})
        context.system.carried_over(state, piece, earlier)
    _report(context, arriving, leaving, here)
    for piece in arriving:
        context.system.added(context, piece)


def _party_alone(context: AnyContext, earlier: AnyState, names: Sequence[str]) -> AnyState:
    """A copy with the fight closed and all others gone, so that no foe's hold comes along."""
    parting = ActionContext(context.system, earlier.working_copy(), context.seat, NoDice())
    for piece in [p for p in parting.state.pieces.values() if p.name not in names]:
        remove_piece(parting, piece)
    context.system.close_fight(parting)
    return parting.state


def _gives_way(context: AnyContext, piece: Piece, party: Sequence[Piece]) -> bool:
    """A free piece does, and so does one that its player joined with before the party came."""
    joined = any(p.owner == piece.owner and look_alike(p.name, piece.name) for p in party)
    return context.state.phase == "setup" and (piece.claimable or joined)


def _carry_options(context: AnyContext, earlier: Options) -> None:
    """An option that this encounter has already changed stays as it is."""
    state, before = context.state, context.state.options
    kept = LOCAL_OPTIONS | before.model_dump(exclude_defaults=True).keys()
    changed = earlier.model_dump(mode="json", exclude_defaults=True, exclude=set(kept))
    if changed:
        state.options = before.model_validate(before.model_dump() | changed)
        told = listed(f"{name} {shown(value)}" for name, value in changed.items())
        context.rule(f"Options carried over: {told}.")
        context.system.options_changed(context, before)


def _enter(context: AnyContext, piece: Piece, party: set[str]) -> None:
    state, system = context.state, context.system
    piece.fogged, piece.uninvolved, piece.initiative = False, False, None
    for held in piece.conditions:
        held.anchor = held.anchor if held.anchor in (None, *party) else piece.name
    if state.board.grid_kind == "none":
        piece.at = None
    elif state.start_area or not (piece.at and fits(system, state, piece)):
        piece.at = arrival_place(system, state, piece)
    enter_piece(context, piece)


def _report(
    context: AnyContext, arrived: Sequence[Piece], left: Sequence[Piece], here: Sequence[str]
) -> None:
    name = context.state.board.grid.name
    for group in filter(None, ([p for p in arrived if p.secret == s] for s in (False, True))):
        places = (f"{p.name} at {name(p.at)}" if p.at else p.name for p in group)
        context.say(f"The party arrives: {listed(places)}.", *group, style="ruling")
    if replaced := [piece.name for piece in left if piece.owner and not piece.claimable]:
        context.whisper(
            f"Already here, and now as in the last encounter: {listed(replaced)}. "
            "`/undo` takes this back."
        )
    if gone := [p.name for p in left if p.claimable and p.name not in context.state.pieces]:
        context.whisper(f"To make way for them, these free pieces are gone: {listed(gone)}.")
    if here:
        context.whisper(f"Not brought, since the name is taken here: {listed(here)}.")
