"""The stances rules for `/help`, written out from the tables that the rules use."""

from collections import defaultdict

from rules.systems.stances.action import NORMAL
from rules.systems.stances.action_help import (
    CALLED,
    EFFECTS,
    KNOCKBACK_EFFECT,
    SHOT_EFFECTS,
    described,
    price,
)
from rules.systems.stances.battlefield import NEAR, REACH, SCREEN
from rules.systems.stances.called_shots import title
from rules.systems.stances.dice import MOST_WEARY_FACE, TENGWAR
from rules.systems.stances.harm import KNOCKBACK
from rules.systems.stances.piece import ADVERSARY_AP
from rules.systems.stances.points import LEAST_AP, MOST_CARRIED, STRAIN
from rules.systems.stances.registry import ACTIONS
from rules.systems.stances.strikes import HINDERED, MOST_TENGWARS, PRONE, STANCE_TN
from rules.systems.stances.tables import SHOTS, STANCES, WEAPONS, Stance
from rules.systems.stances.trials import PENALTIES
from rules.tactics.help import costs, index, one_each
from rules.words import counted, listed

TERRAIN = {
    "difficult": "entering it costs 1 AP more",
    "obstacle": "a tree or a boulder: stops movement and arrows",
    "impassable": "deep water or a chasm: stops movement",
}
CONDITIONS = {
    "weary": f"Its Success dice of 1 to {MOST_WEARY_FACE} count 0. A hero is Weary with Endurance "
    "at or under Fatigue, and an adversary with no Hate.",
    "wounded": "It failed Protection against a piercing blow. That fells an ordinary adversary.",
    "dying": "It took a second Wound, and has fallen.",
    "prone": f"It has {PRONE} Parry and cannot move, until `/stances rise`.",
    "harried": "It has no shield and no bonuses to Parry, until the archer's next turn.",
    "hindered": f"The archer who marked it has {HINDERED} to the target number against it.",
    "pummelled": f"Its target numbers are {PENALTIES['pummelled']} higher for the round.",
    "floored": "It can only defend for the round.",
    "shaken": f"Its target numbers are {PENALTIES['shaken']} higher through the next round.",
}
STRAINS = listed((f"{loss} Endurance for {ap} AP" for ap, loss in enumerate(STRAIN) if ap), "or")
COSTS = {"strain": f"{STRAINS}.", "rejoin": "nothing."}


def _stance(stance: Stance) -> str:
    start = f"Target numbers, yours and against you, start at {STANCE_TN[stance]}."
    if REACH[stance]:
        return f"{start} Your reach is {counted(REACH[stance], 'square')}."
    return (
        f"{start} It is for bows, and needs {NEAR} squares from every foe. Once the fight is "
        f"joined it also needs {SCREEN} companions in other stances."
    )


def _shot(name: str) -> str:
    weapons = listed(f"{group}s" for group in SHOTS[name].groups) or "any close weapon"
    return f"{SHOT_EFFECTS[name]} For {weapons}."


def _action_topics() -> dict[str, str]:
    """Each action under its own name, and under the word that is typed for it."""
    found = defaultdict(list)
    for action in ACTIONS.values():
        typed = action.command.split()[-1] if action.word == NORMAL else action.word
        names = [action.terms.name.lower().replace(" ", "-"), typed]
        names += ["trait"] * action.command.endswith("trait")
        for name in dict.fromkeys(names):
            found[name].append(described(action.terms, EFFECTS[action.id]))
    found["knockback"].append(described(KNOCKBACK, KNOCKBACK_EFFECT))
    for stance in STANCES:
        found[stance].insert(0, f"{stance.title()} stance: {_stance(stance)}")
    return {name: "\n".join(texts) for name, texts in found.items()}


_TERMS = (*(action.terms for action in ACTIONS.values()), KNOCKBACK)
_CALLING = f"Cost: {price(ACTIONS['called-shot'].terms)}."
_WEAPONS = {
    w.name: f"Damage {w.damage}, Edge {w.edge}, Injury {w.injury}, Encumbrance {w.encumbrance}."
    for w in WEAPONS
}
TOPICS = {
    "stances": (
        f"Each round brings action points (AP). `/move` costs {price(ACTIONS['move'].terms)}, and "
        f"`/attack` {price(ACTIONS['normal-attack'].terms)}. `/status` lists what you can afford, "
        "and `/end` ends the turn. Your stance sets your reach, and the target number both for "
        "your attacks and against you.\n"
        "More: `/help actions`, `shots`, `stance`, `ap`, `dice`, `harm`, `conditions`, `weapons`, "
        "or any name in them, like `/help knockback`."
    ),
    **_action_topics(),
    **costs(COSTS),
    **one_each(CONDITIONS | _WEAPONS),
    **{
        name: f"{title(name)}: {_shot(name)} It also does its usual damage.\n"
        f"{_CALLING} Use `/attack shot:{name}`. {CALLED}"
        for name in SHOTS
    },
    "stance": "Cost: nothing, once a round. An action that needs another stance also changes it.\n"
    + index({stance: _stance(stance) for stance in STANCES}),
    "actions": index({terms.name.lower().replace(" ", "-"): price(terms) for terms in _TERMS})
    + "\nShort of AP? Add `split:true` to finish next turn, or `/stances strain`.",
    "shots": f"{_CALLING} A called shot misses without a tengwar, and the Eye ends your round.\n"
    + index({name: _shot(name) for name in SHOTS}),
    "conditions": index(CONDITIONS),
    "weapons": f"These are the usual ones. A scenario can change them.\n{index(_WEAPONS)}",
    **dict.fromkeys(
        ("ap", "action points"),
        "A hero's AP for a round are twice Valour, plus Athletics and Battle, less a penalty for "
        f"Encumbrance, and at least {LEAST_AP}. `split:true` carries up to {MOST_CARRIED} into an "
        f"action that you finish next turn. An adversary has {ADVERSARY_AP} for moving, and one "
        "attack. From a move by stealth until an open action, Wisdom and Stealth stand in for "
        "Valour and Battle.",
    ),
    "parry": (
        "The target number of an attack is the hero's stance, plus the target's Parry and shield."
    ),
    "dice": (
        "A test is the Feat die and a d6 for each rank, against a target number. Gandalf always "
        f"succeeds, and the Eye counts 0; for an adversary they swap. Each {TENGWAR} is a tengwar."
    ),
    "hope": (
        "Cost: 1 Hope.\nIt adds an attribute to a roll. You are asked only when that would turn a "
        "failure. Out of your turn it is spent only to avoid a Wound. `/orders` changes that."
    ),
    "harm": (
        "A hit costs the weapon's damage in Endurance, plus Body for each of up to "
        f"{MOST_TENGWARS} tengwars. Knockback halves it for {price(KNOCKBACK)}. A Feat die at or "
        "over the weapon's Edge pierces: fail Protection against its Injury and you are Wounded. A "
        "second Wound or 0 Endurance fells a hero."
    ),
}
