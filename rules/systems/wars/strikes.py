"""Attacks, counters and blasts: all are worked out first, and then all land."""

from dataclasses import dataclass
from typing import NamedTuple

from rules.dice.modifiers import Modifiers
from rules.geometry.cells import Cell
from rules.scenario.roster import remove_piece
from rules.systems.wars.battlefield import WarsBattlefield
from rules.systems.wars.harm import check_defeat, shield_of, wound
from rules.systems.wars.piece import Unit
from rules.systems.wars.reach import blast_area, can_strike, caught
from rules.systems.wars.scores import attack_of, defense_against
from rules.systems.wars.state import WarsContext
from rules.tactics.battlefield import visible, visible_first
from rules.tactics.bonuses import RollBonus

FLANKING = 2


def damage_of(margin: int, *, flanked: bool, halved: bool) -> int:
    """`margin` is the roll less the defense."""
    damage = margin + FLANKING * flanked if margin > 0 else 0
    return damage // 2 if halved else damage


@dataclass(frozen=True)
class Blow:
    """What a roll will do to one target."""

    target: Unit
    defense: Modifiers
    flanked: bool
    halved: bool
    shield: Unit | None

    def damage(self, roll: int) -> int:
        return damage_of(roll - self.defense.total, flanked=self.flanked, halved=self.halved)

    def shielded(self, roll: int) -> int:
        return self.damage(roll) // 2 if self.shield else 0


class Strike(NamedTuple):
    """One roll, against each of its targets. `verb` follows the attacker's name in the report."""

    attacker: Unit
    verb: str
    attack: RollBonus
    blows: list[Blow]


def strike(
    battlefield: WarsBattlefield,
    attacker: Unit,
    targets: list[Unit],
    verb: str,
    extra: tuple[int, str] = (0, ""),
) -> Strike:
    blows = [
        Blow(
            target,
            defense_against(battlefield, target, attacker),
            battlefield.flanks_from(attacker, attacker.stand, target),
            attacker.can("altitude") and not target.can("flying"),
            shield_of(battlefield, target),
        )
        for target in targets
    ]
    return Strike(attacker, verb, attack_of(battlefield, attacker).plus(*extra), blows)


def counter(battlefield: WarsBattlefield, defender: Unit, foe: Unit) -> list[Strike]:
    """The defender's counter as a list of one, or an empty list."""
    if defender.side == foe.side or not can_strike(battlefield, defender, foe):
        return []
    penalty = 0 if defender.can("urban-warfare") else defender.training.counter
    return [strike(battlefield, defender, [foe], "counters", (penalty, "counter"))]


def counter_to(battlefield: WarsBattlefield, struck: Strike, attacker: Unit) -> list[Strike]:
    """One counter at most: the first target's, or else that of another foe caught in the blast."""
    targets = visible(blow.target for blow in struck.blows)
    return next(filter(None, (counter(battlefield, target, attacker) for target in targets)), [])


def opportunity_attack(context: WarsContext, foe: Unit, mover: Unit) -> None:
    foe.opportunities_taken += 1
    battlefield = WarsBattlefield(context.state)
    first = strike(battlefield, foe, [mover], "takes an attack of opportunity on")
    context.reveal(foe)
    fight(context, [first, *([] if foe.training.reflexes else counter(battlefield, mover, foe))])


def fight(context: WarsContext, strikes: list[Strike], area: list[Cell] | None = None) -> None:
    """Rolls the strikes and deals their damage. With an `area`, the first is a blast over it."""
    context.state.blast = area or []
    for index, each in enumerate(strikes):
        _land(context, each, blast=bool(area) and not index)
    remove_defeated(context)


def _land(context: WarsContext, struck: Strike, *, blast: bool) -> None:
    attacker = struck.attacker
    _, total, roll = struck.attack.d20(context)
    if blast:
        context.say(f"{attacker.name} {struck.verb}.", attacker, roll=roll)
    for blow in sorted(struck.blows, key=lambda blow: blow.target.secret):
        target, damage, shielded = blow.target, blow.damage(total), blow.shielded(total)
        wound(context, target, damage - shielded, attacker)
        left = f"leaving {target.hp} hp"
        if shielded and (escort := blow.shield):
            wound(context, escort, shielded, attacker)
            left = (
                f"of which {escort.name} takes {shielded}, leaving {target.name} {target.hp} hp "
                f"and {escort.name} {escort.hp} hp"
            )
        who = "The blast reaches" if blast else f"{attacker.name} {struck.verb}"
        why = f" (+{FLANKING} flanking)" * blow.flanked + " (halved by altitude)" * blow.halved
        done = f"{damage} damage{why}, {left}" if damage else "no damage"
        context.say(
            f"{who} {target.name}: {done}.",
            target,
            roll="" if blast else roll,
            against=blow.defense.named("Defense"),
            style="result" if blast else "action",
        )


def remove_defeated(context: WarsContext) -> None:
    """Removes each piece at 0 hit points. A kamikaze explodes, and a side may lose the war."""
    state, lost_headquarters = context.state, []
    while fallen := visible_first(piece for piece in state.pieces.values() if piece.defeated):
        piece = fallen[0]
        explodes = piece.can("self-destruct") and piece.at is not None
        if explodes:
            context.reveal(piece)
        fate = "destroyed" if piece.building else "defeated"
        context.say(f"{piece.name} is {fate}.", *state.with_transport(piece), style="result")
        if explodes:
            battlefield = WarsBattlefield(state)
            area = blast_area(battlefield, piece.square)
            state.blast = list(dict.fromkeys(state.blast + area))
            _land(
                context,
                strike(battlefield, piece, caught(battlefield, piece, area), "explodes"),
                blast=True,
            )
        if piece.can("command"):
            lost_headquarters.append(piece.side)
        remove_piece(context, piece)
    check_defeat(context, lost_headquarters)
