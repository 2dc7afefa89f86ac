"""The wars system, as the engine sees it."""

from collections.abc import Iterable, Sequence

from rules.commands.command import Suggestion
from rules.engine.system import Measurement
from rules.geometry.cells import Cell, cell_name
from rules.refusals import Illegal
from rules.ruleset import Reaction
from rules.scenario.placement import check_room
from rules.state.seats import Viewer
from rules.systems.wars import (
    abilities,
    attack,
    defense,
    display,
    economy,
    harm,
    stealth,
    transport,
    upkeep,
)
from rules.systems.wars.battlefield import WarsBattlefield
from rules.systems.wars.feats import ChooseFeat
from rules.systems.wars.help import CONDITIONS, help_topics
from rules.systems.wars.movement import Move, WarsWalker
from rules.systems.wars.officers import UsePower
from rules.systems.wars.piece import ACTIONS, Unit, WarsOptions
from rules.systems.wars.resignation import Resign
from rules.systems.wars.state import AnyPending, WarsContext, WarsState
from rules.systems.wars.strikes import opportunity_attack, remove_defeated
from rules.systems.wars.suggestions import suggestions
from rules.systems.wars.tables import HOUSE_FIGURES, TERRAIN
from rules.tactics.reactions import accepted
from rules.tactics.sides import SideSystem
from rules.tactics.steps import Walk
from rules.view.model import Overlay, Token, Zone
from rules.visibility.known import Known
from rules.words import counted, quoted

UNTIL_NEXT_TURN = ("defending", "expertise", "reckless")


class Wars(SideSystem[WarsState, Unit]):
    id = "wars"
    cost_unit = "squares"
    summary = "Advanced Wars: rival sides with units, buildings and funds"
    state_type = WarsState
    piece_type = Unit
    options_type = WarsOptions
    actions = (
        Move,
        attack.Attack,
        defense.Defend,
        defense.TradeOff,
        abilities.Capture,
        abilities.Combine,
        abilities.Heal,
        abilities.Alter,
        stealth.Hide,
        transport.Load,
        transport.Unload,
        economy.Create,
        economy.Build,
        economy.Buy,
        economy.Funds,
        UsePower,
        ChooseFeat,
        Resign,
    )
    terrain = {name: row.help for name, row in TERRAIN.items()}
    ground = "plains"
    reactions = {
        "opportunity": Reaction("A free attack on a foe who leaves the next square"),
        "ambush": Reaction("A hidden unit's free attack, which reveals it", "never", spends=True),
    }
    conditions = (*CONDITIONS, "defending")
    bonus_stats = ("attack", "defense", "speed")
    dice_stats = ("attack",)
    scenario_keys = ("funds", "figures")

    # Turns

    def refill(self, piece: Unit) -> None:
        piece.actions, piece.acted, piece.acted_unseen = ACTIONS, False, False

    def start_round(self, context: WarsContext) -> None:
        upkeep.start_round(context)

    def end_round(self, context: WarsContext) -> None:
        upkeep.end_round(context)

    def start_turn(self, context: WarsContext, side: str) -> None:
        state = context.state
        state.powers.pop(side, None)
        state.blast = []
        context.announce(f"{side}'s turn, with {state.funds_of(side)} in funds.")
        for piece in state.forces(side):
            # A condition that the GM gave for so many rounds lasts that long instead.
            piece.conditions = [
                held for held in piece.conditions if held.name not in UNTIL_NEXT_TURN or held.rounds
            ]

    def end_turn(self, context: WarsContext, side: str) -> None:
        for piece in context.state.forces(side):
            if not piece.moved:
                piece.fatigue = 0
            piece.actions, piece.acted, piece.acted_unseen, piece.moved = 0, False, False, False

    def settle(self, context: WarsContext) -> None:
        state = context.state
        if not state.outcome:
            remove_defeated(context)
        if state.outcome:
            return
        battlefield = WarsBattlefield(state)
        for piece in state.pieces.values():
            stealth.check_radar(context, battlefield, piece)
        super().settle(context)

    # Health

    def hurt(
        self,
        context: WarsContext,
        piece: Unit,
        amount: int,
        kind: str = "",
        source: Unit | None = None,
    ) -> None:
        """`settle` removes a piece that this leaves with no hit points."""
        harm.hurt(context, piece, amount, kind, source)

    def heal(self, context: WarsContext, piece: Unit, amount: int) -> None:
        harm.repair(context, piece, amount)

    # Pending steps

    def resume(self, context: WarsContext, pending: AnyPending) -> None:
        pieces = context.state.pieces
        if isinstance(pending, Walk):
            WarsWalker(context, pending).run()
        elif accepted(context, pending):
            opportunity_attack(context, pieces[pending.piece], pieces[pending.other])

    def lapsed(self, state: WarsState, pending: AnyPending) -> bool:
        piece = state.pieces[pending.piece]
        if isinstance(pending, Walk):
            return piece.defeated or piece.building
        mover = state.pieces[pending.other]
        if mover.defeated or mover.secret:
            return True
        return all(foe is not piece for foe in WarsBattlefield(state).threats_to(mover))

    # Pieces

    def may_share(self, state: WarsState, piece: Unit, other: Unit) -> bool:
        return piece.shares_with(other)

    def ground_objection(self, state: WarsState, piece: Unit) -> str | None:
        problem = WarsBattlefield(state).bad_terrain(piece, piece.square)
        return problem and f"{piece.name} cannot stand at {cell_name(piece.square)}: {problem}."

    def changed(self, context: WarsContext, piece: Unit, stat: str) -> None:
        super().changed(context, piece, stat)
        if stat == "at":
            piece.aboard = None
        elif stat == "kind":
            if piece.aboard and not transport.portable(piece):
                raise Illegal(f"{piece.name} is aboard {piece.aboard}. Use `/gm place` first.")
            check_room(self, context.known, piece)
        elif stat == "feat":
            piece.feat_unchosen = False
        elif stat == "hp":
            piece.besieged = piece.besieged and piece.hp < piece.max_hp
        elif stat == "conditions":
            piece.hidden = piece.hidden or piece.has("hidden")
            piece.hp = 0 if piece.has("defeated") else piece.hp
            piece.lose("hidden")
            piece.lose("defeated")

    def removed(self, context: WarsContext, piece: Unit) -> None:
        transport.lose_cargo(context, piece)
        super().removed(context, piece)

    def conceal(self, state: WarsState, viewer: Viewer) -> None:
        stealth.conceal(state, viewer)

    # Display

    def token(self, known: Known[WarsState], piece: Unit, plain: Token) -> Token:
        return display.token(known, piece, plain)

    def overlay(self, known: Known[WarsState]) -> Overlay:
        return display.overlay(known)

    def suggestions(self, known: Known[WarsState], piece: Unit) -> Iterable[Suggestion]:
        return suggestions(known, piece)

    def flaw(self, state: WarsState) -> str | None:
        for unit in state.pieces.values():
            vessel = state.pieces.get(unit.aboard or "")
            if unit.aboard is not None and (unit.at or not (vessel and vessel.at)):
                return f"{unit.name} cannot be aboard {quoted(unit.aboard)}."
            if unit.at is None and unit.aboard is None and not unit.defeated:
                return f"{unit.name} is neither on the board nor aboard a transport."
        return None

    def turn_left(self, known: Known[WarsState], piece: Unit) -> str:
        return counted(piece.actions, "action")

    def has_nothing_left(self, known: Known[WarsState], piece: Unit) -> bool:
        if piece.may_choose_feat or (piece.can("command") and known.state.options.officers):
            return False
        idle = piece.building and not piece.can("create-unit") and not known.state.can_attack(piece)
        return idle or not piece.actions

    def movement(self, known: Known[WarsState], piece: Unit) -> Sequence[Zone]:
        return display.movement(known, piece)

    def measure(self, known: Known[WarsState], start: Cell | Unit, end: Cell | Unit) -> Measurement:
        """A passenger is measured from its transport."""
        ends = (
            known.pieces[place.aboard or place.name].square if isinstance(place, Unit) else place
            for place in (start, end)
        )
        squares = WarsBattlefield(known.state).space.cells_between(next(ends), next(ends))
        return counted(squares, "square"), {"squares": squares, "feet": squares * self.cell_feet}

    def status(self, known: Known[WarsState], piece: Unit) -> list[str]:
        return display.status(known, piece)

    def help_topics(self, known: Known[WarsState] | None) -> dict[str, str]:
        return help_topics(known.state.figures if known else HOUSE_FIGURES)

    def scale(self, state: WarsState) -> str:
        return "1 round = 1 day"
