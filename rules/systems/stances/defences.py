"""Full Defence, protecting a companion, and standing one's ground."""

from collections.abc import Iterator

from rules.commands.parameters import PieceName
from rules.refusals import Illegal
from rules.systems.stances.action import Button, Option, StancesAction, Terms
from rules.systems.stances.battlefield import NEAR, StancesBattlefield
from rules.systems.stances.checks import KnownBattlefield
from rules.systems.stances.piece import Combatant
from rules.systems.stances.state import Effect, Intent, StancesContext
from rules.tactics.battlefield import visible


def shield_encumbrance(shield: int) -> int:
    """A buckler (+1) weighs 1, a shield (+2) 3, and a great shield (+3) 5."""
    return max(0, 2 * shield - 1)


def _check_ward(battlefield: KnownBattlefield, hero: Combatant, name: str) -> None:
    ward = battlefield.state.pieces[name]
    if ward.defeated or ward.name == hero.name or ward.side != hero.side:
        raise Illegal(f"{hero.name} can protect only a companion who is in the fight.")
    battlefield.require(
        battlefield.within(hero.cell, ward.cell, NEAR),
        f"A ward must be within {NEAR} squares, with no wall between. Move nearer to {name}.",
    )
    battlefield.require(hero.hope, f"Protecting a companion spends Hope, and {hero.name} has none.")


def _take_ward(context: StancesContext, hero: Combatant, name: str) -> None:
    context.state.lift("protecting", hero)
    context.state.impose(Effect(kind="protecting", piece=hero.name, other=name))
    context.say(f"{hero.name} stands over {name}.", hero, context.state.pieces[name])


def review_ward(context: StancesContext, hero: Combatant) -> None:
    """As a protector's turn starts, stops them if the ward is safe or cannot be protected."""
    state = context.state
    # Protection that began earlier in this round is paid for, and lasts into the next.
    if hero.spent.closed_by or not (duty := state.effect("protecting", hero)):
        return
    battlefield, wards = StancesBattlefield(state), state.standing((duty.other or "",))
    near = [w for w in visible(wards) if battlefield.within(hero.cell, w.cell, NEAR)]
    threats = (visible(battlefield.threats_to(ward)) for ward in near)
    if not hero.hope or not any(threats):
        state.lift("protecting", hero)
        context.say(f"{hero.name} no longer protects {duty.other}.", hero, *wards, style="note")


class FullDefence(StancesAction):
    """Full Defence: add your weapon's and shield's weight to Parry (all AP, Defensive)."""

    id = "full-defence"
    terms = Terms(
        "Full Defence",
        4,
        ("defensive",),
        takes_all=True,
        timing="start",
        last=True,
        defensive=True,
        while_protecting=True,
    )
    command = "stances defend"
    options = (Option("ward", PieceName("A companion to protect as well", "ally"), required=False),)
    priority = 60

    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        for ward in intent.targets:
            _check_ward(battlefield, piece, ward)
        return intent

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        state, name = context.state, piece.name
        held = [weapon.encumbrance for weapon in map(state.as_weapon, piece.in_hand) if weapon]
        bonus = max(held, default=0) + shield_encumbrance(piece.shield)
        state.impose(Effect(kind="full defence", piece=name, amount=bonus, until_turn_of=name))
        context.say(f"{name} defends fully: +{bonus} Parry until their next turn.", piece)
        for ward in intent.targets:
            _take_ward(context, piece, ward)


class Protect(StancesAction):
    """Stand over a companion, to take their Endurance loss for 1 Hope a blow (4 AP, Defensive)."""

    id = "protect"
    terms = Terms("Protect Companion", 4, ("defensive",), timing="any", last=True, defensive=True)
    command = "stances protect"
    options = (Option("ward", PieceName("Which companion", "ally")),)
    priority = 61

    def buttons(
        self, battlefield: KnownBattlefield, piece: Combatant, foes: list[str]
    ) -> Iterator[Button]:
        for friend in battlefield.companions(piece):
            if battlefield.distance(piece, friend) <= NEAR:
                yield self.priority, [Intent(action=self.id, targets=(friend.name,))]

    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        _check_ward(battlefield, piece, intent.targets[0])
        return intent

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        _take_ward(context, piece, intent.targets[0])


class StandGround(StancesAction):
    """Spend 1 Hope to make attackers roll Low-Feat (4 AP, Defensive, a two-handed weapon)."""

    id = "stand-ground"
    terms = Terms("Stand Your Ground", 4, ("defensive",), timing="start", defensive=True)
    command = "stances stand-ground"
    priority = 62

    def check(self, battlefield: KnownBattlefield, piece: Combatant, intent: Intent) -> Intent:
        weapon = battlefield.state.as_weapon(piece.weapon)
        battlefield.require(
            weapon and weapon.great and not weapon.ranged,
            f"{self.terms.name} needs a two-handed close weapon in hand. `defend` needs none.",
        )
        battlefield.require(
            piece.hope, f"{self.terms.name} spends 1 Hope, and {piece.name} has none."
        )
        return intent

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        piece.hope = max(0, piece.hope - 1)
        context.state.impose(
            Effect(kind="standing ground", piece=piece.name, until=context.state.round)
        )
        text = "spends 1 Hope and stands their ground: attackers roll Low-Feat this round"
        context.say(f"{piece.name} {text}.", piece)
