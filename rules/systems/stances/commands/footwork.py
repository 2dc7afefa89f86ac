"""The commands for where and how a piece stands."""

from typing import Annotated

from rules.commands.parameters import Number
from rules.commands.places import WAYPOINTS, Place, PlaceOrPiece, Spot
from rules.engine.legacy import LegacyAction
from rules.geometry.cells import Cell, cell_name
from rules.refusals import Illegal
from rules.scenario.placement import fits, nearest_room
from rules.systems.stances import suggesting
from rules.systems.stances.battlefield import SQUARE_FEET, Battlefield
from rules.systems.stances.choices import PACES, escape_intent
from rules.systems.stances.commands.base import Declaration, Mine, Split, open_choice
from rules.systems.stances.deed import barred
from rules.systems.stances.escaping import place_of_return
from rules.systems.stances.harm import lose_endurance
from rules.systems.stances.piece import Combatant
from rules.systems.stances.points import STRAIN
from rules.systems.stances.routes import BLOCKING, Routes
from rules.systems.stances.stance import check_stance, take_stance
from rules.systems.stances.state import Intent, StancesContext, StancesState
from rules.systems.stances.tables import STANCES, Stance

TO = PlaceOrPiece(
    "A square, a piece to go next to, or legs like 10n5e",
    legs=True,
    completer=suggesting.destinations,
)
PACE = open_choice("By stealth, or up a high ledge", PACES, "pace", suggesting.paces)


class Move(Declaration):
    """Move for 1 AP a square and 2 a diagonal, up to your folk's limit for a round.

    `pace:stealth` is one square for 4 AP. `pace:climb` tests Athletics to get up a high ledge.
    """

    path = "move"
    deed = "move"

    to: Annotated[Spot, TO]
    via: Annotated[tuple[Cell, ...], WAYPOINTS] = ()
    pace: Annotated[str, PACE] = "normal"
    piece: Mine = None
    split: Split = False

    def intent(self, context: StancesContext, piece: Combatant) -> Intent:
        if piece.defeated:
            raise Illegal(f"{piece.name} is out of the fight.")
        path = self._path(context.known, piece)
        if len(path) < 2:
            raise Illegal(f"{piece.name} is there already. Name somewhere else.")
        return Intent(deed=PACES[self.pace], path=tuple(path))

    def _path(self, known: StancesState, piece: Combatant) -> list[Cell]:
        board, routes = known.board, Routes(known, piece)
        if self.to.piece:
            where, beside = self.to.piece, known.pieces[self.to.piece].at
            if beside is None or where == piece.name:
                raise Illegal(f"There is no going next to {where}. Name a square.")
            path = routes.through(self.via, beside)
        else:
            stops = [*self.via, *self.to.waypoints(board.grid, piece.cell, SQUARE_FEET)]
            end, where = stops[-1], cell_name(stops[-1])
            if board.in_fog(end, 1):
                raise Illegal(f"{where} is unexplored. Move to the edge of the fog first.")
            if other := routes.taken.get(end):
                raise Illegal(f"{other.name} is at {where}. Choose a free square.")
            if (kind := board.ground(end).kind) in BLOCKING:
                raise Illegal(f"Nobody can stand at {where} ({kind}). Choose another square.")
            if self.pace != "normal" and board.tiles.steps(piece.cell, end) == 1:
                return [piece.cell, end]
            path = routes.through(stops)
        if path is None:
            raise Illegal(
                f"{where} is too far or cut off: {piece.name} has {piece.movement_left} AP of "
                "movement left. Name somewhere nearer."
            )
        return path


class TakeStance(LegacyAction[StancesState]):
    """Change stance, for free: once a round, before your first action that needs one.

    The target number, for your attacks and against you, starts from 6 in Forward, 9 in Open, and 12
    in Defensive or Rearward. It can be chosen before the fight begins, and outside your turn.
    """

    path = "stances stance"
    when = "always"

    stance: Annotated[Stance, open_choice("Which stance", STANCES, "stance", suggesting.stances)]
    piece: Mine = None

    def run(self, context: StancesContext) -> None:
        hero = context.controlled(self.piece)
        if not hero.hero or hero.defeated:
            raise Illegal(f"Only a hero who is in the fight has a stance, and {hero.name} is none.")
        if context.state.waiting:
            raise Illegal("A question is open. Change stance once it has been answered.")
        context.require(
            not hero.spent.stance,
            f"{hero.name} is in {hero.stance.title()} for the rest of this round. A stance "
            "changes once a round, before the first action that needs one.",
        )
        check_stance(Battlefield(context.known, context.waived), hero, self.stance)
        kept = self.stance == hero.stance
        if kept:
            context.say(f"{hero.name} keeps the {self.stance.title()} stance.", hero, style="note")
        take_stance(context, hero, self.stance)
        playing = context.state.phase == "playing"
        hero.spent.stance, hero.spent.stance_kept = playing and not kept, playing and kept


class Strain(LegacyAction[StancesState]):
    """Spend 1, 3 or 6 Endurance for 1, 2 or 3 more AP in this round."""

    path = "stances strain"

    points: Annotated[int, Number("How many AP", 1, len(STRAIN) - 1)]
    piece: Mine = None

    def run(self, context: StancesContext) -> None:
        hero = context.controlled(self.piece)
        name, before, most = hero.name, hero.spent.strain, len(STRAIN) - 1
        if not hero.hero or hero.defeated:
            raise Illegal(f"Only a hero who is in the fight can strain, and {name} is none.")
        if before + self.points > most:
            raise Illegal(f"Straining gives {most} AP a round at most. {name} has had {before}.")
        context.require(
            not hero.spent.split and name not in context.state.begun,
            f"{name} has split an action, and so cannot strain in this round.",
        )
        reason = barred(Battlefield(context.known), hero)
        context.require(not reason, f"{reason} More AP would be no use.")
        price = STRAIN[before + self.points] - STRAIN[before]
        if price >= hero.endurance:
            raise Illegal(f"That costs {price} Endurance, which would fell {name}.")
        hero.spent.strain += self.points
        hero.ap += self.points
        context.say(f"{name} strains for {self.points} AP, and has {hero.ap}.", hero)
        lose_endurance(context, hero, price)


class Rise(Declaration):
    """Get up, in a round after the one in which you fell (1 AP)."""

    path = "stances rise"
    deed = "rise"

    piece: Mine = None


class StandGround(Declaration):
    """Spend 1 Hope to make attackers roll Low-Feat (4 AP, Defensive, a two-handed weapon)."""

    path = "stances stand-ground"
    deed = "stand-ground"

    piece: Mine = None
    split: Split = False


class Escape(Declaration):
    """Leave the fight: with Athletics from close combat, or freely from Rearward (all AP)."""

    path = "stances escape"
    deed = "escape"

    piece: Mine = None

    def intent(self, context: StancesContext, piece: Combatant) -> Intent:
        return escape_intent(Battlefield(context.known), piece)


class Rejoin(LegacyAction[StancesState]):
    """Come back after an escape, once enough rounds have passed."""

    path = "stances rejoin"

    to: Annotated[Cell | None, Place("A square near where you left; by default the nearest")] = None
    piece: Mine = None

    def run(self, context: StancesContext) -> None:
        state, hero = context.state, context.controlled(self.piece)
        cell = hero.at = place_of_return(Battlefield(context.known, context.waived), hero, self.to)
        if not fits(context.system, state, hero):
            hero.at = nearest_room(context.system, state, hero, cell)
            for other in state.pieces.values():
                if other.at == cell and not other.defeated:
                    context.reveal(other, f"{hero.name} runs into them")
        context.say(f"{hero.name} rejoins the fight at {cell_name(hero.cell)}.", hero)
        if hero.absence and state.round < hero.absence.fights:
            hero.stance = "rearward"
        if hero.name in state.done and not hero.spent.turn:
            state.done.remove(hero.name)
