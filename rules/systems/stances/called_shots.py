"""Called shots: each needs a tengwar, and the Eye ends the hero's round."""

from collections.abc import Iterator
from dataclasses import replace

from rules.commands.lexer import quote
from rules.refusals import Illegal
from rules.systems.stances.action import Terms
from rules.systems.stances.attack import Attack, hinder
from rules.systems.stances.battlefield import StancesBattlefield
from rules.systems.stances.checks import KnownBattlefield
from rules.systems.stances.dice import Result, Trial
from rules.systems.stances.piece import Combatant
from rules.systems.stances.state import Effect, Intent, StancesContext, StancesState
from rules.systems.stances.strikes import MOST_TENGWARS, hit, keen
from rules.systems.stances.tables import CLOSE, NOT_FORWARD, SHOTS, Stance
from rules.words import listed


def title(shot: str) -> str:
    return shot.replace("-", " ").title().replace(" Of ", " of ")


class CalledShot(Attack):
    id = "called-shot"
    terms = Terms("Called Shot", 5, CLOSE)
    priority = 40
    called = True

    def candidates(self, piece: Combatant, foes: list[str]) -> Iterator[Intent]:
        for foe in foes:
            others = [other for other in foes if other != foe]
            for name, shot in SHOTS.items():
                yield Intent(action=self.id, targets=(foe, *others[: shot.targets - 1]), shot=name)

    def text(self, intent: Intent) -> str:
        target, *others = map(quote, intent.targets)
        return f"attack {target} shot:{intent.shot}" + "".join(f" also:{each}" for each in others)

    def title(self, intent: Intent) -> str:
        return title(intent.shot)

    def most_targets(self, intent: Intent) -> int:
        return SHOTS[intent.shot].targets

    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        state, shot, name = battlefield.state, SHOTS[intent.shot], title(intent.shot)
        weapon = self.check_weapon(battlefield, piece, intent)
        suited = listed((f"{group}s" for group in shot.groups), "and") or "close weapons"
        battlefield.require(shot.suits(weapon), f"{name} is for {suited}, not the {weapon.name}.")
        battlefield.require(
            not (intent.shot == "rain-of-arrows" and weapon.great),
            f"{name} is for a light bow, not the {weapon.name}.",
        )
        if len(intent.targets) < shot.targets:
            raise Illegal(f"{name} is against two foes. Name the second with `also:`.")
        intent = super().check(battlefield, piece, intent)
        if futile := _futility(state, piece, state.pieces[intent.targets[0]], intent.shot):
            battlefield.require(False, f"{futile} Call another shot.")
        return intent

    def trial(self, battlefield: StancesBattlefield, piece: Combatant, intent: Intent) -> Trial:
        trial = super().trial(battlefield, piece, intent)
        needs = 0 if _prepared(battlefield.state, piece, intent) else 1
        return replace(trial, text=f"{trial.text}, calling {title(intent.shot)}", needs=needs)

    def rolled(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result, stage: str
    ) -> None:
        super().rolled(context, piece, intent, result, stage)
        if _prepared(context.state, piece, intent):
            context.state.lift("tracking", piece)
        if result.feat == 0:
            piece.ap, piece.spent.closed_by = 0, "the Eye on a called shot"
            context.say(f"The Eye ends {piece.name}'s round.", piece, style="result")

    def succeed(
        self, context: StancesContext, piece: Combatant, intent: Intent, result: Result
    ) -> None:
        state, shot = context.state, intent.shot
        weapons = [state.weapon(intent.item)]
        tengwars = result.tengwars + _prepared(state, piece, intent)
        if shot == "savage-blow":
            tengwars = MOST_TENGWARS
        piercing = {"hold-back": [], "pierce": weapons}.get(shot, keen(weapons, result))
        for target in reversed(state.standing(intent.targets)):
            if not _futility(state, piece, target, shot) and (
                harm := _inflict(state, piece, target, shot)
            ):
                context.say(f"{target.name}{harm}.", target, style="result")
            if weapons[0].ranged:
                hinder(context, piece, target, result)
            hit(context, piece, target, weapons, tengwars, piercing)


class RangedCalledShot(CalledShot):
    id = "ranged-called-shot"
    terms = Terms("Called Shot", 5, NOT_FORWARD)
    verb = "shoots at"
    ranged = True

    def stances(
        self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent
    ) -> tuple[Stance, ...]:
        return ("rearward",) if intent.shot == "rain-of-arrows" else self.terms.stances


def _prepared(state: StancesState, archer: Combatant, intent: Intent) -> bool:
    aim = state.effect("tracking", archer)
    tracked = aim is not None and aim.until == state.round and aim.other in intent.targets
    return tracked and state.weapon(intent.item).ranged


def _unmaimed(state: StancesState, target: Combatant) -> str | None:
    held = filter(None, map(state.as_weapon, target.in_hand))
    return next((weapon.name for weapon in held if weapon.name not in target.maimed), None)


def _futility(state: StancesState, piece: Combatant, target: Combatant, shot: str) -> str | None:
    name, weapon = target.name, state.as_weapon(target.weapon)
    match shot:
        case "break-armour" if target.armour_broken:
            return f"{name}'s armour has been broken once, and cannot be again."
        case "break-armour" if not target.armour:
            return f"{name} has no armour."
        case "break-shield" if not target.shield:
            return f"{name} has no shield."
        case "disarm" if not weapon or weapon.group == "natural":
            return f"{name} holds no weapon that could be dropped."
        case "maiming-strike" if not _unmaimed(state, target):
            return f"{name} has no attack in hand that is not maimed already."
        case "pummel" if target.great and not piece.mounted:
            return f"{name} is too big to be pummelled from the ground."
    return None


def _inflict(state: StancesState, piece: Combatant, target: Combatant, shot: str) -> str | None:
    """Applies what a shot does besides its damage. Returns the words after the target's name."""
    name, now = target.name, state.round
    match shot:
        case "break-armour":
            target.armour, target.armour_broken = target.armour - 1, True
            return "'s armour loses a die"
        case "break-shield":
            target.shield = 0
            return "'s shield is smashed"
        case "disarm" if weapon := target.weapon:
            target.drop(weapon)
            return f" drops the {weapon}"
        case "maiming-strike" if weapon := _unmaimed(state, target):
            target.maimed.append(weapon)
            return f" is maimed: a die less with the {weapon}"
        case "pummel":
            state.impose(Effect(kind="pummelled", piece=name, until=now))
            state.impose(Effect(kind="free to flee", piece=piece.name, until=now + 1))
            return " is pummelled: +4 to their target numbers this round"
        case "shatter-strike":
            state.impose(Effect(kind="floored", piece=name, until=now))
            state.impose(Effect(kind="shaken", piece=name, until=now + 1))
            return " is floored for this round, and at +2 to their target numbers in the next"
    return None
