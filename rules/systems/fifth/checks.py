"""Ability checks, and saving throws that the GM calls for."""

from collections.abc import Sequence
from typing import Annotated

from rules.commands.parameters import MINE, Choice, Number
from rules.engine.action import Action
from rules.systems.fifth.battlefield import FifthBattlefield
from rules.systems.fifth.effects import Save
from rules.systems.fifth.offers import inspiration_die
from rules.systems.fifth.parameters import ROLL
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.rolls import D20Test, certain_failure, check_test, save_test
from rules.systems.fifth.state import FifthContext, FifthPlanning, FifthState, RollMode
from rules.systems.fifth.terms import ABILITY_NAMES, SKILLS, Ability
from rules.tactics.bonuses import roll_part
from rules.words import fold

BY_NAME: dict[str, Ability] = {name.lower(): ability for ability, name in ABILITY_NAMES.items()}
DC = Number("The number to meet, if you know it", 1, 99)
SKILL = Choice(
    "A skill or an ability", (*SKILLS, *BY_NAME), "skill", is_name=lambda text: fold(text) in SKILLS
)


def roll_check(
    context: FifthContext,
    piece: Combatant,
    skill: str,
    dc: int | None,
    success: str,
    failure: str = "",
    *about: Combatant,
    mode: RollMode | None = None,
    to_meet: Sequence[int] = (),
) -> int:
    """Rolls and reports a skill check. The words follow the piece's name.

    `to_meet` is for a check with no one `dc`, like a search for several hiders.
    """
    test = check_test(FifthBattlefield(context.state), piece, SKILLS[skill], skill, mode)
    total, roll = _roll(context, piece, test, [dc] if dc else to_meet)
    piece.lose("helped")
    text = f"{piece.name} {success if total >= (dc or 0) else failure} ({skill.title()} {total})."
    context.say(text, piece, *about, roll=roll, against=f"DC {dc}" if dc else "")
    return total


def _roll(
    context: FifthContext, piece: Combatant, test: D20Test, to_meet: Sequence[int]
) -> tuple[int, str]:
    """Nobody is asked in the middle of a check: an inspiration die is added if it could help."""
    _, total, roll = test.roll(context)
    die = inspiration_die(piece)
    refused = (piece.orders.get("inspiration") or piece.orders.get("all")) == "never"
    if die and not refused and any(0 < dc - total <= int(die.partition("d")[2]) for dc in to_meet):
        added, shown = roll_part(context, die, "inspired")
        piece.lose("inspired")
        return total + added, f"{roll}, + {added} {shown} = {total + added}"
    return total, roll


class CalledRoll(Action[FifthState]):
    """It costs nothing, and can be made at any time."""

    when = "always"

    def forecast(self, context: FifthPlanning, test: D20Test, dc: int | None) -> None:
        context.forecast.notes.append(f"d20 {test.bonus.signed} {test.reasons}".rstrip() + ".")
        if dc:
            context.forecast.chance = lambda: test.chance(lambda _, total: total >= dc)

    def report(self, context: FifthContext, test: D20Test, name: str, dc: int | None) -> None:
        total, roll = _roll(context, context.actor, test, [dc] if dc else [])
        verdict = f", {'a success' if total >= dc else 'a failure'}" if dc else ""
        text = f"{context.actor.name}'s {name}: {total}{verdict}."
        context.say(text, roll=roll, against=f"DC {dc}" if dc else "")
        if not dc and context.actor.in_party and (die := inspiration_die(context.actor)):
            context.say(f"If that fails, `/5e inspiration` adds a {die[2:]}.", style="note")


class MakeSave(CalledRoll):
    """Roll a saving throw that the GM has called for, with all that bears on it."""

    path = "5e save"

    ability: Annotated[str, Choice("Which ability", tuple(BY_NAME), "ability")]
    dc: Annotated[int | None, DC] = None
    roll: Annotated[RollMode | None, ROLL] = None
    piece: Annotated[str | None, MINE] = None

    def plan(self, context: FifthPlanning) -> None:
        piece, save = context.controlled(self.piece), Save(ability=BY_NAME[self.ability])
        if not certain_failure(piece, save):
            self.forecast(context, save_test(piece, save, roll=self.roll), self.dc)

    def apply(self, context: FifthContext, plan: None) -> None:
        piece, save = context.actor, Save(ability=BY_NAME[self.ability])
        name = f"{self.ability.title()} save"
        if why := certain_failure(piece, save):
            context.say(f"{piece.name}'s {name} fails, since {why}.")
        else:
            self.report(context, save_test(piece, save, roll=self.roll), name, self.dc)


class MakeCheck(CalledRoll):
    """Roll a skill or an ability check, with all that bears on it."""

    path = "5e check"

    skill: Annotated[str, SKILL]
    dc: Annotated[int | None, DC] = None
    roll: Annotated[RollMode | None, ROLL] = None
    piece: Annotated[str | None, MINE] = None

    def _test(self, state: FifthState, piece: Combatant) -> D20Test:
        skill = self.skill if self.skill in SKILLS else None
        ability = SKILLS[skill] if skill else BY_NAME[self.skill]
        return check_test(FifthBattlefield(state), piece, ability, skill, self.roll)

    def plan(self, context: FifthPlanning) -> None:
        self.forecast(
            context, self._test(context.known.state, context.controlled(self.piece)), self.dc
        )

    def apply(self, context: FifthContext, plan: None) -> None:
        test = self._test(context.state, context.actor)
        self.report(context, test, f"{self.skill.title()} check", self.dc)
        context.actor.lose("helped")


class SpendInspiration(Action[FifthState]):
    """Roll your Bardic Inspiration die, to add to a roll that the GM says has failed.

    It is for a check or a save with no `dc`. Where the bot knows the number to meet, it offers or
    adds the die by itself.
    """

    path = "5e inspiration"
    when = "always"

    piece: Annotated[str | None, MINE] = None

    def plan(self, context: FifthPlanning) -> None:
        piece = context.controlled(self.piece)
        context.require(inspiration_die(piece), f"{piece.name} has no Bardic Inspiration die.")

    def apply(self, context: FifthContext, plan: None) -> None:
        piece = context.actor
        added, shown = roll_part(context, inspiration_die(piece) or "", "inspired")
        piece.lose("inspired")
        text = f"{piece.name} spends Bardic Inspiration, and adds {added} to the last roll."
        context.say(text, roll=shown)
