"""`/attack`: a roll against AC, then damage. Range, cover and flanks are told, not enforced."""

from typing import Annotated

from rules.commands.parameters import MINE, Text
from rules.commands.parsing import ParseContext
from rules.commands.places import TARGET, Spot
from rules.dice.odds import chance_at_least
from rules.engine.action import Action
from rules.geometry.areas import Blast
from rules.refusals import Illegal
from rules.scenario.amounts import damage_type, read_amount, roll_amount
from rules.systems.freeform.display import remarks
from rules.systems.freeform.movement import FreeformBattlefield
from rules.systems.freeform.piece import Attack, Figure
from rules.systems.freeform.state import Context, FreeformState, Planning
from rules.tactics import areas
from rules.tactics.bonuses import as_d20_roll, with_bonuses
from rules.words import fold, pick


def _attack_names(context: ParseContext[FreeformState]) -> list[str]:
    piece = context.known.pieces.get(context.likely_actor() or "")
    return [attack.name for attack in piece.attacks] if piece else []


class MakeAttack(Action[FreeformState, tuple[Attack, Blast | None]]):
    """Attack a foe.

    It rolls to hit, and then the damage if the total is the target's `ac` or more. Type the dice,
    or use an attack from your sheet. It can be made out of turn, for a reaction.
    """

    path = "attack"

    target: Annotated[Spot, TARGET]
    with_: Annotated[str | None, Text("Which attack", completer=_attack_names)] = None
    roll: Annotated[str | None, Text("The roll to hit, like 1d20+5")] = None
    damage: Annotated[str | None, Text("The damage, like 1d8+3")] = None
    piece: Annotated[str | None, MINE] = None

    def plan(self, context: Planning) -> tuple[Attack, Blast | None]:
        attacker, state = context.controlled(self.piece), context.known.state
        context.uses_turn = attacker.name in state.active
        attack, forecast = self._attack(attacker), context.forecast
        roll = attack.roll and with_bonuses(attack.roll, attacker, "attack")
        if attack.area and attacker.at:
            return attack, areas.aim(context, attacker, self.target, attack.area, attack.name)
        if (target := state.pieces.get(self.target.piece or "")) is None:
            raise Illegal("Name the piece to attack. Only an attack with an `area` takes a cell.")
        forecast.notes += remarks(state, attacker, target, attack)
        chance = chance_at_least(roll, ac) if roll and (ac := _ac(target)) is not None else 1.0
        forecast.chance = None if chance is None else lambda: chance
        return attack, None

    def _attack(self, attacker: Figure) -> Attack:
        own, named, roll, damage = (
            {a.name: a for a in attacker.attacks},
            self.with_,
            self.roll,
            self.damage,
        )
        # In `attack Orc 1d20+5 1d8`, the dice have filled `with` and `roll`.
        if named and any(map(str.isdigit, named)) and fold(named) not in map(fold, own):
            named, roll, damage = None, named, damage or roll
        attack = Attack(name="attack")
        if named or (own and not roll and not damage):
            attack = own[pick(named or next(iter(own)), own, f"attack of {attacker.name}'s called")]
        roll, damage = roll or attack.roll, damage or attack.damage
        if damage:
            read_amount(damage)
        return attack.model_copy(update={"roll": roll and as_d20_roll(roll), "damage": damage})

    def apply(self, context: Context, plan: tuple[Attack, Blast | None]) -> None:
        state, attacker, (attack, blast) = context.state, context.actor, plan
        damage, dealt = attack.damage and with_bonuses(attack.damage, attacker, "damage"), None
        if blast:
            targets, state.blast = areas.caught(FreeformBattlefield(state), attacker, blast), blast
            areas.report_blast(context, attacker, blast, targets)
            # Rolled once, and first, so that it shows nothing of who was caught.
            dealt = damage and roll_amount(context, damage, "damage", attacker)
        else:
            targets = [state.pieces[self.target.piece or ""]]
            context.reveal(attacker)
        for target in targets:
            notes = "" if blast else " ".join(remarks(state, attacker, target, attack))
            hit = (blast and not attack.roll) or _hits(context, attacker, target, attack, notes)
            if hit and damage:
                amount = dealt if blast else roll_amount(context, damage, "damage", target)
                context.system.hurt(context, target, amount or 0, damage_type(damage), attacker)


def _ac(piece: Figure) -> int | None:
    return None if piece.ac is None else piece.ac + piece.bonus("ac")


def _hits(context: Context, attacker: Figure, target: Figure, attack: Attack, notes: str) -> bool:
    text = f"{attacker.name} attacks {target.name}" + f" ({attack.name})" * (
        attack.name != "attack"
    )
    if not attack.roll:
        context.say(f"{text}. {notes}".strip(), target)
        return True
    (total, shown), ac = with_bonuses(attack.roll, attacker, "attack").roll(context), _ac(target)
    hit, against = ac is None or total >= ac, "" if ac is None else f"AC {ac}"
    text += f": {'a hit' if hit else 'a miss'}. {notes}"
    context.say(text.strip(), target, roll=f"{shown} = {total}", against=against)
    return hit
