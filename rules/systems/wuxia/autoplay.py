"""What a warrior offers the autoplayer."""

from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache, partial

from rules.geometry.cells import Cell
from rules.state.position import Question
from rules.systems.wuxia.battlefield import WuxiaBattlefield
from rules.systems.wuxia.constraints import in_sight
from rules.systems.wuxia.difficulty import Difficulties
from rules.systems.wuxia.piece import CLOSE_SKILLS, HEX_FEET, Skill, Warrior
from rules.systems.wuxia.routes import FREE_HEXES, LONGEST_PATH, WuxiaPlanner
from rules.systems.wuxia.skills import Odds, best_first, modifiers, resisting_results, results
from rules.systems.wuxia.state import CRITICAL, WuxiaState
from rules.tactics.autoplay.candidates import Deed, Effect, Pace, Place
from rules.tactics.autoplay.tactician import Tactician

BOWSHOT = LONGEST_PATH * HEX_FEET
# A stretch is declared as far as the roll has this chance of going.
LONG_SHOT = 0.3
# The risk of a move that is stopped, and the least chance at which a hard hex is worth trying.
SETBACK, HOPELESS = 0.25, 0.02
Chances = tuple[tuple[int, float], ...]


@lru_cache(maxsize=512)
def _loss(attack: Chances, defense: Chances, damage: int, left: int) -> float:
    """The expected share of the target's health that an attack takes."""
    hits = ((a - d, p * q) for a, p in attack for d, q in defense if a >= d)
    return sum(p * min(left, 1 + spare // CRITICAL + damage) for spare, p in hits) / max(1, left)


def _harm(attacker: Warrior, target: Warrior, skill: Skill) -> float:
    added = modifiers(attacker, skill, (attacker.strike, "strike"), stat="attack")
    rolls = results(attacker, skill, added), resisting_results(target, "defend")
    attack, defense = (tuple(roll.items()) for roll in rolls)
    return _loss(attack, defense, attacker.weapon_damage, target.health)


class WuxiaTactician(Tactician[WuxiaState, Warrior]):
    planner_type = WuxiaPlanner
    typical = {"melee": 3, "dodge": 3, "most_health": 8}

    def paces(self) -> Iterator[Pace]:
        """It never pushes through a foe, and draws its best from the River without being asked."""
        if not self.piece.free_move:
            return
        yield Pace(self.planner, options={"river": "best"}, provokes=False)
        for pace, less in (("free", CRITICAL), ("full", 0))[: 1 + self.piece.full_action]:
            hexes = FREE_HEXES
            while self._chance((hexes + 1) * HEX_FEET + less) >= LONG_SHOT:
                hexes += 1
            if hexes > FREE_HEXES:
                options = {"as": pace, "river": "best"}
                yield Pace(self.planner, "wuxia stretch", options, hexes * HEX_FEET, provokes=False)

    def uses(self, deed: Deed, place: Place) -> float:
        pace = place.pace.options.get("as") if place.pace else None
        if pace == "free" and place.cost > FREE_HEXES * HEX_FEET:
            return self._chance(place.cost + CRITICAL)
        return pace is None

    def deeds(self) -> Iterator[Deed]:
        piece = self.piece
        if not piece.full_action:
            return
        skills = best_first(piece, CLOSE_SKILLS)[:1]
        # Every piece has one ranged die, so it shoots only if it has more.
        skills += ["ranged"] if piece.ranged > 1 else []
        for skill in skills:
            for foe in self.targets:
                yield Deed(
                    f"attack {foe.name}",
                    self.call("attack", target=foe.name, with_=skill, river="best"),
                    partial(self._blow, skill, foe),
                    foe,
                    BOWSHOT if skill == "ranged" else HEX_FEET,
                    melee=skill != "ranged",
                )

    def shooting_range(self) -> float:
        return BOWSHOT * (self.piece.ranged >= max(2, self.piece.melee, self.piece.fight))

    def stride(self, piece: Warrior) -> float:
        return FREE_HEXES * HEX_FEET

    def danger(self, foe: Warrior) -> float:
        return _harm(foe, self.piece, max(CLOSE_SKILLS, key=foe.dice))

    def hazards(self) -> Mapping[Cell, float]:
        """Zones do nothing under these rules. The risk is of failing a hex's difficulty."""
        battlefield = WuxiaBattlefield(self.battlefield.state)
        difficulties = Difficulties(battlefield, self.piece, lightfoot=False)
        held = (cell for constraint in self.state.constraints for cell in constraint.cells)
        cells = (*self.state.board.terrain, *held)
        needed = {cell: difficulties.hindrance(cell).difficulty for cell in cells}
        chances = {number: self._chance(number) for number in set(needed.values())}
        risks = {n: 1 if p < HOPELESS else SETBACK * (1 - p / 2) for n, p in chances.items()}
        return {cell: risks[number] for cell, number in needed.items() if number}

    def answer(self, question: Question) -> str:
        return "free" if question.kind == "stretch" else super().answer(question)

    @cached_property
    def _athletics(self) -> Odds:
        return results(self.piece, "athletics", modifiers(self.piece, "athletics"))

    def _chance(self, needed: float) -> float:
        return sum(chance for total, chance in self._athletics.items() if total >= needed)

    def _blow(
        self, skill: Skill, foe: Warrior, battlefield: WuxiaBattlefield, actor: Warrior
    ) -> Iterator[Effect]:
        if skill != "ranged" or in_sight(battlefield.board, actor.cell, foe.cell):
            # Even a hopeless attack beats standing idle.
            yield Effect(foe, max(0.001, _harm(actor, foe, skill)))


TACTICIAN = WuxiaTactician
