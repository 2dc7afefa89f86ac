"""How a d20 fight is shown: tokens, threat, advantage, and where a piece can go."""

from dataclasses import replace

from rules.geometry.cells import CELL_FEET
from rules.systems.d20.battlefield import Advantage, D20Battlefield
from rules.systems.d20.harm import health
from rules.systems.d20.piece import Fighter
from rules.systems.d20.routes import D20Planner
from rules.systems.d20.state import LEVELS, D20State
from rules.tactics.display import blast_zone, next_to_act, threat_zones
from rules.view.model import Health, Link, Overlay, Row, Token, Zone
from rules.visibility.known import Known
from rules.words import counted


def token(known: Known[D20State], piece: Fighter, plain: Token) -> Token:
    flat_footed = D20Battlefield(known.state).flat_footed(piece)
    derived = ["injured"] * bool(piece.injuries) + ["flat-footed"] * flat_footed
    return replace(
        plain,
        health=_health(known.state, piece),
        conditions=tuple(dict.fromkeys([*plain.conditions, *derived])),
        badges=(f"↑{piece.altitude / CELL_FEET:g}",) if piece.altitude else (),
    )


def _health(state: D20State, piece: Fighter) -> Health:
    """Where hit points are public, the bar shows them exactly."""
    rough = health(state, piece)
    if rough.number is None:
        return rough
    return replace(rough, left=piece.pool.left, full=piece.pool.full)


def overlay(known: Known[D20State]) -> Overlay:
    state, battlefield = known.state, D20Battlefield(known.state)
    held = battlefield.advantages()
    links = [Link(a.holder, a.target, LEVELS.index(a.level) + 1) for a in held]
    rows = [
        Row(a.holder, a.level.capitalize(), _sources(a), a.target, link.strength)
        for a, link in zip(held, links, strict=True)
    ]
    blast = [blast_zone(battlefield.space, state.blast)] if state.blast else []
    return Overlay(
        subline=_subline(state),
        zones=(*threat_zones(battlefield), *blast),
        links=(*(Link(*pair) for pair in state.engagements), *links),
        rows=tuple(rows),
        facts={
            "advantage": [{**a._asdict(), "sources": list(a.sources)} for a in held],
            "engagements": [list(pair) for pair in state.engagements],
        },
    )


def _sources(held: Advantage) -> str:
    return " + ".join(held.sources).replace("-", " ")


def _subline(state: D20State) -> str:
    if not state.active or state.outcome or state.phase == "ended":
        return ""
    parts = []
    if len(state.active) == 1:
        # While another piece is asked a question, the headline names that piece.
        whose = f"{state.active[0]} has " * bool(state.waiting)
        parts.append(f"{whose}{counted(state.pieces[state.active[0]].actions, 'action')} left")
    if following := next_to_act(state):
        parts.append(f"next: {following}")
    return " · ".join(parts)


def movement(known: Known[D20State], piece: Fighter) -> list[Zone]:
    if piece.at is None:
        return []
    planner = D20Planner(known, piece)
    safe = planner.reachable()
    planner.pace = "full"
    risky = planner.reachable() - safe
    return [Zone("safe", "careful pace", cells=safe), Zone("risky", "full pace only", cells=risky)]
