"""Full Defence, protecting a companion, and standing one's ground."""

from rules.refusals import Illegal
from rules.systems.stances.deed import Deed
from rules.systems.stances.scene import NEAR, Scene
from rules.systems.stances.sheet import Combatant
from rules.systems.stances.state import Effect, Fight, Intent


def shield_encumbrance(shield: int) -> int:
    """A buckler (+1) weighs 1, a shield (+2) 3, and a great shield (+3) 5."""
    return max(0, 2 * shield - 1)


def _vet_ward(scene: Scene, hero: Combatant, name: str) -> None:
    ward = scene.state.pieces[name]
    if ward.out or ward.name == hero.name or ward.side != hero.side:
        raise Illegal(f"{hero.name} can protect only a companion who is in the fight.")
    scene.require(
        scene.within(hero.cell, ward.cell, NEAR),
        f"A ward must be within {NEAR} squares, with no wall between. Move nearer to {name}.",
    )
    scene.require(hero.hope, f"Protecting a companion spends Hope, and {hero.name} has none.")


def _take_ward(play: Fight, hero: Combatant, name: str) -> None:
    play.state.lift("protecting", hero)
    play.state.impose(Effect(kind="protecting", piece=hero.name, other=name))
    play.say(f"{hero.name} stands over {name}.", hero, play.state.pieces[name])


def review_ward(play: Fight, hero: Combatant) -> None:
    """As a protector's turn starts, the duty ends if the danger is gone or it cannot be done."""
    state = play.state
    # A duty taken up earlier in this round has been paid for, and holds till the next.
    if hero.spent.closed_by or not (duty := state.effect("protecting", hero)):
        return
    scene, wards = Scene(state), state.standing((duty.other or "",))
    near = [w for w in wards if not w.secret and scene.within(hero.cell, w.cell, NEAR)]
    threats = (scene.reaches(foe, w) for w in near for foe in scene.foes_within(w, NEAR))
    if not hero.hope or not any(threats):
        state.lift("protecting", hero)
        play.say(f"{hero.name} no longer protects {duty.other}.", hero, *wards, style="note")


class FullDefence(Deed):
    """Its target, if it has one, is a ward."""

    id = "full-defence"

    def vet(self, scene: Scene, piece: Combatant, intent: Intent) -> Intent:
        for ward in intent.targets:
            _vet_ward(scene, piece, ward)
        return intent

    def perform(self, play: Fight, piece: Combatant, intent: Intent) -> None:
        state, name = play.state, piece.name
        held = [weapon.encumbrance for weapon in map(state.as_weapon, piece.in_hand) if weapon]
        bonus = max(held, default=0) + shield_encumbrance(piece.shield)
        state.impose(Effect(kind="full defence", piece=name, amount=bonus, until_turn_of=name))
        play.say(f"{name} defends fully: +{bonus} Parry until their next turn.", piece)
        for ward in intent.targets:
            _take_ward(play, piece, ward)


class Protect(Deed):
    id = "protect"

    def vet(self, scene: Scene, piece: Combatant, intent: Intent) -> Intent:
        _vet_ward(scene, piece, intent.targets[0])
        return intent

    def perform(self, play: Fight, piece: Combatant, intent: Intent) -> None:
        _take_ward(play, piece, intent.targets[0])


class StandGround(Deed):
    id = "stand-ground"

    def vet(self, scene: Scene, piece: Combatant, intent: Intent) -> Intent:
        weapon = scene.state.as_weapon(piece.weapon)
        scene.require(
            weapon and weapon.great and not weapon.ranged,
            f"{self.terms.name} needs a two-handed close weapon in hand. `defend` does not.",
        )
        scene.require(piece.hope, f"{self.terms.name} spends 1 Hope, and {piece.name} has none.")
        return intent

    def perform(self, play: Fight, piece: Combatant, intent: Intent) -> None:
        piece.hope = max(0, piece.hope - 1)
        play.state.impose(Effect(kind="standing ground", piece=piece.name, until=play.state.round))
        text = "spends 1 Hope and stands their ground: attackers roll Low-Feat this round"
        play.say(f"{piece.name} {text}.", piece)
