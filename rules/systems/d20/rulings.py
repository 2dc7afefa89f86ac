"""The GM's rulings that only d20 has."""

from typing import Annotated, Literal

from rules.commands.parameters import Choice, Fields, Flag, PieceName, Text
from rules.engine.action import Ruling
from rules.refusals import Illegal
from rules.state.stats import build
from rules.systems.d20.maneuvers import require_advantage_rules
from rules.systems.d20.piece import Attack, Fighter
from rules.systems.d20.reactions import offer_reactions
from rules.systems.d20.state import LEVELS, D20Context, D20State, Grant, Level
from rules.words import fold, pick


class GiveAdvantage(Ruling[D20State]):
    """Give one piece combat advantage over another, until you take it away.

    The level `none` also ends advantage from maneuvers, movement and risky actions.
    """

    path = "gm advantage"

    holder: Annotated[str, PieceName("Who holds it")]
    target: Annotated[str, PieceName("Over whom")]
    level: Annotated[
        Level | Literal["none"], Choice("off-balance by default", (*LEVELS, "none"), "level")
    ] = "off-balance"

    def run(self, context: D20Context) -> None:
        state, pair = context.state, (self.holder, self.target)
        require_advantage_rules(state)
        if self.holder == self.target:
            raise Illegal("Advantage is held by one piece over another. Name two.")
        between = [grant for grant in state.grants if (grant.holder, grant.target) == pair]
        ended = [grant for grant in between if self.level == "none" or grant.source == "gm"]
        state.grants = [grant for grant in state.grants if grant not in ended]
        holder, target = about = [state.pieces[name] for name in pair]
        if self.level != "none":
            grant = Grant(holder=holder.name, target=target.name, source="gm", level=self.level)
            state.grants.append(grant)
            ruling = f"{holder.name} has combat advantage over {target.name}: {self.level}."
            context.rule(ruling, *about)
            if target.name in state.active and not ended:
                offer_reactions(context, target, [holder.name])
        elif ended:
            context.rule(f"{self.holder}'s combat advantage over {self.target} ends.", *about)
        else:
            raise Illegal(
                f"{self.holder} has no advantage over {self.target} that can be taken away. "
                "Flanking, high ground and concealment end when the pieces move."
            )


class Arm(Ruling[D20State]):
    """Give a piece a named attack, or take one away.

    For example `/d20 arm piece:Mira name:Fireball stats:range:ranged area:burst-15 effect:5`.
    """

    path = "d20 arm"

    piece: Annotated[str, PieceName("Which piece")]
    name: Annotated[str, Text("The attack's name")]
    remove: Annotated[bool, Flag("Take the attack away")] = False
    stats: Annotated[dict[str, str], Fields("Like range:ranged bonus:4 area:burst-15")] = {}

    def run(self, context: D20Context) -> None:
        piece = context.state.pieces[self.piece]
        name = self.name
        if self.remove:
            name = pick(name, (attack.name for attack in piece.attacks), "attack")
        attacks = [attack for attack in piece.attacks if fold(attack.name) != fold(name)]
        if not self.remove:
            attacks.append(build(Attack, {**self.stats, "name": name}, name))
        sheet = {**piece.model_dump(), "attacks": attacks}
        piece.attacks = build(Fighter, sheet, piece.name).attacks
        ruling = f"{piece.name} {'loses' if self.remove else 'has'} the attack {name}."
        if piece.owner:
            context.rule(ruling, piece)
        else:
            context.whisper(ruling, style="ruling")
