"""What all attacks share, and the normal, ranged and defensive ones."""

from collections.abc import Iterable
from typing import ClassVar

from rules.refusals import Illegal
from rules.systems.stances.action import NORMAL, StancesAction, Terms
from rules.systems.stances.battlefield import StancesBattlefield
from rules.systems.stances.checks import KnownBattlefield, check_target_count
from rules.systems.stances.dice import Result, Trial
from rules.systems.stances.piece import Combatant
from rules.systems.stances.state import Effect, Intent, StancesContext
from rules.systems.stances.strikes import hit, keen, to_hit, weapon_for
from rules.systems.stances.tables import CLOSE, NOT_FORWARD, Weapon

GUARD = 2


class Attack(StancesAction):
    command = "attack"
    verb: ClassVar[str] = "attacks"
    # Whether it is made with a bow; None when either will do.
    ranged: ClassVar[bool | None] = False
    called: ClassVar[bool] = False

    def candidates(self, piece: Combatant, foes: list[str]) -> Iterable[Intent]:
        return [Intent(action=self.id, targets=(foe,)) for foe in foes]

    def text(self, intent: Intent) -> str:
        return super().text(intent) + f" style:{self.word}" * (self.word != NORMAL)

    def applies(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> bool:
        """The normal style means one of four actions, by the weapon and any called shot."""
        meant = weapon_for(battlefield, piece, intent.item).ranged, bool(intent.shot)
        return self.word != NORMAL or meant == (self.ranged, self.called)

    def most_targets(self, intent: Intent) -> int:
        return 1

    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        weapon = self.check_weapon(battlefield, piece, intent)
        check_target_count(self.terms.name, intent, self.most_targets(intent))
        for target in battlefield.foes_named(piece, intent):
            if weapon.ranged:
                battlefield.require_sight(piece, target)
            else:
                battlefield.require_reach(piece, target, self.terms.stances)
        battlefield.require(
            piece.hero or not piece.spent.attack,
            f"{piece.name} has made its one attack of this round. Move, or `end`.",
        )
        return intent.but(item=weapon.name)

    def check_weapon(
        self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent
    ) -> Weapon:
        weapon = weapon_for(battlefield, piece, intent.item)
        if self.ranged not in (None, weapon.ranged):
            wanted = "a bow" if self.ranged else "a close weapon"
            raise Illegal(f"{self.terms.name} needs {wanted}, not the {weapon.name}. `ready` one.")
        battlefield.require_challenge_kept(piece, intent)
        return weapon

    def cost(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> int:
        return super().cost(battlefield, piece, intent) if piece.hero else 0

    def trial(self, battlefield: StancesBattlefield, piece: Combatant, intent: Intent) -> Trial:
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
    """An arrow hinders the target that its archer chose with Seek-a-Mark in the last round."""
    state = context.state
    mark = state.effect("marking", archer, target)
    if mark and mark.until == state.round:
        state.lift("marking", archer)
        until = state.round + result.tengwars
        state.impose(Effect(kind="hindered", piece=target.name, other=archer.name, until=until))
        text = f"{target.name} is hindered through round {until}: easier for {archer.name} to hit."
        context.say(text, archer, target, style="result")


class NormalAttack(Attack):
    id = "normal-attack"
    terms = Terms("Normal Attack", 4, ("forward", "open"), for_adversaries=True)
    priority = 10
    invites_feint = True


class RangedAttack(Attack):
    id = "ranged-attack"
    terms = Terms("Ranged Attack", 4, NOT_FORWARD, for_adversaries=True)
    priority = 10
    verb = "shoots at"
    ranged = True


class DefensiveAttack(Attack):
    id = "defensive-attack"
    terms = Terms("Defensive Attack", 4, CLOSE, defensive=True, while_protecting=True)
    word = "defensive"
    priority = 30
    verb = "makes a guarded attack on"

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        super().perform(context, piece, intent)
        name = piece.name
        piece.lost_dice += 1
        context.state.impose(Effect(kind="guarded", piece=name, amount=GUARD, until_turn_of=name))
        text = f"{name} has +{GUARD} Parry, and a die less on their next attack or skill test."
        context.say(text, piece, style="note")
