"""A piece's attack, defense and speed as things stand, with the source of every part."""

from typing import Literal

from rules.dice.modifiers import Modifiers
from rules.systems.wars.battlefield import Battlefield
from rules.systems.wars.piece import Unit
from rules.systems.wars.state import WarsState
from rules.systems.wars.tables import POWERS

Stat = Literal["attack", "defense", "speed"]
DEFENDING = 2
ANTI_AIR = -4
PIERCED_DEFENSE = 10


def wounded(state: WarsState, piece: Unit) -> bool:
    at_half = state.options.wounded_at_half and piece.hp * 2 == piece.max_hp
    return piece.hp * 2 < piece.max_hp or at_half or piece.has("wounded")


def slowed(state: WarsState, unit: Unit) -> bool:
    slows = state.weather.slows
    traits = {*unit.profile.abilities, *(["land"] if unit.on_land else [])}
    return unit.has("slowed") or (bool(slows) and slows <= traits)


def attack_of(battlefield: Battlefield, piece: Unit) -> Modifiers:
    base = battlefield.state.figures.attack_of(piece.kind) or 0
    tally = Modifiers().plus(base, "attack").plus(piece.training.attack, "improved")
    # A kamikaze's last blast, at 0 hit points, is at full strength.
    if wounded(battlefield.state, piece) and not piece.can("unrelenting") and not piece.defeated:
        tally = tally.plus(min(0, tally.total // 2 - tally.total), "wounded")
    return tally + _in_battle(battlefield, piece, "attack")


def defense_of(battlefield: Battlefield, piece: Unit) -> Modifiers:
    tally = Modifiers().plus(piece.profile.defense).plus(piece.training.defense, "improved")
    if piece.has("defending"):
        tally = tally.plus(DEFENDING, "defending")
        tally = tally.plus(DEFENDING * piece.can("defender"), "defender")
    return tally + _in_battle(battlefield, piece, "defense")


def defense_against(battlefield: Battlefield, target: Unit, attacker: Unit) -> Modifiers:
    tally = defense_of(battlefield, target)
    if attacker.can("sneak-attack") and attacker.secret:
        return tally.plus(-max(0, tally.total), "sneak attack")
    if target.can("flying"):
        tally = tally.plus(ANTI_AIR * attacker.can("anti-air"), "anti-air")
    elif not target.building:
        ground, name = battlefield.terrain(target.square), battlefield.terrain_name(target.square)
        footing = 0 if attacker.can("flying") else battlefield.terrain(attacker.square).height
        tally = tally.plus(ground.cover * attacker.can("ranged"), name)
        tally = tally.plus(ground.height * (footing < ground.height), name)
    if attacker.can("armor-piercing"):
        tally = tally.plus(min(0, PIERCED_DEFENSE - tally.total), "armor piercing")
    return tally


def speed_of(battlefield: Battlefield, unit: Unit) -> Modifiers:
    """From where it stands now."""
    tally = Modifiers().plus(unit.profile.speed).plus(unit.training.speed, "improved")
    on_road = unit.on_land and battlefield.shows(unit.square, "road")
    return tally.plus(int(on_road), "road") + _lent(battlefield, unit, "speed")


def signed(attack: Modifiers) -> str:
    """The bonus, and its parts if it has several."""
    return f"{attack.total:+}" + (f" ({attack})" if len(attack.parts) > 1 else "")


def _in_battle(battlefield: Battlefield, piece: Unit, stat: Stat) -> Modifiers:
    trade = battlefield.state.figures.trade * (1 if stat == "attack" else -1)
    at_home = piece.has("conquered") or battlefield.in_territory(piece.side, piece.square)
    return (
        Modifiers()
        .plus(int(at_home and not piece.building), "territory")
        .plus(trade * piece.has("reckless"), "reckless")
        .plus(-trade * piece.has("expertise"), "expertise")
        .plus(-piece.fatigue, "fatigue")
    ) + _lent(battlefield, piece, stat)


def _lent(battlefield: Battlefield, piece: Unit, stat: Stat) -> Modifiers:
    """By a commander, an officer's power and the GM's conditions."""
    tally = Modifiers(tuple(piece.bonuses(stat)))
    if piece.building:
        return tally
    if battlefield.helper(piece, "support"):
        tally = tally.plus(1, "commander")
    if power := battlefield.state.powers.get(piece.side):
        tally = tally.plus(getattr(POWERS[power], stat), power)
    return tally
