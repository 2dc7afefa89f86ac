"""Readying, stowing and dropping things, and throwing off a helm."""

from collections.abc import Iterable

from rules.commands.parameters import Text
from rules.geometry.cells import cell_name
from rules.refusals import Illegal
from rules.systems.stances.action import Option, StancesAction, Terms
from rules.systems.stances.battlefield import StancesBattlefield
from rules.systems.stances.checks import KnownBattlefield
from rules.systems.stances.piece import Combatant, Dropped
from rules.systems.stances.state import Intent, StancesContext, StancesState
from rules.systems.stances.tables import NOT_FORWARD, Stance
from rules.words import listed, pick

HELM_FATIGUE = 3
# A `helm` below this is only a cap.
LEAST_FULL_HELM = 2
MOST_CARRIED = 20


def check_arms(state: StancesState, piece: Combatant) -> None:
    """Refuses a weapon that no table has, and spells the others as their table does."""
    if piece.weapon:
        piece.weapon = pick(piece.weapon, (w.name for w in state.armoury.values()), "weapon")


def helm_relief(piece: Combatant) -> int:
    return HELM_FATIGUE * any(thing.helm for thing in piece.dropped)


class Handling(StancesAction):
    overt = False

    def candidates(self, piece: Combatant, foes: list[str]) -> Iterable[Intent]:
        return [Intent(action=self.id, item=item) for item in piece.in_hand]

    def _is_dagger(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> bool:
        """A dagger that is held or stowed is drawn or put away for free, in any stance."""
        weapon = battlefield.state.as_weapon(intent.item)
        at_hand = intent.item in (*piece.carried, *piece.in_hand)
        return at_hand and weapon is not None and weapon.group == "dagger"

    def stances(
        self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent
    ) -> tuple[Stance, ...]:
        return () if self._is_dagger(battlefield, piece, intent) else self.terms.stances

    def cost(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> int:
        return 0 if self._is_dagger(battlefield, piece, intent) else self.terms.cost

    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        if intent.item not in piece.in_hand:
            held = listed(piece.in_hand) or "nothing"
            raise Illegal(f"{piece.name} has no {intent.item} in hand, and holds {held}.")
        return intent


def _lying(battlefield: StancesBattlefield, piece: Combatant, item: str) -> Dropped | None:
    things = (thing for thing in piece.dropped if thing.item == item)
    return min(things, key=lambda thing: battlefield.squares(piece.cell, thing.at), default=None)


def _free_hand(state: StancesState, piece: Combatant, item: str) -> str | None:
    weapon = state.as_weapon(item)
    both = (state.as_weapon(each) for each in (item, *piece.in_hand))
    if piece.in_hand and any(each and not each.one_handed for each in both):
        return None
    if weapon and not piece.weapon:
        return "weapon"
    return None if piece.off_hand else "off_hand"


class Ready(Handling):
    """Take a stowed or dropped thing in hand (3 AP, not Forward; a dagger is drawn for free)."""

    id = "ready"
    terms = Terms("Ready", 3, NOT_FORWARD, for_adversaries=True)
    command = "stances ready"
    options = (Option("item", Text("What to take up"), "item"),)
    priority = 70

    def candidates(self, piece: Combatant, foes: list[str]) -> Iterable[Intent]:
        items = [*(thing.item for thing in piece.dropped), *piece.carried]
        return [Intent(action=self.id, item=item) for item in items]

    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        item = intent.item
        lying = None if item in piece.carried else _lying(battlefield, piece, item)
        if not lying and item not in piece.carried:
            raise Illegal(f"{piece.name} has no {item} stowed or dropped.")
        if lying:
            battlefield.require(
                battlefield.within(piece.cell, lying.at, 1),
                f"The {item} lies at {cell_name(lying.at)}. Move next to it first.",
            )
        if not (lying and lying.helm) and not _free_hand(battlefield.state, piece, item):
            raise Illegal(f"{piece.name} has no hand free for it. `stow` or `drop` something.")
        return intent

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        item = intent.item
        if item in piece.carried:
            piece.carried.remove(item)
        elif lying := _lying(StancesBattlefield(context.state), piece, item):
            piece.dropped.remove(lying)
            if lying.helm:
                piece.helm, piece.fatigue = lying.helm, min(99, (piece.fatigue or 0) + HELM_FATIGUE)
                context.say(f"{piece.name} puts the helm on again.", piece)
                return
        setattr(piece, _free_hand(context.state, piece, item) or "off_hand", item)
        context.say(f"{piece.name} readies the {item}.", piece)


class Stow(Handling):
    """Put away something that you hold (3 AP, not Forward; a dagger is free)."""

    id = "stow"
    terms = Terms("Stow", 3, NOT_FORWARD, for_adversaries=True)
    command = "stances stow"
    options = (Option("item", Text("What to put away"), "item"),)
    priority = 71

    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        if len(piece.carried) >= MOST_CARRIED:
            raise Illegal(f"{piece.name} can stow no more than {MOST_CARRIED} things. `drop` it.")
        return super().check(battlefield, piece, intent)

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        piece.let_go(intent.item)
        piece.carried.append(intent.item)
        context.say(f"{piece.name} stows the {intent.item}.", piece)


class Drop(Handling):
    """Let something fall, for free. It stays on that square until you `ready` it."""

    id = "drop"
    terms = Terms("Drop", 0, minor=True, for_adversaries=True)
    command = "stances drop"
    options = (Option("item", Text("What to let fall"), "item"),)
    priority = 71

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        piece.drop(intent.item)
        context.say(f"{piece.name} drops the {intent.item}.", piece)


class RemoveHelm(StancesAction):
    """Throw off a full helm, for 3 less Fatigue and 1 AP back (2 AP)."""

    id = "remove-helm"
    terms = Terms("Remove Helm", 2)
    command = "stances remove-helm"
    priority = 67
    overt = False

    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        if piece.helm < LEAST_FULL_HELM:
            raise Illegal(f"{piece.name} wears no full helm. Only a `helm` of 2 or more comes off.")
        return intent

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        # Less Fatigue does not lift a weariness that has already set in.
        if piece.endurance <= (piece.fatigue or 0):
            piece.lose("weary")
            piece.gain("weary")
        piece.dropped.append(Dropped(item="helm", at=piece.cell, helm=piece.helm))
        piece.helm, piece.fatigue = 0, max(0, (piece.fatigue or 0) - HELM_FATIGUE)
        piece.ap += 1
        fatigue = piece.if_public(f"Fatigue {piece.fatigue}") or "less Fatigue"
        context.say(f"{piece.name} throws off the helm: {fatigue}, and +1 AP.", piece)
