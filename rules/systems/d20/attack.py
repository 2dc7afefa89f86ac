"""`/attack`, from choosing the attack to its landing."""

from collections.abc import Iterable
from typing import Annotated

from rules.commands.command import Action
from rules.commands.parameters import MINE, Completion, Flag, PieceNames, Text, piece_completions
from rules.commands.parsing import ParseContext
from rules.commands.places import PlaceOrPiece, Spot
from rules.engine.context import ActionContext
from rules.refusals import Illegal
from rules.systems.d20.actions_left import spend_action
from rules.systems.d20.areas import Area
from rules.systems.d20.battlefield import Battlefield
from rules.systems.d20.cover import Cover
from rules.systems.d20.piece import Attack, Fighter
from rules.systems.d20.reactions import take_risk
from rules.systems.d20.space import Stand, stand_of
from rules.systems.d20.state import Blast, D20State, Striking
from rules.systems.d20.strikes import Odds, objection, odds, strike, unmet_need
from rules.words import listed, pick


def _attack_names(context: ParseContext[D20State]) -> Iterable[Completion]:
    piece = context.known.pieces.get(context.likely_actor() or "")
    return [(a.name, a.area or a.range) for a in piece.all_attacks] if piece else []


def attack_named(piece: Fighter, text: str) -> Attack:
    attacks = {attack.name: attack for attack in piece.all_attacks}
    return attacks[pick(text, attacks, f"attack of {piece.name}'s called")]


def usual_attack(battlefield: Battlefield, attacker: Fighter, target: Fighter) -> Attack:
    """The first single attack that can be made; failing that, the one whose refusal says most."""
    single = [a for a in attacker.all_attacks if not a.area and not a.special]
    single.sort(key=lambda attack: attack.range != "touch")
    usable = (attack for attack in single if not objection(battlefield, attacker, target, attack))
    return next(usable, next((a for a in single if a.range != "touch"), single[0]))


class MakeAttack(Action[D20State]):
    """Attack a foe.

    One action. It is a melee attack if the target is in reach, and otherwise a ranged one. Any
    attack but a melee one is risky while you are threatened. An area can be aimed at a cell.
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

    def run(self, context: ActionContext[D20State]) -> None:
        attacker = context.actor(self.piece)
        battlefield = Battlefield(context.known)
        target = self._target(battlefield, attacker)
        if self.with_ or target is None:
            attack = attack_named(attacker, self.with_ or "melee")
        else:
            attack = usual_attack(battlefield, attacker, target)
        if self.also and (attacker.at or not attack.area):
            raise Illegal("`also` is for an area attack with no map. On a map, the area decides.")
        pending = Striking(piece=attacker.name, attack=attack.name, also=self.also)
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
        spend_action(context, attacker)
        _forecast(context, _caught(battlefield, attacker, attack, pending))
        context.state.pending.append(pending)
        if attack.range != "touch":
            take_risk(context, attacker)

    def _target(self, battlefield: Battlefield, attacker: Fighter) -> Fighter | None:
        pieces = battlefield.state.pieces
        if self.target.cell is None:
            return pieces[self.target.piece or ""]
        spot = Stand(self.target.cell)
        there = (
            piece
            for piece in battlefield.near(spot)
            if battlefield.space.overlap(spot._replace(altitude=piece.altitude), stand_of(piece))
        )
        return min(
            there, key=lambda p: (p.secret, p.defeated, p.side == attacker.side), default=None
        )


def _area(battlefield: Battlefield, attacker: Fighter, attack: Attack, pending: Striking) -> Area:
    assert attack.area is not None
    assert pending.aim is not None
    blast = Blast(
        name=attack.name,
        area=attack.area,
        origin=stand_of(attacker).at,
        span=attacker.span,
        aim=pending.aim,
        corner=pending.corner,
    )
    return Area(battlefield.space, blast)


def _check_aim(
    context: ActionContext[D20State],
    battlefield: Battlefield,
    attacker: Fighter,
    attack: Attack,
    pending: Striking,
) -> None:
    area = _area(battlefield, attacker, attack, pending)
    here, aim = stand_of(attacker), Stand(area.blast.aim, 1, pending.aim_altitude)
    where = battlefield.state.board.grid.name(aim.at)
    if area.shape != "burst":
        if area.aim == area.source:
            raise Illegal(f"Aim the {area.shape} at another cell, to give it a direction.")
    elif attack.range == "touch":
        reach = attacker.reach_of(attack)
        near = battlefield.space.reaches(here, aim, reach)
        context.require(near, f"{where} is out of {attacker.name}'s {reach} ft reach.")
    else:
        clear = battlefield.sight.behind_walls(here, aim) is not Cover.TOTAL
        context.require(clear, f"{attacker.name} has no clear line to {where}.")


def _caught(
    battlefield: Battlefield, attacker: Fighter, attack: Attack, pending: Striking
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
        height = battlefield.space.height(burst or stand_of(attacker))
        spared = None if burst and attack.range != "touch" else attacker.name
        targets = [
            piece
            for piece in pieces.values()
            if piece.name != spared and not piece.defeated and area.catches(stand_of(piece), height)
            if not unmet_need(battlefield, attacker, piece, attack)
        ]
    # The secret ones roll last, so that they do not change anyone else's dice.
    targets.sort(key=lambda piece: piece.secret)
    return [(target, odds(battlefield, attacker, target, attack, burst)) for target in targets]


def _forecast(context: ActionContext[D20State], caught: list[tuple[Fighter, Odds]]) -> None:
    if len(caught) == 1:
        context.forecast.chance = caught[0][1].chance
    for target, given in caught:
        context.forecast.notes.append(f"On {target.name}: {given.bonus} to hit.")
        defense = given.defense.named("Defense")
        context.forecast.targets.append(f"{target.name}: {defense}, {given.chance():.0%} to hit.")


def land(context: ActionContext[D20State], pending: Striking) -> None:
    attacker = context.state.pieces[pending.piece]
    attack = next((a for a in attacker.all_attacks if a.name == pending.attack), None)
    if attacker.reeling or attack is None:
        context.say(
            f"{attacker.name}'s attack is spoiled, and the action is spent.", style="result"
        )
        return
    battlefield = Battlefield(context.state)
    caught = _caught(battlefield, attacker, attack, pending)
    if pending.aim is not None:
        context.reveal(attacker)
        context.state.blast = _area(battlefield, attacker, attack, pending).blast
        seen = listed(target.name for target, _ in caught if not target.secret) or "nobody"
        where = context.state.board.grid.name(pending.aim)
        aims = f"{attacker.name} aims {attack.name} ({attack.area} ft) at {where}"
        context.say(f"{aims}, catching {seen}.")
    for target, given in caught:
        strike(context, attacker, target, attack, given, "attacks")
