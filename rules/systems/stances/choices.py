"""What a piece can do now. Its buttons, its status and autocomplete all come from here."""

from collections.abc import Iterator
from typing import NamedTuple

from rules.commands.lexer import quote
from rules.geometry.cells import cell_name
from rules.refusals import Illegal, Refusal
from rules.systems.stances.battlefield import NEAR, Battlefield
from rules.systems.stances.called_shots import title
from rules.systems.stances.declaring import Plan, plan
from rules.systems.stances.piece import SKILLS, Combatant
from rules.systems.stances.routes import Routes
from rules.systems.stances.state import Intent, StancesState
from rules.systems.stances.strikes import weapon_for
from rules.systems.stances.tables import SHOTS, TERMS

STYLES = {
    "normal": "normal-attack",
    "defensive": "defensive-attack",
    "charge": "charge",
    "dual": "dual-wielding",
    "feint": "feint",
    "blindside": "blindside",
}
TRAIT_USES = ("automatic", "unforeseen", "bonus", "experience")
PACES = {"normal": "move", "stealth": "by-stealth", "climb": "climb"}
NEAREST = 4


class Option(NamedTuple):
    command: str
    intent: Intent


def attack_intent(
    state: StancesState,
    piece: Combatant,
    targets: tuple[str, ...],
    weapon: str = "",
    style: str = "normal",
    shot: str = "",
) -> Intent:
    if shot and style != "normal":
        raise Illegal("A called shot is an attack of its own. Leave out `style` or `shot`.")
    ranged = weapon_for(state, piece, weapon).ranged
    deed = "called-shot" if shot else STYLES[style]
    if ranged and style == "normal":
        deed = "ranged-called-shot" if shot else "ranged-attack"
    return Intent(deed=deed, targets=targets, item=weapon, shot=shot)


def escape_intent(battlefield: Battlefield, piece: Combatant) -> Intent:
    behind = piece.at and piece.stance == "rearward" and not battlefield.rearward_objection(piece)
    return Intent(deed="ranged-escape" if behind else "escape")


def planned(
    battlefield: Battlefield, piece: Combatant, intent: Intent, *, split: bool = False
) -> Plan | None:
    try:
        return plan(battlefield, piece, intent, split=split)
    except Refusal:
        return None


def affordable(state: StancesState, piece: Combatant) -> Iterator[tuple[Option, Plan]]:
    """The likeliest first."""
    if piece.defeated or state.phase != "playing":
        return
    battlefield = Battlefield(state)
    for option in _options(battlefield, piece):
        if found := planned(battlefield, piece, option.intent):
            yield option, found


def name_of(intent: Intent) -> str:
    return title(intent.shot) if intent.shot else TERMS[intent.deed].name


def _options(battlefield: Battlefield, piece: Combatant) -> Iterator[Option]:
    foes = [foe for foe in battlefield.foes(piece) if battlefield.clear_line(piece.cell, foe.cell)][
        :NEAREST
    ]
    if challenge := battlefield.state.effect("challenging", piece):
        rivals = battlefield.state.standing((challenge.other or "",))
        foes = rivals + [foe for foe in foes if foe not in rivals]
    names = [foe.name for foe in foes]
    yield Option("rise", Intent(deed="rise"))
    yield from _attacks(battlefield.state, piece, names, ("normal", "charge"))
    yield from _advances(battlefield, piece)
    yield from _attacks(
        battlefield.state, piece, names, ("defensive", "dual", "feint", "blindside")
    )
    yield from _called_shots(battlefield.state, piece, names)
    for name in names:
        for deed in ("maneuver", "challenge", "prepare", "seek"):
            yield Option(f"{deed} {quote(name)}", Intent(deed=deed, targets=(name,)))
    if far := tuple(foe.name for foe in foes if battlefield.apart(piece, foe) > NEAR):
        yield Option(f"harry {quote(','.join(far))}", Intent(deed="harry", targets=far))
    yield Option("defend", Intent(deed="full-defence"))
    for friend in battlefield.companions(piece):
        if battlefield.apart(piece, friend) <= NEAR:
            ward = Intent(deed="protect", targets=(friend.name,))
            yield Option(f"protect {quote(friend.name)}", ward)
    for deed in ("stand-ground", "intimidate", "rally", "embolden", "delay", "remove-helm"):
        yield Option(deed, Intent(deed=deed))
    yield from _belongings(piece)
    yield from _steps(battlefield, piece)
    yield Option("escape", escape_intent(battlefield, piece))


def _attacks(
    state: StancesState, piece: Combatant, names: list[str], styles: tuple[str, ...]
) -> Iterator[Option]:
    for style in styles if _armed(state, piece) else ():
        for name in names:
            command = f"attack {quote(name)}" + f" style:{style}" * (style != "normal")
            yield Option(command, attack_intent(state, piece, (name,), style=style))


def _called_shots(state: StancesState, piece: Combatant, names: list[str]) -> Iterator[Option]:
    for name in names if _armed(state, piece) else ():
        others = [other for other in names if other != name]
        for shot, terms in SHOTS.items():
            also = others[: terms.targets - 1]
            command = f"attack {quote(name)} shot:{shot}"
            command += "".join(f" also:{quote(other)}" for other in also)
            yield Option(command, attack_intent(state, piece, (name, *also), shot=shot))


def _armed(state: StancesState, piece: Combatant) -> bool:
    try:
        weapon_for(state, piece)
    except Refusal:
        return False
    return True


def _advances(battlefield: Battlefield, piece: Combatant) -> Iterator[Option]:
    routes, points = Routes(battlefield.state, piece), min(piece.ap, piece.movement_left)
    for foe in battlefield.foes(piece)[:2] if points else ():
        stop = (
            None if battlefield.within(piece.cell, foe.cell, 1) else routes.toward(foe.cell, points)
        )
        if stop and (path := routes.through([stop])):
            yield Option(f"move {cell_name(stop)}", Intent(deed="move", path=tuple(path)))


def _steps(battlefield: Battlefield, piece: Combatant) -> Iterator[Option]:
    """One step at each pace, to stand for all of them."""
    steps = [(piece.cell, cell) for cell in battlefield.state.board.tiles.neighbours(piece.cell)]
    for pace, deed in PACES.items():
        intents = (Intent(deed=deed, path=step) for step in steps)
        if intent := next((each for each in intents if planned(battlefield, piece, each)), None):
            yield Option(f"move {cell_name(intent.path[-1])} pace:{pace}", intent)


def _belongings(piece: Combatant) -> Iterator[Option]:
    for item in dict.fromkeys([*(thing.item for thing in piece.dropped), *piece.carried]):
        yield Option(f"ready {quote(item)}", Intent(deed="ready", item=item))
    for item in dict.fromkeys(piece.in_hand):
        for deed in ("stow", "drop"):
            yield Option(f"{deed} {quote(item)}", Intent(deed=deed, item=item))
    best = max(SKILLS, key=lambda skill: getattr(piece, skill))
    for trait in piece.traits:
        for use in TRAIT_USES:
            skill = best if use == "unforeseen" else ""
            intent = Intent(deed=f"trait-{use}", item=trait, skill=skill)
            yield Option(f"trait {quote(trait)} {use} {skill}".strip(), intent)
