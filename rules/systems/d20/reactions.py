"""What foes get when a piece drops its guard: advantage, and the chance to strike first."""

from collections.abc import Iterable, Sequence

from rules.engine.context import ActionContext
from rules.systems.d20.battlefield import Battlefield
from rules.systems.d20.piece import Attack, Fighter
from rules.systems.d20.state import D20State, Grant, Opportunity, ReactionAttack
from rules.systems.d20.strikes import objection
from rules.words import listed


def heroic_holds(battlefield: Battlefield, piece: Fighter) -> set[tuple[str, str]]:
    """Each holder of advantage over the piece who has a Hero Die, with each source."""
    heroes = (foe for foe in battlefield.state.pieces.values() if foe.hero_dice)
    held = filter(None, (battlefield.advantage(foe, piece) for foe in heroes))
    return {(advantage.holder, source) for advantage in held for source in advantage.sources}


def take_risk(context: ActionContext[D20State], piece: Fighter) -> None:
    """Push the risky action's own frame first: whatever this adds is resolved before it."""
    known = Battlefield(context.known)
    context.forecast.provokes = [
        foe.name for foe in known.threats_to(known.state.pieces[piece.name])
    ]
    provoke(context, piece, Battlefield(context.state).threats_to(piece), "risky-action")


def provoke(
    context: ActionContext[D20State], piece: Fighter, foes: Sequence[Fighter], source: str
) -> None:
    """Nobody takes an opening from a piece that they do not know is there."""
    state, options = context.state, context.state.options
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
            context.say(text, piece, style="result")
        offer_reactions(context, piece, (foe.name for foe in gainers))
    battlefield = Battlefield(state)
    for foe in _last_first(state, (foe.name for foe in foes)):
        if opportunity_attack(battlefield, foe, piece):
            prompt = f"Does {foe.name} take an attack of opportunity on {piece.name}?"
            question = context.ask(foe, "opportunity", prompt)
            state.pending.append(Opportunity(piece=foe.name, other=piece.name, question=question))


def offer_reactions(
    context: ActionContext[D20State], piece: Fighter, gainers: Iterable[str]
) -> None:
    """To those who have just gained advantage over a piece, on that piece's own turn."""
    battlefield = Battlefield(context.state)
    for foe in _last_first(context.state, gainers):
        if not piece.secret and (choices := reaction_choices(battlefield, foe, piece)):
            prompt = f"Does {foe.name} spend a Hero Die to attack {piece.name} now ({choices[0]})?"
            question = context.ask(foe, "reaction-attack", prompt, ["yes", *choices[1:20], "no"])
            pending = ReactionAttack(piece=foe.name, other=piece.name, question=question)
            context.state.pending.append(pending)


def opportunity_attack(battlefield: Battlefield, piece: Fighter, target: Fighter) -> Attack | None:
    """The plain melee attack that the piece could make on this opening."""
    allowed = battlefield.state.options.attacks_of_opportunity and not target.defeated
    if (
        not allowed
        or piece.opportunities_taken >= piece.opportunities
        or not battlefield.on_guard(piece)
    ):
        return None
    plain = (attack for attack in piece.all_attacks if attack.plain)
    return next((a for a in plain if not objection(battlefield, piece, target, a)), None)


def reaction_choices(battlefield: Battlefield, piece: Fighter, target: Fighter) -> list[str]:
    """What a Hero Die could buy against the target, the plainest attack first."""
    options = battlefield.state.options
    allowed = options.reaction_attacks and options.combat_advantage
    if not allowed or not piece.hero_dice or target.defeated or not battlefield.on_guard(piece):
        return []
    attacks = sorted(piece.all_attacks, key=lambda attack: attack.special is not None)
    names = [a.name for a in attacks if not a.area and not objection(battlefield, piece, target, a)]
    return [*names, "maneuver"] if names and battlefield.threatens(piece, target) else names


def _last_first(state: D20State, names: Iterable[str]) -> list[Fighter]:
    """In the order to stack them: the quickest on top, and the secret ones at the bottom."""
    wanted = set(names)
    pieces = (state.pieces[name] for name in reversed(state.order) if name in wanted)
    return sorted(pieces, key=lambda piece: not piece.secret)
