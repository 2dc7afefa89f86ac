"""Who threatens whom, and who holds combat advantage, read off one position."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from rules.systems.d20.cover import Concealment, Cover, Sight
from rules.systems.d20.piece import CELL_FEET, Fighter
from rules.systems.d20.space import Stand, space_of, stand_of
from rules.systems.d20.state import LEVELS, D20State, Grant, Level

HIGH_GROUND_FEET = 3
# In a crowd, one who is unseen is listed against only its nearest foes: this many pairs in all.
MOST_UNSEEN_PAIRS = 1000
BLOCK = 4
SOURCES = ("flanking", "high-ground", "concealment", "maneuver", "movement", "risky-action", "gm")


class Advantage(NamedTuple):
    holder: str
    target: str
    level: Level
    sources: tuple[str, ...]


class Battlefield:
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
        return not piece.defeated and not self.flat_footed(piece)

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
            if target.at is None:
                near = [self.state.pieces[name] for name in self.state.engaged_with(target.name)]
            else:
                near = self.near(stand_of(target))
            foes = (piece for piece in near if self.threatens(piece, target))
            self._threats[target.name] = sorted(foes, key=lambda piece: piece.name)
        return self._threats[target.name]

    def near(self, stand: Stand) -> list[Fighter]:
        """All who might touch or threaten someone there, and few others."""
        x, y = self.space.centre(stand)
        return self._by_block.get((int(x // BLOCK), int(y // BLOCK)), [])

    def advantage(self, holder: Fighter, target: Fighter) -> Advantage | None:
        if not self.state.options.combat_advantage or holder.defeated:
            return None
        grants = self._grants.get((holder.name, target.name), [])
        found = {grant.source for grant in grants} | set(self._positional(holder, target))
        if not found:
            return None
        rank = max([len(found) > 1, *(LEVELS.index(grant.level) for grant in grants)])
        sources = tuple(source for source in SOURCES if source in found)
        return Advantage(holder.name, target.name, LEVELS[rank], sources)

    def susceptible(self, target: Fighter, attacker: Fighter) -> bool:
        """Whether the attacker's surprise attacks work on the target."""
        return not self.on_guard(target) or self.advantage(attacker, target) is not None

    def advantages(self) -> list[Advantage]:
        """What is worth listing: being unseen counts only where the holder could attack."""
        if not self.state.options.combat_advantage:
            return []
        pieces = self.state.pieces
        standing = [piece for piece in pieces.values() if not piece.defeated]
        pairs = {(foe.name, piece.name) for piece in standing for foe in self.threats_to(piece)}
        pairs.update(self._grants, self._unseen(standing))
        held = (self.advantage(pieces[holder], pieces[target]) for holder, target in sorted(pairs))
        return [advantage for advantage in held if advantage]

    def _unseen(self, standing: list[Fighter]) -> Iterator[tuple[str, str]]:
        """Each who could attack a foe, and is hidden from it by something other than a wall."""
        blind = [piece for piece in standing if piece.has("blinded")]
        centres = {p.name: self.space.centre(stand_of(p)) if p.at else (0, 0) for p in standing}
        for holder in standing:
            veiled = self.space.landscape.murky or holder.hidden or holder.has("invisible")
            foes = [piece for piece in (standing if veiled else blind) if piece.side != holder.side]
            home = centres[holder.name]
            apart = {foe.name: math.dist(home, centres[foe.name]) for foe in foes}
            for name in sorted(apart, key=apart.__getitem__)[: MOST_UNSEEN_PAIRS // len(standing)]:
                foe = self.state.pieces[name]
                unseen = self.sight.concealment(foe, holder) is Concealment.TOTAL
                if unseen and self._could_attack(holder, foe):
                    yield holder.name, foe.name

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
    def _grants(self) -> dict[tuple[str, str], list[Grant]]:
        by_pair = defaultdict(list)
        for grant in self.state.grants:
            by_pair[grant.holder, grant.target].append(grant)
        return by_pair

    @cached_property
    def _by_block(self) -> dict[tuple[int, int], list[Fighter]]:
        """Each piece under the blocks of tiles that its threat might touch."""
        blocks = defaultdict(list)
        for piece in self.state.pieces.values():
            if piece.at is not None:
                x, y = self.space.centre(stand_of(piece))
                # Far enough to include the centre of the biggest foe that it could touch.
                far = piece.threat_reach / CELL_FEET + piece.span / 2 + 3
                for column in range(int((x - far) // BLOCK), int((x + far) // BLOCK) + 1):
                    for row in range(int((y - far) // BLOCK), int((y + far) // BLOCK) + 1):
                        blocks[column, row].append(piece)
        return blocks
