"""The actions that every creature has: Dash, Disengage, Dodge, Help, Hide, Search and Escape."""

from typing import Annotated, ClassVar

from rules.commands.parameters import MINE, PieceName
from rules.engine.action import Action
from rules.geometry.cells import CELL_FEET
from rules.refusals import Illegal
from rules.systems.fifth.battlefield import FifthBattlefield, has_from
from rules.systems.fifth.checks import roll_check
from rules.systems.fifth.conditions import HIDING, Held
from rules.systems.fifth.economy import (
    Payment,
    action_payment,
    has_bonus_action,
    spend,
)
from rules.systems.fifth.effects import Duration, Status
from rules.systems.fifth.features import bonus_action_options
from rules.systems.fifth.harm import stabilise
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.rolls import skill_test
from rules.systems.fifth.state import FifthContext, FifthPlanning, FifthState, RollMode
from rules.systems.fifth.statuses import end, end_on, hold
from rules.tactics.battlefield import visible
from rules.words import listed

HIDE_DC, FIRST_AID_DC, USUAL_ESCAPE_DC = 15, 10, 10
THREE_QUARTERS = 5
DODGING = Status(name="dodging", duration=Duration())
DISENGAGED = Status(name="disengaged", duration=Duration(rounds=0))
DISTRACTED = Status(
    name="distracted",
    duration=Duration(),
    advantage=("attacked",),
    only_for="allies",
    ends_on=("attacked",),
)
HELPED = Status(name="helped", duration=Duration(), advantage=("check",))


class BasicAction(Action[FifthState, Payment | None]):
    """It takes the piece's action, or its bonus action where a feature allows that."""

    # Whether the extra action of Haste can pay for it.
    simple: ClassVar[bool] = False

    def paying(self, context: FifthPlanning, name: str | None) -> tuple[Combatant, Payment | None]:
        piece = context.actor(name)
        context.require(not piece.incapacitated, f"{piece.name} is incapacitated, and cannot act.")
        quick = self.path.removeprefix("5e ") in bonus_action_options(piece)
        if quick and has_bonus_action(piece):
            return piece, "bonus_action"
        payment = action_payment(piece, simple=self.simple)
        context.require(payment, f"{piece.name} has no action left this turn.")
        return piece, payment

    def apply(self, context: FifthContext, plan: Payment | None) -> None:
        spend(context.actor, plan, simple=self.simple)
        self.act(context, context.actor, " with a bonus action" * (plan == "bonus_action"))

    def act(self, context: FifthContext, piece: Combatant, how: str) -> None:
        raise NotImplementedError


class OwnAction(BasicAction):
    """One that has no target."""

    # While exploring it would cost nothing, and would last into the first round of a fight.
    needs_turns: ClassVar[bool] = False

    piece: Annotated[str | None, MINE] = None

    def plan(self, context: FifthPlanning) -> Payment | None:
        if self.needs_turns and context.known.state.exploring:
            raise Illegal("That lasts for one turn of a fight, and there are no turns now.")
        piece, payment = self.paying(context, self.piece)
        self.check(context, piece)
        return payment

    def check(self, context: FifthPlanning, piece: Combatant) -> None:
        """Refuses if it would do nothing."""


class Dash(OwnAction):
    """Gain your speed again in movement, for this turn."""

    path = "5e dash"
    simple = needs_turns = True

    def check(self, context: FifthPlanning, piece: Combatant) -> None:
        context.require(piece.best_speed, f"{piece.name}'s speed is 0.")

    def act(self, context: FifthContext, piece: Combatant, how: str) -> None:
        piece.dashes = min(999, piece.dashes + 1)
        context.say(
            f"{piece.name} dashes{how}, and has {piece.left_of(piece.best_speed):g} ft left."
        )


class Disengage(OwnAction):
    """Move for the rest of this turn without provoking opportunity attacks."""

    path = "5e disengage"
    simple = needs_turns = True

    def check(self, context: FifthPlanning, piece: Combatant) -> None:
        context.require(not piece.has(DISENGAGED.name), f"{piece.name} has already disengaged.")

    def act(self, context: FifthContext, piece: Combatant, how: str) -> None:
        hold(context.state, piece, DISENGAGED)
        context.say(f"{piece.name} disengages{how}.")


class Dodge(OwnAction):
    """Until your next turn, attacks on you have disadvantage and your Dexterity saves advantage."""

    path = "5e dodge"
    needs_turns = True

    def act(self, context: FifthContext, piece: Combatant, how: str) -> None:
        hold(context.state, piece, DODGING)
        context.say(f"{piece.name} dodges until its next turn.")


class Hide(OwnAction):
    """Try a DC 15 Stealth check, out of every foe's sight or behind three-quarters cover.

    On a success you count as invisible until you attack, cast or are found by `/5e search`. Your
    piece stays on the map.
    """

    path = "5e hide"
    simple = True

    def check(self, context: FifthPlanning, piece: Combatant) -> None:
        battlefield = FifthBattlefield(context.known.state)
        context.require(not piece.has(HIDING), f"{piece.name} is already hiding.")
        # With no map, only a foe that is next to it is known to be looking.
        near = battlefield.foes(piece) if piece.at else visible(battlefield.threats_to(piece))
        foes = (foe for foe in near if battlefield.sees(foe, piece))
        watching = [
            foe.name for foe in foes if battlefield.cover(foe.place, piece) < THREE_QUARTERS
        ]
        context.require(
            not watching, f"{listed(watching)} can see {piece.name}. Get out of sight first."
        )
        test = skill_test(battlefield, piece, "stealth")
        context.forecast.chance = lambda: test.chance(lambda _, total: total >= HIDE_DC)

    def act(self, context: FifthContext, piece: Combatant, how: str) -> None:
        words = f"hides{how}", f"fails to hide{how}"
        if (total := roll_check(context, piece, "stealth", HIDE_DC, *words)) >= HIDE_DC:
            piece.conditions.append(Held(name=HIDING, amount=total))


class Search(OwnAction):
    """Look for hiding foes, with a Perception check against their Stealth."""

    path = "5e search"

    def act(self, context: FifthContext, piece: Combatant, how: str) -> None:
        battlefield = FifthBattlefield(context.state)
        hiding = (foe for foe in battlefield.foes(piece) if foe.has(HIDING))
        tracks = any(has_from(foe, "marked", piece) for foe in hiding)
        mode: RollMode | None = "advantage" if tracks else None
        hiders = [
            (foe, held)
            for foe in battlefield.foes(piece)
            if (held := foe.held(HIDING)) and battlefield.has_line(piece.place, foe.place)
        ]
        stealth = [held.amount for foe, held in hiders if not foe.secret]
        total = roll_check(
            context, piece, "perception", None, "searches", mode=mode, to_meet=stealth
        )
        for foe, held in hiders:
            if total >= held.amount:
                end(context, foe, held)


def _holding(piece: Combatant) -> Held | None:
    escapable = (
        h for h in piece.conditions if h.rule.escape_dc or h.name == "grappled" or h.ends_by_action
    )
    return next(escapable, None)


class Escape(OwnAction):
    """Try to break out of a grapple or a web, or drop prone to put out flames."""

    path = "5e escape"

    def check(self, context: FifthPlanning, piece: Combatant) -> None:
        if (held := _holding(piece)) is None:
            raise Illegal(f"Nothing holds {piece.name} that it could break out of.")
        test = skill_test(FifthBattlefield(context.known.state), piece, _escape_skill(piece, held))
        dc = held.rule.escape_dc or USUAL_ESCAPE_DC
        if not held.ends_by_action:
            context.forecast.chance = lambda: test.chance(lambda _, total: total >= dc)

    def act(self, context: FifthContext, piece: Combatant, how: str) -> None:
        held = _holding(piece)
        assert held is not None
        dc, words = held.rule.escape_dc or USUAL_ESCAPE_DC, ("breaks free", "fails to break free")
        if held.name == "burning":
            piece.gain("prone")
            context.say(f"{piece.name} drops prone and rolls.")
        elif held.ends_by_action:
            context.say(f"{piece.name} breaks free.")
        elif roll_check(context, piece, _escape_skill(piece, held), dc, *words) < dc:
            return
        end(context, piece, held)


def _escape_skill(piece: Combatant, held: Held) -> str:
    skills = ("athletics", "acrobatics") if held.name == "grappled" else ("athletics",)
    return max(skills, key=piece.skill_bonus)


class Assist(BasicAction):
    """Help: distract a foe next to you, or wake, stabilise or aid an ally.

    The next ally to attack that foe has advantage. An ally next to you who is asleep or entranced
    wakes, and a dying one is stable on a DC 10 Medicine check. Any other ally has advantage on
    its next check.
    """

    path = "5e assist"

    target: Annotated[str, PieceName("A foe to distract, or an ally to help")]
    piece: Annotated[str | None, MINE] = None

    def plan(self, context: FifthPlanning) -> Payment | None:
        (piece, payment), target = (
            self.paying(context, self.piece),
            context.known.pieces[self.target],
        )
        if target.name == piece.name or target.dead:
            raise Illegal(f"{piece.name} can assist only another living piece.")
        if target.hp == 0 and target.has("stable"):
            raise Illegal(f"{target.name} is already stable.")
        by_touch = target.side != piece.side or target.incapacitated
        near = FifthBattlefield(context.known.state).in_reach(piece, target, CELL_FEET)
        context.require(near or not by_touch, f"{target.name} is not within 5 ft. Move closer.")
        return payment

    def act(self, context: FifthContext, piece: Combatant, how: str) -> None:
        target, origin = context.state.pieces[self.target], Held(name="help", source=piece.name)
        if not target.secret:
            context.reveal(piece)
        if target.hp == 0 and target.in_party:
            words = f"gives {target.name} first aid", f"fails to stabilise {target.name}"
            if roll_check(context, piece, "medicine", FIRST_AID_DC, *words, target) >= FIRST_AID_DC:
                stabilise(context, target)
        elif target.side != piece.side:
            hold(context.state, target, DISTRACTED, origin)
            text = (
                f"{piece.name} distracts {target.name}: the next ally to attack it has advantage."
            )
            context.say(text, piece, target)
        elif any("help" in held.rule.ends_on for held in target.conditions):
            context.say(f"{piece.name} shakes {target.name}.", piece, target)
            end_on(context, target, "help")
        else:
            hold(context.state, target, HELPED, origin)
            context.say(
                f"{piece.name} gives {target.name} advantage on its next check.", piece, target
            )
