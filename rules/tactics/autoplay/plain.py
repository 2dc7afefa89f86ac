"""The default tactician, for games of one move and one attack a turn, rolled against an AC."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any, Protocol, cast

from rules.dice.odds import chance_at_least
from rules.engine.system import AnySystem
from rules.geometry.areas import Blast, read_shape
from rules.geometry.cells import CELL_FEET, Cell, Stand
from rules.state.pieces import Piece
from rules.tactics.armour_class import armour_class
from rules.tactics.autoplay.areas import aims, caught
from rules.tactics.autoplay.candidates import Deed, Effect, Pace, average, harm
from rules.tactics.autoplay.tactician import USUAL_DANGER, Tactician
from rules.tactics.battlefield import AnyBattlefield
from rules.tactics.bonuses import as_d20_roll, with_bonuses
from rules.tactics.health import PoolPiece
from rules.tactics.system import TacticalSystem
from rules.visibility.known import AnyKnown
from rules.words import fold

# A flank may count at the table, so it wins a tie.
FLANK = 1.05
_chance_at_least = lru_cache(maxsize=256)(chance_at_least)


class Weapon(Protocol):
    """Lengths are in the table's unit."""

    name: str
    roll: str | None
    damage: str | None
    range: float | None
    area: str | None


class Sheet(Protocol):
    """What the default needs of a piece, besides its pool. `attacked` is for this turn."""

    attacks: Sequence[Weapon]
    speed: float
    attacked: bool
    counters: Mapping[str, int]


def _sheet(piece: Piece) -> Sheet:
    return cast(Sheet, piece)


def _words(name: str) -> set[str]:
    return {fold(word).removesuffix("s") for word in name.replace("_", " ").split()}


class PlainTactician(Tactician[Any, PoolPiece]):
    """For a `TacticalSystem` whose `attack` takes a `target` and a `with`."""

    typical = {"hp": 12, "max_hp": 12, "ac": 13}

    def __init__(self, system: AnySystem, known: AnyKnown, piece: PoolPiece) -> None:
        super().__init__(system, known, piece)
        assert isinstance(system, TacticalSystem)
        self.planner_type, self._feet = system.planner_type, system.units(known.state).in_feet

    def paces(self) -> Iterator[Pace]:
        if not self.piece.defeated:
            yield Pace(self.planner)

    def deeds(self) -> Iterator[Deed]:
        for weapon in () if _sheet(self.piece).attacked or self.piece.defeated else self._weapons:
            yield from self._areas(weapon) if weapon.area and self.piece.at else self._blows(weapon)

    def shooting_range(self) -> float:
        """A piece keeps its distance if its best attack on one foe has a range."""
        single = (weapon for weapon in self._weapons if not weapon.area)
        best = max(single, key=lambda w: (self._damage(self.piece, w), w.range or 0), default=None)
        feet = self._feet(best.range or 0) if best else 0
        return feet if feet > 2 * CELL_FEET else 0

    def stride(self, piece: PoolPiece) -> float:
        return self._feet(_sheet(piece).speed)

    def danger(self, foe: PoolPiece) -> float:
        harms = (self._hit(foe, self.piece, weapon).harm for weapon in _sheet(foe).attacks[:3])
        return max(harms, default=USUAL_DANGER)

    def _may_use(self, weapon: Weapon) -> bool:
        """Only the table knows how a counter is spent, so `flasks` rules out a Fire flask."""
        counted = (_words(name) <= _words(weapon.name) for name in _sheet(self.piece).counters)
        return bool(weapon.damage) and not any(counted)

    @cached_property
    def _weapons(self) -> list[Weapon]:
        return list(filter(self._may_use, _sheet(self.piece).attacks))

    def _blows(self, weapon: Weapon) -> Iterator[Deed]:
        reach, feet = self.battlefield.reach(self.piece), self._feet(weapon.range or 0)
        for foe in self.targets:
            yield Deed(
                f"attack {foe.name} with {weapon.name}",
                self.call("attack", target=foe.name, with_=weapon.name),
                partial(self._blow, weapon, foe),
                foe,
                max(reach, feet),
                melee=feet <= reach,
            )

    def _blow(
        self, weapon: Weapon, foe: PoolPiece, battlefield: AnyBattlefield, actor: PoolPiece
    ) -> Iterator[Effect]:
        if battlefield.in_range(actor, foe, self._feet(weapon.range or 0)):
            flanks = not weapon.range and battlefield.flanks(actor, foe)
            yield Effect(foe, self._hit(actor, foe, weapon).harm * (FLANK if flanks else 1))

    def _areas(self, weapon: Weapon) -> Iterator[Deed]:
        shape, size = read_shape(weapon.area or "") or ("", 0)
        if not CELL_FEET <= (feet := round(self._feet(size))) <= 300:
            return
        area, thrown = f"{shape} {feet}", self._feet(weapon.range or 0) or self.stride(self.piece)
        for cell, foe in aims(self, area):
            where = self.state.board.grid.name(cell)
            yield Deed(
                f"aim {weapon.name} at {where}",
                self.call("attack", target=where, with_=weapon.name),
                partial(self._blast, weapon, area, cell, thrown),
                foe,
                thrown if shape == "burst" else feet,
            )

    def _blast(
        self,
        weapon: Weapon,
        area: str,
        cell: Cell,
        thrown: float,
        battlefield: AnyBattlefield,
        actor: PoolPiece,
    ) -> Iterator[Effect]:
        space, here, burst = battlefield.space, actor.stand, area.startswith("burst")
        aim = Stand(cell)
        if burst and (space.feet(here, aim) > thrown or space.walled_off(here.at, cell)):
            return
        blast = Blast(name="", area=area, origin=here.at, span=here.span, aim=cell, by_centres=True)
        standing = (piece for piece in battlefield.pieces.values() if not piece.defeated)
        pieces = [piece for piece in standing if burst or piece.name != actor.name]
        for piece in caught(space, blast, space.height(aim if burst else here), pieces):
            yield self._hit(actor, piece, weapon)

    def _damage(self, actor: PoolPiece, weapon: Weapon) -> float:
        return average(with_bonuses(weapon.damage or "0", actor, "damage"))

    def _hit(self, actor: PoolPiece, target: PoolPiece, weapon: Weapon) -> Effect:
        chance, ac = None, armour_class(target)
        if weapon.roll and ac is not None:
            roll = with_bonuses(as_d20_roll(weapon.roll), actor, "attack")
            chance = _chance_at_least(roll, ac)
        # A piece with no hit points is still worth attacking: the table keeps its count.
        left = target.pool.left or self.typical["hp"]
        return harm(target, 1 if chance is None else chance, self._damage(actor, weapon), left)
