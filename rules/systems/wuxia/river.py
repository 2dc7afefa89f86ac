"""The River: what may be discarded, stored and drawn after a roll, and how that is typed."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rules.refusals import Illegal, Unreadable
from rules.systems.wuxia.sets import best_set, set_values, spaced
from rules.words import counted, fold, quoted

Faces = tuple[int, ...]
MOST_OPTIONS = 25
STEP = re.compile(r"(discard|store|draw|use)[ :]*(\d[\d ,]*)(?:and |then )?")
READING = re.compile(r"\(reads \d+\)$")


class Plan(NamedTuple):
    """The three steps in their order. `use` is the face of a set to read in place of the best."""

    discard: Faces = ()
    store: Faces = ()
    draw: Faces = ()
    use: Faces = ()

    def __str__(self) -> str:
        steps = (f"{step} {spaced(faces)}" for step, faces in self._asdict().items() if faces)
        return " ".join(steps) or "none"


@dataclass(frozen=True)
class River:
    """A piece's River, beside the dice that it has just rolled."""

    held: Faces
    size: int
    rolled: Faces

    def kept(self, plan: Plan) -> Faces:
        """What the River holds afterwards."""
        return _without(self._stocked(plan), plan.draw)

    def played(self, plan: Plan) -> Faces:
        return _without(self.rolled, plan.store) + plan.draw

    def value(self, plan: Plan) -> int:
        played = self.played(plan)
        return set_values(played)[plan.use[0]] if plan.use else best_set(played)

    def best(self, stored: Plan | None = None) -> Plan:
        """The plan with the draw that reads highest, or with no draw if none would help."""
        plan = stored or Plan()
        left = _without(self.held, plan.discard)
        draws = [(face,) * count for face, count in Counter(left).items() if face not in plan.store]
        return max([plan, *(plan._replace(draw=draw) for draw in draws)], key=self.value)

    def options(self) -> list[str]:
        """Empty when there is no choice. A discard is offered only to make room for a store."""
        plans = dict.fromkeys(self._plans())
        if not plans:
            return []
        others = sorted((p for p in plans if p != self.best()), key=lambda p: -self.value(p))
        written = [f"{plan} (reads {self.value(plan)})" for plan in others]
        return ["best", *written[: MOST_OPTIONS - 2], "none"]

    def advice(self, merit: Callable[[int], int]) -> tuple[Plan, bool]:
        """The plan that does best now and then keeps the best dice, and whether it is obvious.

        `merit` ranks what the roll would read. A plan is obvious if no other does better, or keeps
        a die that it does not.
        """
        plans = list(dict.fromkeys([Plan(), *self._plans()]))
        merits = {value: merit(value) for value in set(map(self.value, plans))}

        def worth(plan: Plan) -> tuple[int, ...]:
            kept, value = self.kept(plan), self.value(plan)
            return merits[value], best_set(kept), len(kept), value

        chosen = max(plans, key=worth)
        return chosen, all(Counter(self.kept(p)) <= Counter(self.kept(chosen)) for p in plans)

    def _plans(self) -> Iterator[Plan]:
        for face, count in Counter(self.held).items():
            draws = (Plan(draw=(face,) * n) for n in range(count, 0, -1))
            yield from (plan for plan in draws if self.value(plan) > best_set(self.rolled))
        for face, count in Counter(self.rolled).items():
            for n in range(min(count, self.size) if count > 1 else 0, 0, -1):
                for discard in self._ways_to_make_room(face, n):
                    yield Plan(discard, (face,) * n)
                    yield self.best(Plan(discard, (face,) * n))

    def _ways_to_make_room(self, face: int, dice: int) -> list[Faces]:
        """What to discard: the lowest dice or the highest, but never the face being stored."""
        excess = len(self.held) + dice - self.size
        spare = tuple(sorted(held for held in self.held if held != face))
        if excess <= 0:
            return [()]
        return [spare[:excess], spare[-excess:]] if len(spare) >= excess else []

    def read(self, text: str) -> Plan:
        """Refuses what these dice do not allow."""
        words = READING.sub("", fold(text)).strip()
        if words and any(word.startswith(words) for word in ("best", "yes")):
            return self.best()
        if words and any(word.startswith(words) for word in ("none", "keep", "pass", "skip")):
            return Plan()
        steps = STEP.findall(words)
        if not steps or STEP.sub("", words).strip() or len(dict(steps)) < len(steps):
            raise Unreadable(
                f"{quoted(text)} is not a River choice, and the River comes first. Answer `best`, "
                "`none`, or each step once with its dice, like `discard 1 store 5 5 draw 8`."
            )
        plan = Plan(**{step: tuple(map(int, re.findall(r"\d", faces))) for step, faces in steps})
        if problem := self._objection(plan):
            raise Illegal(f"{problem} The roll stands: {spaced(self.rolled)}. Choose again.")
        return plan

    def _objection(self, plan: Plan) -> str | None:
        sets = tuple(face for face in self.rolled if self.rolled.count(face) > 1)
        if not Counter(plan.discard) <= Counter(self.held):
            return f"The River has no {spaced(plan.discard)} to discard: {_holding(self.held)}."
        if not Counter(plan.store) <= Counter(sets):
            able = spaced(sets) or "there is none"
            return f"Only dice from a rolled set of two or more can be stored: {able}."
        stocked = self._stocked(plan)
        if len(stocked) > self.size:
            room = counted(self.size, "die", "dice")
            return f"The River has room for {room}. Discard first, or store fewer."
        if not Counter(plan.draw) <= Counter(stocked):
            return f"The River has no {spaced(plan.draw)} to draw: {_holding(stocked)}."
        if len(set(plan.use)) > 1 or not set(plan.use) <= set(self.played(plan)):
            return f"`use` takes the face of one set that is left, not {spaced(plan.use)}."
        return None

    def _stocked(self, plan: Plan) -> Faces:
        return _without(self.held, plan.discard) + plan.store


def _without(faces: Sequence[int], taken: Sequence[int]) -> Faces:
    left = list(faces)
    for face in taken:
        left.remove(face)
    return tuple(left)


def _holding(faces: Faces) -> str:
    return f"it holds {spaced(faces)}" if faces else "it is empty"
