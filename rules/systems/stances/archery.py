"""What an archer can do besides shoot: Harry Foes, Prepare Shot and Seek-a-Mark."""

from typing import ClassVar

from rules.refusals import Illegal
from rules.systems.stances.battlefield import Battlefield
from rules.systems.stances.deed import Deed, best_skill, foes_named
from rules.systems.stances.dice import Result, Trial
from rules.systems.stances.piece import Combatant
from rules.systems.stances.state import Effect, EffectKind, Intent, StancesContext
from rules.systems.stances.strikes import weapon_dice, weapon_for
from rules.systems.stances.trials import action_trial, difficulty, skill_trial
from rules.words import listed

HARRY_TN = SEEK_TN = 12
HARRY_SQUARES = 4
HARRIED_AT_LEAST = 2
MOST_HARRIED = 14


class Archery(Deed):
    most_targets: ClassVar[int] = 1

    def vet(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Intent:
        weapon = weapon_for(battlefield.state, piece)
        if not weapon.ranged:
            raise Illegal(f"{self.terms.name} needs a bow in hand. `ready` one first.")
        for target in foes_named(battlefield, piece, intent, self.most_targets):
            battlefield.require_sight(piece, target)
        return intent.but(item=weapon.name)


def _expose(
    context: StancesContext, archer: Combatant, intent: Intent, until: int | None = None
) -> None:
    """Intent on far targets, an archer parries worse against anyone nearer than they are."""
    state = context.state
    gap = min(Battlefield(state).apart(archer, target) for target in state.standing(intent.targets))
    turn = None if until else archer.name
    state.impose(
        Effect(kind="exposed", piece=archer.name, amount=gap, until=until, until_turn_of=turn)
    )


def _aim(
    context: StancesContext, archer: Combatant, intent: Intent, kind: EffectKind, text: str
) -> None:
    state = context.state
    target = state.pieces[intent.targets[0]]
    state.lift(kind, archer)
    state.impose(Effect(kind=kind, piece=archer.name, other=target.name, until=state.round + 1))
    context.say(f"{archer.name} is {kind} {target.name}: {text}.", archer, target, style="result")


class Harry(Archery):
    id = "harry"
    most_targets = MOST_HARRIED

    def vet(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Intent:
        intent = super().vet(battlefield, piece, intent)
        for target in battlefield.state.standing(intent.targets):
            battlefield.require(
                battlefield.apart(piece, target) >= HARRY_SQUARES,
                f"{target.name} is too near. Harry foes {HARRY_SQUARES} squares off or more.",
            )
        return intent

    def trial(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Trial:
        state = battlefield.state
        targets = state.standing(intent.targets)
        number = difficulty(HARRY_TN, (max(target.parry for target in targets), "parry"))
        text = f"{piece.name} harries {listed(target.name for target in targets)}"
        dice = weapon_dice(piece, state.weapon(intent.item))
        return action_trial(state, piece, text, dice, number)

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        _expose(context, piece, intent)
        super().perform(context, piece, intent)

    def succeed(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result
    ) -> None:
        state, name = context.state, piece.name
        harried = state.standing(intent.targets)[: HARRIED_AT_LEAST + result.tengwars]
        for target in harried:
            state.impose(Effect(kind="harried", piece=target.name, other=name, until_turn_of=name))
        names = listed(target.name for target in harried)
        text = f"Harried, with bare Parry until {name}'s next turn: {names}."
        context.say(text, piece, *harried, style="result")


class Prepare(Archery):
    id = "prepare"
    overt = False

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        _aim(context, piece, intent, "tracking", "next round's called shot needs no tengwar")


class Seek(Archery):
    id = "seek"
    overt = False

    def trial(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Trial:
        skill = best_skill(piece, intent, "awareness", "battle")
        return skill_trial(battlefield.state, piece, skill, "seeks a mark", difficulty(SEEK_TN))

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        _expose(context, piece, intent, context.state.round + 1)
        super().perform(context, piece, intent)

    def succeed(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result
    ) -> None:
        _aim(context, piece, intent, "marking", "a hit next round will hinder them")
