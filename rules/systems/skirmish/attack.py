"""What an army does with its standard action: naming a target, or taking total cover."""

from typing import Annotated, Literal, get_args

from rules.commands.parameters import MINE, Choice
from rules.engine.legacy import LegacyAction
from rules.refusals import Illegal
from rules.systems.skirmish.battlefield import Battlefield, contact, feet_between
from rules.systems.skirmish.movement import FOE, Charge, foe_named, steady_army
from rules.systems.skirmish.piece import Aim, Army, Weapon
from rules.systems.skirmish.state import Battle, BattleContext
from rules.systems.skirmish.strikes import chance_to_hit, strike_of
from rules.words import counted

With = Literal["melee", "ranged", "volley", "spell", "charge"]
WITH = Choice(
    "By default its spell, else melee if in contact, else ranged", get_args(With), "attack"
)


def best_weapon(battlefield: Battlefield, army: Army, target: Army) -> Weapon:
    touching = contact(battlefield.board, army, target).squares > 0
    if army.spell and (touching or army.spell.kind == "ranged"):
        return "spell"
    return "melee" if touching or army.ranged is None else "ranged"


def require_standard(context: BattleContext, army: Army) -> None:
    context.require(army.has_standard, f"{army.name} has no standard action left this round.")


def require_reach(battlefield: Battlefield, army: Army, aim: Aim) -> int:
    """How many army actions the attack would have now."""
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
    raise Illegal(f"A wall hides {aim.target} from {army.name}. Move to see it first.")


class Attack(LegacyAction[Battle]):
    """Name your army's target. The attack is rolled once every army has moved.

    It takes the standard action. Until the turn ends, naming another target replaces it.
    """

    path = "attack"

    target: Annotated[str, FOE]
    with_: Annotated[With | None, WITH] = None
    piece: Annotated[str | None, MINE] = None

    def run(self, context: BattleContext) -> None:
        if self.with_ == "charge":
            Charge(target=self.target, piece=self.piece).run(context)
            return
        army = steady_army(context, self.piece)
        target, battlefield = (
            foe_named(context, army, self.target),
            Battlefield(context.state, army),
        )
        if army.conduct.charged and army.conduct.aims:
            raise Illegal(f"{army.name} has charged, and strikes that foe in the melee phase.")
        weapon = "ranged" if self.with_ == "volley" else self.with_
        weapon = weapon or best_weapon(battlefield, army, target)
        if hindrance := army.unable_to_use(weapon):
            raise Illegal(f"{army.name} {hindrance}.")
        if not army.conduct.aims:
            require_standard(context, army)
            army.spend_standard()
        aim = Aim(target=target.name, weapon=weapon)
        actions = counted(require_reach(battlefield, army, aim), "army action")
        army.conduct.aims = [aim]
        chance = chance_to_hit(battlefield, army, target, weapon)
        context.forecast.chance = lambda: chance
        context.forecast.notes.append(f"{actions}. The chance is for each of them.")
        when = f"the {army.phase_of(weapon)} phase"
        context.say(
            f"{army.name} will attack {target.name} in {when}, with {actions}.", army, target
        )


class TakeCover(LegacyAction[Battle]):
    """In a Shield Wall of tower shields, spend the standard action on total cover this round."""

    path = "skirmish cover"

    piece: Annotated[str | None, MINE] = None

    def run(self, context: BattleContext) -> None:
        army = steady_army(context, self.piece)
        context.require("tower-shields" in army.traits, f"{army.name} has no tower shields.")
        if army.tactic != "shield-wall":
            raise Illegal(f"{army.name} is not in a Shield Wall. Order `shield-wall` first.")
        require_standard(context, army)
        army.spend_standard()
        army.conduct.total_cover = True
        context.say(f"{army.name} takes total cover behind its tower shields.", army)
