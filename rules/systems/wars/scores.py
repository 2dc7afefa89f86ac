"""A piece's attack, defense and speed as things stand, with the source of every part."""

from typing import Literal

from rules.dice.modifiers import Modifiers
from rules.systems.wars.battlefield import WarsBattlefield
from rules.systems.wars.piece import Unit
from rules.systems.wars.state import WarsState
from rules.systems.wars.tables import POWERS
from rules.tactics.bonuses import RollBonus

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


def attack_of(battlefield: WarsBattlefield, piece: Unit) -> RollBonus:
    base = battlefield.state.figures.attack_of(piece.kind) or 0
    score = Modifiers().plus(base, "attack").plus(piece.training.attack, "improved")
    # A kamikaze's last blast, at 0 hit points, is at full strength.
    if wounded(battlefield.state, piece) and not piece.can("unrelenting") and not piece.defeated:
        score = score.plus(min(0, score.total // 2 - score.total), "wounded")
    score += _combat_modifiers(battlefield, piece, "attack")
    return RollBonus(score, piece.bonus_dice("attack"))


def defense_of(battlefield: WarsBattlefield, piece: Unit) -> Modifiers:
    score = Modifiers().plus(piece.profile.defense).plus(piece.training.defense, "improved")
    if piece.has("defending"):
        score = score.plus(DEFENDING, "defending")
        score = score.plus(DEFENDING * piece.can("defender"), "defender")
    return score + _combat_modifiers(battlefield, piece, "defense")


def defense_against(battlefield: WarsBattlefield, target: Unit, attacker: Unit) -> Modifiers:
    score = defense_of(battlefield, target)
    if attacker.can("sneak-attack") and attacker.secret:
        return score.plus(-max(0, score.total), "sneak attack")
    if target.can("flying"):
        score = score.plus(ANTI_AIR * attacker.can("anti-air"), "anti-air")
    elif not target.building:
        ground, name = battlefield.terrain(target.square), battlefield.terrain_name(target.square)
        footing = 0 if attacker.can("flying") else battlefield.terrain(attacker.square).height
        score = score.plus(ground.cover * attacker.can("ranged"), name)
        score = score.plus(ground.height * (footing < ground.height), name)
    if attacker.can("armor-piercing"):
        score = score.plus(min(0, PIERCED_DEFENSE - score.total), "armor piercing")
    return score


def speed_of(battlefield: WarsBattlefield, unit: Unit) -> Modifiers:
    """For a move that starts where it stands now."""
    score = Modifiers().plus(unit.profile.speed).plus(unit.training.speed, "improved")
    on_road = unit.on_land and battlefield.has_visible(unit.square, "road")
    return score.plus(int(on_road), "road") + _bonuses(battlefield, unit, "speed")


def signed(attack: RollBonus) -> str:
    """The bonus, and its parts if it has several."""
    return attack.signed + (f" ({attack})" if len(attack.fixed.parts) > 1 or attack.dice else "")


def _combat_modifiers(battlefield: WarsBattlefield, piece: Unit, stat: Stat) -> Modifiers:
    trade = battlefield.state.figures.trade * (1 if stat == "attack" else -1)
    at_home = piece.has("conquered") or battlefield.in_territory(piece.side, piece.square)
    return (
        Modifiers()
        .plus(int(at_home and not piece.building), "territory")
        .plus(trade * piece.has("reckless"), "reckless")
        .plus(-trade * piece.has("expertise"), "expertise")
        .plus(-piece.fatigue, "fatigue")
    ) + _bonuses(battlefield, piece, stat)


def _bonuses(battlefield: WarsBattlefield, piece: Unit, stat: Stat) -> Modifiers:
    """From a commander, an officer's power and the GM's conditions."""
    score = Modifiers(tuple(piece.bonuses(stat)))
    if piece.building:
        return score
    if battlefield.helper(piece, "support"):
        score = score.plus(1, "commander")
    if power := battlefield.state.powers.get(piece.side):
        score = score.plus(getattr(POWERS[power], stat), power)
    return score
