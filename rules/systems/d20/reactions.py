"""What foes get when a piece drops its guard: advantage, and the chance to strike first."""

from collections.abc import Iterable, Sequence

from rules.dice.modifiers import Modifiers
from rules.engine.planning import PlanContext
from rules.systems.d20.battlefield import D20Battlefield
from rules.systems.d20.maneuvers import outmaneuver
from rules.systems.d20.piece import Attack, D20Options, Fighter
from rules.systems.d20.state import D20Context, D20State, Grant, ReactionAttack
from rules.systems.d20.strikes import objection, strike_now
from rules.tactics.battlefield import visible, visible_first
from rules.tactics.reactions import offer_opportunities
from rules.words import listed


def heroic_holds(battlefield: D20Battlefield, piece: Fighter) -> set[tuple[str, str]]:
    """Each foe with a Hero Die that holds advantage over the piece, paired with each source."""
    heroes = (foe for foe in battlefield.pieces.values() if foe.hero_dice)
    held = filter(None, (battlefield.advantage(foe, piece) for foe in heroes))
    return {(advantage.holder, source) for advantage in held for source in advantage.sources}


def gives_advantage(options: D20Options, source: str) -> bool:
    triggers = options.movement_trigger if source == "movement" else options.risky_trigger
    return triggers and options.combat_advantage


def draws_attacks(options: D20Options, source: str) -> bool:
    """Whether an opening can be attacked at this table. A foe's Hero Dice may be secret."""
    heroic = options.reaction_attacks and gives_advantage(options, source)
    return options.attacks_of_opportunity or heroic


def forecast_openings(context: PlanContext[D20State], foes: Iterable[str], source: str) -> None:
    """Previews the openings that these foes get, as the table's options have them."""
    options, forecast, names = context.known.state.options, context.forecast, list(foes)
    if context.known.state.exploring:
        return
    forecast.provokes = names if draws_attacks(options, source) else []
    if names and not forecast.provokes and gives_advantage(options, source):
        forecast.notes.append(f"It gives {listed(names)} combat advantage.")


def forecast_risk(context: PlanContext[D20State], piece: Fighter) -> None:
    threats = D20Battlefield(context.known.state).threats_to(piece)
    forecast_openings(context, (foe.name for foe in threats), "risky-action")


def take_risk(context: D20Context, piece: Fighter) -> None:
    """Push the risky action's own pending step first, so that the reactions come before it."""
    provoke(context, piece, D20Battlefield(context.state).threats_to(piece), "risky-action")


def provoke(context: D20Context, piece: Fighter, foes: Sequence[Fighter], source: str) -> None:
    """Nobody takes an opening from a piece that they do not know is there."""
    state, options = context.state, context.state.options
    if piece.secret or not foes or state.exploring:
        return
    if gives_advantage(options, source):
        name = piece.name
        grants = (Grant(holder=foe.name, target=name, source=source, until=name) for foe in foes)
        new = [grant for grant in grants if grant not in state.grants]
        state.grants += new
        gainers = [state.pieces[grant.holder] for grant in new]
        if seen := listed(foe.name for foe in visible(gainers)):
            why = "moving at full pace" if source == "movement" else "a risky action"
            context.say(f"{name} gives {seen} combat advantage by {why}.", piece, style="result")
        offer_reactions(context, piece, (foe.name for foe in gainers))
    battlefield = D20Battlefield(state)
    quickest_first = _in_turn_order(state, (foe.name for foe in foes))
    able = (foe for foe in quickest_first if opportunity_attack(battlefield, foe, piece))
    offer_opportunities(context, piece, able)


def offer_reactions(context: D20Context, piece: Fighter, gainers: Iterable[str]) -> None:
    """Offers a Hero Die attack to those who have just gained advantage over the acting piece."""
    battlefield = D20Battlefield(context.state)
    for foe in reversed(visible_first(_in_turn_order(context.state, gainers))):
        if not piece.secret and (choices := reaction_choices(battlefield, foe, piece)):
            prompt = f"Does {foe.name} spend a Hero Die to attack {piece.name} now ({choices[0]})?"
            question = context.ask(foe, "reaction-attack", prompt, ["yes", *choices[1:20], "no"])
            offer = ReactionAttack(piece=foe.name, other=piece.name, question=question)
            context.state.pending.append(offer)


def opportunity_attack(
    battlefield: D20Battlefield, piece: Fighter, target: Fighter
) -> Attack | None:
    """The plain melee attack that the piece could make on this opening."""
    allowed = battlefield.state.options.attacks_of_opportunity and not target.defeated
    has_one_left = piece.opportunities_taken < piece.opportunities
    if not (allowed and has_one_left and battlefield.on_guard(piece)):
        return None
    return plain_attack(battlefield, piece, target)


def plain_attack(battlefield: D20Battlefield, piece: Fighter, target: Fighter) -> Attack | None:
    plain = (attack for attack in piece.all_attacks if attack.plain)
    return next((a for a in plain if not objection(battlefield, piece, target, a)), None)


def reaction_choices(battlefield: D20Battlefield, piece: Fighter, target: Fighter) -> list[str]:
    """What a Hero Die could buy against the target, the plainest attack first."""
    options = battlefield.state.options
    allowed = options.reaction_attacks and options.combat_advantage
    if not allowed or not piece.hero_dice or target.defeated or not battlefield.on_guard(piece):
        return []
    attacks = sorted(piece.all_attacks, key=lambda attack: attack.special is not None)
    names = [a.name for a in attacks if not a.area and not objection(battlefield, piece, target, a)]
    return [*names, "maneuver"] if names and battlefield.threatens(piece, target) else names


def spend_hero_die(context: D20Context, offer: ReactionAttack) -> None:
    piece, target = context.state.pieces[offer.piece], context.state.pieces[offer.other]
    choices = reaction_choices(D20Battlefield(context.state), piece, target)
    choice = offer.answer if offer.answer in choices else choices[0]
    piece.hero_dice -= 1
    context.say(f"{piece.name} spends a Hero Die.", style="note")
    if choice == "maneuver":
        outmaneuver(context, piece, target, Modifiers())
    else:
        strike_now(context, piece, target, piece.attack_named(choice), "makes a reaction attack on")


def _in_turn_order(state: D20State, names: Iterable[str]) -> list[Fighter]:
    wanted = set(names)
    return [state.pieces[name] for name in state.order if name in wanted] if wanted else []
