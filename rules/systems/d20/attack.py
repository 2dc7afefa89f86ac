"""`/attack`, from choosing the attack to its landing."""

from collections.abc import Iterable
from typing import Annotated

from rules.commands.parameters import MINE, Completion, Flag, PieceNames, Text, piece_completions
from rules.commands.parsing import ParseContext
from rules.commands.places import PlaceOrPiece, Spot
from rules.engine.action import Action
from rules.engine.planning import PlanContext
from rules.geometry.areas import Area, Blast
from rules.geometry.cells import Stand
from rules.geometry.cover import Cover, wall_cover
from rules.refusals import Illegal
from rules.systems.d20.battlefield import D20Battlefield
from rules.systems.d20.economy import require_action, spend_action
from rules.systems.d20.healing import forecast_healing, heal_with, healing_objection
from rules.systems.d20.piece import Attack, Fighter
from rules.systems.d20.reactions import forecast_risk, take_risk
from rules.systems.d20.state import D20Context, D20State, Striking
from rules.systems.d20.strikes import Odds, objection, odds, strike, unmet_need
from rules.tactics.battlefield import visible, visible_first
from rules.words import listed


def _attack_names(context: ParseContext[D20State]) -> Iterable[Completion]:
    piece = context.known.pieces.get(context.likely_actor() or "")
    attacks = piece.all_attacks + piece.cures if piece else []
    return [(a.name, f"heals {a.heal}" if a.heal else a.area or a.range) for a in attacks]


def usual_attack(battlefield: D20Battlefield, attacker: Fighter, target: Fighter) -> Attack:
    """The first single attack that can be made. If none can, the one whose refusal helps most."""
    single = [a for a in attacker.all_attacks if not a.area and not a.special]
    single.sort(key=lambda attack: attack.range != "touch")
    usable = (attack for attack in single if not objection(battlefield, attacker, target, attack))
    return next(usable, next((a for a in single if a.range != "touch"), single[0]))


class MakeAttack(Action[D20State, Striking]):
    """Attack a foe.

    One action. It is a melee attack if the target is in reach, and otherwise a ranged one. Any
    attack but a melee one is risky while you are threatened. An area can be aimed at a cell.
    To heal yourself or an ally, name an action that heals in `with`.
    """

    path = "attack"

    target: Annotated[
        Spot,
        PlaceOrPiece("Whom to attack, or a cell", completer=lambda s: piece_completions(s, "foe")),
    ]
    with_: Annotated[str | None, Text("Which attack", completer=_attack_names)] = None
    piece: Annotated[str | None, MINE] = None
    corner: Annotated[bool, Flag("Centre a burst on the cell's top-left corner")] = False
    also: Annotated[tuple[str, ...], PieceNames("With no map, who else the area catches")] = ()

    def plan(self, context: PlanContext[D20State]) -> Striking:
        attacker = context.actor(self.piece)
        battlefield = D20Battlefield(context.known.state)
        target = self._target(battlefield, attacker)
        if self.with_ or target is None:
            attack = attacker.attack_named(self.with_ or "melee")
        else:
            attack = usual_attack(battlefield, attacker, target)
        if self.also and (attacker.at or not attack.area):
            raise Illegal("`also` is for an area attack with no map. On a map, the area decides.")
        pending = Striking(piece=attacker.name, attack=attack.name, also=self.also)
        if attack.heal:
            return _plan_healing(context, battlefield, target, attack, pending)
        if attack.area and attacker.at:
            pending.aim = self.target.cell or (target.at if target else None)
            pending.aim_altitude = target.altitude if target else 0
            pending.corner = self.corner
            _check_aim(context, battlefield, attacker, attack, pending)
        elif target is None:
            raise Illegal("Nobody is there. Name a piece, or an area attack with `with:`.")
        elif target.name == attacker.name:
            raise Illegal(f"{attacker.name} cannot attack itself. Name a foe.")
        else:
            pending.other = target.name
            problem = objection(battlefield, attacker, target, attack)
            context.require(not problem, problem or "")
        require_action(context, attacker)
        _forecast(context, _caught(battlefield, attacker, attack, pending))
        if attack.range != "touch":
            forecast_risk(context, attacker)
        return pending

    def apply(self, context: D20Context, plan: Striking) -> None:
        attacker = context.actor
        spend_action(context, attacker)
        context.state.pending.append(plan)
        attack = attacker.attack_named(plan.attack)
        if attack.heal or attack.range != "touch":
            take_risk(context, attacker)

    def _target(self, battlefield: D20Battlefield, attacker: Fighter) -> Fighter | None:
        pieces = battlefield.state.pieces
        if self.target.cell is None:
            return pieces[self.target.piece or ""]
        spot = Stand(self.target.cell)
        there = (
            piece
            for piece in battlefield.near(spot)
            if battlefield.space.overlap(spot._replace(altitude=piece.altitude), piece.stand)
        )
        return min(
            there, key=lambda p: (p.secret, p.defeated, p.side == attacker.side), default=None
        )


def _plan_healing(
    context: PlanContext[D20State],
    battlefield: D20Battlefield,
    target: Fighter | None,
    cure: Attack,
    pending: Striking,
) -> Striking:
    healer = battlefield.state.pieces[pending.piece]
    if target is None:
        raise Illegal(f"Nobody is there. Name the piece that {cure.name} should heal.")
    problem = healing_objection(battlefield, healer, target, cure)
    context.require(not problem, problem or "")
    require_action(context, healer)
    forecast_healing(context, target, cure)
    forecast_risk(context, healer)
    pending.other = target.name
    return pending


def _area(
    battlefield: D20Battlefield, attacker: Fighter, attack: Attack, pending: Striking
) -> Area:
    assert attack.area is not None
    assert pending.aim is not None
    blast = Blast(
        name=attack.name,
        area=attack.area,
        origin=attacker.stand.at,
        span=attacker.span,
        aim=pending.aim,
        corner=pending.corner,
    )
    return Area(battlefield.space, blast)


def _check_aim(
    context: PlanContext[D20State],
    battlefield: D20Battlefield,
    attacker: Fighter,
    attack: Attack,
    pending: Striking,
) -> None:
    area = _area(battlefield, attacker, attack, pending)
    here, aim = attacker.stand, Stand(area.blast.aim, 1, pending.aim_altitude)
    where = battlefield.state.board.grid.name(aim.at)
    too_far = attack.beyond_range(battlefield.space.feet(here, aim))
    context.require(area.shape != "burst" or not too_far, too_far or "")
    if area.shape != "burst":
        if area.aim == area.source:
            raise Illegal(f"Aim the {area.shape} at another cell, to give it a direction.")
    elif attack.range == "touch":
        reach = attacker.reach_of(attack)
        near = battlefield.space.reaches(here, aim, reach)
        context.require(near, f"{where} is out of {attacker.name}'s {reach} ft reach.")
    else:
        clear = wall_cover(battlefield.space, here, aim) is not Cover.TOTAL
        context.require(clear, f"{attacker.name} has no clear line to {where}.")


def _caught(
    battlefield: D20Battlefield, attacker: Fighter, attack: Attack, pending: Striking
) -> list[tuple[Fighter, Odds]]:
    """Everyone whom the attack is rolled against, each with odds of their own."""
    pieces, burst = battlefield.state.pieces, None
    if pending.aim is None:
        others = (pieces[name] for name in pending.also if name in pieces and name != pending.other)
        targets = [pieces[pending.other or ""]]
        targets += [
            p for p in others if not p.defeated and not unmet_need(battlefield, attacker, p, attack)
        ]
    else:
        area = _area(battlefield, attacker, attack, pending)
        aim = Stand(pending.aim, 1, pending.aim_altitude)
        burst = aim if area.shape == "burst" else None
        height = battlefield.space.height(burst or attacker.stand)
        spared = None if burst and attack.range != "touch" else attacker.name
        targets = [
            piece
            for piece in pieces.values()
            if piece.name != spared and not piece.defeated and area.catches(piece.stand, height)
            if not unmet_need(battlefield, attacker, piece, attack)
        ]
    targets = visible_first(targets)
    return [(target, odds(battlefield, attacker, target, attack, burst)) for target in targets]


def _forecast(context: PlanContext[D20State], caught: list[tuple[Fighter, Odds]]) -> None:
    context.forecast.harmed += (target.name for target, _ in caught)
    if len(caught) == 1:
        context.forecast.chance = caught[0][1].chance
    for target, given in caught:
        context.forecast.notes.append(f"On {target.name}: {given.bonus} to hit.")
        defense = given.defense.named("Defense")
        context.forecast.targets.append(f"{target.name}: {defense}, {given.chance():.0%} to hit.")


def land(context: D20Context, pending: Striking) -> None:
    attacker = context.state.pieces[pending.piece]
    # The GM may have changed the attack while a question was open. A cure needs one target.
    usable = attacker.all_attacks + (attacker.cures if pending.other else [])
    attack = next((a for a in usable if a.name == pending.attack), None)
    # The GM may have taken the attack or its area away while a question was open.
    if attacker.reeling or attack is None or (pending.aim and not attack.area):
        what = "healing" if attack and attack.heal else "attack"
        spoiled = f"{attacker.name}'s {what} is spoiled, and the action is spent."
        context.say(spoiled, style="result")
        return
    if attack.heal:
        heal_with(context, attacker, context.state.pieces[pending.other or ""], attack)
        return
    battlefield = D20Battlefield(context.state)
    caught = _caught(battlefield, attacker, attack, pending)
    if pending.aim is not None:
        context.reveal(attacker)
        # Otherwise `/undo` would be refused only when a secret piece was caught.
        context.revealed = True
        context.state.blast = _area(battlefield, attacker, attack, pending).blast
        seen = listed(piece.name for piece in visible(target for target, _ in caught)) or "nobody"
        where = context.state.board.grid.name(pending.aim)
        aims = f"{attacker.name} aims {attack.name} ({attack.area} ft) at {where}"
        context.say(f"{aims}, catching {seen}.")
    for target, given in caught:
        strike(context, attacker, target, attack, given, "attacks")
