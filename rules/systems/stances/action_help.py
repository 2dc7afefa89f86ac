"""What each action and called shot costs and does, for `/help`."""

from rules.systems.stances.action import Terms
from rules.systems.stances.archery import HARRIED_AT_LEAST, HARRY_SQUARES, HARRY_TN, SEEK_TN
from rules.systems.stances.attack import GUARD
from rules.systems.stances.battlefield import MOST_HEIGHT, NEAR
from rules.systems.stances.declaration import MOST_TO_CUT_IN
from rules.systems.stances.escape import ESCAPE_TN
from rules.systems.stances.gear import HELM_FATIGUE
from rules.systems.stances.melee import MANEUVER_TN
from rules.systems.stances.morale import HATE_TAKEN, HEARTEN_TN, INTIMIDATE_TN, RALLIED, RESIST_TN
from rules.systems.stances.movement import CLIMB_TN
from rules.systems.stances.piece import MOVEMENT
from rules.systems.stances.strikes import CRAMPED_SHOT, EXPOSED, HINDERED, MOST_TENGWARS, STANCE_TN
from rules.systems.stances.styles import (
    BLINDSIDE_TN,
    FEINT_PENALTY,
    FOOTING_TN,
    KNOCKDOWN_TN,
    LEAST_GAP,
)
from rules.systems.stances.trials import PENALTIES
from rules.words import listed

WHEN = {
    "start": "It must open your turn.",
    "any": "It can be done out of turn.",
    "round": "It must be done as the round opens, or booked with `ahead:true`.",
    "turn": "",
}
CALLED = "It misses without a tengwar, and the Eye ends your round. `/help shots` lists them."
# By the action's id.
EFFECTS = {
    "move": "A diagonal costs double, and moving provokes nothing. The most AP for moving in a "
    f"round: {listed(f'{folk} {ap}' for folk, ap in MOVEMENT.items())}.",
    "by-stealth": "`/move pace:stealth` goes one square. Out of combat, any stance will do.",
    "climb": f"`/move pace:climb` gets up a ledge of up to {MOST_HEIGHT} ft, with Athletics "
    f"against {CLIMB_TN}.",
    "normal-attack": "One roll to hit, against the stance's target number plus Parry and shield.",
    "ranged-attack": "One roll to hit, with a bow. Outside Rearward, the target number starts at "
    f"{STANCE_TN['rearward'] + CRAMPED_SHOT}.",
    "defensive-attack": f"`/attack style:defensive` strikes and gives you +{GUARD} Parry until "
    "your next turn. Your next attack or skill test has a die less.",
    "charge": f"`/attack style:charge` runs straight at a foe {LEAST_GAP} squares away or more, "
    "and strikes from Forward, with a die more for a shield. A foe who is hit tests Protection "
    f"against {KNOCKDOWN_TN}, and you test Athletics against {FOOTING_TN}. Whoever fails is prone. "
    "Hobbits cannot charge.",
    "dual-wielding": "`/attack style:dual` rolls once with a die more, and both weapons do their "
    "damage. The heavier one's Encumbrance comes off your Parry for the round.",
    "feint": f"`/attack style:feint` is {FEINT_PENALTY} harder, and ignores the shield. The "
    "success and each tengwar make the foe Weary for a round, or cost a Weary foe a d6 of "
    "Endurance.",
    "blindside": f"`/attack style:blindside` tests Stealth against {BLINDSIDE_TN} + the foe's "
    "attribute, and then attacks with a die more for the success and for each tengwar.",
    "called-shot": f"`/attack shot:` with a close weapon. {CALLED}",
    "ranged-called-shot": "With a bow it works in the same way.",
    "delay": "You are asked whether to cut in before each foe's turn or attack. Your first action "
    f"can then cost {MOST_TO_CUT_IN} AP at most.",
    "maneuver": f"Battle against {MANEUVER_TN} + the foe's attribute takes 1 Hate, or a die from "
    "its next action. Tengwars take more dice, or make a sure hit. Failing ends your round.",
    "challenge": "You can attack only that foe until one of you falls, and both of you keep the "
    "better of two Feat dice against the other.",
    "full-defence": "Until your next turn, your weapon's and shield's Encumbrance add to Parry.",
    "protect": f"When your ward, within {NEAR} squares, is hit, 1 Hope moves the Endurance loss to "
    "you. Until the danger passes, you can only make a Defensive Attack or Full Defence.",
    "stand-ground": "With a two-handed weapon and 1 Hope, your attackers keep the worse of two "
    "Feat dice for the round. You act again only once no foe is engaged with you.",
    "harry": f"Shoot against {HARRY_TN} + the best Parry, from {HARRY_SQUARES} squares or more. "
    f"{HARRIED_AT_LEAST} foes, and one more a tengwar, lose their shields and bonuses to Parry. "
    f"You have {EXPOSED} Parry against nearer foes.",
    "prepare": "Next round's called shot at that foe needs no tengwar, and does the damage of one "
    "more.",
    "seek": f"Awareness or Battle against {SEEK_TN}. A hit next round then hinders the foe: "
    f"{HINDERED} to your target number. You have {EXPOSED} Parry against nearer foes meanwhile.",
    "embolden": f"Inspire or Song against {HEARTEN_TN}. Unwounded companions ignore being Weary "
    "for this round, the next, and one more a tengwar.",
    "rally": f"Inspire or Song against {HEARTEN_TN}. Each companion recovers {RALLIED} Endurance, "
    "and 1 more a tengwar.",
    "intimidate": f"Awe or Battle against {INTIMIDATE_TN} + the highest attribute within {NEAR} "
    f"squares takes {HATE_TAKEN} Hate, and 1 more a tengwar. Foes who are not craven resist with "
    f"Custom against {RESIST_TN} + your Heart.",
    "trait-automatic": "If the GM agrees, your next skill test is an ordinary success.",
    "trait-unforeseen": "If the GM agrees, you roll a skill test that the rules do not offer.",
    "trait-bonus": "If the GM agrees, your next skill test has a die more.",
    "trait-experience": "If the GM agrees, your last skill roll earns an experience point, if it "
    "succeeded.",
    "ready": "Takes one stowed or dropped thing in hand. A dagger is free.",
    "stow": "Puts one thing away. A dagger is free.",
    "drop": "The thing stays on your square until it is readied.",
    "remove-helm": f"A full helm comes off, for {HELM_FATIGUE} less Fatigue and 1 AP back. A Weary "
    "hero stays so.",
    "rise": "Ends prone, from the round after the fall.",
    "escape": f"Athletics against {ESCAPE_TN} + the highest attribute engaged with you takes you "
    "out of the fight for some rounds, fewer with more Battle. `/stances rejoin` brings you back.",
    "ranged-escape": "From Rearward there is no roll, and you are away for less time.",
}
KNOCKBACK_EFFECT = (
    "Out of your turn it is taken if it keeps you up or from being Weary, unless `/orders` say "
    "otherwise. It halves the Endurance lost, rounding up, and your next "
    "action must be a defensive one. With no AP left, the next round pays."
)
SHOT_EFFECTS = {
    "break-armour": "The foe has one armour die less. It works once on each foe.",
    "break-shield": "The foe's shield is destroyed.",
    "disarm": "The foe drops its weapon, and must ready it again.",
    "hold-back": "The blow cannot pierce, so it never Wounds.",
    "maiming-strike": "The foe rolls a die less with a weapon in its hand, once for each hand.",
    "pummel": f"The foe's target numbers are {PENALTIES['pummelled']} higher for the round, and "
    "you can escape with no roll in this round or the next. A foe of great size needs a mounted "
    "hero.",
    "savage-blow": f"It does the damage of {MOST_TENGWARS} tengwars.",
    "swift-strokes": "One roll against the higher target number hits two foes, or neither. Name "
    "the second with `also:`.",
    "pierce": "It is a piercing blow, whatever the Feat die shows.",
    "rain-of-arrows": "From Rearward, and not with a great bow, one roll hits two foes or neither. "
    "Name the second with `also:`.",
    "shatter-strike": "The foe can only defend for the round, and its target numbers are "
    f"{PENALTIES['shaken']} higher through the next.",
}
# For the actions whose cost is not a fixed number of AP.
RATES = {
    "Move": "{cost} AP a square",
    "Climb": "the round's movement",
    "Delay": "1 AP a turn waited",
}


def price(terms: Terms) -> str:
    if terms.name in RATES:
        return RATES[terms.name].format(cost=terms.cost)
    if terms.takes_all:
        return f"all your AP, and at least {terms.cost}"
    return f"{terms.cost} AP" + f", or {terms.hobbit_cost} for a hobbit" * bool(terms.hobbit_cost)


def described(terms: Terms, effect: str) -> str:
    stances = listed((stance.title() for stance in terms.stances), "or") or "any stance"
    last = "Nothing can follow it in the round." * terms.last
    cost = " ".join(
        filter(None, [f"Cost: {price(terms)}, in {stances}.", WHEN[terms.timing], last])
    )
    return f"{terms.name}: {effect}\n{cost}"
