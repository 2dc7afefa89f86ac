"""The GM's rulings that only d20 has."""

from typing import Annotated, Literal

from rules.commands.parameters import Choice, Fields, Flag, PieceName, Text
from rules.engine.action import Ruling
from rules.refusals import Illegal
from rules.state.stats import build, with_field
from rules.systems.d20.maneuvers import require_advantage_rules
from rules.systems.d20.piece import Attack, Fighter
from rules.systems.d20.reactions import offer_reactions
from rules.systems.d20.state import LEVELS, D20Context, D20State, Grant, Level
from rules.systems.d20.unused_stats import note_changed
from rules.tactics.attack_terms import HAS_DICE
from rules.words import fold, listed, pick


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
    With no `stats`, the name can be a whole line, like `Cure: heals 1d8+3`.
    """

    path = "d20 arm"

    piece: Annotated[str, PieceName("Which piece")]
    name: Annotated[str, Text("The attack's name, or its whole line")]
    remove: Annotated[bool, Flag("Take the attack away")] = False
    stats: Annotated[dict[str, str], Fields("Like range:ranged bonus:4 area:burst-15")] = {}

    def run(self, context: D20Context) -> None:
        piece = context.state.pieces[self.piece]
        if self.remove:
            added, names = [], [pick(self.name, (a.name for a in piece.attacks), "attack")]
        else:
            added = self._attacks(piece)
            names = [attack.name for attack in added]
        kept = [attack for attack in piece.attacks if fold(attack.name) not in map(fold, names)]
        piece.attacks = with_field(piece, "attacks", kept + added, piece.name).attacks
        what = listed(attack.line().removesuffix(":") for attack in added) or names[0]
        ruling = f"{piece.name} {'loses' if self.remove else 'has'} the attack {what}."
        if piece.owner:
            context.rule(ruling, piece)
        else:
            context.whisper(ruling, style="ruling")
        if any(attack.damage for attack in added):
            note_changed(context, piece, "attacks")

    def _attacks(self, piece: Fighter) -> list[Attack]:
        is_line = HAS_DICE.search(self.name) or any(mark in self.name for mark in ":,")
        if self.stats or not is_line:
            return [build(Attack, {**self.stats, "name": self.name}, self.name)]
        if added := with_field(piece, "attacks", self.name, piece.name).attacks:
            return added
        raise Illegal("Give the attack a name.")
