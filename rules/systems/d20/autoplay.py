"""What a d20 piece offers the autoplayer."""

from collections.abc import Iterator
from functools import cached_property, partial

from rules.dice.notation import read_dice
from rules.geometry.areas import Blast
from rules.geometry.cells import Cell, Stand
from rules.geometry.cover import Cover, wall_cover
from rules.systems.d20.battlefield import D20Battlefield
from rules.systems.d20.harm import STAGGERS_BY, STUNS_BY
from rules.systems.d20.healing import healing_objection
from rules.systems.d20.maneuvers import PENALTY
from rules.systems.d20.piece import Attack, Fighter
from rules.systems.d20.routes import D20Planner
from rules.systems.d20.state import D20State
from rules.systems.d20.strikes import objection, odds, unmet_need
from rules.tactics.autoplay.areas import aims, caught
from rules.tactics.autoplay.candidates import (
    REVIVAL,
    Deed,
    Effect,
    Pace,
    Place,
    average,
    harm,
    healing,
)
from rules.tactics.autoplay.tactician import Tactician

# On the harm track, how far each result goes toward taking a piece out.
INJURY, STUN, STAGGER = 0.08, 0.12, 0.45
# A shot is taken up to this many range increments off.
INCREMENTS = 3
# A burst takes only whole cells, so a cell's centre must be this far inside it.
WHOLE_CELL = 0.6
# What getting up or picking up a weapon gains.
RECOVERY = 0.15
# A fast maneuver is tried at this margin or better, which is about one chance in three.
WORST_MANEUVER = -4


def _chance(needed: int) -> float:
    return min(1, max(0, (21 - needed) / 20))


class D20Tactician(Tactician[D20State, Fighter]):
    planner_type = D20Planner
    typical = {"melee": 4, "defense": 2, "dex": 1, "toughness": 2, "effect": 3, "max_hp": 15}

    def paces(self) -> Iterator[Pace]:
        """Always careful, which provokes nobody."""
        if self.piece.actions:
            yield Pace(self.planner, provokes=False)

    def uses(self, deed: Deed, place: Place) -> float:
        left = self.piece.actions - bool(place.pace)
        return min(1, left) if deed.tag == "once" else left

    def deeds(self) -> Iterator[Deed]:
        piece = self.piece
        if not piece.actions:
            return
        for attack in self._attacks:
            yield from self._area_deeds(attack) if attack.area and piece.at else self._blows(attack)
        for cure in piece.cures:
            yield from self._cures(cure)
        for condition, path, label in (
            ("prone", "d20 stand", "stand up"),
            ("disarmed", "d20 rearm", "pick up the weapon"),
        ):
            if piece.has(condition):
                far = not self.battlefield.threats_to(piece)
                yield Deed(label, self.call(path), gain=RECOVERY, provokes=True, free=far)
        yield from self._maneuvers()

    def shooting_range(self) -> float:
        return max((self._range(a) for a in self._attacks if a.range != "touch"), default=0)

    def stops_short(self) -> bool:
        return self.piece.actions == 1 and not self.piece.has("staggered")

    def stride(self, piece: Fighter) -> float:
        return max(piece.speed, piece.fly or 0)

    def danger(self, foe: Fighter) -> float:
        own = self.piece
        attack = next(attack for attack in foe.all_attacks if attack.plain)
        bonus = foe.melee if attack.bonus is None else attack.bonus
        chance = max(0.05, _chance(10 + own.defense + own.dex - bonus))
        return self._harm(foe, own, attack, chance, 0).harm

    def free_attack(self, foe: Fighter) -> float:
        """An opening also gives the foe combat advantage."""
        has_one = foe.opportunities_taken < foe.opportunities
        return self.danger(foe) * (0.3 + (has_one and self.state.options.attacks_of_opportunity))

    def health(self) -> float:
        if self.state.options.harm == "hit_points":
            return super().health()
        return 0.25 if self.piece.has("staggered") else max(0.25, 1 - self.piece.injuries / 6)

    @cached_property
    def _attacks(self) -> list[Attack]:
        return [attack for attack in self.piece.all_attacks if not attack.special]

    def _range(self, attack: Attack) -> float:
        if attack.range == "touch":
            return self.piece.reach_of(attack)
        return attack.long_range or INCREMENTS * (attack.increment or self.piece.range)

    def _blows(self, attack: Attack) -> Iterator[Deed]:
        named = "" if attack.name in ("melee", "ranged") else f" with {attack.name}"
        for foe in self.targets:
            yield Deed(
                f"attack {foe.name}{named}",
                self.call("attack", target=foe.name, with_=attack.name),
                partial(self._blow, attack, foe),
                foe,
                self._range(attack),
                melee=attack.range == "touch",
                provokes=attack.range != "touch",
            )

    def _blow(
        self, attack: Attack, foe: Fighter, battlefield: D20Battlefield, actor: Fighter
    ) -> Iterator[Effect]:
        if not objection(battlefield, actor, foe, attack):
            yield self._strike(battlefield, actor, foe, attack)

    def _area_deeds(self, attack: Attack) -> Iterator[Deed]:
        assert attack.area is not None
        shape, feet = attack.area.split()
        for cell, foe in aims(self, attack.area, WHOLE_CELL):
            # Naming the foe aims at its height too.
            where = foe.name if cell == foe.at else self.state.board.grid.name(cell)
            yield Deed(
                f"aim {attack.name} at {where}",
                self.call("attack", target=where, with_=attack.name),
                partial(self._blast, attack, cell, foe.altitude if cell == foe.at else 0),
                foe,
                self._range(attack) if shape == "burst" else max(5, int(feet) - 5),
                provokes=attack.range != "touch",
            )

    def _blast(
        self, attack: Attack, cell: Cell, altitude: int, battlefield: D20Battlefield, actor: Fighter
    ) -> Iterator[Effect]:
        assert attack.area is not None
        space, here = battlefield.space, actor.stand
        burst = Stand(cell, 1, altitude) if attack.area.startswith("burst") else None
        if burst and attack.range == "touch":
            if not space.reaches(here, burst, actor.reach_of(attack)):
                return
        elif burst and wall_cover(space, here, burst) is Cover.TOTAL:
            return
        blast = Blast(name=attack.name, area=attack.area, origin=here.at, span=here.span, aim=cell)
        spared = None if burst and attack.range != "touch" else actor.name
        pieces = [p for p in battlefield.pieces.values() if p.name != spared and not p.defeated]
        for piece in caught(space, blast, space.height(burst or here), pieces):
            if not unmet_need(battlefield, actor, piece, attack):
                yield self._strike(battlefield, actor, piece, attack, burst)

    def _strike(
        self,
        battlefield: D20Battlefield,
        actor: Fighter,
        target: Fighter,
        attack: Attack,
        burst: Stand | None = None,
    ) -> Effect:
        given = odds(battlefield, actor, target, attack, burst)
        chance = min(0.95, max(0.05, _chance(given.defense.total - given.bonus.total)))
        return self._harm(actor, target, attack, 1 if given.certain else chance, given.extra.total)

    def _harm(
        self, actor: Fighter, target: Fighter, attack: Attack, chance: float, extra: int
    ) -> Effect:
        extra += actor.bonus("effect")
        if self.state.options.harm == "hit_points":
            amount = average(read_dice(attack.damage or actor.damage)) + extra
            return harm(target, chance, amount, target.pool.left)
        effect = (actor.effect if attack.effect is None else attack.effect) + extra
        needed = 10 + target.toughness + target.bonus("toughness") - target.injuries - effect
        worst = 1 if target.has("staggered") else STAGGER
        results = ((INJURY, 0), (STUN, STUNS_BY), (worst, STAGGERS_BY))
        # Even a blow that cannot tell yet is worth a little: a critical hit might.
        share = sum(worth * _chance(needed + margin) for worth, margin in results)
        return Effect(target, chance * max(0.001, share))

    def _cures(self, cure: Attack) -> Iterator[Deed]:
        assert cure.heal is not None
        amount, touch = average(read_dice(cure.heal)), cure.range == "touch"
        for ally in self.allies:
            if self.state.options.harm == "hit_points":
                effect = healing(ally, amount, ally.pool)
            else:
                whole = ally.has("staggered") and amount >= ally.injuries
                mended = INJURY / 2 * min(amount, ally.injuries) + STAGGER * whole
                effect = Effect(ally, -mended - REVIVAL * ally.defeated)
            if effect.harm < 0:
                yield Deed(
                    f"heal {ally.name} with {cure.name}",
                    self.call("attack", target=ally.name, with_=cure.name),
                    partial(_cure, cure, effect, ally.name),
                    ally,
                    self._range(cure) if touch else cure.increment or self.piece.range,
                    melee=touch,
                    provokes=True,
                    tag="once",
                )

    def _maneuvers(self) -> Iterator[Deed]:
        """A fast maneuver takes no action, so it is worth trying on the foe that is worst hurt."""
        piece, battlefield = self.piece, self.battlefield
        if piece.used_fast_maneuver or not self.state.options.combat_advantage:
            return
        for foe in self.targets:
            likely = piece.maneuver + PENALTY - foe.maneuver >= WORST_MANEUVER
            if likely and battlefield.in_reach(piece, foe):
                call = self.call("d20 maneuver", target=foe.name, fast="true")
                gain = self._harm(piece, foe, self._attacks[0], 0.1, 0).harm
                yield Deed(f"outmaneuver {foe.name}", call, gain=gain, free=True)


def _cure(
    cure: Attack, effect: Effect, name: str, battlefield: D20Battlefield, actor: Fighter
) -> Iterator[Effect]:
    if not healing_objection(battlefield, actor, battlefield.pieces[name], cure):
        yield effect


TACTICIAN = D20Tactician
