"""`/attack`: one roll against another, and the health that it costs."""

import math
from typing import Annotated, Literal, get_args

from rules.commands.lexer import quote
from rules.commands.parameters import MINE, Choice, PieceName
from rules.engine.action import Action
from rules.engine.planning import PlanContext
from rules.refusals import Illegal
from rules.systems.wuxia.constraints import in_sight
from rules.systems.wuxia.outcomes import harm
from rules.systems.wuxia.piece import CLOSE_SKILLS, HEALTH_WORDS, Skill, Warrior
from rules.systems.wuxia.rolls import (
    RIVER,
    able_actor,
    post_reports,
    report_of,
    resist,
    roll_skill,
)
from rules.systems.wuxia.skills import (
    SkillModifiers,
    best_first,
    chance_to_meet,
    modifiers,
    resisting_results,
    results,
)
from rules.systems.wuxia.state import Attacking, RiverOrder, WuxiaContext, WuxiaState
from rules.tactics.health import damage, rough_health

AttackSkill = Literal["melee", "fight", "ranged"]
WITH = Choice("Which skill; by default the best that suits", get_args(AttackSkill), "skill")


class Attack(Action[WuxiaState, Skill]):
    """Attack a piece.

    A full action: melee or fight against a neighbour, or ranged against anyone in sight, plus
    strike. The target rolls to dodge or block. Meeting that costs it 1 health, 1 more for each 10
    to spare, and your weapon's damage.
    """

    path = "attack"

    target: Annotated[str, PieceName("Whom to attack", which="foe")]
    with_: Annotated[AttackSkill | None, WITH] = None
    piece: Annotated[str | None, MINE] = None
    river: Annotated[RiverOrder | None, RIVER] = None

    def plan(self, context: PlanContext[WuxiaState]) -> Skill:
        attacker, target = able_actor(context, self.piece), context.known.pieces[self.target]
        if target.name == attacker.name:
            raise Illegal(f"{attacker.name} cannot attack itself. Name a foe.")
        if target.defeated:
            raise Illegal(f"{target.name} is already out of the fight. Name another foe.")
        context.require(target.side != attacker.side, f"{target.name} is an ally. Name a foe.")
        context.require(
            attacker.full_action, f"{attacker.name}'s full action is spent. `/end` ends the turn."
        )
        skill = self._skill(context, attacker, target)
        own = results(attacker, skill, _attack_modifiers(attacker, skill), self.river)
        defense = resisting_results(target, "defend")
        context.forecast.harmed.append(target.name)
        context.forecast.chance = lambda: chance_to_meet(own, -math.inf, [defense])
        context.forecast.notes.append(f"With {skill}, against a dodge or a block.")
        return skill

    def apply(self, context: WuxiaContext, plan: Skill) -> None:
        attacker, target = context.actor, context.state.pieces[self.target]
        attacker.full_action = False
        context.reveal(attacker, "it attacks")
        context.reveal(target, "it is attacked")
        context.say(f"{attacker.name} attacks {target.name} with {plan}.")
        context.state.pending.append(Attacking(piece=attacker.name, other=target.name))
        roll_skill(context, attacker, plan, _attack_modifiers(attacker, plan), self.river)

    def _skill(self, context: PlanContext[WuxiaState], attacker: Warrior, target: Warrior) -> Skill:
        board = context.known.board
        hexes = board.tiles.steps(attacker.cell, target.cell)
        # Every piece has one ranged die, so shoot by default only if it has more.
        shoots = hexes > 1 and attacker.ranged > 1
        skill = self.with_ or ("ranged" if shoots else best_first(attacker, CLOSE_SKILLS)[0])
        if skill != "ranged":
            context.require(
                hexes <= 1,
                f"{target.name} is {hexes} hexes away, and {skill} reaches 1. Close in with "
                f"`/move to:{quote(target.name)}`, or attack `with:ranged`.",
            )
        ends = attacker.cell, target.cell
        context.require(
            in_sight(board, *ends) if skill == "ranged" else not board.walled_off(*ends),
            f"A wall or a door is between {attacker.name} and {target.name}. Move first.",
        )
        return skill


def _attack_modifiers(attacker: Warrior, skill: Skill) -> SkillModifiers:
    return modifiers(attacker, skill, (attacker.strike, "strike"), stat="attack")


def land(context: WuxiaContext, action: Attacking) -> None:
    attacker, target = context.state.pieces[action.piece], context.state.pieces[action.other]
    attack, defense = action.rolls[0], action.roll_of(target.name)
    if defense is None:
        context.state.pending.append(action)
        resist(context, target, "defend", attack.total)
        return
    if attack.total < defense.total:
        outcome = "dodges" if defense.skill == "dodge" else "blocks"
    else:
        amount = harm(attacker, attack.total, defense.total)
        damage(context, target, amount, attacker)
        outcome = f"is hit for {amount}, {_left(target)}"
    context.say(
        f"{target.name} {outcome}.",
        attacker,
        target,
        roll=str(attack),
        against=f"{target.name}'s {defense}",
        style="result",
    )
    reports = [report_of(attack, f"{target.name} {outcome}"), report_of(defense)]
    post_reports(context, reports, attacker, target)


def _left(target: Warrior) -> str:
    if target.defeated:
        return "and is out of the fight"
    if target.in_party:
        return f"with {target.health} health left"
    return f"and is {rough_health(target.pool, HEALTH_WORDS).words}"
