"""What an archer can do besides shoot: Harry Foes, Prepare Shot and Seek-a-Mark."""

from typing import ClassVar

from rules.refusals import Illegal
from rules.systems.stances.deed import Deed, best_skill, foes_named
from rules.systems.stances.dice import Result, Trial
from rules.systems.stances.scene import Scene
from rules.systems.stances.sheet import Combatant
from rules.systems.stances.state import Effect, EffectKind, Fight, Intent
from rules.systems.stances.strikes import weapon_dice, weapon_for
from rules.systems.stances.trials import action_trial, difficulty, skill_trial
from rules.words import listed

HARRY_TN = SEEK_TN = 12
HARRY_SQUARES = 4
HARRIED_AT_LEAST = 2
MOST_HARRIED = 14


class Archery(Deed):
    most_targets: ClassVar[int] = 1

    def vet(self, scene: Scene, piece: Combatant, intent: Intent) -> Intent:
        weapon = weapon_for(scene.state, piece)
        if not weapon.ranged:
            raise Illegal(f"{self.terms.name} needs a bow in hand. `ready` one first.")
        for target in foes_named(scene, piece, intent, self.most_targets):
            scene.require_sight(piece, target)
        return intent.but(item=weapon.name)


def _expose(play: Fight, archer: Combatant, intent: Intent, until: int | None = None) -> None:
    """Intent on far targets, an archer parries worse against anyone nearer than they are."""
    state = play.state
    gap = min(Scene(state).apart(archer, target) for target in state.standing(intent.targets))
    turn = None if until else archer.name
    state.impose(
        Effect(kind="exposed", piece=archer.name, amount=gap, until=until, until_turn_of=turn)
    )


def _aim(play: Fight, archer: Combatant, intent: Intent, kind: EffectKind, text: str) -> None:
    state = play.state
    target = state.pieces[intent.targets[0]]
    state.lift(kind, archer)
    state.impose(Effect(kind=kind, piece=archer.name, other=target.name, until=state.round + 1))
    play.say(f"{archer.name} is {kind} {target.name}: {text}.", archer, target, style="result")


class Harry(Archery):
    id = "harry"
    most_targets = MOST_HARRIED

    def vet(self, scene: Scene, piece: Combatant, intent: Intent) -> Intent:
        intent = super().vet(scene, piece, intent)
        for target in scene.state.standing(intent.targets):
            scene.require(
                scene.apart(piece, target) >= HARRY_SQUARES,
                f"{target.name} is too near. Harry foes {HARRY_SQUARES} squares off or more.",
            )
        return intent

    def trial(self, scene: Scene, piece: Combatant, intent: Intent) -> Trial:
        state = scene.state
        targets = state.standing(intent.targets)
        number = difficulty(HARRY_TN, (max(target.parry for target in targets), "parry"))
        text = f"{piece.name} harries {listed(target.name for target in targets)}"
        dice = weapon_dice(piece, state.weapon(intent.item))
        return action_trial(state, piece, text, dice, number)

    def perform(self, play: Fight, piece: Combatant, intent: Intent) -> None:
        _expose(play, piece, intent)
        super().perform(play, piece, intent)

    def succeed(self, play: Fight, piece: Combatant, intent: Intent, result: Result) -> None:
        state, name = play.state, piece.name
        harried = state.standing(intent.targets)[: HARRIED_AT_LEAST + result.tengwars]
        for target in harried:
            state.impose(Effect(kind="harried", piece=target.name, other=name, until_turn_of=name))
        names = listed(target.name for target in harried)
        text = f"Harried, with bare Parry until {name}'s next turn: {names}."
        play.say(text, piece, *harried, style="result")


class Prepare(Archery):
    id = "prepare"
    overt = False

    def perform(self, play: Fight, piece: Combatant, intent: Intent) -> None:
        _aim(play, piece, intent, "tracking", "next round's called shot needs no tengwar")


class Seek(Archery):
    id = "seek"
    overt = False

    def trial(self, scene: Scene, piece: Combatant, intent: Intent) -> Trial:
        skill = best_skill(piece, intent, "awareness", "battle")
        return skill_trial(scene.state, piece, skill, "seeks a mark", difficulty(SEEK_TN))

    def perform(self, play: Fight, piece: Combatant, intent: Intent) -> None:
        _expose(play, piece, intent, play.state.round + 1)
        super().perform(play, piece, intent)

    def succeed(self, play: Fight, piece: Combatant, intent: Intent, result: Result) -> None:
        _aim(play, piece, intent, "marking", "a hit next round will hinder them")
