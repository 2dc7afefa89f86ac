"""What a piece could do with its standard action, and what each deed would gain."""

from collections.abc import Callable, Iterator
from functools import partial

from rules.commands.command import Call
from rules.geometry.cells import CELL_FEET
from rules.systems.wars.autoplay.front import Front
from rules.systems.wars.autoplay.odds import effects_of
from rules.systems.wars.harm import may_heal
from rules.systems.wars.piece import ACTIONS, Unit
from rules.systems.wars.reach import blast_area, can_strike, caught
from rules.systems.wars.scores import wounded
from rules.systems.wars.strikes import counter_to, strike
from rules.tactics.autoplay.candidates import Deed, Effect, healing

# How many of the nearest units are considered as targets, besides any buildings.
MOST_TARGETS = 4
# The scorer counts harm to one's own side several times over. A counter is a fair price.
COUNTER = 0.3
# What a whole capture gains. It is more than destroying the building would.
CAPTURE, CAPTURE_HEADQUARTERS = 2.5, 12
# What hiding gains for a unit with a sneak attack and for any other, and what combining gains.
AMBUSH, HIDING, COMBINING = 0.3, 0.02, 0.12


class Deeds:
    """`call` makes a command for the piece, and `steps` is how far it can go before the deed."""

    def __init__(self, front: Front, piece: Unit, call: Callable[..., Call], steps: int) -> None:
        self._front, self._battlefield = front, front.battlefield
        self._piece, self._call, self._steps = piece, call, steps

    def attacks(self, targets: list[Unit]) -> Iterator[Deed]:
        piece, front = self._piece, self._front
        if not front.state.can_attack(piece) or piece.has("defending"):
            return
        furthest = min(front.range(piece), front.state.weather.sight or front.range(piece))
        near = self._within(targets, furthest)
        units = [foe for foe in near if not foe.building][:MOST_TARGETS]
        for foe in units + [foe for foe in near if foe.building][:2]:
            options = {"full": "true"} if piece.actions == ACTIONS else {}
            if self._is_reckless(foe):
                options["with"] = "reckless"
            call = self._call("attack", target=foe.name, **options)
            effects, melee = partial(self._attack, foe), furthest <= 1
            yield Deed(f"attack {foe.name}", call, effects, foe, furthest * CELL_FEET, melee)

    def captures(self) -> Iterator[Deed]:
        piece = self._piece
        for building in self._within(self._front.prizes) if piece.can("capture") else ():
            if not self._front.is_guarded(building):
                share = min(1, (piece.hp + piece.training.capture) / building.hp)
                gain = share * (CAPTURE_HEADQUARTERS if building.can("command") else CAPTURE)
                yield self.beside("capture", building, gain=gain)

    def mending(self) -> Iterator[Deed]:
        """A medic's healing, and two badly hurt units combining."""
        piece, front = self._piece, self._front
        joins = wounded(front.state, piece) and not piece.building and not piece.can("transport")
        if not (joins or piece.can("heal")):
            return
        hurt = [unit for unit in front.units if unit.hp < unit.max_hp and unit.name != piece.name]
        for unit in self._within(hurt):
            if piece.can("heal") and may_heal(self._battlefield, unit):
                yield self.beside(
                    "heal", unit, gain=-healing(unit, front.figures.heal, unit.pool).harm * 2
                )
            elif joins and unit.kind == piece.kind and unit.hp + piece.hp <= unit.max_hp:
                yield self.beside("combine", unit, "combine with", gain=COMBINING)

    def hiding(self) -> Iterator[Deed]:
        piece = self._piece
        if piece.can("hide") and not piece.hidden and not self._battlefield.radar_over(piece):
            gain = AMBUSH if piece.can("sneak-attack") else HIDING
            yield Deed("hide", self._call("wars hide"), gain=gain)

    def beside(self, command: str, other: Unit, verb: str = "", *, gain: float) -> Deed:
        """A command that is given from next to the piece that it names."""
        option = "transport" if command == "load" else "target"
        call = self._call(f"wars {command}", **{option: other.name})
        return Deed(f"{verb or command} {other.name}", call, None, other, CELL_FEET, True, gain)

    def _within(self, pieces: list[Unit], furthest: int = 1) -> list[Unit]:
        here, apart = self._piece.square, self._front.apart
        return [piece for piece in pieces if apart(here, piece.square) <= self._steps + furthest]

    def _is_reckless(self, foe: Unit) -> bool:
        """Only for a unit that fights from a distance, or above its target's reach."""
        piece = self._piece
        safe = piece.can("ranged") or not foe.can_hit(piece) or piece.hidden
        return piece.training.trade == "reckless" and safe

    def _attack(self, foe: Unit, _imagined: object, actor: Unit) -> Iterator[Effect]:
        """Only the actor has moved, and it lends itself no bonus, so the old battlefield serves."""
        battlefield, piece = self._battlefield, self._piece
        if not can_strike(battlefield, actor, foe):
            return
        targets = [foe]
        if actor.can("blast"):
            inside = caught(battlefield, actor, blast_area(battlefield, foe.square))
            targets += (other for other in inside if other.name != foe.name)
        bonus = int(actor.at == piece.at and piece.actions == ACTIONS)
        bonus += self._front.figures.trade * self._is_reckless(foe)
        struck = strike(battlefield, actor, targets, "", (bonus, ""))
        yield from effects_of(struck)
        for answer in counter_to(battlefield, struck, actor):
            yield from effects_of(answer, COUNTER)
