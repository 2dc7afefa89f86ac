"""The commands that are aimed at someone."""

from typing import Annotated

from rules.commands.parameters import Choice, PieceName, PieceNames, Text
from rules.systems.stances.choices import STYLES, attack_intent
from rules.systems.stances.commands.base import Declaration, Mine, Split, open_choice, usual_word
from rules.systems.stances.piece import Combatant
from rules.systems.stances.state import Intent, StancesContext
from rules.systems.stances.strikes import usable_weapons
from rules.systems.stances.suggesting import attack_option, targets_for
from rules.systems.stances.tables import SHOTS
from rules.words import pick

TARGET = PieceName("Whom to attack", completer=attack_option("target", lambda t: t.foes))
WEAPON = Text(
    "Which weapon; by default the one in hand",
    completer=attack_option(
        "with", lambda t: {w.name: w for w in usable_weapons(t.battlefield.state, t.piece)}
    ),
)
STYLE = open_choice(
    "Another kind of attack", STYLES, "style", attack_option("style", lambda _: STYLES)
)
SHOT = open_choice(
    "A called shot: 5 AP, and it needs a tengwar",
    SHOTS,
    "called shot",
    attack_option("shot", lambda _: SHOTS),
)
ALSO = PieceNames(
    "More foes, for swift strokes, a rain of arrows or a blindside",
    completer=attack_option("also", lambda t: [f for f in t.foes if not t.chosen("target", [f])]),
)


class Attack(Declaration):
    """Attack or shoot for 4 AP, or choose another style or a called shot.

    Styles: `defensive` (4 AP), `feint` (5, or 3 for a hobbit, in or out of turn), `charge` (6),
    `dual` (6) and `blindside` (all). An adversary has one plain attack a round.
    """

    path = "attack"

    target: Annotated[str, TARGET]
    with_: Annotated[str, WEAPON] = ""
    piece: Mine = None
    style: Annotated[str, STYLE] = "normal"
    shot: Annotated[str, SHOT] = ""
    also: Annotated[tuple[str, ...], ALSO] = ()
    split: Split = False

    def _manner(self) -> tuple[str, str, str]:
        """Weapon, style and shot. In `attack Orc disarm`, the weapon's place holds another."""
        word = usual_word(self.with_)
        if word in STYLES and self.style == "normal":
            return "", word, self.shot
        if word in SHOTS and not self.shot:
            return "", self.style, word
        return self.with_, self.style, self.shot

    def timed_as(self) -> str:
        return STYLES[self._manner()[1]]

    def intent(self, context: StancesContext, piece: Combatant) -> Intent:
        weapon, style, shot = self._manner()
        weapon = weapon and pick(weapon, piece.belongings, "weapon")
        targets = tuple(dict.fromkeys((self.target, *self.also)))
        return attack_intent(context.state, piece, targets, weapon, style, shot)


class Maneuver(Declaration):
    """Outfight a foe with Battle, to cost it Hate or dice (4 AP, Forward, first in a turn)."""

    path = "stances maneuver"
    deed = "maneuver"

    target: Annotated[str, PieceName("Which foe", completer=targets_for("maneuver"))]
    take: Annotated[str, Choice("What a success costs it; Hate by default", ("hate", "die"))] = (
        "hate"
    )
    tengwars: Annotated[
        str, Choice("What tengwars buy: a sure hit (the default), or more dice", ("attack", "dice"))
    ] = "attack"
    piece: Mine = None
    split: Split = False

    def intent(self, context: StancesContext, piece: Combatant) -> Intent:
        return Intent(deed=self.deed, targets=(self.target,), choices=(self.take, self.tengwars))


class Challenge(Declaration):
    """Single out a foe: both roll Hi-Feat to hit (3 AP, Open or Defensive, first in a turn)."""

    path = "stances challenge"
    deed = "challenge"

    target: Annotated[str, PieceName("Which foe", completer=targets_for("challenge"))]
    piece: Mine = None
    split: Split = False

    def intent(self, context: StancesContext, piece: Combatant) -> Intent:
        return Intent(deed=self.deed, targets=(self.target,))


class Delay(Declaration):
    """Put off your turn, to cut in before a foe's. Each turn that goes by costs 1 AP."""

    path = "stances delay"
    deed = "delay"

    target: Annotated[
        str | None,
        PieceName("The one foe to wait for; by default any", completer=targets_for("delay")),
    ] = None
    piece: Mine = None

    def intent(self, context: StancesContext, piece: Combatant) -> Intent:
        return Intent(deed=self.deed, targets=(self.target,) if self.target else ())


class Defend(Declaration):
    """Full Defence: add your weapon's and shield's weight to Parry (all AP, Defensive)."""

    path = "stances defend"
    deed = "full-defence"

    ward: Annotated[
        str | None,
        PieceName(
            "A companion to protect as well", completer=targets_for("full-defence", allies=True)
        ),
    ] = None
    piece: Mine = None

    def intent(self, context: StancesContext, piece: Combatant) -> Intent:
        return Intent(deed=self.deed, targets=(self.ward,) if self.ward else ())


class Protect(Declaration):
    """Stand over a companion, to take their Endurance loss for 1 Hope a blow (4 AP, Defensive)."""

    path = "stances protect"
    deed = "protect"

    ward: Annotated[
        str, PieceName("Which companion", completer=targets_for("protect", allies=True))
    ]
    piece: Mine = None
    split: Split = False

    def intent(self, context: StancesContext, piece: Combatant) -> Intent:
        return Intent(deed=self.deed, targets=(self.ward,))


class Harry(Declaration):
    """Keep distant foes busy with arrows, down to bare Parry (6 AP, Rearward, first in a turn)."""

    path = "stances harry"
    deed = "harry"

    targets: Annotated[
        tuple[str, ...],
        PieceNames(
            "Foes with commas: two, then one for each tengwar", completer=targets_for("harry")
        ),
    ]
    piece: Mine = None
    split: Split = False

    def intent(self, context: StancesContext, piece: Combatant) -> Intent:
        return Intent(deed=self.deed, targets=self.targets)


class Prepare(Declaration):
    """Track a foe, so that next round's called shot needs no tengwar (all AP, Rearward)."""

    path = "stances prepare"
    deed = "prepare"

    target: Annotated[str, PieceName("Which foe", completer=targets_for("prepare"))]
    piece: Mine = None

    def intent(self, context: StancesContext, piece: Combatant) -> Intent:
        return Intent(deed=self.deed, targets=(self.target,))


class Seek(Declaration):
    """Seek a mark, so that next round's hit hinders it (5 AP, Rearward, first in a turn)."""

    path = "stances seek"
    deed = "seek"

    target: Annotated[str, PieceName("Which foe", completer=targets_for("seek"))]
    skill: Annotated[
        str, Choice("By default your better one", ("awareness", "battle"), "skill")
    ] = ""
    piece: Mine = None
    split: Split = False

    def intent(self, context: StancesContext, piece: Combatant) -> Intent:
        return Intent(deed=self.deed, targets=(self.target,), skill=self.skill)
