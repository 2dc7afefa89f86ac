"""What a hit does: the harm track, or hit points."""

from dataclasses import replace

from rules.dice.modifiers import Modifiers
from rules.dice.notation import read_dice
from rules.state.facts import Damaged
from rules.systems.d20.piece import Attack, Fighter
from rules.systems.d20.state import D20Context, D20State
from rules.tactics.health import damage, rough_health
from rules.view.model import Health
from rules.words import listed

STUNS_BY = 5
STAGGERS_BY = 10


def inflict(
    context: D20Context,
    attacker: Fighter,
    target: Fighter,
    attack: Attack,
    extra: Modifiers,
) -> None:
    extra += Modifiers(tuple(attacker.bonuses("effect")))
    if context.state.options.harm == "hit_points":
        _wound(context, attacker, target, attack.damage or attacker.damage, extra)
        return
    effect = Modifiers().plus(attacker.effect if attack.effect is None else attack.effect, "effect")
    toughness = Modifiers().plus(10).plus(target.toughness, "toughness")
    toughness = toughness.plus(-target.injuries, "injuries")
    toughness += Modifiers(tuple(target.bonuses("toughness")))
    _, total, roll = context.d20(effect + extra)
    harms = _harm(context.state, target, total - toughness.total)
    if harms:
        context.emit(Damaged(target, 1, attacker))
    result = f"is {listed(harms)}" if harms else "shrugs it off"
    against = toughness.named("Toughness")
    context.say(f"{target.name} {result}.", target, roll=roll, against=against, style="result")


def _harm(state: D20State, target: Fighter, margin: int) -> list[str]:
    if margin < 0:
        return []
    target.injuries += 1
    if margin >= STAGGERS_BY and target.has("staggered"):
        fell(state, target)
        return ["helpless, and out of the fight"]
    harms = ["injured", "stunned", "staggered"][: 1 + min(2, margin // STUNS_BY)]
    for harm in harms[1:]:
        target.gain(harm)
        target.reeling = True
    if "staggered" in harms:
        # Staggered means one action a turn. If this is its own turn, it has used that one.
        target.actions = max(0, target.actions - 1)
    return harms


def _wound(
    context: D20Context, attacker: Fighter, target: Fighter, dice: str, extra: Modifiers
) -> None:
    rolled = read_dice(dice).roll(context)
    amount = max(0, rolled.total + extra.total)
    damage(context, target, amount, attacker)
    state = (
        "helpless, and out of the fight" if target.defeated else health(context.state, target).words
    )
    text = f"{target.name} takes {amount} damage, and is {state}."
    context.say(text, target, roll=extra.after(rolled.shown, rolled.total), style="result")


def fell(state: D20State, piece: Fighter) -> None:
    piece.lose("stunned")
    piece.gain("helpless")
    piece.reeling = True
    forget(state, piece)


def forget(state: D20State, piece: Fighter) -> None:
    """Ends the advantage and engagements of a piece that is out of the fight."""
    state.grants = [g for g in state.grants if piece.name not in (g.holder, g.target)]
    state.disengage(piece.name)


def contest(
    context: D20Context, maker: Fighter, foe: Fighter, penalty: Modifiers
) -> tuple[int, str]:
    """Opposed maneuver checks, the maker's first: its margin, and the rolls written out."""
    _, made, maker_roll = context.d20(maneuver_bonus(maker) + penalty)
    _, resisted, foe_roll = context.d20(maneuver_bonus(foe))
    return made - resisted, f"{maker_roll}, against {foe_roll}"


def maneuver_bonus(piece: Fighter) -> Modifiers:
    return Modifiers().plus(piece.maneuver, "maneuver") + Modifiers(
        tuple(piece.bonuses("maneuver"))
    )


def topple(context: D20Context, attacker: Fighter, target: Fighter, condition: str) -> None:
    margin, roll = contest(context, attacker, target, Modifiers())
    if margin >= 0:
        target.gain(condition)
        # Being tripped ends a move as surely as being stunned.
        target.reeling |= condition == "prone"
    result = f"is {condition}" if margin >= 0 else "resists"
    context.say(f"{target.name} {result}.", target, roll=roll, style="result")


def health(state: D20State, piece: Fighter) -> Health:
    if piece.defeated:
        return Health(0, 4, "helpless")
    if state.options.harm == "hit_points":
        return replace(rough_health(piece.pool), number=piece.pool.left if piece.in_party else None)
    if piece.has("staggered"):
        return Health(1, 4, "staggered")
    if piece.injuries >= 3:
        return Health(2, 4, "badly injured")
    return Health(3, 4, "injured") if piece.injuries else Health(4, 4, "unhurt")
