"""`/attack`, from choosing the attack to its landing."""

from collections.abc import Iterable
from typing import Annotated

from rules.core.command import Action
from rules.core.kinds import MINE, Flag, PieceNames, Suggestion, Text, piece_suggestions
from rules.core.places import PlaceOrPiece, Spot
from rules.core.play import Play
from rules.core.scope import Scope
from rules.refusals import Illegal
from rules.systems.d20.actions_left import spend_action
from rules.systems.d20.areas import Area
from rules.systems.d20.cover import Cover
from rules.systems.d20.field import Field
from rules.systems.d20.openings import take_risk
from rules.systems.d20.sheet import Attack, Fighter
from rules.systems.d20.space import Stand, stand_of
from rules.systems.d20.state import Blast, D20State, Striking
from rules.systems.d20.strikes import Odds, objection, odds, strike, unmet_need
from rules.words import listed, pick


def _attack_names(scope: Scope[D20State]) -> Iterable[Suggestion]:
    piece = scope.known.pieces.get(scope.likely_actor() or "")
    return [(a.name, a.area or a.range) for a in piece.all_attacks] if piece else []


def attack_named(piece: Fighter, text: str) -> Attack:
    attacks = {attack.name: attack for attack in piece.all_attacks}
    return attacks[pick(text, attacks, f"attack of {piece.name}'s called")]


def usual_attack(field: Field, attacker: Fighter, target: Fighter) -> Attack:
    """The first single attack that can be made; failing that, the one whose refusal says most."""
    single = [a for a in attacker.all_attacks if not a.area and not a.special]
    single.sort(key=lambda attack: attack.range != "touch")
    usable = (attack for attack in single if not objection(field, attacker, target, attack))
    return next(usable, next((a for a in single if a.range != "touch"), single[0]))


class MakeAttack(Action[D20State]):
    """Attack a foe.

    One action. It is a melee attack if the target is in reach, and otherwise a ranged one. Any
    attack but a melee one is risky while you are threatened. An area can be aimed at a cell.
    """

    path = "attack"

    target: Annotated[
        Spot,
        PlaceOrPiece("Whom to attack, or a cell", offers=lambda s: piece_suggestions(s, "foe")),
    ]
    with_: Annotated[str | None, Text("Which attack", offers=_attack_names)] = None
    piece: Annotated[str | None, MINE] = None
    corner: Annotated[bool, Flag("Centre a burst on the cell's top-left corner")] = False
    also: Annotated[tuple[str, ...], PieceNames("With no map, who else the area catches")] = ()

    def run(self, play: Play[D20State]) -> None:
        attacker = play.actor(self.piece)
        field = Field(play.known)
        target = self._target(field, attacker)
        if self.with_ or target is None:
            attack = attack_named(attacker, self.with_ or "melee")
        else:
            attack = usual_attack(field, attacker, target)
        if self.also and (attacker.at or not attack.area):
            raise Illegal("`also` is for an area attack with no map. On a map, the area decides.")
        frame = Striking(piece=attacker.name, attack=attack.name, also=self.also)
        if attack.area and attacker.at:
            frame.aim = self.target.cell or (target.at if target else None)
            frame.aim_altitude = target.altitude if target else 0
            frame.corner = self.corner
            _check_aim(play, field, attacker, attack, frame)
        elif target is None:
            raise Illegal("Nobody is there. Name a piece, or an area attack with `with:`.")
        elif target.name == attacker.name:
            raise Illegal(f"{attacker.name} cannot attack itself. Name a foe.")
        else:
            frame.other = target.name
            problem = objection(field, attacker, target, attack)
            play.require(not problem, problem or "")
        spend_action(play, attacker)
        _forecast(play, _caught(field, attacker, attack, frame))
        play.state.frames.append(frame)
        if attack.range != "touch":
            take_risk(play, attacker)

    def _target(self, field: Field, attacker: Fighter) -> Fighter | None:
        pieces = field.state.pieces
        if self.target.cell is None:
            return pieces[self.target.piece or ""]
        spot = Stand(self.target.cell)
        there = (
            piece
            for piece in field.near(spot)
            if field.space.overlap(spot._replace(altitude=piece.altitude), stand_of(piece))
        )
        return min(there, key=lambda p: (p.secret, p.out, p.side == attacker.side), default=None)


def _area(field: Field, attacker: Fighter, attack: Attack, frame: Striking) -> Area:
    assert attack.area is not None
    assert frame.aim is not None
    blast = Blast(
        name=attack.name,
        area=attack.area,
        origin=stand_of(attacker).at,
        span=attacker.span,
        aim=frame.aim,
        corner=frame.corner,
    )
    return Area(field.space, blast)


def _check_aim(
    play: Play[D20State], field: Field, attacker: Fighter, attack: Attack, frame: Striking
) -> None:
    area = _area(field, attacker, attack, frame)
    here, aim = stand_of(attacker), Stand(area.blast.aim, 1, frame.aim_altitude)
    where = field.state.board.grid.name(aim.at)
    if area.shape != "burst":
        if area.aim == area.source:
            raise Illegal(f"Aim the {area.shape} at another cell, to give it a direction.")
    elif attack.range == "touch":
        reach = attacker.reach_of(attack)
        near = field.space.reaches(here, aim, reach)
        play.require(near, f"{where} is out of {attacker.name}'s {reach} ft reach.")
    else:
        clear = field.sight.behind_walls(here, aim) is not Cover.TOTAL
        play.require(clear, f"{attacker.name} has no clear line to {where}.")


def _caught(
    field: Field, attacker: Fighter, attack: Attack, frame: Striking
) -> list[tuple[Fighter, Odds]]:
    """Everyone whom the attack is rolled against, each with odds of their own."""
    pieces, burst = field.state.pieces, None
    if frame.aim is None:
        others = (pieces[name] for name in frame.also if name in pieces and name != frame.other)
        targets = [pieces[frame.other or ""]]
        targets += [p for p in others if not p.out and not unmet_need(field, attacker, p, attack)]
    else:
        area = _area(field, attacker, attack, frame)
        aim = Stand(frame.aim, 1, frame.aim_altitude)
        burst = aim if area.shape == "burst" else None
        height = field.space.height(burst or stand_of(attacker))
        spared = None if burst and attack.range != "touch" else attacker.name
        targets = [
            piece
            for piece in pieces.values()
            if piece.name != spared and not piece.out and area.catches(stand_of(piece), height)
            if not unmet_need(field, attacker, piece, attack)
        ]
    # The secret ones roll last, so that they do not change anyone else's dice.
    targets.sort(key=lambda piece: piece.secret)
    return [(target, odds(field, attacker, target, attack, burst)) for target in targets]


def _forecast(play: Play[D20State], caught: list[tuple[Fighter, Odds]]) -> None:
    if len(caught) == 1:
        play.forecast.chance = caught[0][1].chance
    for target, given in caught:
        play.forecast.notes.append(f"On {target.name}: {given.bonus} to hit.")
        defense = given.defense.named("Defense")
        play.forecast.targets.append(f"{target.name}: {defense}, {given.chance():.0%} to hit.")


def land(play: Play[D20State], frame: Striking) -> None:
    attacker = play.state.pieces[frame.piece]
    attack = next((a for a in attacker.all_attacks if a.name == frame.attack), None)
    if attacker.reeling or attack is None:
        play.say(f"{attacker.name}'s attack is spoiled, and the action is spent.", style="result")
        return
    field = Field(play.state)
    caught = _caught(field, attacker, attack, frame)
    if frame.aim is not None:
        play.reveal(attacker)
        play.state.blast = _area(field, attacker, attack, frame).blast
        seen = listed(target.name for target, _ in caught if not target.secret) or "nobody"
        where = play.state.board.grid.name(frame.aim)
        aims = f"{attacker.name} aims {attack.name} ({attack.area} ft) at {where}"
        play.say(f"{aims}, catching {seen}.")
    for target, given in caught:
        strike(play, attacker, target, attack, given, "attacks")
