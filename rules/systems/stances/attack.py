"""The plain attacks, close and ranged, and the ways of varying them."""

from dataclasses import replace
from fractions import Fraction
from typing import ClassVar

from rules.refusals import Illegal
from rules.state.pieces import Condition
from rules.systems.stances.battlefield import Battlefield
from rules.systems.stances.deed import Deed, foes_named
from rules.systems.stances.dice import Result, Trial
from rules.systems.stances.harm import lose_endurance
from rules.systems.stances.piece import Combatant
from rules.systems.stances.state import Effect, Intent, StancesContext
from rules.systems.stances.strikes import hit, keen, to_hit, weapon_for, with_dice
from rules.systems.stances.tables import Stance, Weapon
from rules.systems.stances.trials import attempt, difficulty, skill_trial
from rules.words import counted

GUARD = 2
FEINT_PENALTY = 2
BLINDSIDE_TN = 9
MOST_BLINDSIDED = 8


def require_challenge_kept(battlefield: Battlefield, piece: Combatant, intent: Intent) -> None:
    if challenge := battlefield.state.effect("challenging", piece):
        battlefield.require(
            challenge.other in intent.targets,
            f"{piece.name} has challenged {challenge.other}, and fights no other till one falls.",
        )


class Attack(Deed):
    id = "normal-attack"
    verb: ClassVar[str] = "attacks"
    # Whether it is made with a bow; None when either will do.
    ranged: ClassVar[bool | None] = False

    def most_targets(self, intent: Intent) -> int:
        return 1

    def vet(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Intent:
        weapon = self.vet_weapon(battlefield, piece, intent)
        for target in foes_named(battlefield, piece, intent, self.most_targets(intent)):
            if weapon.ranged:
                battlefield.require_sight(piece, target)
            else:
                battlefield.require_reach(piece, target, self.terms.stances)
        battlefield.require(
            piece.hero or not piece.spent.attack,
            f"{piece.name} has made its one attack of this round. Move, or `end`.",
        )
        return intent.but(item=weapon.name)

    def vet_weapon(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Weapon:
        weapon = weapon_for(battlefield.state, piece, intent.item)
        if self.ranged not in (None, weapon.ranged):
            wanted = "a bow" if self.ranged else "a close weapon"
            raise Illegal(f"{self.terms.name} needs {wanted}, not the {weapon.name}. `ready` one.")
        require_challenge_kept(battlefield, piece, intent)
        return weapon

    def cost(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> int:
        return super().cost(battlefield, piece, intent) if piece.hero else 0

    def trial(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Trial:
        state = battlefield.state
        targets, weapon = state.standing(intent.targets), state.weapon(intent.item)
        return to_hit(battlefield, piece, targets, weapon, self.verb)

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        piece.spent.attack = True
        super().perform(context, piece, intent)

    def succeed(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result
    ) -> None:
        weapons = [
            context.state.weapon(name) for name in (intent.item, intent.second_weapon) if name
        ]
        for target in reversed(context.state.standing(intent.targets)):
            if weapons[0].ranged:
                hinder(context, piece, target, result)
            hit(context, piece, target, weapons, result.tengwars, keen(weapons, result))


def hinder(context: StancesContext, archer: Combatant, target: Combatant, result: Result) -> None:
    """What an arrow does to a mark that was sought in the round before."""
    state = context.state
    mark = state.effect("marking", archer, target)
    if mark and mark.until == state.round:
        state.lift("marking", archer)
        until = state.round + result.tengwars
        state.impose(Effect(kind="hindered", piece=target.name, other=archer.name, until=until))
        text = f"{target.name} is hindered through round {until}: easier for {archer.name} to hit."
        context.say(text, archer, target, style="result")


class RangedAttack(Attack):
    id = "ranged-attack"
    verb = "shoots at"
    ranged = True


class DefensiveAttack(Attack):
    id = "defensive-attack"
    verb = "makes a guarded attack on"

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        super().perform(context, piece, intent)
        name = piece.name
        piece.lost_dice += 1
        context.state.impose(Effect(kind="guarded", piece=name, amount=GUARD, until_turn_of=name))
        text = f"{name} has +{GUARD} Parry, and a die less on their next attack or skill test."
        context.say(text, piece, style="note")


class DualWielding(Attack):
    id = "dual-wielding"
    verb = "strikes with both hands at"

    def vet(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Intent:
        held = [w for w in map(battlefield.state.as_weapon, piece.in_hand) if w and w.one_handed]
        if len(held) < 2:
            raise Illegal("Dual Wielding needs a one-handed weapon in each hand. `ready` another.")
        return super().vet(
            battlefield, piece, intent.but(item=held[0].name, second_weapon=held[1].name)
        )

    def trial(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Trial:
        return with_dice(super().trial(battlefield, piece, intent), 1, "second weapon")

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        super().perform(context, piece, intent)
        state = context.state
        lost = max(state.weapon(name).encumbrance for name in (intent.item, intent.second_weapon))
        state.impose(Effect(kind="overreaching", piece=piece.name, amount=-lost, until=state.round))
        context.say(f"{piece.name} has −{lost} Parry this round.", piece, style="note")


class Blindside(Attack):
    id = "blindside"
    verb = "blindsides"
    ranged = None

    def most_targets(self, intent: Intent) -> int:
        return MOST_BLINDSIDED

    def stances(
        self, battlefield: Battlefield, piece: Combatant, intent: Intent
    ) -> tuple[Stance, ...]:
        shooting = weapon_for(battlefield.state, piece, intent.item).ranged
        return tuple(each for each in self.terms.stances if shooting or each != "rearward")

    def vet(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Intent:
        intent = super().vet(battlefield, piece, intent)
        if battlefield.state.weapon(intent.item).ranged and len(intent.targets) > 1:
            raise Illegal("An arrow blindsides one foe. Leave out `also`.")
        return intent

    def _creep(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Trial:
        level = max(target.level for target in battlefield.state.standing(intent.targets))
        target = difficulty(BLINDSIDE_TN, (level, "attribute"))
        return skill_trial(battlefield.state, piece, "stealth", "looks for a blind side", target)

    def chance(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Fraction:
        # Any lost dice are taken from the Stealth test, which comes first.
        blow = self.trial(battlefield, piece.model_copy(update={"lost_dice": 0}), intent)
        return sum(
            (
                odds * with_dice(blow, 0 if tengwars is None else 1 + tengwars, "").chance()
                for tengwars, odds in self._creep(battlefield, piece, intent).odds().items()
            ),
            Fraction(0),
        )

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        attempt(
            context, piece, self._creep(Battlefield(context.state), piece, intent), intent, "creep"
        )

    def rolled(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result, stage: str
    ) -> None:
        if stage != "creep":
            super().rolled(context, piece, intent, result, stage)
            return
        blow = self.trial(Battlefield(context.state), piece, intent)
        gained = (1 + result.tengwars) * result.success
        attempt(context, piece, with_dice(blow, gained, "blindside"), intent)


class Feint(Attack):
    id = "feint"
    verb = "feints at"

    def trial(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Trial:
        state = battlefield.state
        targets, weapon = state.standing(intent.targets), state.weapon(intent.item)
        trial = to_hit(battlefield, piece, targets, weapon, self.verb, shield=False)
        return replace(trial, target=trial.target.plus(FEINT_PENALTY, "feint"))

    def succeed(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result
    ) -> None:
        target, times = context.state.pieces[intent.targets[0]], 1 + result.tengwars
        if target.weary:
            faces = [context.roll(6) for _ in range(times)]
            why = f" to {times}d6 ({', '.join(map(str, faces))})"
            lose_endurance(context, target, sum(faces), why)
        else:
            # Counted in the target's own turns, so that it bites whichever side goes first.
            weary = Condition(name="weary", rounds=times, anchor=target.name, edge="end")
            target.conditions.append(weary)
            text = f"{target.name} is Weary for {counted(times, 'round')}."
            context.say(text, target, style="result")
