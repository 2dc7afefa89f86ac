"""The rules in brief, for `/help`."""

from rules.systems.stances.action import Terms
from rules.systems.stances.called_shots import title
from rules.systems.stances.harm import KNOCKBACK
from rules.systems.stances.registry import ACTIONS
from rules.systems.stances.tables import SHOTS
from rules.words import listed

TERRAIN = {
    "difficult": "entering it costs 1 AP more",
    "obstacle": "a tree or a boulder: stops movement and arrows",
    "impassable": "deep water or a chasm: stops movement",
}
WHEN = {"start": "first in a turn", "any": "any time", "round": "as a round opens", "turn": ""}
TERMS = (*(action.terms for action in ACTIONS.values()), KNOCKBACK)


def _priced(terms: Terms) -> str:
    stances = "/".join(stance[0].upper() for stance in terms.stances)
    notes = ("all" if terms.takes_all else str(terms.cost), stances, WHEN[terms.timing])
    return f"{terms.name} ({', '.join(filter(None, notes))})"


TOPICS = {
    "stances": (
        "Each round brings action points (AP). `/move` costs 1 a square, and `/attack` 4. "
        "`/status` lists what you can afford, and `/end` ends the turn. A test is a Feat die and "
        "a d6 a rank. Gandalf always succeeds, the Eye counts 0, and each 6 is a tengwar.\n"
        "Your stance sets the target number both ways, and your reach: Forward 6 and 1 square, "
        "Open 9 and 2, Defensive 12 and 3, Rearward 12. "
        "A bow needs 14 from Open or Defensive. Add Parry and shield. "
        "It changes once a round, with `/stances stance` or by an action that needs another.\n"
        "`/attack style:` is defensive, charge, dual, feint or blindside, and `shot:` calls a "
        "shot. The other actions are under `/stances`.\n"
        "More: `/help actions`, `/help shots`, `/help harm`."
    ),
    "actions": (
        "AP, stances by initial, and timing: "
        + "; ".join(dict.fromkeys(_priced(terms) for terms in TERMS if terms.cost))
        + ".\nShort of AP? Add `split:true` to finish next turn, or `/stances strain`."
    ),
    "shots": (
        "`/attack shot:` costs 5 AP and misses without a tengwar. The Eye ends your round. "
        + "; ".join(
            f"{title(name)} ({listed(shot.groups, 'or') or 'any close weapon'})"
            for name, shot in SHOTS.items()
        )
        + "."
    ),
    "harm": (
        "A hit costs the weapon's damage in Endurance, plus Body for each of up to two tengwars. "
        "Knockback halves it for 2 AP. A Feat die at or over the weapon's Edge pierces: fail "
        "Protection against its Injury and you are Wounded. At or under Fatigue you are Weary, "
        "and Success dice of 1-3 count 0. A second Wound or 0 Endurance fells a hero. When 1 Hope "
        "would turn a failure, you are asked; `/orders` answers ahead."
    ),
}
