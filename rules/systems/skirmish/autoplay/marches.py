"""Where one body of an army can go, and how far each place is from a foe."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, pairwise

from rules.geometry.cells import Cell
from rules.systems.skirmish.autoplay.exchange import Exchange
from rules.systems.skirmish.autoplay.masks import flood, footing_of, shifted
from rules.systems.skirmish.autoplay.odds import halves_in
from rules.systems.skirmish.autoplay.poses import Pose
from rules.systems.skirmish.charges import straight_run
from rules.systems.skirmish.shapes import AHEAD, Facing, advance, half_squares, minus
from rules.systems.skirmish.snares import snares_known_to


class Marches:
    """`within[n]` is the mask of places for its top left that n move actions reach."""

    def __init__(self, exchange: Exchange, start: Pose, actions: int) -> None:
        self.exchange, self.masks, self.start = exchange, exchange.masks, start
        self._footing = footing_of(self.masks, start.army.body)
        self.home = 1 << self.masks.offset(start.corner)
        taken = 0
        for other in exchange.others.values():
            taken |= other.mask
        self._free = ~self.masks.covering(start.army.body, taken) | self.home
        self._limits = [
            halves_in(start.army.pace * n) - start.army.conduct.odd_diagonal
            for n in range(1, actions + 1)
        ]
        self._levels = self._flood(self._free)
        self.within = [self.home, *(sum(self._levels[: most + 1]) for most in self._limits)]

    @cached_property
    def risky(self) -> int:
        """The places whose cheapest way leads over spikes, or through a foe's threat."""
        masks, army, watched = self.masks, self.start.army, 0
        for foe in self.exchange.foes.values():
            for way in foe.pose.army.fronts if foe.melee else ():
                watched |= shifted(foe.pose.mask, masks.offset(AHEAD[way]))
        snares = masks.of(snare.cell for snare in snares_known_to(self.exchange.state, army))
        snared = masks.covering(army.body, snares & ~self.start.mask)
        threatened = masks.covering(army.body, watched) & ~self.home
        if not (snared | threatened) & self.within[-1]:
            return 0
        safe = self._flood(self._free & ~snared, ~threatened)
        return self.within[-1] & ~sum(a & b for a, b in zip(self._levels, safe, strict=False))

    def touching(self, foe: Pose, way: Facing) -> int:
        """The free places from which that side of the army touches the foe."""
        step, masks = AHEAD[way], self.masks
        beside = shifted(foe.mask & ~masks.walled[step], -masks.offset(step))
        return masks.covering(self.start.army.body, beside) & self._footing.fits & self._free

    def poses(self, places: int) -> Iterator[Pose]:
        return (self.start.moved(self.masks, cell) for cell in self.masks.cells(places))

    def distances(self, foes: Sequence[Pose], turning: int) -> list[int]:
        """The places at 0, 1, 2... half squares from striking one of the foes, out to its own.

        `turning` is the cost of a wheel. The list is empty if there is no way.
        """
        seeds = {0: 0, turning: 0}
        for foe in foes:
            for way in AHEAD:
                seeds[0 if way in self.start.army.fronts else turning] |= self.touching(foe, way)
        levels = []
        for level in flood(self._footing, seeds, self._free):
            levels.append(level)
            if level & self.home:
                return levels
        return []

    def can_charge(self, end: Cell) -> bool:
        """Whether a straight run ahead, over clear ground, leads there."""
        start, masks = self.start, self.masks
        run = minus(end, start.corner)
        if not 0 < advance(run, start.army.facing) == max(map(abs, run)):
            return False
        for here, there in pairwise(straight_run(start.corner, run)):
            step, place = minus(there, here), self._free & 1 << masks.offset(there)
            clear = masks.offset(step), half_squares(*step)
            if not any(s.into & place for s in self._footing.strides if s[:2] == clear):
                return False
        return True

    def spread(self) -> int:
        """A few of the places within one move: a step each way, and as far as it can go."""
        places, near = 0, self.within[1]
        for stride in self._footing.strides:
            place, line = self.home, []
            while place := shifted(place, stride.offset) & near:
                line.append(place)
            places |= sum(line[-1:]) | sum(line[:1]) * (stride.halves == 2)
        return places

    def backstep(self) -> int:
        """The place that a withdrawal straight back ends on, if there is room."""
        army, place = self.start.army, self.home
        back = -self.masks.offset(AHEAD[army.facing])
        for level in self._levels[2 : halves_in(army.backstep_feet) : 2]:
            place = shifted(place, back) & level or place
        return place & ~self.home

    def _flood(self, free: int, onward: int = -1) -> list[int]:
        levels = flood(self._footing, {0: self.home}, free, onward)
        return list(islice(levels, max(self._limits, default=0) + 1))
