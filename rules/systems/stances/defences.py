"""Full Defence, protecting a companion, and standing one's ground."""

from rules.refusals import Illegal
from rules.systems.stances.battlefield import NEAR, Battlefield
from rules.systems.stances.deed import Deed
from rules.systems.stances.piece import Combatant
from rules.systems.stances.state import Effect, Intent, StancesContext


def shield_encumbrance(shield: int) -> int:
    """A buckler (+1) weighs 1, a shield (+2) 3, and a great shield (+3) 5."""
    return max(0, 2 * shield - 1)


def _vet_ward(battlefield: Battlefield, hero: Combatant, name: str) -> None:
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
    """As a protector's turn starts, the duty ends if the danger is gone or it cannot be done."""
    state = context.state
    # A duty taken up earlier in this round has been paid for, and holds till the next.
    if hero.spent.closed_by or not (duty := state.effect("protecting", hero)):
        return
    battlefield, wards = Battlefield(state), state.standing((duty.other or "",))
    near = [w for w in wards if not w.secret and battlefield.within(hero.cell, w.cell, NEAR)]
    threats = (
        battlefield.reaches(foe, w) for w in near for foe in battlefield.foes_within(w, NEAR)
    )
    if not hero.hope or not any(threats):
        state.lift("protecting", hero)
        context.say(f"{hero.name} no longer protects {duty.other}.", hero, *wards, style="note")


class FullDefence(Deed):
    """Its target, if it has one, is a ward."""

    id = "full-defence"

    def vet(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Intent:
        for ward in intent.targets:
            _vet_ward(battlefield, piece, ward)
        return intent

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        state, name = context.state, piece.name
        held = [weapon.encumbrance for weapon in map(state.as_weapon, piece.in_hand) if weapon]
        bonus = max(held, default=0) + shield_encumbrance(piece.shield)
        state.impose(Effect(kind="full defence", piece=name, amount=bonus, until_turn_of=name))
        context.say(f"{name} defends fully: +{bonus} Parry until their next turn.", piece)
        for ward in intent.targets:
            _take_ward(context, piece, ward)


class Protect(Deed):
    id = "protect"

    def vet(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Intent:
        _vet_ward(battlefield, piece, intent.targets[0])
        return intent

    def perform(self, context: StancesContext, piece: Combatant, intent: Intent) -> None:
        _take_ward(context, piece, intent.targets[0])


class StandGround(Deed):
    id = "stand-ground"

    def vet(self, battlefield: Battlefield, piece: Combatant, intent: Intent) -> Intent:
        weapon = battlefield.state.as_weapon(piece.weapon)
        battlefield.require(
            weapon and weapon.great and not weapon.ranged,
            f"{self.terms.name} needs a two-handed close weapon in hand. `defend` does not.",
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
