"""Whom and where a deed can be aimed at. All of it reads only what the sender knows."""

from collections.abc import Sequence
from itertools import pairwise

from rules.commands.places import Spot
from rules.geometry.cells import CELL_FEET, Cell, Stand
from rules.refusals import Illegal, Unreadable
from rules.systems.fifth.areas import needs_aim, starts_from_user
from rules.systems.fifth.battlefield import FifthBattlefield, is_charmed_by, melee_reach
from rules.systems.fifth.catches import area_targets, way_of
from rules.systems.fifth.effects import Deed
from rules.systems.fifth.engagements import for_this_board
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.requirements import plain_objection
from rules.systems.fifth.state import FifthPlanning, FifthState, Use
from rules.systems.fifth.zones import own_zone, weapon_place
from rules.tactics.sides import is_neutral
from rules.words import counted

# Revivify works for a minute.
ROUNDS_TO_REVIVE = 10


def is_harmful(deed: Deed) -> bool:
    hurts = any(effect.push or effect.damage for effect in deed.effects)
    return bool(deed.is_attack or deed.save or deed.damage or deed.marks or hurts)


def revives(deed: Deed) -> bool:
    return any(effect.outcome == "revives" for effect in deed.effects)


def longest_range(deed: Deed) -> int:
    """0 for a deed that is used on oneself. One that harms and gives no distance reaches 5 ft."""
    given = max(melee_reach(deed), deed.long_range or 0, deed.range or 0)
    return given or CELL_FEET * is_harmful(deed)


def objection(
    battlefield: FifthBattlefield, user: Combatant, deed: Deed, target: Combatant
) -> str | None:
    """Why the user cannot aim the deed at the target from where it stands, as a sentence."""
    name, reach = target.name, longest_range(deed)
    if unfit := _unfit(battlefield.state, user, deed, target):
        return unfit
    if name == user.name:
        return f"{name} cannot aim {deed.name} at itself." if is_harmful(deed) else None
    if is_harmful(deed) and is_charmed_by(user, target):
        return f"{user.name} is charmed by {name}, and cannot harm it."
    if not reach:
        return None if deed.note else f"{deed.name} works only on {user.name}. Give no target."
    if too_far := _out_of_reach(battlefield, user, deed, target):
        return too_far
    if deed.sight and not battlefield.sees(user, target):
        return f"{deed.name} needs a target that {user.name} can see, and it cannot see {name}."
    return None


def _unfit(state: FifthState, user: Combatant, deed: Deed, target: Combatant) -> str | None:
    name, died_in = target.name, target.died_in
    if target.dead != revives(deed):
        return f"{name} is dead." if target.dead else f"{name} is not dead."
    if target.dead and (died_in is None or state.round - died_in > ROUNDS_TO_REVIVE):
        return f"{deed.name} cannot reach {name}, who is over a minute dead or has no body."
    if deed.willing and target.side != user.side and not is_neutral(target.side):
        return f"{deed.name} needs a willing target, and {name} is a foe."
    wanted = plain_objection(deed.only, user, target)
    return wanted and f"{deed.name} needs a target that is {wanted}."


def _out_of_reach(
    battlefield: FifthBattlefield, user: Combatant, deed: Deed, target: Combatant
) -> str | None:
    state, name, reach = battlefield.state, target.name, longest_range(deed)
    if state.is_off_board(user) or state.is_off_board(target):
        return f"{name} is not on the board."
    if battlefield.in_reach(user, target, max(melee_reach(deed), CELL_FEET)):
        return None
    if not state.has_map:
        return None if deed.range else f"{user.name} is not next to {name}. Use `/move` first."
    feet = battlefield.distance(user, target)
    if not battlefield.has_line(user.stand, target.stand) or (feet <= reach and not deed.range):
        return f"{name} has total cover from {user.name}."
    if feet > reach and not _held_by(user, deed, target):
        return f"{name} is {feet:g} ft away, and {deed.name} reaches {reach} ft. Move closer."
    return None


def _held_by(user: Combatant, deed: Deed, target: Combatant) -> bool:
    """A deed with no distance that is for a creature in the user's grip reaches it anywhere."""
    return bool(deed.only and deed.only.from_user and deed.reach is None and deed.range is None)


def aimed(context: FifthPlanning, user: Combatant, use: Use, spots: Sequence[Spot]) -> Use:
    """The use with its targets and places. Refuses what cannot be reached."""
    state = context.known.state
    use = for_this_board(state, use)
    deed, battlefield = use.deed, FifthBattlefield(state)
    if state.is_off_board(user):
        raise Illegal(f"{user.name} is not on the board. The GM can place it with `/gm place`.")
    pieces = [battlefield.pieces[spot.piece] for spot in spots if spot.piece]
    if any(map(state.is_off_board, pieces)):
        raise Illegal("That piece is not on the board.")
    places = [at for spot in spots if (at := spot.cell or state.pieces[spot.piece or ""].at)]
    targets: Sequence[Combatant] = []
    if not state.has_map:
        targets = _targets(context, battlefield, user, deed, spots)
    elif deed.teleport:
        places = _destination(context, battlefield, user, deed, spots)
        targets = pieces
    elif deed.area:
        chooses = deed.area.affects in ("foes", "allies") and len(spots) > 1 and pieces
        places = _area_places(context, battlefield, user, use, places[:1] if chooses else places)
        targets = _chosen(context, battlefield, user, use, places, pieces) if chooses else []
    elif deed.zone and deed.is_attack:
        places, targets = _weapon_place(context, battlefield, user, use, spots), pieces[:1]
    elif deed.note and len(pieces) < len(spots) and not is_harmful(deed):
        targets = pieces
    else:
        targets, places = _targets(context, battlefield, user, deed, spots), []
    names = tuple(piece.name for piece in targets)
    return use.model_copy(update={"targets": names, "places": tuple(places)})


def _chosen(
    context: FifthPlanning,
    battlefield: FifthBattlefield,
    user: Combatant,
    use: Use,
    places: list[Cell],
    pieces: list[Combatant],
) -> list[Combatant]:
    """The pieces named for an area that lets its user choose. All must be inside it."""
    deed, names = use.deed, tuple(dict.fromkeys(piece.name for piece in pieces))
    most = f"{deed.name} can have {deed.targets} targets, not {len(names)}."
    context.require(deed.targets == 1 or len(names) <= deed.targets, most)
    aim = use.model_copy(update={"places": tuple(places), "targets": names})
    caught = [piece.name for piece in area_targets(battlefield, user, aim)]
    for name in names:
        outside = f"{name} is outside {deed.name}. To centre it elsewhere, name a cell first."
        context.require(name in caught, outside)
    return pieces


def _targets(
    context: FifthPlanning,
    battlefield: FifthBattlefield,
    user: Combatant,
    deed: Deed,
    spots: Sequence[Spot],
) -> list[Combatant]:
    if not spots and (is_harmful(deed) or revives(deed)):
        raise Unreadable(f"{deed.name} needs a target. Give one, with `target:`.")
    named = [_piece_at(battlefield, spot) for spot in spots] or [user]
    if not deed.repeats:
        named = list({piece.name: piece for piece in named}.values())
    most = f"{deed.name} can have {counted(deed.targets, 'target')} here, not {len(named)}."
    context.require(len(named) <= deed.targets or (deed.note and deed.targets == 1), most)
    first = named[0]
    for target in named:
        if deed.spread and target is not first:
            far = f"{target.name} is not within {deed.spread} ft of {first.name}."
            context.require(battlefield.within(first, target, deed.spread) and not target.dead, far)
        else:
            problem = objection(battlefield, user, deed, target)
            context.require(not problem, problem or "")
    # Rays that are left over are shared out among the targets named.
    count = max(len(named), deed.targets) if deed.repeats else len(named)
    return [named[index % len(named)] for index in range(count)]


def _piece_at(battlefield: FifthBattlefield, spot: Spot) -> Combatant:
    if spot.cell is None:
        return battlefield.pieces[spot.piece or ""]
    board = battlefield.board
    there = battlefield.at(board.tiles.at(board.grid.centre(spot.cell)))
    if not there:
        raise Illegal(f"Nobody is known to be at {board.grid.name(spot.cell)}. Name a piece.")
    return min(there, key=lambda piece: piece.dead)


def _check_place(
    context: FifthPlanning, battlefield: FifthBattlefield, start: Stand, place: Cell, feet: int
) -> None:
    name, distance = battlefield.board.grid.name(place), battlefield.space.feet(start, Stand(place))
    context.require(
        distance <= feet, f"{name} is {distance:g} ft away, and the limit is {feet} ft."
    )
    context.require(not battlefield.board.in_fog(place, 1), f"{name} is under the fog.")


def _check_reach(
    context: FifthPlanning, battlefield: FifthBattlefield, user: Combatant, use: Use, place: Cell
) -> None:
    """From the user, or from where its zone is now if it is being moved."""
    deed, zone = use.deed, own_zone(battlefield.state, user, use.deed.name)
    if use.again and zone and zone.at and deed.zone:
        _check_place(context, battlefield, Stand(zone.at), place, deed.zone.moves)
        return
    _check_place(context, battlefield, user.stand, place, longest_range(deed))
    walled = f"A wall is between {user.name} and {battlefield.board.grid.name(place)}."
    context.require(battlefield.has_line(user.stand, Stand(place)), walled)
    unseen = deed.sight and battlefield.why_unseen_at(user, Stand(place))
    context.require(not unseen, f"{user.name} cannot see {battlefield.board.grid.name(place)}.")


def _check_way(
    context: FifthPlanning, battlefield: FifthBattlefield, deed: Deed, way: list[Cell]
) -> None:
    """For an area that is moved."""
    name, limit = battlefield.board.grid.name, deed.zone.moves if deed.zone else 0
    feet = sum(battlefield.space.feet(Stand(a), Stand(b)) for a, b in pairwise(way))
    context.require(feet <= limit, f"That way is {feet:g} ft long, and the limit is {limit} ft.")
    for here, there in pairwise(way):
        _check_place(context, battlefield, Stand(here), there, limit)
        walled = f"A wall is between {name(here)} and {name(there)}. Name cells to go round by."
        context.require(battlefield.has_line(Stand(here), Stand(there)), walled)


def _area_places(
    context: FifthPlanning,
    battlefield: FifthBattlefield,
    user: Combatant,
    use: Use,
    places: list[Cell],
) -> list[Cell]:
    deed = use.deed
    assert deed.area is not None
    if not needs_aim(deed):
        return []
    if not places:
        raise Unreadable(f"Aim {deed.name} at a cell or a piece, with `target:`.")
    if use.again and (zone := own_zone(battlefield.state, user, deed.name)) and zone.at:
        places = [places[-1], *places[:-1]]
        _check_way(context, battlefield, deed, way_of(zone.at, tuple(places)))
        return places
    if len(places) > (2 if deed.area.shape == "wall" else 1):
        raise Unreadable(f"{deed.name} is an area. Aim it at one cell or piece.")
    if starts_from_user(deed):
        if battlefield.board.grid.centre(places[0]) == battlefield.space.centre(user.stand):
            raise Illegal(f"{deed.name} goes out from {user.name}. Aim it at another cell.")
        return places
    for place in places:
        _check_reach(context, battlefield, user, use, place)
    if len(places) == 2:
        _check_place(context, battlefield, Stand(places[0]), places[1], deed.area.size - CELL_FEET)
    return places


def _weapon_place(
    context: FifthPlanning,
    battlefield: FifthBattlefield,
    user: Combatant,
    use: Use,
    spots: Sequence[Spot],
) -> list[Cell]:
    if len(spots) != 1:
        raise Unreadable(f"Send {use.deed.name} to one piece or cell, with `target:`.")
    place, zone = spots[0].cell, own_zone(battlefield.state, user, use.deed.name)
    if place is None:
        target = battlefield.pieces[spots[0].piece or ""]
        context.require(not target.dead, f"{target.name} is dead.")
        start = Stand(zone.at) if use.again and zone and zone.at else user.stand
        place = weapon_place(battlefield, start, target) or target.stand.at
    _check_reach(context, battlefield, user, use, place)
    return [place]


def _destination(
    context: FifthPlanning,
    battlefield: FifthBattlefield,
    user: Combatant,
    deed: Deed,
    spots: Sequence[Spot],
) -> list[Cell]:
    cells = [spot.cell for spot in spots if spot.cell]
    if len(cells) != 1 or len(spots) > deed.targets:
        also = ", and then any ally who comes too" * (deed.targets > 1)
        raise Unreadable(f"Name the cell to teleport to{also}, with `target:`.")
    there, name = Stand(cells[0], user.span, user.altitude), battlefield.board.grid.name(cells[0])
    _check_place(context, battlefield, user.stand._replace(altitude=0), cells[0], deed.teleport)
    other = battlefield.in_the_way(user, there)
    if reason := battlefield.bad_ground(user, there) or (other and f"{other.name} is there"):
        raise Illegal(f"{user.name} cannot stand at {name}: {reason}.")
    unseen = deed.sight and battlefield.why_unseen_at(user, there)
    context.require(not unseen, f"{user.name} cannot see {name}.")
    for ally in (battlefield.pieces[spot.piece] for spot in spots if spot.piece):
        willing = ally.side == user.side and battlefield.in_reach(user, ally, CELL_FEET)
        context.require(willing, f"Only an ally within 5 ft can come too, and {ally.name} is not.")
    return cells
