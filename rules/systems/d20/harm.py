"""What a hit, plain damage and healing do: on the harm track, or to hit points."""

from dataclasses import replace

from rules.dice.modifiers import Modifiers
from rules.dice.notation import read_dice
from rules.state.facts import Damaged, Healed
from rules.systems.d20.piece import Attack, Fighter
from rules.systems.d20.state import D20Context, D20State
from rules.tactics import health as pools
from rules.tactics.bonuses import RollBonus
from rules.view.model import Health
from rules.words import counted, listed

STUNS_BY = 5
STAGGERS_BY = 10
MOST_INJURIES = 9999


def inflict(
    context: D20Context,
    attacker: Fighter,
    target: Fighter,
    attack: Attack,
    extra: Modifiers,
) -> None:
    extra += Modifiers(tuple(attacker.bonuses("effect")))
    dice = attacker.bonus_dice("effect")
    if context.state.options.harm == "hit_points":
        _wound(context, attacker, target, attack.damage or attacker.damage, RollBonus(extra, dice))
        return
    effect = Modifiers().plus(attacker.effect if attack.effect is None else attack.effect, "effect")
    toughness = Modifiers().plus(10).plus(target.toughness, "toughness")
    toughness = toughness.plus(-target.injuries, "injuries")
    toughness += Modifiers(tuple(target.bonuses("toughness")))
    _, total, roll = RollBonus(effect + extra, dice).d20(context)
    harms = _harm(context.state, target, total - toughness.total)
    if harms:
        context.emit(Damaged(target, 1, attacker))
    result = f"is {listed(harms)}" if harms else "shrugs it off"
    against = toughness.named("Toughness")
    context.say(f"{target.name} {result}.", target, roll=roll, against=against, style="result")


def _harm(state: D20State, target: Fighter, margin: int) -> list[str]:
    if margin < 0:
        return []
    target.injuries = min(MOST_INJURIES, target.injuries + 1)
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
    context: D20Context, attacker: Fighter, target: Fighter, dice: str, bonus: RollBonus
) -> None:
    rolled, extra = read_dice(dice).roll(context), bonus.roll(context)
    amount = max(0, rolled.total + extra.total)
    pools.damage(context, target, amount, attacker)
    state = (
        "helpless, and out of the fight" if target.defeated else health(context.state, target).words
    )
    text = f"{target.name} takes {amount} damage, and is {state}."
    context.say(text, target, roll=extra.after(rolled.shown, rolled.total), style="result")


def hurt(
    context: D20Context, piece: Fighter, amount: int, kind: str, source: Fighter | None
) -> None:
    """On the harm track the amount is injuries, which by themselves fell nobody."""
    if context.state.options.harm == "hit_points":
        pools.damage(context, piece, amount, source, kind)
        pools.report_damage(context, piece, amount, kind, _reported_health(context.state, piece))
        return
    piece.injuries = min(MOST_INJURIES, piece.injuries + amount)
    if amount:
        context.emit(Damaged(piece, amount, source, kind))
    taken = counted(amount, "injury", "injuries") + (kind and f" from {kind}")
    context.say(f"{piece.name} takes {taken}, and has {piece.injuries}.", piece, style="result")


def heal(context: D20Context, piece: Fighter, amount: int) -> None:
    """Any healing ends helpless. On the harm track, staggered ends with the last injury."""
    state, ended = context.state, ["helpless"] if amount else []
    if state.options.harm == "hit_points":
        regained = pools.heal(context, piece, amount)
        ended = _end_conditions(piece, ended)
        pools.report_healing(context, piece, amount, regained, _reported_health(state, piece))
    else:
        mended = min(amount, piece.injuries)
        piece.injuries -= mended
        ended = _end_conditions(piece, ended + ["staggered"] * (amount > 0 and not piece.injuries))
        if mended:
            context.emit(Healed(piece, mended))
        text = f"is healed of {counted(mended, 'injury', 'injuries')}, and has {piece.injuries}"
        context.say(f"{piece.name} {text}.", piece, style="result")
    if ended:
        context.say(f"{piece.name} is no longer {listed(ended, 'or')}.", piece, style="result")


def _end_conditions(piece: Fighter, names: list[str]) -> list[str]:
    """Returns those that it had."""
    held = list(filter(piece.has, names))
    for name in held:
        piece.lose(name)
    return held


def _reported_health(state: D20State, piece: Fighter) -> Health:
    return health(state, piece) if piece.defeated else pools.shown_health(piece, "hp")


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
    _, made, maker_roll = maneuver_bonus(maker, penalty).d20(context)
    _, resisted, foe_roll = maneuver_bonus(foe).d20(context)
    return made - resisted, f"{maker_roll}, against {foe_roll}"


def maneuver_bonus(piece: Fighter, penalty: Modifiers | None = None) -> RollBonus:
    own = Modifiers().plus(piece.maneuver, "maneuver") + Modifiers(tuple(piece.bonuses("maneuver")))
    return RollBonus(own + (penalty or Modifiers()), piece.bonus_dice("maneuver"))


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
        return replace(
            pools.rough_health(piece.pool), number=piece.pool.left if piece.in_party else None
        )
    if piece.has("staggered"):
        return Health(1, 4, "staggered")
    if piece.injuries >= 3:
        return Health(2, 4, "badly injured")
    return Health(3, 4, "injured") if piece.injuries else Health(4, 4, "unhurt")
