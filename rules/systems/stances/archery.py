"""What an archer can do besides shoot: Harry Foes, Prepare Shot and Seek-a-Mark."""

from collections.abc import Iterator

from rules.commands.parameters import PieceNames
from rules.refusals import Illegal
from rules.systems.stances.action import (
    FOE,
    Button,
    Option,
    StancesAction,
    Terms,
    skill_option,
)
from rules.systems.stances.battlefield import StancesBattlefield
from rules.systems.stances.checks import KnownBattlefield, check_target_count
from rules.systems.stances.dice import Result, Trial
from rules.systems.stances.piece import Combatant
from rules.systems.stances.state import Effect, EffectKind, Intent, StancesContext
from rules.systems.stances.strikes import weapon_dice, weapon_for
from rules.systems.stances.trials import action_trial, best_skill, difficulty, skill_trial
from rules.words import listed

HARRY_TN = SEEK_TN = 12
HARRY_SQUARES = 4
HARRIED_AT_LEAST = 2
MOST_HARRIED = 14


class Archery(StancesAction):
    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        weapon = weapon_for(battlefield, piece)
        if not weapon.ranged:
            raise Illegal(f"{self.terms.name} needs a bow in hand. `ready` one first.")
        for target in battlefield.foes_named(piece, intent):
            battlefield.require_sight(piece, target)
        return intent.but(item=weapon.name)


def _expose(
    context: StancesContext, archer: Combatant, intent: Intent, until: int | None = None
) -> None:
    """The archer has less Parry against any attacker who is nearer than the nearest target."""
    state = context.state
    battlefield = StancesBattlefield(state)
    gap = min(battlefield.distance(archer, target) for target in state.standing(intent.targets))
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
    """Keep distant foes busy with arrows, down to bare Parry (6 AP, Rearward, first in a turn)."""

    id = "harry"
    terms = Terms("Harry Foes", 6, ("rearward",), timing="start")
    command = "stances harry"
    options = (Option("targets", PieceNames("Foes with commas: two, then one for each tengwar")),)
    priority = 51

    def buttons(
        self, battlefield: KnownBattlefield, piece: Combatant, foes: list[str]
    ) -> Iterator[Button]:
        gaps = {foe: battlefield.distance(piece, battlefield.pieces[foe]) for foe in foes}
        if far := tuple(foe for foe in foes if gaps[foe] >= HARRY_SQUARES):
            yield self.priority, [Intent(action=self.id, targets=far)]

    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        check_target_count(self.terms.name, intent, MOST_HARRIED)
        intent = super().check(battlefield, piece, intent)
        for target in battlefield.state.standing(intent.targets):
            battlefield.require(
                battlefield.distance(piece, target) >= HARRY_SQUARES,
                f"{target.name} is too near. Harry foes {HARRY_SQUARES} squares off or more.",
            )
        return intent

    def trial(self, battlefield: StancesBattlefield, piece: Combatant, intent: Intent) -> Trial:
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
    """Track a foe, so that next round's called shot needs no tengwar (all AP, Rearward)."""

    id = "prepare"
    terms = Terms("Prepare Shot", 4, ("rearward",), takes_all=True, timing="start", last=True)
    command = "stances prepare"
    options = (FOE,)
    priority = 50
    overt = False

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        _aim(context, piece, intent, "tracking", "next round's called shot needs no tengwar")


class Seek(Archery):
    """Seek a mark, so that next round's hit hinders it (5 AP, Rearward, first in a turn)."""

    id = "seek"
    terms = Terms("Seek-a-Mark", 5, ("rearward",), timing="start", last=True)
    command = "stances seek"
    options = (FOE, skill_option("awareness", "battle"))
    priority = 50
    overt = False

    def trial(self, battlefield: StancesBattlefield, piece: Combatant, intent: Intent) -> Trial:
        skill = intent.skill or best_skill(battlefield.state, piece, "awareness", "battle")
        return skill_trial(battlefield.state, piece, skill, "seeks a mark", difficulty(SEEK_TN))

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        _expose(context, piece, intent, context.state.round + 1)
        super().perform(context, piece, intent)

    def succeed(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result
    ) -> None:
        _aim(context, piece, intent, "marking", "a hit next round will hinder them")
