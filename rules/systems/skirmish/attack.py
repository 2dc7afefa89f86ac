"""What an army does with its standard action: naming a target, or taking total cover."""

from typing import Annotated, Literal, get_args

from rules.commands.parameters import MINE, Choice
from rules.engine.action import Action
from rules.refusals import Illegal
from rules.systems.skirmish.actors import FOE, foe_named, require_standard, steady_army
from rules.systems.skirmish.battlefield import (
    SkirmishBattlefield,
    battlefield_for,
    feet_between,
    squares_in_range,
)
from rules.systems.skirmish.conduct import Aim, Weapon
from rules.systems.skirmish.movement import Charge
from rules.systems.skirmish.phases import aims_of
from rules.systems.skirmish.piece import Army
from rules.systems.skirmish.state import SkirmishContext, SkirmishPlanContext, SkirmishState
from rules.systems.skirmish.strikes import chance_to_hit, strike_of
from rules.systems.skirmish.walker import MovePlan, set_off
from rules.tactics.battlefield import visible
from rules.tactics.reactions import offer_opportunities
from rules.words import counted

With = Literal["melee", "ranged", "volley", "spell", "charge"]
WITH = Choice(
    "By default its spell, else melee if in contact, else ranged", get_args(With), "attack"
)


def best_weapon(battlefield: SkirmishBattlefield, army: Army, target: Army) -> Weapon:
    touching = battlefield.in_reach(army, target)
    if army.spell and (touching or army.spell.kind == "ranged"):
        return "spell"
    return "melee" if touching or army.ranged is None else "ranged"


def require_reach(battlefield: SkirmishBattlefield, army: Army, aim: Aim) -> int:
    """How many army actions the attack would have now. Refuses an attack with none."""
    strike = strike_of(battlefield, army, aim)
    if strike.actions:
        return strike.actions
    if strike.phase == "melee":
        raise Illegal(
            f"{aim.target} is not along {army.name}'s front. Use `/move`, `/skirmish turn` or "
            "`/skirmish charge` first."
        )
    feet = feet_between(army.cells, strike.target.cells)
    if feet > army.range:
        raise Illegal(
            f"{aim.target} is {feet} ft away, and {army.name}'s range is {army.range} ft."
        )
    if squares_in_range(battlefield.board, army, strike.target, army.range):
        raise Illegal(
            f"{army.name} shoots only within 45 degrees of ahead, and {aim.target} is outside "
            "that arc. Use `/skirmish turn` first."
        )
    raise Illegal(f"A wall hides {aim.target} from {army.name}. Move to see it first.")


def provoked_by_shot(battlefield: SkirmishBattlefield, army: Army, aim: Aim) -> list[Army]:
    """The foes that may strike the army for making this attack from where it stands."""
    shoots = army.phase_of(aim.weapon) == "ranged" and not army.unable_to_use(aim.weapon)
    if not shoots or army.conduct.shot_provoked or not strike_of(battlefield, army, aim).actions:
        return []
    return battlefield.ready_foes(army, army.cells)


def provoke_by_shooting(context: SkirmishContext, army: Army) -> None:
    """Called as a shot is named, and as the turn ends for one that a tactic or a move set up."""
    battlefield = SkirmishBattlefield(context.state)
    for aim in aims_of(battlefield, army):
        if foes := provoked_by_shot(battlefield, army, aim):
            # A hidden foe's chance is not recorded, since the record would give it away.
            army.conduct.shot_provoked = bool(visible(foes))
            offer_opportunities(context, army, foes)


# The attack and its number of army actions, or else a charge.
AttackPlan = tuple[Aim, int] | MovePlan


class Attack(Action[SkirmishState, AttackPlan]):
    """Name your army's target. The attack is rolled once every army has moved.

    It takes the standard action. Until the turn ends, naming another target replaces it.
    Shots go within 45 degrees of ahead, and provoke any foe that threatens the army.
    """

    path = "attack"

    target: Annotated[str, FOE]
    with_: Annotated[With | None, WITH] = None
    piece: Annotated[str | None, MINE] = None

    def plan(self, context: SkirmishPlanContext) -> AttackPlan:
        if self.with_ == "charge":
            return Charge(target=self.target, piece=self.piece).plan(context)
        army = steady_army(context, self.piece)
        target = foe_named(context, army, self.target)
        battlefield = battlefield_for(context.known, army, target.name)
        if army.conduct.charged and army.conduct.aims:
            raise Illegal(f"{army.name} has charged, and strikes that foe in the melee phase.")
        weapon = "ranged" if self.with_ == "volley" else self.with_
        weapon = weapon or best_weapon(battlefield, army, target)
        if hindrance := army.unable_to_use(weapon):
            raise Illegal(f"{army.name} {hindrance}.")
        if not army.conduct.aims:
            require_standard(context, army)
        aim = Aim(target=target.name, weapon=weapon)
        actions = require_reach(battlefield, army, aim)
        chance = chance_to_hit(battlefield, army, target, weapon)
        context.forecast.harmed.append(target.name)
        context.forecast.chance = lambda: chance
        note = f"{counted(actions, 'army action')}. The chance is for each of them."
        context.forecast.notes.append(note)
        if foes := provoked_by_shot(battlefield, army, aim):
            context.forecast.provokes = [foe.name for foe in foes]
        return aim, actions

    def apply(self, context: SkirmishContext, plan: AttackPlan) -> None:
        army = context.actor
        if isinstance(plan, MovePlan):
            set_off(context, army, plan)
            return
        aim, actions = plan
        if not army.conduct.aims:
            army.spend_standard()
        army.conduct.aims = [aim]
        how = f"in the {army.phase_of(aim.weapon)} phase, with {counted(actions, 'army action')}"
        target = context.state.pieces[aim.target]
        context.say(f"{army.name} will attack {target.name} {how}.", army, target)
        provoke_by_shooting(context, army)


class TakeCover(Action[SkirmishState]):
    """In a Shield Wall of tower shields, spend the standard action on total cover this round."""

    path = "skirmish cover"

    piece: Annotated[str | None, MINE] = None

    def plan(self, context: SkirmishPlanContext) -> None:
        army = steady_army(context, self.piece)
        context.require("tower-shields" in army.traits, f"{army.name} has no tower shields.")
        if army.tactic != "shield-wall":
            raise Illegal(f"{army.name} is not in a Shield Wall. Order `shield-wall` first.")
        require_standard(context, army)

    def apply(self, context: SkirmishContext, plan: None) -> None:
        army = context.actor
        army.spend_standard()
        army.conduct.total_cover = True
        context.say(f"{army.name} takes total cover behind its tower shields.", army)
