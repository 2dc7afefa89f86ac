"""How the fight is shown: stance and AP on each hero, reach, engagements and what lingers."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from rules.systems.stances.battlefield import NEAR, REACH, Battlefield
from rules.systems.stances.piece import ADVERSARY_STATS, HERO_STATS, QUARTERS, Combatant
from rules.systems.stances.routes import Routes
from rules.systems.stances.state import Effect, EffectKind, StancesState
from rules.systems.stances.tables import CLOSE, TERMS
from rules.view.model import Health, Link, Mark, Overlay, Row, Token, Zone
from rules.words import listed

BADGES = {"forward": "FWD", "open": "OPN", "defensive": "DEF", "rearward": "REAR"}
REACH_ZONES = {
    "forward": Zone("threat", "Forward reach"),
    "open": Zone("tint", "Open reach"),
    "defensive": Zone("outline", "Defensive reach"),
}
# The effects that others must reckon with, which a token wears as conditions.
WORN: tuple[EffectKind, ...] = ("harried", "hindered", "pummelled", "floored", "shaken")


def token(known: StancesState, piece: Combatant, plain: Token) -> Token:
    derived: list[str] = [kind for kind in WORN if known.effect(kind, piece)]
    derived += ["weary"] * piece.weary + ["escaped"] * (piece.at is None)
    foreign = ADVERSARY_STATS if piece.hero else HERO_STATS
    return replace(
        plain,
        stats={stat: value for stat, value in plain.stats.items() if stat not in foreign},
        health=_health(piece),
        conditions=tuple(dict.fromkeys([*plain.conditions, *derived])),
        badges=(BADGES[piece.stance], str(piece.ap)) if piece.hero and not piece.defeated else (),
    )


def _health(piece: Combatant) -> Health:
    left, full = 0 if piece.felled else piece.endurance, piece.max_endurance or 1
    if piece.in_party:
        return Health(left, full, f"{piece.endurance} of {full} Endurance", piece.endurance)
    quarters = piece.quarters
    words = ("down", "failing", "badly hurt", "hurt", "fresh")[quarters]
    return Health(
        quarters, QUARTERS, "scratched" if quarters == QUARTERS and left < full else words
    )


def overlay(known: StancesState) -> Overlay:
    battlefield = Battlefield(known)
    heroes = [piece for piece in known.pieces.values() if piece.hero and not piece.defeated]
    pairs = _engagements(battlefield)
    return Overlay(
        subline=_subline(known),
        zones=tuple(_reach(battlefield, heroes)),
        links=tuple(Link(*pair) for pair in pairs),
        marks=tuple(
            Mark(thing.at, "×", legend="dropped gear")
            for piece in known.pieces.values()
            for thing in piece.dropped
        ),
        rows=tuple(_rows(known, heroes, pairs)),
        facts={
            "engagements": [list(pair) for pair in pairs],
            "effects": [
                {"piece": e.piece, "kind": e.kind, "other": e.other, "until": e.until}
                for e in known.effects
            ],
        },
    )


def _engagements(battlefield: Battlefield) -> list[tuple[str, str]]:
    pairs: dict[frozenset[str], tuple[str, str]] = {}
    for piece in sorted(battlefield.present.values(), key=lambda piece: not piece.hero):
        for foe in battlefield.engaged_with(piece):
            pairs.setdefault(frozenset((piece.name, foe.name)), (piece.name, foe.name))
    return list(pairs.values())


def _reach(battlefield: Battlefield, heroes: list[Combatant]) -> Iterator[Zone]:
    tiles = battlefield.state.board.tiles
    for hero in sorted(heroes, key=lambda hero: REACH[hero.stance]):
        if reach := REACH[hero.stance]:
            around = tiles.within(hero.cell, reach)
            cells = frozenset(cell for cell in around if battlefield.within(hero.cell, cell, reach))
            yield replace(REACH_ZONES[hero.stance], side=hero.side, cells=cells)


def _rows(
    known: StancesState, heroes: list[Combatant], pairs: list[tuple[str, str]]
) -> Iterator[Row]:
    engaged = defaultdict(list)
    for name, foe in pairs:
        engaged[name].append(foe)
    for hero in heroes:
        foes = engaged[hero.name]
        details = [f"engaged with {listed(foes)}"] * bool(foes) + lingering(known, hero)
        text = f"{hero.stance.title()} · {hero.ap} AP"
        yield Row(hero.name, text, " · ".join(details))
    for piece in known.pieces.values():
        if piece.at is None and piece.absence:
            yield Row(piece.name, "Escaped", f"may rejoin from round {piece.absence.shoots}")


def lingering(known: StancesState, piece: Combatant) -> list[str]:
    """All that will bear on a piece's next rolls and actions, in a few words each."""
    words = [_told(known, effect) for effect in known.effects if effect.piece == piece.name]
    if begun := known.begun.get(piece.name):
        words.append(f"{TERMS[begun.intent.deed].name} begun")
    if promised := known.promised.get(piece.name):
        words.append(f"{TERMS[promised.deed].name} next round")
    words += ["next action defensive"] * piece.knocked_back
    words += [f"{piece.borrowed} AP borrowed"] * bool(piece.borrowed)
    words += [f"next action −{piece.lost_dice}d"] * bool(piece.lost_dice)
    return words + [f"maimed ({weapon})" for weapon in piece.maimed]


def _told(known: StancesState, effect: Effect) -> str:
    joint = {"harried": " by ", "hindered": " by ", "delaying": " for "}.get(effect.kind, " ")
    other = joint + effect.other if effect.other else ""
    later = effect.until and effect.until > known.round
    return effect.kind + other + (f" through round {effect.until}" if later else "")


def _subline(known: StancesState) -> str:
    if not known.active or known.outcome or known.phase == "ended":
        return ""
    parts = []
    if len(known.active) == 1:
        piece = known.pieces[known.active[0]]
        attack = "" if piece.hero or piece.spent.attack else " and an attack"
        parts.append(f"{piece.ap} AP{attack} left")
    gone = {*known.done, *known.active}
    to_come = (name for name in known.order if name not in gone)
    if following := next((name for name in to_come if not known.pieces[name].defeated), None):
        parts.append(f"next: {following}")
    return " · ".join(parts)


def movement(known: StancesState, piece: Combatant) -> list[Zone]:
    """A square is risky when a foe could strike the piece there without moving."""
    if piece.defeated or piece.has("prone"):
        return []
    battlefield = Battlefield(known)
    cells = frozenset(Routes(known, piece).reachable(min(piece.ap, piece.movement_left)))
    arrivals = (piece.model_copy(update={"at": cell}) for cell in cells)
    risky = frozenset(
        there.cell
        for there in arrivals
        if any(battlefield.reaches(foe, there) for foe in battlefield.foes_within(there, NEAR))
    )
    return [
        Zone("safe", "out of any foe's reach", cells=cells - risky),
        Zone("risky", "in a foe's reach", cells=risky),
    ]


def stances_reaching(squares: int) -> str:
    return listed((stance.title() for stance in CLOSE if REACH[stance] >= squares), "or")
