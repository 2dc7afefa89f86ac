"""How the fight is shown: stance and AP on each hero, reach, engagements and what lingers."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from rules.geometry.cells import Stand
from rules.systems.stances.battlefield import REACH, StancesBattlefield
from rules.systems.stances.piece import ADVERSARY_STATS, HERO_STATS, QUARTERS, Combatant
from rules.systems.stances.registry import ACTIONS
from rules.systems.stances.routes import StancesPlanner
from rules.systems.stances.state import Effect, EffectKind, StancesState
from rules.systems.stances.tables import CLOSE
from rules.tactics.battlefield import visible
from rules.tactics.display import next_to_act
from rules.view.model import Health, Link, Mark, Overlay, Row, Token, Zone
from rules.visibility.known import Known
from rules.words import listed

REACH_ZONES = {
    "forward": Zone("threat", "Forward reach"),
    "open": Zone("tint", "Open reach"),
    "defensive": Zone("outline", "Defensive reach"),
}
# The effects that a token shows as conditions.
SHOWN: tuple[EffectKind, ...] = ("harried", "hindered", "pummelled", "floored", "shaken")


def token(state: StancesState, piece: Combatant, plain: Token) -> Token:
    derived: list[str] = [kind for kind in SHOWN if state.effect(kind, piece)]
    derived += ["weary"] * piece.weary + ["escaped"] * (piece.at is None)
    fighting = piece.hero and not piece.defeated
    foreign = ADVERSARY_STATS if piece.hero else HERO_STATS
    return replace(
        plain,
        stats={stat: value for stat, value in plain.stats.items() if stat not in foreign},
        health=_health(piece),
        conditions=tuple(dict.fromkeys([*plain.conditions, *derived])),
        stance=piece.stance if fighting else "",
        badges=(str(piece.ap),) if fighting else (),
    )


def _health(piece: Combatant) -> Health:
    left, full = 0 if piece.felled else piece.endurance, piece.pool.full
    if piece.in_party:
        return Health(left, full, f"{piece.endurance} of {full} Endurance", piece.endurance)
    quarters = piece.quarters
    words = ("down", "failing", "badly hurt", "hurt", "fresh")[quarters]
    return Health(
        quarters, QUARTERS, "scratched" if quarters == QUARTERS and left < full else words
    )


def overlay(state: StancesState) -> Overlay:
    battlefield = StancesBattlefield(state)
    heroes = [piece for piece in state.pieces.values() if piece.hero and not piece.defeated]
    pairs = _engagements(battlefield)
    return Overlay(
        subline=_subline(state),
        zones=tuple(_reach(battlefield, heroes)),
        links=tuple(Link(*pair) for pair in pairs),
        marks=tuple(
            Mark(thing.at, "×", legend="dropped gear")
            for piece in state.pieces.values()
            for thing in piece.dropped
        ),
        rows=tuple(_rows(state, heroes, pairs)),
        reorders=True,
        facts={
            "engagements": [list(pair) for pair in pairs],
            "effects": [
                {"piece": e.piece, "kind": e.kind, "other": e.other, "until": e.until}
                for e in state.effects
            ],
        },
    )


def _engagements(battlefield: StancesBattlefield) -> list[tuple[str, str]]:
    pairs: dict[frozenset[str], tuple[str, str]] = {}
    standing = visible(piece for piece in battlefield.pieces.values() if not piece.defeated)
    for piece in sorted(standing, key=lambda piece: not piece.hero):
        for foe in battlefield.engaged_with(piece):
            pairs.setdefault(frozenset((piece.name, foe.name)), (piece.name, foe.name))
    return list(pairs.values())


def _reach(battlefield: StancesBattlefield, heroes: list[Combatant]) -> Iterator[Zone]:
    for hero in sorted(heroes, key=lambda hero: REACH[hero.stance]):
        if reach := REACH[hero.stance]:
            cells = battlefield.cells_within(hero.cell, reach)
            yield replace(REACH_ZONES[hero.stance], side=hero.side, cells=cells)


def _rows(
    state: StancesState, heroes: list[Combatant], pairs: list[tuple[str, str]]
) -> Iterator[Row]:
    engaged = defaultdict(list)
    for name, foe in pairs:
        engaged[name].append(foe)
    for hero in heroes:
        foes = engaged[hero.name]
        details = [f"engaged with {listed(foes)}"] * bool(foes) + lingering(state, hero)
        text = f"{hero.stance.title()} · {hero.ap} AP" + hero.if_public(f" · {hero.hope} Hope")
        yield Row(hero.name, text, " · ".join(details))
    for piece in state.pieces.values():
        if piece.at is None and piece.absence:
            yield Row(piece.name, "Escaped", f"may rejoin from round {piece.absence.shoots}")


def lingering(state: StancesState, piece: Combatant) -> list[str]:
    """All that will bear on a piece's next rolls and actions, in a few words each."""
    words = [_told(state, effect) for effect in state.effects if effect.piece == piece.name]
    if begun := state.begun.get(piece.name):
        words.append(f"{ACTIONS[begun.intent.action].terms.name} begun")
    if promised := state.promised.get(piece.name):
        words.append(f"{ACTIONS[promised.action].terms.name} next round")
    words += ["next action defensive"] * piece.knocked_back
    words += [f"{piece.borrowed} AP borrowed"] * bool(piece.borrowed)
    words += [f"next action −{piece.lost_dice}d"] * bool(piece.lost_dice)
    return words + [f"maimed ({weapon})" for weapon in piece.maimed]


def _told(state: StancesState, effect: Effect) -> str:
    joint = {"harried": " by ", "hindered": " by ", "delaying": " for "}.get(effect.kind, " ")
    other = joint + effect.other if effect.other else ""
    later = effect.until and effect.until > state.round
    return effect.kind + other + (f" through round {effect.until}" if later else "")


def _to_spend(piece: Combatant) -> str:
    attack = "" if piece.hero or piece.spent.attack else " and an attack"
    hope = piece.if_public(f" and {piece.hope} Hope") if piece.hero else ""
    return f"{piece.ap} AP{attack}{hope}"


def _subline(state: StancesState) -> str:
    if state.outcome or state.phase == "ended":
        return ""
    if asked := dict.fromkeys(question.piece for question in state.waiting):
        return " · ".join(f"{name} has {_to_spend(state.pieces[name])}" for name in asked)
    if not state.active:
        return ""
    parts = []
    if len(state.active) == 1:
        parts.append(f"{_to_spend(state.pieces[state.active[0]])} left")
    if following := next_to_act(state, this_round=True):
        parts.append(f"next: {following}")
    return " · ".join(parts)


def movement(known: Known[StancesState], piece: Combatant) -> list[Zone]:
    """A square is risky when a foe could strike the piece there without moving."""
    if piece.defeated or piece.has("prone"):
        return []
    planner = StancesPlanner(known, piece)
    cells, threats_at = planner.reachable(), planner.battlefield.threats_at
    risky = frozenset(cell for cell in cells if visible(threats_at(piece, Stand(cell))))
    return [
        Zone("safe", "out of any foe's reach", cells=cells - risky),
        Zone("risky", "in a foe's reach", cells=risky),
    ]


def stances_reaching(squares: int) -> str:
    return listed((stance.title() for stance in CLOSE if REACH[stance] >= squares), "or")
