"""The commands that cost no AP and are not actions: `stance`, `strain` and `rejoin`."""

from typing import Annotated

from rules.commands.parameters import Number
from rules.commands.places import Place
from rules.engine.action import Action
from rules.geometry.cells import Cell, Stand, cell_name
from rules.refusals import Illegal
from rules.scenario.placement import fits, nearest_room
from rules.state.facts import Entered
from rules.systems.stances import completions
from rules.systems.stances.battlefield import StancesBattlefield
from rules.systems.stances.checks import KnownBattlefield
from rules.systems.stances.commands.options import Mine, open_choice
from rules.systems.stances.escape import place_of_return
from rules.systems.stances.harm import lose_endurance
from rules.systems.stances.points import STRAIN
from rules.systems.stances.stance import check_stance, take_stance
from rules.systems.stances.state import Planning, StancesContext, StancesState
from rules.systems.stances.tables import STANCES, Stance
from rules.tactics.walker import run_into
from rules.tactics.zones import enter


class TakeStance(Action[StancesState]):
    """Change stance, for free: once a round, before your first action that needs one.

    The target number, for your attacks and against you, starts from 6 in Forward, 9 in Open, and 12
    in Defensive or Rearward. It can be chosen before the fight begins, and outside your turn.
    """

    path = "stances stance"
    when = "always"

    stance: Annotated[Stance, open_choice("Which stance", STANCES, "stance", completions.stances)]
    piece: Mine = None

    def plan(self, context: Planning) -> None:
        hero = context.controlled(self.piece)
        if not hero.hero or hero.defeated:
            raise Illegal(f"{hero.name} is not a hero in the fight, and so has no stance.")
        if context.known.waiting:
            raise Illegal("A question is open. Change stance once it has been answered.")
        context.require(
            not hero.spent.stance,
            f"{hero.name} is in {hero.stance.title()} for the rest of this round. A stance "
            "changes once a round, before the first action that needs one.",
        )
        check_stance(KnownBattlefield(context.known, context.waived), hero, self.stance)

    def apply(self, context: StancesContext, plan: None) -> None:
        hero = context.actor
        kept = self.stance == hero.stance
        if kept:
            context.say(f"{hero.name} keeps the {self.stance.title()} stance.", hero, style="note")
        take_stance(context, hero, self.stance)
        playing = context.state.phase == "playing"
        hero.spent.stance, hero.spent.stance_kept = playing and not kept, playing and kept


class Strain(Action[StancesState, int]):
    """Spend 1, 3 or 6 Endurance for 1, 2 or 3 more AP in this round."""

    path = "stances strain"

    points: Annotated[int, Number("How many AP", 1, len(STRAIN) - 1)]
    piece: Mine = None

    def plan(self, context: Planning) -> int:
        """The price in Endurance."""
        hero = context.controlled(self.piece)
        name, before, most = hero.name, hero.spent.strain, len(STRAIN) - 1
        if not hero.hero or hero.defeated:
            raise Illegal(f"{name} is not a hero in the fight, and so cannot strain.")
        if before + self.points > most:
            raise Illegal(f"Straining gives {most} AP a round at most. {name} has had {before}.")
        context.require(
            not hero.spent.split and name not in context.known.state.begun,
            f"{name} has split an action, and so cannot strain in this round.",
        )
        reason = KnownBattlefield(context.known).barred(hero)
        context.require(not reason, f"{reason} More AP would be no use.")
        price = STRAIN[before + self.points] - STRAIN[before]
        if price >= hero.endurance:
            raise Illegal(f"That costs {price} Endurance, which would fell {name}.")
        context.forecast.harmed.append(name)
        return price

    def apply(self, context: StancesContext, plan: int) -> None:
        hero = context.actor
        hero.spent.strain += self.points
        hero.ap += self.points
        context.say(f"{hero.name} strains for {self.points} AP, and has {hero.ap}.", hero)
        lose_endurance(context, hero, plan)


class Rejoin(Action[StancesState, Cell]):
    """Come back after an escape, once enough rounds have passed."""

    path = "stances rejoin"

    to: Annotated[Cell | None, Place("A square near where you left; by default the nearest")] = None
    piece: Mine = None

    def plan(self, context: Planning) -> Cell:
        hero = context.controlled(self.piece)
        return place_of_return(KnownBattlefield(context.known, context.waived), hero, self.to)

    def apply(self, context: StancesContext, plan: Cell) -> None:
        state, hero = context.state, context.actor
        hero.at = plan
        if not fits(context.system, state, hero):
            hero.at = nearest_room(context.system, state, hero, plan)
            if other := StancesBattlefield(state).in_the_way(hero, Stand(plan)):
                run_into(context, hero, other)
        context.say(f"{hero.name} rejoins the fight at {cell_name(hero.cell)}.", hero)
        if hero.absence and state.round < hero.absence.fights:
            hero.stance = "rearward"
        if hero.name in state.done and not hero.spent.turn:
            state.done.remove(hero.name)
        context.emit(Entered(hero, hero.cell))
        for zone in sorted(state.zones, key=lambda zone: zone.hidden):
            if hero.cell in zone.tiles:
                enter(context, hero, zone)
