"""Scoring each place, deed and target by its expected gain less its risk."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from rules.geometry.cells import CELL_FEET, Stand
from rules.geometry.cover import Cover, wall_cover
from rules.state.pieces import Piece
from rules.tactics.autoplay.approach import Approach
from rules.tactics.autoplay.candidates import Choice, Deed, Effect, Place
from rules.tactics.autoplay.positions import Positions

# Harm to an ally counts this many times as much as harm to a foe.
FRIENDLY_FIRE = 2.5
# How many times as much a blow or a shot might gain from a better place.
BETTER_BLOW, BETTER_SHOT = 2, 1.3
# What each cell of progress toward a distant foe gains.
PROGRESS = 0.1
# The share of its stride at which a piece stops short, leaving some for slow steps near the foe.
SHORT_OF = 0.7


class Plan(NamedTuple):
    score: float
    gain: float
    place: Place
    deed: Deed


class Scorer(Positions):
    """Ranks what one piece could do next."""

    def choices(self) -> Iterator[Choice]:
        """Best first. The later ones are worked out only if the earlier are refused."""
        tactician, deeds = self.tactician, list(self.tactician.deeds())
        if self.style.flees_at >= tactician.health() > 0 and tactician.foes:
            yield from self._moves(self._retreats())
            yield from self.ranked([*deeds, *tactician.last_resorts()], moving=False)
            return
        yield from self.ranked([deed for deed in deeds if deed.free], moving=False)
        waits = self.style.waits and not any(map(self._sees, tactician.foes))
        yield from self.ranked([deed for deed in deeds if not deed.free], moving=not waits)
        if not waits and self.piece.at and self.places:
            yield from self.maneuvers(armed=tactician.is_armed(deeds))
        if not waits:
            yield from self.ranked(list(tactician.last_resorts()), moving=False)

    # Deeds

    def ranked(self, deeds: list[Deed], *, moving: bool) -> Iterator[Choice]:
        """The first command of each plan that would do some good, best first."""
        from_here = {deed: self._plan(deed, self.here) for deed in deeds}
        plans = [plan for plan in from_here.values() if plan]
        best = max((plan.score for plan in plans), default=-math.inf)
        for deed, unmoved in from_here.items() if moving else ():
            for place in self.shortlist(deed):
                promising = not unmoved or self._at_best(unmoved, place) > best
                if promising and (plan := self._plan(deed, place)):
                    plans.append(plan)
                    best = max(best, plan.score)
        for _, _, place, deed in sorted(plans, key=lambda plan: -plan.score):
            yield self.move(place) if place.pace else Choice(self.piece.name, deed.call, deed.label)

    def _at_best(self, unmoved: Plan, place: Place) -> float:
        """The most that the same deed is likely to score from another place."""
        deed, uses = unmoved.deed, self.tactician.uses
        better = BETTER_BLOW if deed.melee else BETTER_SHOT
        gain = unmoved.gain * better * uses(deed, place) / uses(deed, self.here)
        return gain + self.standing(place)

    def _plan(self, deed: Deed, place: Place) -> Plan | None:
        """None if it cannot be done from there, or would do no good."""
        tactician, uses = self.tactician, self.tactician.uses(deed, place)
        if not uses or not self.in_range(deed, place.stand):
            return None
        battlefield = self.imagine(place)
        actor = battlefield.pieces[self.piece.name]
        effects = list(deed.effects(battlefield, actor)) if deed.effects else []
        if deed.effects and not effects:
            return None
        gain = deed.gain + sum(self._value(effect, uses) for effect in effects)
        risk = (
            sum(map(tactician.free_attack, battlefield.threats_to(actor))) if deed.provokes else 0
        )
        # A poor deed is still better than none, or two wary sides would never meet.
        if gain <= 0 or place.risk >= 1 or gain < (risk + place.risk) * self.style.caution / 2:
            return None
        return Plan(gain - risk + self.standing(place), gain, place, deed)

    def _value(self, effect: Effect, uses: float) -> float:
        piece, harm = effect
        # Harm past what the piece has left is nearly wasted.
        harm = math.copysign(min(abs(harm) * uses, 1 + 0.1 * uses), harm)
        value = harm * self.tactician.worth(piece)
        if piece.side != self.piece.side:
            return value
        return -value * (FRIENDLY_FIRE if harm > 0 else 1)

    def _sees(self, foe: Piece) -> bool:
        if self.here.stand is None:
            return True
        space = self.tactician.battlefield.space
        return wall_cover(space, self.here.stand, foe.stand) is not Cover.TOTAL

    # Moves with no deed

    def maneuvers(self, *, armed: bool) -> Iterator[Choice]:
        """Toward the fight or, for an archer, to a good place to shoot from."""
        tactician, stand = self.tactician, self.piece.stand
        feet = tactician.shooting_range()
        shots = [Deed("", tactician.call("attack"), None, foe, feet) for foe in tactician.targets]
        shots = shots[:2] if feet else []
        has_shot = any(
            self.in_range(shot, stand) and self.has_line(stand, foe)
            for shot, foe in zip(shots, tactician.targets, strict=False)
        )
        if not (has_shot and armed):
            places = (p for shot in shots for p in self.best_places(shot, lambda *_: 1))
            urge = 0 if has_shot else 1
            yield from self._moves([(urge + self.standing(place), place) for place in places])
            if has_shot:
                return
        if tactician.has_closed():
            return
        approach = Approach(tactician)
        if door := approach.door():
            yield Choice(self.piece.name, door, "open the door")
        yield from self._moves(self._advances(approach))

    def _advances(self, approach: Approach) -> list[tuple[float, Place]]:
        tactician, start = self.tactician, self.piece.stand
        left = approach.distances({p.stand.at for p in self.places if p.stand})
        near_enough = 0 if approach.beyond_door else self._standoff()
        level = tactician.objectives()[0].stand.altitude if tactician.objectives() else 0

        def progress(stand: Stand) -> float:
            to_go = left[stand.at] + abs(stand.altitude - level) / CELL_FEET
            return -PROGRESS * max(to_go, near_enough + (to_go - near_enough) / 100)

        before, safe = progress(start), (place for place in self.places if place.risk < 1)
        ahead = [(progress(p.stand) - before, p) for p in safe if p.stand and p.stand.at in left]
        # When closing in, progress must outweigh fear, so fear only chooses between equals.
        fear = 1 if near_enough else 0.05
        stay = self.standing(self.here)
        return [
            (stay + gain - p.risk / 2 + fear * (self.standing(p) + p.risk - stay), p)
            for gain, p in ahead
            if gain > 0
        ]

    def _standoff(self) -> float:
        """In cells, how far from the foe to stop so as to get the first blow."""
        tactician = self.tactician
        if not tactician.foes or not self.style.caution:
            return 0
        if tactician.stops_short():
            return SHORT_OF * tactician.stride(self.piece) / CELL_FEET
        early = tactician.state.round <= tactician.patient_rounds
        patient = early and not tactician.shooting_range()
        return tactician.stride(tactician.foes[0]) / CELL_FEET + 1 if patient else 0

    def _retreats(self) -> list[tuple[float, Place]]:
        if self.here.stand is None:
            return []
        distance, stay = self.exposure.nearest, self.standing(self.here)
        before = distance(self.here.stand)
        gains = ((distance(p.stand) - before, p) for p in self.places if p.stand)
        return [(stay + PROGRESS * cells - p.risk / 4, p) for cells, p in gains if cells >= 1]

    def _moves(self, scored: list[tuple[float, Place]]) -> Iterator[Choice]:
        """Those that are better than staying."""
        stay = self.standing(self.here)
        better = [entry for entry in scored if entry[0] > stay]
        return (self.move(place) for _, place in sorted(better, key=lambda entry: -entry[0]))
