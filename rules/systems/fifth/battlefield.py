"""Reach, cover and sight in fifth edition."""

from collections import defaultdict
from functools import cached_property

from rules.geometry.cells import CELL_FEET, Cell, Stand
from rules.geometry.cover import Concealment, Cover, concealment_between, cover_between, wall_cover
from rules.geometry.sight import tiles_along
from rules.systems.fifth.conditions import COVERS
from rules.systems.fifth.effects import Deed
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.state import FifthState, SpellZone
from rules.tactics.battlefield import visible
from rules.tactics.state import TacticalBattlefield

COVER_BONUS = {Cover.NONE: 0, Cover.SOME: 2, Cover.HARD: 5, Cover.TOTAL: 5}
# A line that only clips the corner of a cell does not pass through it.
CLIPPED = 0.01
# A creature gives cover if this much of the line, in cells, passes through its space.
IN_THE_WAY = 0.5
# With no map, anything that reaches further than this, in feet, reaches everyone.
LONGEST_MELEE = 10
# These are melee weapons, even on a sheet that gives only their range.
THROWN = ("dagger", "handaxe", "javelin", "light hammer", "spear", "trident")


def melee_reach(deed: Deed) -> int:
    """0 for a deed that is not used in melee."""
    if deed.reach is not None:
        return deed.reach
    swung = deed.range is None or deed.name.lower() in THROWN
    return CELL_FEET if deed.is_attack and swung else 0


def is_plain_attack(deed: Deed) -> bool:
    """Whether it is an attack roll that can be made at will."""
    limited = deed.uses or deed.recharge or deed.is_spell or deed.area or deed.trigger
    return deed.is_attack and deed.cost == "action" and not limited


class FifthBattlefield(TacticalBattlefield[FifthState, Combatant]):
    def __init__(self, state: FifthState) -> None:
        super().__init__(state)
        self._reaches: dict[str, int] = {}

    def reach(self, piece: Combatant) -> int:
        if piece.name not in self._reaches:
            reaches = map(melee_reach, filter(is_plain_attack, piece.attacks))
            self._reaches[piece.name] = min(60, max([CELL_FEET, *reaches]))
        return self._reaches[piece.name]

    def on_guard(self, piece: Combatant) -> bool:
        return not piece.incapacitated

    def may_pass(self, mover: Combatant, other: Combatant) -> bool:
        unlike = abs(mover.size_rank - other.size_rank) >= 2 or other.size == "tiny"
        return other.side == mover.side or other.incapacitated or (unlike and not other.secret)

    def may_share(self, mover: Combatant, other: Combatant) -> bool:
        return other.dead

    def provoked(self, mover: Combatant, here: Stand, there: Stand) -> list[Combatant]:
        foes = super().provoked(mover, here, there)
        return foes and self.may_strike_leaving(mover, foes)

    def may_strike_leaving(self, mover: Combatant, foes: list[Combatant]) -> list[Combatant]:
        """Those of the foes that get an opportunity attack. One that is dragged along does not."""
        if mover.has("disengaged") or (mover.knows("Flyby") and mover.can_fly):
            return []
        left = (foe for foe in foes if not has_from(foe, "grappled", mover))
        return [foe for foe in left if self.may_take_opportunity(foe, mover)]

    def may_take_opportunity(self, piece: Combatant, target: Combatant) -> bool:
        barred = piece.flagged("no_opportunity_attacks") or is_charmed_by(piece, target)
        return piece.can_react and not barred and self.sees(piece, target)

    def within(self, piece: Combatant, other: Combatant, feet: int) -> bool:
        """That near, with no wall that hides one from the other."""
        if not self.state.has_map:
            return feet > LONGEST_MELEE or self.in_reach(piece, other)
        if piece.at is None or other.at is None:
            return False
        near = self.in_reach(piece, other, CELL_FEET) or self.distance(piece, other) <= feet
        return near and self.has_line(piece.stand, other.stand)

    def next_to(self, piece: Combatant) -> list[Combatant]:
        """The visible, able pieces within 5 ft of it."""
        near = visible(self.near(piece.stand) if piece.at else self.pieces.values())
        able = (other for other in near if other.name != piece.name and self.on_guard(other))
        return [other for other in able if self.in_reach(other, piece, CELL_FEET)]

    def has_line(self, eye: Stand | None, target: Stand | None) -> bool:
        return not (eye and target) or wall_cover(self.space, eye, target) is not Cover.TOTAL

    def cover(self, eye: Stand | None, target: Combatant) -> int:
        """What cover adds to AC and to Dexterity saves, from the map or from the GM's condition."""
        named = Cover.HARD if target.has(COVERS[1]) else Cover(target.has(COVERS[0]))
        mapped = cover_between(self.space, eye, target.stand) if eye and target.at else Cover.NONE
        if eye and target.at and self.state.options.creature_cover and not (named or mapped):
            mapped = Cover(self._is_screened(eye, target))
        return COVER_BONUS[max(named, mapped)]

    def _is_screened(self, eye: Stand, target: Combatant) -> bool:
        """Whether a creature that is on its feet, and not far smaller, stands between them."""
        space, levels = self.space, sorted((eye.altitude, target.altitude))
        crossed = tiles_along(self.board.tiles, space.centre(eye), space.centre(target.stand))
        lengths: dict[str, float] = defaultdict(float)
        for tile, length in crossed.items():
            for other in self.at(tile):
                lengths[other.name] += length
        between = visible(self.pieces[name] for name, n in lengths.items() if n >= IN_THE_WAY)
        return any(
            not (other.name == target.name or other.has("prone") or space.overlap(eye, other.stand))
            and other.size_rank >= target.size_rank - 1
            and other.altitude <= levels[0]
            and levels[1] < other.altitude + other.span * CELL_FEET
            for other in between
        )

    def sees(self, viewer: Combatant, target: Combatant) -> bool:
        return self.why_unseen(viewer, target) is None

    def why_unseen(self, viewer: Combatant, target: Combatant) -> str | None:
        """A word for what keeps the viewer from seeing the target, or None if it sees it."""
        if viewer.name == target.name:
            return None
        if target.hidden or self.state.is_off_board(viewer) or self.state.is_off_board(target):
            return "hidden"
        invisible = target.has("invisible") and not target.flagged("never_invisible")
        if invisible and not self.senses(viewer, target.place):
            return "invisible"
        return self.why_unseen_at(viewer, target.place, lit=bool(target.flagged("never_invisible")))

    def why_unseen_at(
        self, viewer: Combatant, stand: Stand | None, *, lit: bool = False
    ) -> str | None:
        eye = viewer.place
        if not self.has_line(eye, stand):
            return "behind a wall"
        if viewer.has("unconscious"):
            return "unaware"
        if self._in_sense(viewer, stand, viewer.blindsight):
            return None
        if viewer.has("blinded"):
            return "blinded"
        if eye is None or stand is None:
            return None
        for zone, dark, tiles in self._obscuring:
            low, high = zone.levels
            line = (
                tile for tile, altitude in self._sight_line(eye, stand) if low <= altitude <= high
            )
            pierced = dark and self._in_sense(viewer, stand, viewer.truesight)
            if not pierced and not tiles.isdisjoint(line):
                return zone.name
        if not self.space.terrain.murky:
            return None
        in_dark = self._in_sense(viewer, stand, max(viewer.darkvision, viewer.truesight))
        murk = concealment_between(self.space, eye, stand, darkvision=in_dark or lit)
        return "obscured" if murk is Concealment.TOTAL else None

    def _sight_line(self, eye: Stand, stand: Stand) -> list[tuple[Cell, float]]:
        """Each tile that the line passes through or over, with its altitude there."""
        crossed = tiles_along(self.board.tiles, *map(self.space.centre, (eye, stand)))
        line = [tile for tile, length in crossed.items() if length > CLIPPED]
        rise = (stand.altitude - eye.altitude) / max(1, len(line) - 1)
        on_the_way = [(tile, eye.altitude + index * rise) for index, tile in enumerate(line)]
        return on_the_way + [(tile, stand.altitude) for tile in self.space.tiles_under(stand)]

    def senses(self, viewer: Combatant, stand: Stand | None) -> bool:
        """Whether blindsight or truesight reaches there."""
        return self._in_sense(viewer, stand, max(viewer.blindsight, viewer.truesight))

    def _in_sense(self, viewer: Combatant, stand: Stand | None, feet: int) -> bool:
        return bool(feet) and (stand is None or self.space.feet(viewer.stand, stand) <= feet)

    def feared(self, piece: Combatant) -> list[Combatant]:
        held = (held for held in piece.conditions if "frightened" in held.names)
        sources = (self.pieces.get(each.source or "") for each in held)
        return [p for p in sources if p and not p.dead and not self.state.is_off_board(p)]

    def is_afraid(self, piece: Combatant) -> bool:
        """Frightened, with the source in line of sight. The GM's condition has no source."""
        if any("frightened" in held.names and not held.source for held in piece.conditions):
            return True
        return any(self.has_line(piece.place, foe.place) for foe in self.feared(piece))

    def grappled_by(self, piece: Combatant) -> list[Combatant]:
        holding = (p for p in self.pieces.values() if p.conditions)
        return [other for other in holding if has_from(other, "grappled", piece)]

    @cached_property
    def _obscuring(self) -> list[tuple[SpellZone, bool, frozenset[Cell]]]:
        rules = ((zone, zone.deed.zone) for zone in self.state.spell_zones)
        return [(z, r.dark, self.state.zone_tiles(z.name)) for z, r in rules if r and r.obscures]


def has_from(piece: Combatant, condition: str, source: Combatant) -> bool:
    return any(held.source == source.name and condition in held.names for held in piece.conditions)


def is_charmed_by(piece: Combatant, other: Combatant) -> bool:
    return has_from(piece, "charmed", other)
