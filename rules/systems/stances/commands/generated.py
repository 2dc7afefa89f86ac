"""The commands that are made from an action's declaration."""

from dataclasses import replace
from typing import Annotated, Any, ClassVar

from pydantic import create_model

from rules.commands.parameters import Flag
from rules.engine.action import Action
from rules.refusals import Illegal
from rules.systems.stances.action import NORMAL, StancesAction
from rules.systems.stances.commands.options import Mine, Split
from rules.systems.stances.completions import completer_for
from rules.systems.stances.declaration import Plan, actor_for, commit, plan_command
from rules.systems.stances.piece import Combatant
from rules.systems.stances.registry import words_of
from rules.systems.stances.state import Intent, Planning, StancesContext, StancesState
from rules.words import pick

Ahead = Annotated[
    bool | None, Flag("Name it now for the opening of the next round; false takes that back")
]


class Generated(Action[StancesState, Plan | Intent | None]):
    """Its plan is an action to take, an intent to book for the next round, or None to cancel it."""

    action: ClassVar[StancesAction]

    def plan(self, context: Planning) -> Plan | Intent | None:
        values = dict(self)
        piece = actor_for(context, self.action, values["piece"])
        intent, ahead = self._intent(piece), values.get("ahead")
        if ahead and (piece.defeated or not piece.hero):
            raise Illegal(f"{piece.name} is not a hero in the fight, and so cannot do that.")
        if ahead:
            return intent
        if ahead is False and piece.name in context.known.state.promised:
            return None
        return plan_command(context, piece, intent, split=bool(values.get("split")))

    def apply(self, context: StancesContext, plan: Plan | Intent | None) -> None:
        piece, promised = context.actor, context.state.promised
        if isinstance(plan, Plan):
            commit(context, piece, plan)
        elif plan:
            promised[piece.name] = plan
            text = f"{piece.name} will open the next round with {self.action.terms.name}."
            context.say(text, piece, style="note")
        else:
            del promised[piece.name]
            context.say(f"{piece.name} will take the next round as it comes.", piece, style="note")

    def _intent(self, piece: Combatant) -> Intent:
        intent = Intent(action=self.action.id)
        for option in self.action.options:
            value = getattr(self, option.name)
            if value is None:
                continue
            if option.fills == "item":
                value = pick(value, piece.belongings, "item")
            elif option.fills != "skill" and isinstance(value, str):
                value = (*getattr(intent, option.fills), value)
            intent = intent.but(**{option.fills: value})
        return intent


def command_for(path: str) -> type[Generated]:
    """The action's own options come first, then `piece`, then `split` or `ahead` if it can be."""
    action = words_of(path)[NORMAL]
    fields: dict[str, Any] = {}
    for option in action.options:
        kind = replace(option.type, completer=completer_for(action, option))
        fields[option.name] = (Annotated[Any, kind], ... if option.required else None)
    fields["piece"] = (Mine, None)
    if action.terms.cost > 1 and not action.terms.takes_all:
        fields["split"] = (Split, False)
    if action.terms.timing == "round":
        fields["ahead"] = (Ahead, None)
    name = type(action).__name__
    command = create_model(name, __base__=Generated, __doc__=action.__doc__, **fields)
    command.path, command.action = path, action
    return command
