"""What an army would deal and suffer if it ended its turn in some pose."""

from functools import cached_property
from typing import NamedTuple

from rules.geometry.cells import Point
from rules.systems.skirmish.autoplay.masks import masks_of
from rules.systems.skirmish.autoplay.odds import (
    Odds,
    halves_in,
    is_shooter,
    weapons_of,
)
from rules.systems.skirmish.autoplay.poses import Pose
from rules.systems.skirmish.battlefield import SkirmishBattlefield
from rules.systems.skirmish.conduct import Aim, Weapon
from rules.systems.skirmish.piece import Army
from rules.systems.skirmish.shapes import BEHIND
from rules.systems.skirmish.strikes import CHARGE_AC, melee_actions

# How much the next round's blows count, against this round's.
LATER = 0.4
# The chance that a foe picks this army: if it must move first, and if it is fighting another.
AFTER_A_MOVE, BUSY = 0.6, 0.3
# The chance that a foe with brace weapons sets them, if it is charged before its turn.
SETS_PIKES = 0.6
# The cost of starting a melee, for each foe too many within so many half squares of it.
OUTNUMBERED, NEAR = 0.25, 13


class Foe(NamedTuple):
    """acted: whether its turn is over. busy: whether its front touches another of our armies."""

    pose: Pose
    acted: bool
    busy: bool
    melee: bool
    shot: Weapon | None
    pace: int


class Exchange:
    """One army among its nearest foes. `wariness` weighs its own losses against theirs."""

    def __init__(
        self, battlefield: SkirmishBattlefield, army: Army, foes: list[Army], wariness: float
    ) -> None:
        self.battlefield, self.state, self.wariness = battlefield, battlefield.state, wariness
        self.masks, self.odds = masks_of(battlefield.board), Odds(self.state, [army, *foes])
        self.here = Pose.of(self.masks, army)
        others = (other for other in battlefield.armies if other.name != army.name)
        self.others = {other.name: Pose.of(self.masks, other) for other in others}
        self.foes = {foe.name: self._foe(self.others[foe.name]) for foe in foes}
        self._weapons: dict[tuple[str, str], list[Weapon]] = {}

    @cached_property
    def allies(self) -> list[Pose]:
        return [pose for pose in self.others.values() if pose.army.side == self.here.army.side]

    @cached_property
    def engaged(self) -> bool:
        """Whether a foe is beside the army where it stands."""
        return any(self.here.gap(foe.pose) <= 2 for foe in self.foes.values())

    def _foe(self, pose: Pose) -> Foe:
        army, weapons = pose.army, weapons_of(pose.army)
        shots = [weapon for weapon in weapons if army.phase_of(weapon) == "ranged"]
        return Foe(
            pose,
            acted=army.name in self.state.done,
            busy=any(pose.touch(self.masks, ally)[0] for ally in self.allies),
            melee="melee" in weapons,
            shot=shots[-1] if shots and is_shooter(army) else None,
            pace=0 if army.rooted else halves_in(army.pace) - 1,
        )

    def weapons(self, army: Army) -> list[Weapon]:
        key = army.tactic, army.formation
        if key not in self._weapons:
            self._weapons[key] = weapons_of(army)
        return self._weapons[key]

    def dealt(self, pose: Pose, aim: Aim) -> float:
        """The value of that attack. It is 0 if the target is out of reach."""
        army, target = pose.army, self.foes[aim.target].pose
        if aim.weapon not in self.weapons(army):
            return 0
        if army.phase_of(aim.weapon) == "ranged":
            return self._shot(pose, target, aim.weapon)
        squares, face = pose.touch(self.masks, target)
        if not squares:
            return 0
        if aim.weapon == "spell":
            return self.odds.volley(army, target.army, "spell", melee_actions(army, squares))
        braced = _is_set(army) and _charges(target.army, army)
        return self.odds.blow(army, target.army, squares, face, charge=aim.charge, braced=braced)

    def score(self, pose: Pose, aim: Aim | None, *, ready: bool) -> float:
        """`ready` is whether it keeps its standard action, to strike whoever comes up to it."""
        army, suffered, riposte, next_blow = pose.army, 0.0, 0.0, 0.0
        edge = -CHARGE_AC * bool(aim and aim.charge)
        fights = "melee" in self.weapons(army)
        for foe in self.foes.values():
            other = foe.pose.army
            threat, coming = self._threat(foe, pose, edge * (not foe.acted))
            suffered += LATER * threat + (self._named(foe, pose, aim) if foe.acted else threat)
            if not foe.acted and aim and aim.charge and aim.target == other.name:
                suffered += self._pikes(foe, pose) * threat
            squares, face = pose.touch(self.masks, foe.pose)
            if squares and fights:
                next_blow = max(next_blow, self.odds.blow(army, other, squares, face))
            elif coming and ready and fights and not foe.acted:
                riposte = max(riposte, coming * self._riposte(pose, foe.pose))
        suffered += OUTNUMBERED * self._outnumbered(pose) if next_blow and not self.engaged else 0
        dealt = self.dealt(pose, aim) if aim else riposte
        return dealt + LATER * next_blow - self.wariness * suffered

    def free_attacks(self, pose: Pose) -> float:
        """What it costs to provoke there."""
        ready = (
            f for f in self.foes.values() if f.melee and not f.pose.army.conduct.took_opportunity
        )
        return self.wariness * sum(self._blow(foe.pose, pose) for foe in ready)

    def danger(self, name: str, pose: Pose) -> float:
        """What one foe is expected to do to the army in a round."""
        return self._threat(self.foes[name], pose, 0)[0]

    def sees(self, pose: Pose, other: Pose) -> bool:
        walls = self.battlefield.board.opaque
        return walls.empty or not walls.blocks(_centre(pose), _centre(other))

    def _outnumbered(self, pose: Pose) -> int:
        """How many more foes than friends, itself included, could join a melee there."""
        foes = sum(f.melee and not f.shot and pose.gap(f.pose) <= NEAR for f in self.foes.values())
        return max(0, foes - 1 - sum(pose.gap(ally) <= NEAR for ally in self.allies))

    def _blow(
        self, pose: Pose, target: Pose, edge: int = 0, *, charge: bool = False, braced: bool = False
    ) -> float:
        squares, face = pose.touch(self.masks, target)
        if not squares:
            return 0
        return self.odds.blow(
            pose.army, target.army, squares, face, edge, charge=charge, braced=braced
        )

    def _shot(self, pose: Pose, target: Pose, weapon: Weapon, edge: int = 0) -> float:
        army = pose.army
        squares = pose.squares_in_range(target, halves_in(army.range))
        if not (edge or target.army.conduct.charged):
            squares = min(squares, pose.touch(self.masks, target)[0] or squares)
        if not squares or not (pose.gap(target) <= 2 or self.sees(pose, target)):
            return 0
        return self._volley(army, target.army, weapon, army.density * squares, edge)

    def _volley(self, army: Army, target: Army, weapon: Weapon, actions: int, edge: int) -> float:
        lobbed = target.tactic == "shield-wall" and self.battlefield.lobbed(army, target)
        return self.odds.volley(army, target, weapon, actions, edge, lobbed=lobbed)

    def _named(self, foe: Foe, pose: Pose, own: Aim | None) -> float:
        """What a foe whose turn is over will still do to the army in this round."""
        other, army = foe.pose.army, pose.army
        charging = bool(own and own.charge)
        braced = bool(own and charging and own.target == other.name and _is_set(other))
        edge = -CHARGE_AC * charging
        for aim in other.conduct.aims:
            if aim.target != army.name:
                continue
            if other.phase_of(aim.weapon) == "ranged":
                return self._shot(foe.pose, pose, aim.weapon, edge)
            return self._blow(foe.pose, pose, edge, charge=aim.charge, braced=braced)
        waits = foe.melee and other.has_standard and not other.conduct.aims
        if waits and (braced or self.state.options.strike_back):
            return self._blow(foe.pose, pose, edge, braced=braced)
        return 0

    def _pikes(self, foe: Foe, pose: Pose) -> float:
        """The chance that a foe which has yet to act meets the army's charge with set weapons."""
        other = foe.pose.army
        if "brace" not in other.traits or not foe.pose.touch(self.masks, pose)[0]:
            return 0
        return 1 if _is_set(other) else SETS_PIKES * bool(other.commander)

    def _threat(self, foe: Foe, pose: Pose, edge: int) -> tuple[float, float]:
        """What the foe may do to the army on its next turn, and the chance that it comes up."""
        other, gap = foe.pose.army, foe.pose.gap(pose)
        chosen = BUSY if foe.busy else 1.0
        if foe.melee and (blow := self._blow(foe.pose, pose, edge)):
            return blow * (1 + chosen) / 2, 0
        if foe.shot:
            beyond = gap - halves_in(other.range)
            if beyond > foe.pace or not self.sees(foe.pose, pose):
                return 0, 0
            volley = self._volley(other, pose.army, foe.shot, other.soldiers, edge)
            return volley * chosen * AFTER_A_MOVE * (AFTER_A_MOVE if beyond > 0 else 1), 0
        if not foe.melee or not foe.pace or gap - 2 > 2 * foe.pace + 1:
            return 0, 0
        way = foe.pose.way_to(pose)
        if way != other.facing and gap > 2:
            # It must spend an action on turning.
            chosen *= BUSY
        squares = min(foe.pose.breadth(way), pose.breadth(way))
        charge = gap > 2 and way == other.facing
        chosen *= AFTER_A_MOVE
        blow = self.odds.blow(other, pose.army, squares, pose.face_met(way), edge, charge=charge)
        return chosen * blow, chosen

    def _riposte(self, pose: Pose, foe: Pose) -> float:
        """Its blow at a foe that charges it later in this round."""
        army, way = pose.army, foe.way_to(pose)
        braced = _is_set(army)
        if BEHIND[way] not in army.fronts or not (braced or self.state.options.strike_back):
            return 0
        squares = min(foe.breadth(way), pose.breadth(way))
        return self.odds.blow(army, foe.army, squares, "front", -CHARGE_AC, braced=braced)


def _is_set(army: Army) -> bool:
    return "brace" in army.traits and (army.tactic == "pike-square" or army.formation == "hedgehog")


def _charges(army: Army, target: Army) -> bool:
    return any(aim.charge and aim.target == target.name for aim in army.conduct.aims)


def _centre(pose: Pose) -> Point:
    return Point((pose.left + pose.right + 1) / 2, (pose.top + pose.bottom + 1) / 2)
