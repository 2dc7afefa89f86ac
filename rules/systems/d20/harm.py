"""What a hit does: the harm track, or hit points."""

from rules.core.fog import in_party
from rules.core.notation import read_dice
from rules.core.play import Play
from rules.core.tally import Tally
from rules.core.view import Health
from rules.systems.d20.sheet import DEFAULT_HP, Attack, Fighter
from rules.systems.d20.state import D20State
from rules.words import listed

STUNS_BY = 5
STAGGERS_BY = 10


def inflict(
    play: Play[D20State], attacker: Fighter, target: Fighter, attack: Attack, extra: Tally
) -> None:
    extra += Tally(tuple(attacker.bonuses("effect")))
    if play.state.options.harm == "hit_points":
        _wound(play, target, attack.damage or attacker.damage, extra)
        return
    effect = Tally().plus(attacker.effect if attack.effect is None else attack.effect, "effect")
    toughness = Tally().plus(10).plus(target.toughness, "toughness")
    toughness = toughness.plus(-target.injuries, "injuries")
    toughness += Tally(tuple(target.bonuses("toughness")))
    _, total, roll = play.d20(effect + extra)
    harms = _harm(play.state, target, total - toughness.total)
    result = f"is {listed(harms)}" if harms else "shrugs it off"
    against = toughness.named("Toughness")
    play.say(f"{target.name} {result}.", target, roll=roll, against=against, style="result")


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
        # One action a turn: if it is in the middle of its own, that one is spent.
        target.actions = max(0, target.actions - 1)
    return harms


def _wound(play: Play[D20State], target: Fighter, damage: str, extra: Tally) -> None:
    rolled = read_dice(damage).roll(play)
    amount = max(0, rolled.total + extra.total)
    left, target.max_hp = hit_points(target)
    target.hp = max(0, left - amount)
    if not target.hp:
        fell(play.state, target)
    state = "helpless, and out of the fight" if target.out else health(play.state, target).words
    text = f"{target.name} takes {amount} damage, and is {state}."
    play.say(text, target, roll=extra.after(rolled.shown, rolled.total), style="result")


def hit_points(piece: Fighter) -> tuple[int, int]:
    """Present and most."""
    most = piece.max_hp or DEFAULT_HP
    return most if piece.hp is None else piece.hp, most


def fell(state: D20State, piece: Fighter) -> None:
    piece.lose("stunned")
    piece.gain("helpless")
    piece.reeling = True
    forget(state, piece)


def forget(state: D20State, piece: Fighter) -> None:
    """Ends the advantage and engagements of a piece that is out of the fight."""
    state.grants = [g for g in state.grants if piece.name not in (g.holder, g.target)]
    state.engagements = [pair for pair in state.engagements if piece.name not in pair]


def contest(play: Play[D20State], maker: Fighter, foe: Fighter, penalty: Tally) -> tuple[int, str]:
    """Opposed maneuver checks, the maker's first: its margin, and the rolls written out."""
    _, made, maker_roll = play.d20(maneuver_bonus(maker) + penalty)
    _, resisted, foe_roll = play.d20(maneuver_bonus(foe))
    return made - resisted, f"{maker_roll}, against {foe_roll}"


def maneuver_bonus(piece: Fighter) -> Tally:
    return Tally().plus(piece.maneuver, "maneuver") + Tally(tuple(piece.bonuses("maneuver")))


def topple(play: Play[D20State], attacker: Fighter, target: Fighter, condition: str) -> None:
    margin, roll = contest(play, attacker, target, Tally())
    if margin >= 0:
        target.gain(condition)
        # Being tripped ends a move as surely as being stunned.
        target.reeling |= condition == "prone"
    result = f"is {condition}" if margin >= 0 else "resists"
    play.say(f"{target.name} {result}.", target, roll=roll, style="result")


def health(state: D20State, piece: Fighter) -> Health:
    if piece.out:
        return Health(0, 4, "helpless")
    if state.options.harm == "hit_points":
        left, most = hit_points(piece)
        pips = 4 if left == most else min(3, 1 + (left * 3 - 1) // most)
        words = ("down", "near death", "badly hurt", "hurt", "unhurt")[pips]
        return Health(pips, 4, words, left if in_party(piece) else None)
    if piece.has("staggered"):
        return Health(1, 4, "staggered")
    if piece.injuries >= 3:
        return Health(2, 4, "badly injured")
    return Health(3, 4, "injured") if piece.injuries else Health(4, 4, "unhurt")
