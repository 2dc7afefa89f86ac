"""How a fifth edition fight is shown: tokens, advantage, areas, and what a piece has left."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from pydantic import JsonValue

from rules.geometry.cells import CELL_FEET
from rules.systems.fifth.advantage import armor_class, attack_test
from rules.systems.fifth.battlefield import FifthBattlefield, is_plain_attack
from rules.systems.fifth.casting import spell_attack, spell_dc, spell_of, uses_left
from rules.systems.fifth.economy import has_bonus_action, legendary_left, payment_for
from rules.systems.fifth.features import LEGENDARY_RESISTANCE, legendary_resistances, not_automated
from rules.systems.fifth.harm import shown_health
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.repertoire import own_deeds
from rules.systems.fifth.rests import hit_dice_left
from rules.systems.fifth.rolls import D20Test
from rules.systems.fifth.state import FifthState
from rules.systems.fifth.targeting import objection
from rules.systems.fifth.weapons import unarmed_strike
from rules.tactics.battlefield import visible
from rules.tactics.display import next_to_act, threat_zones
from rules.view.model import Link, Overlay, Row, Token, Zone
from rules.words import listed

# Advantage is listed for so many of the acting pieces, each against so many foes, by the best
# of so many attacks.
MOST_ACTORS, MOST_FOES, MOST_DEEDS = 6, 3, 4
RANKS = {"disadvantage": 0, None: 1, "advantage": 2}


def token(piece: Combatant, plain: Token) -> Token:
    names = [name for held in piece.conditions for name in (held.name, *held.rule.also)]
    if piece.hp == 0:
        dying = ["dying"] * (piece.in_party and not piece.has("stable"))
        names = ["dead"] if piece.dead else ["unconscious", *dying, *names]
    return replace(
        plain,
        health=shown_health(piece),
        conditions=tuple(dict.fromkeys(names)),
        badges=(f"↑{piece.altitude / CELL_FEET:g}",) if piece.altitude else (),
    )


def overlay(state: FifthState) -> Overlay:
    battlefield = FifthBattlefield(state)
    leaning = list(_advantages(battlefield))
    rows = tuple(
        Row(
            name,
            str(test.mode).capitalize(),
            " + ".join(_sources(test)),
            foe,
            int(test.mode == "advantage"),
        )
        for name, foe, test in leaning
    )
    zones = [*threat_zones(battlefield)]
    if burst := state.burst:
        zones.append(Zone("blast", burst.name, cells=frozenset(burst.cells), label=burst.name))
    for zone in (zone for zone in state.spell_zones if zone.fringe):
        zones.append(Zone("blast", f"{zone.name}'s heat", cells=frozenset(zone.fringe)))
    advantage: list[JsonValue] = [
        {"attacker": name, "target": foe, "roll": test.mode, "sources": [*_sources(test)]}
        for name, foe, test in leaning
    ]
    casters = (piece for piece in state.pieces.values() if piece.concentrating_on)
    return Overlay(
        subline=_subline(state),
        zones=tuple(zones),
        links=tuple(Link(row.subject, row.target or "", 1) for row in rows if row.strength),
        rows=rows,
        facts={
            "advantage": advantage,
            "concentration": {p.name: p.concentrating_on for p in casters},
        },
    )


def _sources(test: D20Test) -> list[str]:
    return list(dict.fromkeys(test.advantage or test.disadvantage))


def _advantages(battlefield: FifthBattlefield) -> Iterator[tuple[str, str, D20Test]]:
    """Each acting piece that would have advantage or disadvantage on a foe that it could attack.

    A GM's piece is shown only in melee, and without its traits, which are secret.
    """
    state = battlefield.state
    actors = visible(state.pieces[name] for name in state.active) if not state.outcome else []
    for piece in (piece for piece in actors[:MOST_ACTORS] if not piece.incapacitated):
        deeds = [unarmed_strike(piece)]
        if piece.in_party:
            spells = (spell for spell in map(spell_of, piece.spells) if spell.is_attack)
            deeds = [*filter(is_plain_attack, piece.attacks), *spells] or deeds
        else:
            piece = piece.model_copy(update={"features": []})
            deeds = [deeds[0].model_copy(update={"reach": battlefield.reach(piece)})]
        for foe in battlefield.foes(piece)[:MOST_FOES]:
            able = (deed for deed in deeds if not objection(battlefield, piece, deed, foe))
            tests = [
                attack_test(battlefield, piece, deed, foe) for deed in islice(able, MOST_DEEDS)
            ]
            best = max(tests, key=lambda test: RANKS[test.mode], default=None)
            if best and best.mode and _sources(best) != ["long range"]:
                yield piece.name, foe.name, best


def _subline(state: FifthState) -> str:
    if not state.active or state.outcome or state.phase == "ended":
        return ""
    parts = []
    if len(acting := visible(state.pieces[name] for name in state.active)) == 1:
        piece = acting[0]
        left = ["action"] * bool(piece.action) + ["bonus action"] * bool(piece.bonus_action)
        whose = f"{piece.name} has " * bool(state.waiting)
        parts.append(f"{whose}{listed([*left, f'{piece.movement:g} ft'])} left")
    if following := next_to_act(state):
        parts.append(f"next: {following}")
    return " · ".join(parts)


def turn_left(state: FifthState, piece: Combatant) -> str:
    payments = {payment_for(state, piece, deed) for deed in piece.attacks if deed.cost == "action"}
    left = ["an action"] * bool(piece.action or "haste" in payments)
    left += ["another attack"] * bool(payments & {"sequence", "nick"})
    left += ["a bonus action"] * has_bonus_action(piece)
    return listed([*left, f"{piece.movement:g} ft of movement"])


def status(piece: Combatant) -> list[str]:
    """For those who may read its sheet."""
    lines = [f"{armor_class(piece).named('AC')} · speed {piece.best_speed} ft"]
    if piece.spells:
        slots = enumerate(zip(piece.slots, piece.max_slots, strict=False), 1)
        left = listed(f"level {level}: {n} of {full}" for level, (n, full) in slots if n or full)
        figures = f"Spell DC {spell_dc(piece)}, spell attack {spell_attack(piece):+}"
        lines.append(figures + f". Slots: {left}" * bool(left))
    deeds = [*own_deeds(piece).values(), *piece.spells]
    uses = [f"{deed.name} {n}" for deed in deeds if (n := uses_left(piece, deed)) is not None]
    uses += [f"legendary actions {legendary_left(piece)}"] * bool(piece.legendary_actions)
    if piece.knows(LEGENDARY_RESISTANCE):
        uses.append(f"{LEGENDARY_RESISTANCE} {legendary_resistances(piece)}")
    uses += [f"Hit Dice {hit_dice_left(piece)}"] * piece.in_party
    lines += [f"Left: {', '.join(uses)}"] * bool(uses)
    unknown = not_automated(piece.features)
    unknown += [entry.name for entry in piece.spells if spell_of(entry).note]
    lines += [f"Not wholly automated: {', '.join(unknown)}"] * bool(unknown)
    lines += [f"Concentrating on {piece.concentrating_on}"] * bool(piece.concentrating_on)
    return lines
