"""Judging the places that a piece could move to."""

from collections.abc import Callable
from functools import cached_property
from itertools import islice

from rules.geometry.cells import CELL_FEET, Cell, Stand
from rules.state.pieces import Piece
from rules.tactics.autoplay.candidates import Choice, Deed, Place
from rules.tactics.autoplay.exposure import Exposure
from rules.tactics.autoplay.places import reachable
from rules.tactics.autoplay.styles import Style
from rules.tactics.autoplay.tactician import AnyTactician
from rules.tactics.battlefield import AnyBattlefield

# How many places each deed is worked out for, besides where the piece stands.
SHORTLIST = 2
# How many places are tested for a line to a target, at the most.
MOST_LINES = 40
# The least that a move must gain, and what each cell of it costs.
RESTLESSNESS, STEP = 0.004, 0.0002


class Positions:
    def __init__(self, tactician: AnyTactician, style: Style) -> None:
        self.tactician, self.style, self.piece = tactician, style, tactician.piece
        self.here = Place(self.piece.stand if self.piece.at else None)
        self._imagined: dict[object, AnyBattlefield] = {}
        self._standings: dict[Place, float] = {}
        self._shortlists: dict[object, list[Place]] = {}

    @cached_property
    def places(self) -> list[Place]:
        return reachable(self.tactician)

    @cached_property
    def exposure(self) -> Exposure:
        return Exposure(self.tactician)

    def standing(self, place: Place) -> float:
        """The score of going there and staying, apart from any deed."""
        if (score := self._standings.get(place)) is None:
            stand, pace, cost, risk, _ = place
            score = 0
            if stand:
                score -= self.style.caution * self.exposure.at(stand) + self.exposure.hazard(stand)
            if pace:
                score -= risk + pace.price + RESTLESSNESS + STEP * cost / pace.planner.cell_cost
            self._standings[place] = score
        return score

    def in_range(self, deed: Deed, stand: Stand | None) -> bool:
        target = deed.target
        if target is None or stand is None or target.name == self.piece.name:
            return True
        space = self.tactician.battlefield.space
        if deed.melee:
            return space.reaches(stand, target.stand, int(deed.range))
        return space.feet(stand, target.stand) <= deed.range

    def shortlist(self, deed: Deed) -> list[Place]:
        """The best few places from which the deed might be done, and the best flank."""
        target = deed.target
        if target is None or target.name == self.piece.name:
            return []
        if self.piece.at is None:
            return [place for place in self.places if place.beside == target.name]
        key = target.name, deed.range, deed.melee, deed.tag
        if key not in self._shortlists:
            self._shortlists[key] = self.best_places(deed, self.tactician.uses)
        return self._shortlists[key]

    def best_places(self, deed: Deed, count: Callable[[Deed, Place], float]) -> list[Place]:
        """`count` is how often the deed could be done from a place."""
        target, battlefield = deed.target, self.tactician.battlefield
        assert target is not None
        cells = deed.range / CELL_FEET
        slack, (x, y) = cells + target.span + self.piece.span - 1, self.exposure.tile(target.stand)
        near = [
            (place, place.stand)
            for place, tile in self._tiles
            if abs(tile.x - x) <= slack >= abs(tile.y - y) and place.stand
        ]
        uses = {place: count(deed, place) for place, _ in near}
        near.sort(key=lambda entry: (-uses[entry[0]], -self.standing(entry[0])))
        in_range = ((p, stand) for p, stand in near if uses[p] and self.in_range(deed, stand))
        if not deed.melee:
            lines = islice(in_range, MOST_LINES)
            return list(islice((p for p, s in lines if self.has_line(s, target)), SHORTLIST))
        beside = list(in_range)
        flanks = (p for p, stand in beside if battlefield.flanks_from(self.piece, stand, target))
        best = [place for place, _ in beside[:1]]
        return best + [place for place in islice(flanks, 1) if place not in best]

    def has_line(self, stand: Stand, target: Piece) -> bool:
        space = self.tactician.battlefield.space
        return not space.terrain.opaque.blocks(space.centre(stand), space.centre(target.stand))

    def imagine(self, place: Place) -> AnyBattlefield:
        """The battlefield with the piece at that place."""
        battlefield, name = self.tactician.battlefield, self.piece.name
        key = place.stand, place.beside
        if place.pace is None:
            return battlefield
        if key not in self._imagined:
            state, moved = battlefield.state, self.piece.model_copy()
            changes = {"pieces": state.pieces | {name: moved}}
            if place.stand:
                moved.move_to(place.stand)
            else:
                changes["engagements"] = [*state.engagements, (name, place.beside)]
            self._imagined[key] = type(battlefield)(state.model_copy(update=changes))
        return self._imagined[key]

    def move(self, place: Place) -> Choice:
        """The command that goes there."""
        assert place.pace is not None
        if place.pace.first:
            return place.pace.first
        tactician, stand, options = self.tactician, place.stand, dict(place.pace.options)
        to = tactician.state.board.grid.name(stand.at) if stand else place.beside or ""
        if stand and stand.altitude != self.piece.stand.altitude:
            options["altitude"] = str(stand.altitude)
        call = tactician.call(place.pace.path, to=to, **options)
        return Choice(self.piece.name, call, f"move to {to}")

    @cached_property
    def _tiles(self) -> list[tuple[Place, Cell]]:
        return [(place, self.exposure.tile(place.stand)) for place in self.places if place.stand]
