"""Attacks, counters and blasts: all are worked out first, and then all land."""

from dataclasses import dataclass
from typing import NamedTuple

from rules.core.roster import remove_piece
from rules.core.tally import Tally
from rules.geometry.cells import Cell
from rules.systems.wars.commanding import WarsPlay, with_transport
from rules.systems.wars.field import Field
from rules.systems.wars.harm import judge, shield_of, wound
from rules.systems.wars.reach import blast_area, can_strike, caught
from rules.systems.wars.scores import attack_of, defense_against
from rules.systems.wars.sheet import Unit

FLANKING = 2


@dataclass(frozen=True)
class Blow:
    """What a roll will do to one target."""

    target: Unit
    defense: Tally
    flanked: bool
    halved: bool
    shield: Unit | None

    def damage(self, roll: int) -> int:
        damage = max(0, roll - self.defense.total)
        if damage and self.flanked:
            damage += FLANKING
        return damage // 2 if self.halved else damage

    def shielded(self, roll: int) -> int:
        return self.damage(roll) // 2 if self.shield else 0


class Strike(NamedTuple):
    """One roll, against each of its targets. `deed` is how the report begins."""

    attacker: Unit
    deed: str
    attack: Tally
    blows: list[Blow]


def strike(
    field: Field, attacker: Unit, targets: list[Unit], deed: str, extra: tuple[int, str] = (0, "")
) -> Strike:
    blows = [
        Blow(
            target,
            defense_against(field, target, attacker),
            _flanks(field, attacker, target),
            attacker.can("altitude") and not target.can("flying"),
            shield_of(field, target),
        )
        for target in targets
    ]
    return Strike(attacker, deed, attack_of(field, attacker).plus(*extra), blows)


def counter(field: Field, defender: Unit, foe: Unit) -> list[Strike]:
    """The defender's answer, if it has one."""
    if defender.side == foe.side or not can_strike(field, defender, foe):
        return []
    penalty = 0 if defender.can("urban-warfare") else defender.training.counter
    return [strike(field, defender, [foe], "counters", (penalty, "counter"))]


def _flanks(field: Field, attacker: Unit, target: Unit) -> bool:
    here, there = attacker.square, target.square
    beyond = Cell(2 * there.x - here.x, 2 * there.y - here.y)
    friends = (p for p in field.at(beyond) if p.side == attacker.side and p is not attacker)
    return (
        attacker.can("flanking")
        and any(not friend.building and not friend.secret for friend in friends)
        and field.touches(there, beyond)
    )


def fight(play: WarsPlay, strikes: list[Strike], area: list[Cell] | None = None) -> None:
    """With an `area`, the first strike is a blast over it."""
    play.state.blast = area or []
    for index, each in enumerate(strikes):
        _land(play, each, blast=bool(area) and not index)
    bury(play)


def _land(play: WarsPlay, struck: Strike, *, blast: bool) -> None:
    attacker = struck.attacker
    _, total, roll = play.d20(struck.attack)
    if blast:
        play.say(f"{attacker.name} {struck.deed}.", attacker, roll=roll)
    for blow in sorted(struck.blows, key=lambda blow: blow.target.secret):
        target, damage, shielded = blow.target, blow.damage(total), blow.shielded(total)
        wound(play.state, target, damage - shielded, attacker.side)
        who = "The blast reaches" if blast else f"{attacker.name} {struck.deed}"
        why = f" (+{FLANKING} flanking)" * blow.flanked + " (halved by altitude)" * blow.halved
        done = f"{damage} damage{why}, leaving {target.hp} hp" if damage else "no damage"
        play.say(
            f"{who} {target.name}: {done}.",
            target,
            roll="" if blast else roll,
            against=blow.defense.named("Defense"),
            style="result" if blast else "action",
        )
        if blow.shield and shielded:
            wound(play.state, blow.shield, shielded, attacker.side)
            taken = f"{blow.shield.name} takes {shielded} of that, leaving {blow.shield.hp} hp."
            play.say(taken, blow.shield, style="result")


def bury(play: WarsPlay) -> None:
    """Takes away whatever is at 0 hit points, with all that follows from it."""
    state, bereft = play.state, []
    while fallen := [piece for piece in state.pieces.values() if piece.out]:
        piece = min(fallen, key=lambda piece: piece.secret)
        explodes = piece.can("self-destruct") and piece.at is not None
        if explodes:
            play.reveal(piece)
        fate = "destroyed" if piece.building else "defeated"
        play.say(f"{piece.name} is {fate}.", *with_transport(play, piece), style="result")
        if explodes:
            field = Field(state)
            area = blast_area(field, piece.square)
            state.blast = list(dict.fromkeys(state.blast + area))
            _land(play, strike(field, piece, caught(field, piece, area), "explodes"), blast=True)
        if piece.can("command"):
            bereft.append(piece.side)
        remove_piece(play, piece)
    judge(play, bereft)
