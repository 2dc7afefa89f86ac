"""Short and long rests."""

from rules.systems.fifth.casting import counter_name, spell_of
from rules.systems.fifth.conditions import CONCENTRATING
from rules.systems.fifth.economy import count_use
from rules.systems.fifth.features import POTION, RAGE, SECOND_WIND
from rules.systems.fifth.harm import heal, shown_health, wake
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.repertoire import own_deeds
from rules.systems.fifth.state import FifthContext
from rules.systems.fifth.statuses import cure
from rules.tactics.rest import NIGHT_ROUNDS
from rules.words import counted, listed

RESTS = {
    "short": "An hour: spends Hit Dice on wounds, and restores Action Surge and its like",
    "long": "Eight hours: restores hit points, Hit Dice, slots and features",
}
ROUNDS = {"short": 600, "long": NIGHT_ROUNDS}
HIT_DICE = "Hit Dice"
PACT_MAGIC = "Pact Magic"
# These outlast a rest only if something keeps them up.
PASSING = ("prone", "grappled", "burning", "hiding", "stable", "surprised")


def rest(context: FifthContext, piece: Combatant, kind: str) -> None:
    piece.died_in = None
    if piece.dead or (piece.hp == 0 and not piece.has("stable")):
        state = "dead" if piece.dead else "dying"
        context.say(
            f"{piece.name} is {state}, and gains nothing from the rest.", piece, style="result"
        )
        return
    if piece.hp == 0 and kind == "short":
        _lie_for_an_hour(context, piece)
        return
    _pass_time(context, piece, ROUNDS[kind])
    if kind == "long":
        _long_rest(context, piece)
    else:
        _short_rest(context, piece)


def _lie_for_an_hour(context: FifthContext, piece: Combatant) -> None:
    """A stable creature regains 1 hit point after 1d4 hours. Its condition counts them down."""
    held = piece.held("stable")
    assert held is not None
    held.amount = (held.amount or context.roll(4)) - 1
    if held.amount:
        text = f"{piece.name} gains nothing, and will wake in {counted(held.amount, 'hour')}."
        context.say(text, piece, style="result")
    else:
        heal(context, piece, 1)


def _pass_time(context: FifthContext, piece: Combatant, rounds: int) -> None:
    ended = []
    for held in piece.conditions:
        if held.rounds:
            held.rounds -= rounds
        shaken_off = held.rule.save_ends or held.rule.escape_dc or held.name in PASSING
        slept = held.name == CONCENTRATING and rounds == ROUNDS["long"]
        if shaken_off or slept or (held.rounds is not None and held.rounds <= 0):
            piece.drop(held)
            ended.append(held.name)
    if ended:
        context.say(
            f"{piece.name} is no longer {listed(dict.fromkeys(ended))}.", piece, style="note"
        )


def _long_rest(context: FifthContext, piece: Combatant) -> None:
    if piece.hp == 0:
        wake(piece)
        piece.lose("prone")
    piece.spent = {name: count for name, count in piece.spent.items() if name == POTION}
    piece.drained, piece.temp_hp, piece.immune_to = 0, 0, []
    piece.hp, piece.slots = piece.full_hp, list(piece.max_slots)
    text = f"{piece.name} is fully rested ({shown_health(piece).words})."
    context.say(text, piece, style="result")
    if piece.exhaustion:
        cure(context, piece, "exhaustion")


def _short_rest(context: FifthContext, piece: Combatant) -> None:
    regained = []
    for deed in [*own_deeds(piece).values(), *map(spell_of, piece.spells)]:
        counter = counter_name(deed)
        if piece.spent.get(counter) and (deed.short_rest or deed.recharge):
            del piece.spent[counter]
            regained.append(deed.name)
        elif piece.spent.get(counter) and deed.name in (RAGE, SECOND_WIND):
            piece.spent[counter] -= 1
            regained.append(f"one use of {deed.name}")
    if piece.knows(PACT_MAGIC) and piece.slots != piece.max_slots:
        piece.slots = list(piece.max_slots)
        regained.append("its slots")
    if regained:
        context.say(f"{piece.name} regains {listed(regained)}.", piece, style="result")
    _spend_hit_dice(context, piece)


def hit_dice_left(piece: Combatant) -> int:
    return max(0, piece.level - piece.spent.get(HIT_DICE, 0))


def _spend_hit_dice(context: FifthContext, piece: Combatant) -> None:
    """One at a time, for as long as at least half of an average die would be of use."""
    modifier, faces, healed = piece.modifier("con"), list[int](), 0
    worthwhile = max(1, ((piece.hit_die + 1) / 2 + modifier) / 2)
    while hit_dice_left(piece) and piece.full_hp - piece.hp - healed >= worthwhile:
        count_use(piece, HIT_DICE)
        faces.append(context.roll(piece.hit_die))
        healed += max(1, faces[-1] + modifier)
    if faces:
        spent = counted(len(faces), "Hit Die", HIT_DICE)
        roll = f"{len(faces)}d{piece.hit_die} ({', '.join(map(str, faces))}), {modifier:+} each"
        context.say(
            f"{piece.name} spends {spent}, and has {hit_dice_left(piece)} left.", piece, roll=roll
        )
        heal(context, piece, healed)
