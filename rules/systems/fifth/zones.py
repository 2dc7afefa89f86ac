"""Areas that last: placing and moving them, and whom they catch as time goes on."""

import math
from collections.abc import Iterable, Iterator
from itertools import count

from rules.geometry.cells import CELL_FEET, Cell, Stand
from rules.state.zones import MOST_ZONES, Zone, cell_list
from rules.systems.fifth import effects
from rules.systems.fifth.areas import Template, affects, is_within
from rules.systems.fifth.battlefield import FifthBattlefield
from rules.systems.fifth.conditions import Held
from rules.systems.fifth.economy import note_use
from rules.systems.fifth.effects import Deed, Duration, Status
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.state import Exposure, FifthContext, FifthState, SpellZone, Use
from rules.systems.fifth.statuses import hold, start_timer
from rules.tactics.battlefield import visible_first

HINDERED = Status(name="hindered", flags=("speed_halved",), ends_on=("leaving_zone",))
BURNING = Deed(
    name="Burning web",
    damage="2d4 fire",
    zone=effects.Zone(triggers=("start",), duration=Duration()),
)
# A zone that neither concentration nor a duration ends lasts for a minute.
USUAL_DURATION = Duration(rounds=10)


def own_zone(state: FifthState, piece: Combatant, deed: str) -> SpellZone | None:
    own = (zone for zone in state.spell_zones if zone.source == piece.name)
    return next((zone for zone in own if zone.deed.name == deed), None)


def place_zone(
    context: FifthContext,
    user: Combatant,
    use: Use,
    cells: Iterable[Cell],
    fringe: Iterable[Cell] = (),
    levels: tuple[int, int] = (0, 0),
) -> SpellZone | None:
    """Makes the deed's zone, or moves it if the deed is used `again`."""
    state, deed, tiles = context.state, use.deed, cell_list(cells)
    assert deed.zone is not None
    if not tiles:
        return None
    at = use.places[0] if use.places else None
    if use.again and (zone := own_zone(state, user, deed.name)):
        zone.at, zone.levels = at, levels
        _redraw(state, zone.name, tiles)
        return zone
    if sum(not zone.hidden for zone in state.zones) >= MOST_ZONES:
        context.say(f"The map has no room for more zones, so {deed.name} is left to the GM.")
        return None
    taken = {zone.name for zone in state.zones if not zone.hidden}
    names = (deed.name if n == 1 else f"{deed.name[:28]} {n}" for n in count(1))
    name = next(name for name in names if name not in taken)
    drawn = Zone(name=name, cells=tiles, difficult=deed.zone.difficult, by_player=True)
    if duration := deed.zone.duration or (None if deed.concentration else USUAL_DURATION):
        # A zone's rounds are counted as a turn starts, and `end_timed_zones` ends it a turn early.
        start_timer(
            state, drawn, duration.model_copy(update={"edge": "start"}), user.name, user.name
        )
        drawn.rounds = (drawn.rounds or 0) + (duration.edge == "end")
    zone = SpellZone(
        name=name, source=user.name, deed=deed, fringe=tuple(fringe), at=at, levels=levels
    )
    state.zones.append(drawn)
    state.spell_zones.append(zone)
    zone.inside = [piece.name for piece in occupants(FifthBattlefield(state), zone)]
    return zone


def _redraw(state: FifthState, name: str, cells: str) -> None:
    for drawn in state.zones:
        if drawn.name == name and not drawn.hidden:
            drawn.cells = cells


def remove_zone(state: FifthState, zone: SpellZone) -> None:
    state.zones = [drawn for drawn in state.zones if drawn.hidden or drawn.name != zone.name]
    state.spell_zones = [other for other in state.spell_zones if other is not zone]


def end_timed_zones(context: FifthContext, piece: Combatant) -> None:
    """Removes the zones that last until the end of this turn of the piece's."""
    state = context.state
    last = {
        z.name for z in state.zones if z.rounds == 1 and z.anchor == piece.name and not z.hidden
    }
    for zone in list(state.spell_zones):
        duration = zone.deed.zone and zone.deed.zone.duration
        if zone.name in last and duration and duration.edge == "end":
            remove_zone(state, zone)
            context.say(f"{zone.name} is gone.", piece, style="note")


def occupants(
    battlefield: FifthBattlefield, zone: SpellZone, *, fringe: bool = False
) -> list[Combatant]:
    """The living pieces in the zone that it affects."""
    state, area = battlefield.state, zone.deed.area
    tiles = state.zone_tiles(zone.name).union(zone.fringe if fringe else ())
    source = state.pieces.get(zone.source or "")
    return visible_first(
        piece
        for piece in state.pieces.values()
        if piece.at
        and not piece.dead
        and is_within(zone.levels, piece)
        and piece.name not in zone.spared
        if not tiles.isdisjoint(battlefield.space.tiles_under(piece.stand))
        if not (area and source) or affects(area, source, piece)
        if not (area and area.shape == "emanation" and piece is source)
    )


def harmful_tiles(state: FifthState, piece: Combatant) -> frozenset[Cell]:
    """The tiles of the zones that would go on acting on the piece after they have appeared."""
    tiles = set[Cell]()
    for zone in state.spell_zones:
        rule, area, source = zone.deed.zone, zone.deed.area, state.pieces.get(zone.source or "")
        own_aura = area and area.shape == "emanation" and zone.source == piece.name
        spared = own_aura or (area and source and not affects(area, source, piece))
        if rule and set(rule.triggers) - {"appears"} and not (spared or piece.name in zone.spared):
            tiles |= state.zone_tiles(zone.name)
    return frozenset(tiles)


def exposure(zone: SpellZone, piece: Combatant, trigger: str) -> Exposure | None:
    """The step for a piece that the zone catches, unless it has done so once this turn."""
    rule = zone.deed.zone
    if rule is None or trigger not in rule.triggers:
        return None
    # Entering counts once in a turn even where ending the turn there counts as well.
    tag = f"zone {zone.name}" if rule.once_a_turn else f"{trigger} {zone.name}"
    if tag in piece.used and (rule.once_a_turn or (trigger == "enters" and zone.deed.damage)):
        return None
    note_use(piece, tag)
    use, saves = Use(deed=zone.deed), rule.later_save or trigger == "appears"
    return Exposure(piece=piece.name, other=zone.source, use=use, zone=zone.name, save=saves)


def exposures_at(state: FifthState, piece: Combatant, trigger: str) -> Iterator[Exposure]:
    """For the `start` or `end` of the piece's turn."""
    battlefield = FifthBattlefield(state)
    for zone in state.spell_zones:
        inside = occupants(battlefield, zone, fringe=trigger == "end")
        if any(other is piece for other in inside) and (step := exposure(zone, piece, trigger)):
            yield step


def tread(state: FifthState, piece: Combatant, came_from: Cell) -> None:
    """The piece has gone one step, by any means but a teleport. Spikes hurt for each whole 5 ft."""
    for zone in state.spell_zones:
        if not (zone.deed.zone and "step" in zone.deed.zone.triggers):
            continue
        if any(other is piece for other in occupants(FifthBattlefield(state), zone)):
            centre, gridless = state.board.grid.centre, state.board.grid_kind == "gridless"
            cells = math.dist(centre(came_from), centre(piece.stand.at)) if gridless else 1
            feet = round(zone.trodden.get(piece.name, 0) + cells * CELL_FEET, 1)
            hurts, zone.trodden[piece.name] = divmod(feet, CELL_FEET)
            state.pending += filter(
                None, (exposure(zone, piece, "step") for _ in range(int(hurts)))
            )


def watch_zones(context: FifthContext) -> None:
    """Moves each emanation with its user, and catches whoever has come to be inside a zone."""
    state = context.state
    battlefield, steps = FifthBattlefield(state), list[Exposure]()
    for zone in state.spell_zones:
        source, area = state.pieces.get(zone.source or ""), zone.deed.area
        if source and source.at and area and area.shape == "emanation":
            zone.levels = max(0, source.altitude - area.size), source.altitude + area.size
            if zone.at != source.at:
                zone.at, template = source.at, Template(battlefield, source, zone.deed, ())
                _redraw(state, zone.name, cell_list(template.cells))
        inside = occupants(battlefield, zone)
        new = (piece for piece in inside if piece.name not in zone.inside)
        caught = list(filter(None, [exposure(zone, piece, "enters") for piece in new]))
        steps += (step.model_copy(update={"together": len(caught) > 1}) for step in caught)
        before, zone.inside = zone.inside, [piece.name for piece in inside]
        for piece in filter(None, map(state.pieces.get, set(before) - set(zone.inside))):
            hindering = (HINDERED.name, zone.name)
            piece.conditions = [h for h in piece.conditions if (h.name, h.zone) != hindering]
        for piece in inside if zone.deed.zone and zone.deed.zone.halves_speed else ():
            if not any(held.zone == zone.name for held in piece.conditions):
                hold(
                    state, piece, HINDERED, Held(name=HINDERED.name, deed=zone.name, zone=zone.name)
                )
    state.pending += reversed(steps) if state.phase == "playing" else ()


def burn_webs(context: FifthContext, user: Combatant, cells: Iterable[Cell]) -> None:
    """Fire has touched these cells."""
    state, touched = context.state, set(cells)
    for zone in [zone for zone in state.spell_zones if zone.deed.zone and zone.deed.zone.flammable]:
        tiles = state.zone_tiles(zone.name)
        if burnt := tiles & touched:
            if tiles == burnt:
                remove_zone(state, zone)
            else:
                _redraw(state, zone.name, cell_list(tiles - burnt))
            place_zone(context, user, Use(deed=BURNING), burnt)
            context.say(f"{zone.name} catches fire.", user, style="result")


def weapon_place(battlefield: FifthBattlefield, start: Stand, target: Combatant) -> Cell | None:
    """Where a conjured weapon goes to strike the target: beside it, and nearest to `start`."""
    board, space = battlefield.board, battlefield.space
    under = space.tiles_under(target.stand)
    around = {tile for own in under for tile in board.tiles.neighbours(own)} - set(under)
    places = [board.grid.at(board.tiles.centre(tile)) for tile in sorted(around)]
    open_ = [
        p for p in places if not space.walled_off(p, target.stand.at) and not board.in_fog(p, 1)
    ]

    def rank(place: Cell) -> tuple[float, bool]:
        held = battlefield.at(board.tiles.at(board.grid.centre(place)))
        return space.feet(start, Stand(place)), any(not piece.secret for piece in held)

    return min(open_, key=rank, default=None)
