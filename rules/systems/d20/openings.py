"""What foes get when a piece drops its guard: advantage, and the chance to strike first."""

from collections.abc import Iterable, Sequence

from rules.core.play import Play
from rules.systems.d20.field import Field
from rules.systems.d20.sheet import Attack, Fighter
from rules.systems.d20.state import D20State, Grant, Opportunity, ReactionAttack
from rules.systems.d20.strikes import objection
from rules.words import listed


def heroic_holds(field: Field, piece: Fighter) -> set[tuple[str, str]]:
    """Each holder of advantage over the piece who has a Hero Die, with each source."""
    heroes = (foe for foe in field.state.pieces.values() if foe.hero_dice)
    held = filter(None, (field.advantage(foe, piece) for foe in heroes))
    return {(advantage.holder, source) for advantage in held for source in advantage.sources}


def take_risk(play: Play[D20State], piece: Fighter) -> None:
    """Push the risky action's own frame first: whatever this adds is resolved before it."""
    known = Field(play.known)
    play.forecast.provokes = [foe.name for foe in known.threats_to(known.state.pieces[piece.name])]
    provoke(play, piece, Field(play.state).threats_to(piece), "risky-action")


def provoke(play: Play[D20State], piece: Fighter, foes: Sequence[Fighter], source: str) -> None:
    """Nobody takes an opening from a piece that they do not know is there."""
    state, options = play.state, play.state.options
    if piece.secret or not foes:
        return
    triggers = options.movement_trigger if source == "movement" else options.risky_trigger
    if triggers and options.combat_advantage:
        name = piece.name
        grants = (Grant(holder=foe.name, target=name, source=source, until=name) for foe in foes)
        new = [grant for grant in grants if grant not in state.grants]
        state.grants += new
        gainers = [state.pieces[grant.holder] for grant in new]
        if seen := [foe.name for foe in gainers if not foe.secret]:
            why = "moving at full pace" if source == "movement" else "a risky action"
            text = f"{piece.name} gives {listed(seen)} combat advantage by {why}."
            play.say(text, piece, style="result")
        offer_reactions(play, piece, (foe.name for foe in gainers))
    field = Field(state)
    for foe in _last_first(state, (foe.name for foe in foes)):
        if opportunity_attack(field, foe, piece):
            prompt = f"Does {foe.name} take an attack of opportunity on {piece.name}?"
            question = play.ask(foe, "opportunity", prompt)
            state.frames.append(Opportunity(piece=foe.name, other=piece.name, question=question))


def offer_reactions(play: Play[D20State], piece: Fighter, gainers: Iterable[str]) -> None:
    """To those who have just gained advantage over a piece, on that piece's own turn."""
    field = Field(play.state)
    for foe in _last_first(play.state, gainers):
        if not piece.secret and (choices := reaction_choices(field, foe, piece)):
            prompt = f"Does {foe.name} spend a Hero Die to attack {piece.name} now ({choices[0]})?"
            question = play.ask(foe, "reaction-attack", prompt, ["yes", *choices[1:20], "no"])
            frame = ReactionAttack(piece=foe.name, other=piece.name, question=question)
            play.state.frames.append(frame)


def opportunity_attack(field: Field, piece: Fighter, target: Fighter) -> Attack | None:
    """The plain melee attack that the piece could make on this opening."""
    allowed = field.state.options.attacks_of_opportunity and not target.out
    if not allowed or piece.opportunities_taken >= piece.opportunities or not field.on_guard(piece):
        return None
    plain = (attack for attack in piece.all_attacks if attack.plain)
    return next((a for a in plain if not objection(field, piece, target, a)), None)


def reaction_choices(field: Field, piece: Fighter, target: Fighter) -> list[str]:
    """What a Hero Die could buy against the target, the plainest attack first."""
    options = field.state.options
    allowed = options.reaction_attacks and options.combat_advantage
    if not allowed or not piece.hero_dice or target.out or not field.on_guard(piece):
        return []
    attacks = sorted(piece.all_attacks, key=lambda attack: attack.special is not None)
    names = [a.name for a in attacks if not a.area and not objection(field, piece, target, a)]
    return [*names, "maneuver"] if names and field.threatens(piece, target) else names


def _last_first(state: D20State, names: Iterable[str]) -> list[Fighter]:
    """In the order to stack them: the quickest on top, and the secret ones at the bottom."""
    wanted = set(names)
    pieces = (state.pieces[name] for name in reversed(state.order) if name in wanted)
    return sorted(pieces, key=lambda piece: not piece.secret)
