"""Who threatens whom, and who holds combat advantage, read off one position."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from rules.systems.d20.cover import Concealment, Cover, Sight
from rules.systems.d20.sheet import CELL_FEET, Fighter
from rules.systems.d20.space import space_of, stand_of
from rules.systems.d20.state import LEVELS, D20State, Level

HIGH_GROUND_FEET = 3
SOURCES = ("flanking", "high-ground", "concealment", "maneuver", "movement", "risky-action", "gm")


class Advantage(NamedTuple):
    holder: str
    target: str
    level: Level
    sources: tuple[str, ...]


class Field:
    """Make a new one after anything moves or falls: it remembers what it has worked out."""

    def __init__(self, state: D20State) -> None:
        self.state = state
        self.space = space_of(state)
        self.sight = Sight(self.space)
        self._threats: dict[str, list[Fighter]] = {}

    @cached_property
    def _floored(self) -> set[str]:
        grants = self.state.grants if self.state.options.combat_advantage else ()
        return {grant.target for grant in grants if grant.level == "flat-footed"}

    def flat_footed(self, piece: Fighter) -> bool:
        caught = piece.unready and self.state.options.flat_footed_start
        return caught or piece.has("flat-footed") or piece.name in self._floored

    def on_guard(self, piece: Fighter) -> bool:
        return not piece.out and not self.flat_footed(piece)

    def in_reach(self, piece: Fighter, target: Fighter, reach: int) -> bool:
        if piece.at is None or target.at is None:
            return target.name in self.state.engaged_with(piece.name)
        return self.space.reaches(stand_of(piece), stand_of(target), reach)

    def threatens(self, piece: Fighter, foe: Fighter) -> bool:
        if piece.side == foe.side or not self.on_guard(piece):
            return False
        return self.in_reach(piece, foe, piece.threat_reach)

    def threats_to(self, target: Fighter) -> list[Fighter]:
        if target.name not in self._threats:
            foes = (piece for piece in self._near(target) if self.threatens(piece, target))
            self._threats[target.name] = sorted(foes, key=lambda piece: piece.name)
        return self._threats[target.name]

    def advantage(self, holder: Fighter, target: Fighter) -> Advantage | None:
        if not self.state.options.combat_advantage or holder.out:
            return None
        grants = [
            g for g in self.state.grants if (g.holder, g.target) == (holder.name, target.name)
        ]
        found = {grant.source for grant in grants} | set(self._positional(holder, target))
        if not found:
            return None
        rank = max([len(found) > 1, *(LEVELS.index(grant.level) for grant in grants)])
        sources = tuple(source for source in SOURCES if source in found)
        return Advantage(holder.name, target.name, LEVELS[rank], sources)

    def susceptible(self, target: Fighter, attacker: Fighter) -> bool:
        """Whether the attacker's surprise attacks work on the target."""
        return not self.on_guard(target) or self.advantage(attacker, target) is not None

    def held_over(self, target: Fighter) -> list[Advantage]:
        """What is worth listing: being unseen counts only where the holder could attack."""
        pieces = self.state.pieces
        holders = [piece.name for piece in self.threats_to(target)]
        holders += [grant.holder for grant in self.state.grants if grant.target == target.name]
        holders += [
            piece.name
            for piece in (pieces.values() if target.has("blinded") else self._veiled)
            if self.sight.concealment(target, piece) is Concealment.TOTAL
            if self._could_attack(piece, target)
        ]
        held = (self.advantage(pieces[name], target) for name in dict.fromkeys(holders))
        return [advantage for advantage in held if advantage]

    def advantages(self) -> list[Advantage]:
        standing = (piece for piece in self.state.pieces.values() if not piece.out)
        return sorted(held for target in standing for held in self.held_over(target))

    def _positional(self, holder: Fighter, target: Fighter) -> Iterator[str]:
        if holder.side == target.side:
            return
        if not self.sight.sees(target, holder):
            yield "concealment"
        threats = self.threats_to(target)
        if holder.at is None or target.at is None or not any(p is holder for p in threats):
            return
        mine, theirs = stand_of(holder), stand_of(target)
        # A secret ally lends no flank: the advantage would give it away.
        allies = (p for p in threats if p is not holder and p.side == holder.side and not p.secret)
        if any(self.space.opposite(mine, stand_of(ally), theirs) for ally in allies):
            yield "flanking"
        above = self.space.elevation(mine) - self.space.height(theirs)
        if not holder.altitude and above >= HIGH_GROUND_FEET:
            yield "high-ground"

    def _could_attack(self, piece: Fighter, target: Fighter) -> bool:
        if self.in_reach(piece, target, piece.threat_reach):
            return True
        if all(attack.range == "touch" for attack in piece.all_attacks):
            return False
        if piece.at is None or target.at is None:
            return True
        return self.sight.behind_walls(stand_of(piece), stand_of(target)) is not Cover.TOTAL

    @cached_property
    def _veiled(self) -> list[Fighter]:
        """Those who might be unseen by something other than a wall."""
        pieces = self.state.pieces.values()
        return [p for p in pieces if self.sight.murky or p.hidden or p.has("invisible")]

    @cached_property
    def _by_tile(self) -> dict[tuple[int, int], list[Fighter]]:
        """Each piece under the 4x4 blocks of tiles that its threat might touch."""
        blocks = defaultdict(list)
        for piece in self.state.pieces.values():
            if piece.at is not None:
                x, y = self.space.centre(stand_of(piece))
                # Far enough to include the centre of the biggest foe that it could touch.
                far = piece.threat_reach / CELL_FEET + piece.span / 2 + 3
                for column in range(int((x - far) // 4), int((x + far) // 4) + 1):
                    for row in range(int((y - far) // 4), int((y + far) // 4) + 1):
                        blocks[column, row].append(piece)
        return blocks

    def _near(self, target: Fighter) -> list[Fighter]:
        if target.at is None:
            return [self.state.pieces[name] for name in self.state.engaged_with(target.name)]
        x, y = self.space.centre(stand_of(target))
        return self._by_tile.get((int(x // 4), int(y // 4)), [])
