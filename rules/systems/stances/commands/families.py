"""`move`, `attack` and `trait`. Each gives one of a family of actions, chosen by a word."""

import math
from typing import Annotated

from rules.commands.parameters import Choice, Number, PieceName, PieceNames, Text
from rules.commands.places import PlaceOrPiece, Spot
from rules.engine.action import Action
from rules.geometry.cells import Cell
from rules.refusals import Illegal
from rules.systems.stances import completions
from rules.systems.stances.action import NORMAL
from rules.systems.stances.commands.options import Mine, Split, open_choice, usual_word
from rules.systems.stances.completions import attack_option
from rules.systems.stances.declaration import Plan, actor_for, commit, plan_command
from rules.systems.stances.piece import SKILLS, Combatant
from rules.systems.stances.registry import PACES, STYLES, TRAIT_USES
from rules.systems.stances.routes import StancesPlanner
from rules.systems.stances.state import Intent, Planning, StancesContext, StancesState
from rules.systems.stances.strikes import usable_weapons
from rules.systems.stances.tables import SHOTS
from rules.tactics.movement import MoveAction, read_goal
from rules.words import pick

TO = PlaceOrPiece(
    "A square, a piece to go next to, or legs like 10n5e",
    legs=True,
    completer=completions.destinations,
)
PACE = open_choice("By stealth, or up a high ledge", PACES, "pace", completions.paces)


class Move(MoveAction[StancesState, Plan]):
    """Move for 1 AP a square and 2 a diagonal, up to your folk's limit for a round.

    `pace:stealth` is one square for 4 AP. `pace:climb` tests Athletics to get up a high ledge.
    """

    to: Annotated[Spot, TO]
    pace: Annotated[str, PACE] = NORMAL
    piece: Mine = None
    split: Split = False

    def plan(self, context: Planning) -> Plan:
        piece = context.actor(self.piece)
        if piece.defeated:
            raise Illegal(f"{piece.name} is out of the fight.")
        intent = Intent(action=PACES[self.pace].id, path=tuple(self._path(context, piece)))
        return plan_command(context, piece, intent, split=self.split)

    def apply(self, context: StancesContext, plan: Plan) -> None:
        commit(context, context.actor, plan)

    def _path(self, context: Planning, piece: Combatant) -> list[Cell]:
        """Its cost is checked by the action, since that depends on the pace and on `split`."""
        planner = StancesPlanner(context.known, piece, self.to.piece)
        goal = read_goal(context, planner, self.to, self.via)
        step = goal.cell and planner.board.tiles.steps(piece.cell, goal.cell) == 1
        if goal.cell and step and self.pace != NORMAL:
            return [piece.cell, goal.cell]
        route = planner.route(goal, math.inf if context.waived else None)
        if route is None:
            raise Illegal(self.no_route(context, planner, goal))
        if not route.steps:
            raise Illegal(f"{piece.name} is there already. Name somewhere else.")
        return route.cells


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


class Attack(Action[StancesState, Plan]):
    """Attack or shoot for 4 AP, or choose another style or a called shot.

    Styles: `defensive` (4 AP), `feint` (5, or 3 for a hobbit, in or out of turn), `charge` (6),
    `dual` (6) and `blindside` (all). An adversary has one plain attack a round.
    """

    path = "attack"

    target: Annotated[str, TARGET]
    with_: Annotated[str, WEAPON] = ""
    piece: Mine = None
    style: Annotated[str, STYLE] = NORMAL
    shot: Annotated[str, SHOT] = ""
    also: Annotated[tuple[str, ...], ALSO] = ()
    split: Split = False

    def _manner(self) -> tuple[str, str, str]:
        """Weapon, style and shot. A style or shot may be typed where the weapon goes."""
        word = usual_word(self.with_)
        if word in STYLES and self.style == NORMAL:
            return "", word, self.shot
        if word in SHOTS and not self.shot:
            return "", self.style, word
        return self.with_, self.style, self.shot

    def plan(self, context: Planning) -> Plan:
        weapon, style, shot = self._manner()
        piece = actor_for(context, STYLES[style], self.piece)
        weapon = weapon and pick(weapon, piece.belongings, "weapon")
        if shot and style != NORMAL:
            raise Illegal("A called shot is an attack of its own. Leave out `style` or `shot`.")
        targets = tuple(dict.fromkeys((self.target, *self.also)))
        intent = Intent(action=STYLES[style].id, targets=targets, item=weapon, shot=shot)
        return plan_command(context, piece, intent, split=self.split)

    def apply(self, context: StancesContext, plan: Plan) -> None:
        commit(context, context.actor, plan)


class Trait(Action[StancesState, Plan]):
    """Invoke a trait, if the GM agrees (4 AP).

    `automatic` makes your next skill test an ordinary success, and `bonus` adds a die to it.
    `unforeseen` rolls a test that the rules do not offer. `experience` rewards a success.
    """

    path = "stances trait"

    trait: Annotated[str, Text("Which of your traits", completer=completions.traits)]
    use: Annotated[str, open_choice("What for", TRAIT_USES, "use", completions.trait_uses)]
    skill: Annotated[str, Choice("The skill that it bears on", tuple(SKILLS), "skill")] = ""
    difficulty: Annotated[
        int, Number("An unforeseen test's target number; 14 by default", 1, 40)
    ] = 14
    piece: Mine = None
    split: Split = False

    def plan(self, context: Planning) -> Plan:
        action = TRAIT_USES[self.use]
        piece = actor_for(context, action, self.piece)
        trait = pick(self.trait, piece.traits, "trait") if piece.traits else self.trait
        intent = Intent(action=action.id, item=trait, skill=self.skill, difficulty=self.difficulty)
        return plan_command(context, piece, intent, split=self.split)

    def apply(self, context: StancesContext, plan: Plan) -> None:
        commit(context, context.actor, plan)
