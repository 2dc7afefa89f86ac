"""Maneuver and Challenge."""

from rules.commands.parameters import Choice
from rules.refusals import Illegal
from rules.systems.stances.action import FOE, Option, StancesAction, Terms
from rules.systems.stances.battlefield import StancesBattlefield
from rules.systems.stances.checks import KnownBattlefield
from rules.systems.stances.dice import Result, Trial
from rules.systems.stances.harm import lose_hate
from rules.systems.stances.piece import Combatant
from rules.systems.stances.state import Effect, Intent, StancesContext
from rules.systems.stances.strikes import hit, weapon_for
from rules.systems.stances.trials import difficulty, skill_trial
from rules.words import counted

MANEUVER_TN = 12
TAKE = Choice("What a success costs it; Hate by default", ("hate", "die"))
TENGWARS = Choice("What tengwars buy: a sure hit (the default), or more dice", ("attack", "dice"))


class Maneuver(StancesAction):
    """Outfight a foe with Battle, to cost it Hate or dice (4 AP, Forward, first in a turn)."""

    id = "maneuver"
    terms = Terms("Maneuver", 4, ("forward",), timing="start")
    command = "stances maneuver"
    options = (
        FOE,
        Option("take", TAKE, "choices", required=False),
        Option("tengwars", TENGWARS, "choices", required=False),
    )
    priority = 50

    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        [target] = battlefield.foes_named(piece, intent)
        battlefield.require_reach(piece, target, self.terms.stances)
        battlefield.require_challenge_kept(piece, intent)
        if "dice" in intent.choices:
            return intent
        weapon = weapon_for(battlefield, piece)
        if weapon.ranged:
            raise Illegal(f"The {weapon.name} cannot strike in a Maneuver. Add `tengwars:dice`.")
        return intent.but(item=weapon.name)

    def trial(self, battlefield: StancesBattlefield, piece: Combatant, intent: Intent) -> Trial:
        target = battlefield.state.pieces[intent.targets[0]]
        number = difficulty(MANEUVER_TN, (target.level, "attribute"))
        return skill_trial(
            battlefield.state, piece, "battle", f"maneuvers against {target.name}", number
        )

    def succeed(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result
    ) -> None:
        target = context.state.pieces[intent.targets[0]]
        dice = ("die" in intent.choices) + (0 if intent.item else result.tengwars)
        if "die" not in intent.choices:
            lose_hate(context, target, 1)
        if dice:
            target.lost_dice += dice
            lost = counted(dice, "Success die", "Success dice")
            context.say(
                f"{target.name} loses {lost} from their next action.", target, style="result"
            )
        if intent.item and result.tengwars:
            context.say(f"{piece.name} gets a blow in ({intent.item}).", piece, target)
            hit(context, piece, target, [context.state.weapon(intent.item)], result.tengwars - 1)

    def rolled(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result, stage: str
    ) -> None:
        super().rolled(context, piece, intent, result, stage)
        if not result.success:
            piece.spent.closed_by = "a failed Maneuver"
            context.say(f"{piece.name} can do no more this round.", piece, style="note")


class Challenge(StancesAction):
    """Single out a foe: both roll Hi-Feat to hit (3 AP, Open or Defensive, first in a turn)."""

    id = "challenge"
    terms = Terms("Challenge", 3, ("open", "defensive"), timing="start")
    command = "stances challenge"
    options = (FOE,)
    priority = 50

    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        [target] = battlefield.foes_named(piece, intent)
        battlefield.require_sight(piece, target)
        if standing := battlefield.state.effect("challenging", piece):
            raise Illegal(f"{piece.name}'s challenge to {standing.other} stands until one falls.")
        return intent

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        foe = context.state.pieces[intent.targets[0]]
        context.state.lift("challenging", piece)
        context.state.impose(Effect(kind="challenging", piece=piece.name, other=foe.name))
        text = f"{piece.name} challenges {foe.name}: both roll Hi-Feat to hit each other."
        context.say(text, piece, foe)
