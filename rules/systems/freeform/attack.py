"""`/attack`: a roll against AC, then damage. Range, cover and flanks are told, not enforced."""

from typing import Annotated

from rules.commands.parameters import MINE, Text
from rules.commands.parsing import ParseContext
from rules.commands.places import TARGET, Spot
from rules.dice.notation import read_dice
from rules.engine.action import Action
from rules.geometry.areas import Blast
from rules.geometry.cells import Stand
from rules.refusals import Illegal
from rules.scenario.amounts import damage_type, read_amount, roll_amount
from rules.systems.freeform.display import range_note, remarks
from rules.systems.freeform.movement import FreeformBattlefield
from rules.systems.freeform.piece import Attack, Figure
from rules.systems.freeform.state import Context, FreeformState, Planning
from rules.tactics import areas
from rules.tactics.armour_class import chance_to_hit, roll_to_hit
from rules.tactics.bonuses import with_bonuses
from rules.tactics.typed_attacks import read_typed_attack
from rules.words import pick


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
            blast = areas.aim(context, attacker, self.target, attack.area, attack.name)
            caught = areas.caught(FreeformBattlefield(state), attacker, blast)
            forecast.harmed += (piece.name for piece in caught)
            return attack, blast
        if (target := state.pieces.get(self.target.piece or "")) is None:
            raise Illegal("Name the piece to attack. Only an attack with an `area` takes a cell.")
        forecast.harmed.append(target.name)
        forecast.notes += remarks(state, attacker, target, attack)
        forecast.chance = chance_to_hit(roll or None, target)
        return attack, None

    def _attack(self, attacker: Figure) -> Attack:
        own, attack = {each.name: each for each in attacker.attacks}, Attack(name="attack")
        typed = read_typed_attack(own, self.with_, self.roll, self.damage)
        if typed.name or (own and not typed.roll and not typed.damage):
            noun = f"attack of {attacker.name}'s called"
            attack = own[pick(typed.name or next(iter(own)), own, noun)]
        if damage := typed.damage or attack.damage:
            read_amount(damage)
        return attack.model_copy(update={"roll": typed.to_hit(attack.roll), "damage": damage})

    def apply(self, context: Context, plan: tuple[Attack, Blast | None]) -> None:
        state, attacker, (attack, blast) = context.state, context.actor, plan
        damage, dealt = attack.damage and with_bonuses(attack.damage, attacker, "damage"), None
        attacker.attacked, name, roll = True, attack.name, attack.roll
        kind = damage_type(read_dice(attack.damage)) if attack.damage else ""
        if blast:
            targets, state.blast = areas.caught(FreeformBattlefield(state), attacker, blast), blast
            areas.report_blast(context, attacker, blast, targets)
            if note := range_note(state, attacker, Stand(blast.aim), attack):
                context.say(note, attacker, style="result")
            # Rolled once, and first, so that it shows nothing of who was caught.
            dealt = damage and roll_amount(context, damage, "damage", attacker)
        else:
            targets = [state.pieces[self.target.piece or ""]]
            context.reveal(attacker)
        for target in targets:
            # A preview has the remarks already, from the plan.
            notes = [] if blast or context.rehearsal else remarks(state, attacker, target, attack)
            hit = (blast and not roll) or roll_to_hit(context, attacker, target, name, roll, notes)
            if hit and damage:
                amount = dealt if blast else roll_amount(context, damage, "damage", target)
                context.system.hurt(context, target, amount or 0, kind, attacker)
