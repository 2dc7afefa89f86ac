"""Threat in d20, and who holds combat advantage."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from rules.geometry.cover import Concealment
from rules.geometry.space import Diagonal
from rules.systems.d20.piece import Fighter
from rules.systems.d20.sight import concealment, has_line, sees
from rules.systems.d20.state import LEVELS, D20State, Grant, Level
from rules.tactics.state import TacticalBattlefield

HIGH_GROUND_FEET = 3
# In a crowd, an unseen piece is listed against only its nearest foes: this many pairs in all.
MOST_UNSEEN_PAIRS = 1000
SOURCES = ("flanking", "high-ground", "concealment", "maneuver", "movement", "risky-action", "gm")


class Advantage(NamedTuple):
    holder: str
    target: str
    level: Level
    sources: tuple[str, ...]


class D20Battlefield(TacticalBattlefield[D20State, Fighter]):
    def diagonal(self) -> Diagonal:
        return self.state.options.diagonal

    def reach(self, piece: Fighter) -> int:
        return piece.threat_reach

    def on_guard(self, piece: Fighter) -> bool:
        return not piece.defeated and not self.flat_footed(piece)

    def flat_footed(self, piece: Fighter) -> bool:
        caught = piece.unready and self.state.options.flat_footed_start
        return caught or piece.has("flat-footed") or piece.name in self._outmaneuvered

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
        """Those worth listing. Being unseen is listed only where the holder could attack."""
        if not self.state.options.combat_advantage:
            return []
        pieces = self.pieces
        standing = [piece for piece in pieces.values() if not piece.defeated]
        pairs = {(foe.name, piece.name) for piece in standing for foe in self.threats_to(piece)}
        pairs.update(self._grants, self._unseen(standing))
        held = (self.advantage(pieces[holder], pieces[target]) for holder, target in sorted(pairs))
        return [advantage for advantage in held if advantage]

    def _unseen(self, standing: list[Fighter]) -> Iterator[tuple[str, str]]:
        """Each piece that could attack a foe that cannot see it, walls aside, with that foe."""
        blind = [piece for piece in standing if piece.has("blinded")]
        centres = {p.name: self.space.centre(p.stand) if p.at else (0, 0) for p in standing}
        for holder in standing:
            veiled = self.space.terrain.murky or holder.hidden or holder.has("invisible")
            foes = [piece for piece in (standing if veiled else blind) if piece.side != holder.side]
            home = centres[holder.name]
            apart = {foe.name: math.dist(home, centres[foe.name]) for foe in foes}
            for name in sorted(apart, key=apart.__getitem__)[: MOST_UNSEEN_PAIRS // len(standing)]:
                foe = self.pieces[name]
                unseen = concealment(self.space, foe, holder) is Concealment.TOTAL
                if unseen and self._could_attack(holder, foe):
                    yield holder.name, foe.name

    def _positional(self, holder: Fighter, target: Fighter) -> Iterator[str]:
        if holder.side == target.side:
            return
        if not sees(self.space, target, holder):
            yield "concealment"
        threats = self.threats_to(target)
        if holder.at is None or target.at is None or not any(p is holder for p in threats):
            return
        if self.flanks_from(holder, holder.stand, target):
            yield "flanking"
        above = self.space.elevation(holder.stand) - self.space.height(target.stand)
        if not holder.altitude and above >= HIGH_GROUND_FEET:
            yield "high-ground"

    def _could_attack(self, piece: Fighter, target: Fighter) -> bool:
        if self.in_reach(piece, target):
            return True
        shoots = any(attack.range != "touch" for attack in piece.all_attacks)
        return shoots and has_line(self.space, piece, target)

    @cached_property
    def _outmaneuvered(self) -> set[str]:
        grants = self.state.grants if self.state.options.combat_advantage else ()
        return {grant.target for grant in grants if grant.level == "flat-footed"}

    @cached_property
    def _grants(self) -> dict[tuple[str, str], list[Grant]]:
        by_pair = defaultdict(list)
        for grant in self.state.grants:
            by_pair[grant.holder, grant.target].append(grant)
        return by_pair
