"""The d20 rules for `/help`, with the figures that the rules use."""

from rules.systems.d20.battlefield import HIGH_GROUND_FEET
from rules.systems.d20.harm import STAGGERS_BY, STUNS_BY
from rules.systems.d20.maneuvers import MARGIN_PER_LEVEL, PENALTY
from rules.systems.d20.piece import ACTIONS
from rules.systems.d20.strikes import (
    CRITICAL_EFFECT,
    HAMPERED,
    INTO_MELEE,
    OBSCURED,
    OFF_BALANCE,
    PER_RANGE,
)
from rules.tactics.help import costs, index, one_each

TERRAIN = {
    "difficult": "entering it costs double",
    "water": "entering it costs double",
    "cover": f"crates or a low wall: difficult, and {OBSCURED} to shots across it",
    "obstacle": "a pillar or a boulder: stops movement, reach, sight and blasts",
    "impassable": "a chasm: only flyers cross it",
    "smoke": f"{OBSCURED} to attacks through it; more than 10 ft of it cannot be seen through",
    "darkness": "those in it are unseen, except with darkvision",
}
SOURCES = {
    "flanking": "You and an ally threaten the foe from opposite sides. It lasts while you both do.",
    "high-ground": f"You threaten the foe from ground {HIGH_GROUND_FEET} ft or more above it. "
    "Flying does not count.",
    "concealment": "The foe cannot see you. It lasts until the foe can.",
    "maneuver": "You win `/d20 maneuver`. It lasts until your next turn starts.",
    "movement": "The foe leaves a cell that you threaten at full pace. It lasts until the foe's "
    "next turn starts.",
    "risky-action": "The foe does anything in your threat but move, attack in melee, maneuver or "
    "recover. It lasts until the foe's next turn starts.",
    "gm": "The GM gives it with `/gm advantage`, and it lasts until the GM ends it.",
}
LOSES_DEFENSE = f"loses its `defense` bonus, and at least {-OFF_BALANCE} Defense,"
LEVELS = {
    "off-balance": f"From one source of advantage. It has {OFF_BALANCE} Defense against the "
    "holder.",
    "vulnerable": f"From two different sources, or a maneuver won by {MARGIN_PER_LEVEL}. It "
    f"{LOSES_DEFENSE} against the holder.",
    "flat-footed": f"From a maneuver won by {2 * MARGIN_PER_LEVEL}, or the GM. It {LOSES_DEFENSE} "
    "against everyone, and threatens nothing.",
}
CONDITIONS = {
    "injured": "Each injury takes 1 off its Toughness.",
    "stunned": "It has one action fewer on its next turn. A move or action under way is spoiled.",
    "staggered": "It has one action a turn until its last injury is healed. Staggered again, it is "
    "helpless.",
    "helpless": "It is out of the fight until healed, and its Defense has no `defense` or `dex`.",
    "flat-footed": LEVELS["flat-footed"],
    "prone": f"It has {HAMPERED} to hit and {HAMPERED} Defense in melee, and crawls one cell a "
    "move. `/d20 stand` ends it.",
    "disarmed": f"It has {HAMPERED} to hit. `/d20 rearm` ends it.",
    "invisible": f"Attacks on it have {2 * OBSCURED} to hit, and it has advantage over its foes.",
    "blinded": f"It has {2 * OBSCURED} to hit, and its foes have advantage over it.",
    "concealed": f"Attacks on it have {OBSCURED} to hit, unless they are areas.",
    "cover": f"Attacks on it have {OBSCURED} to hit. Of cover and concealment, the worse counts.",
    "hard-cover": f"Attacks on it have {2 * OBSCURED} to hit.",
}
RISKY = "one action, and it is risky: see `/help opportunity`."
COSTS = {
    "move": "one action. A diagonal step counts 10 ft, unless the option `diagonal` says "
    "otherwise.",
    "attack": "one action.\n"
    f"Roll d20 + bonus against Defense. A 1 misses. A 20 hits, and adds {CRITICAL_EFFECT} to the "
    f"effect if the total would have hit too. A shot has {PER_RANGE} for each `range` after the "
    f"first, and {INTO_MELEE} at a foe in melee with your ally. See `/help harm`.",
    "maneuver": f"one action, or none with `fast:true` at {PENALTY}.\n"
    f"Each rolls d20 + `maneuver`, and a tie is yours. Every {MARGIN_PER_LEVEL} to spare is one "
    "more level of advantage: see `/help advantage`.",
    "recover": "one action.",
    **dict.fromkeys(("act", "stand", "rearm"), RISKY),
    **dict.fromkeys(("engage", "disengage"), "one action."),
    **{
        name: f"one action, as `/attack with:{name}`.\nA hit leads to opposed `maneuver` checks in "
        f"place of harm. Win or tie, and the foe is `{leaves}`. {CONDITIONS[leaves]}"
        for name, leaves in (("trip", "prone"), ("disarm", "disarmed"))
    },
}

TOPICS = {
    "d20": (
        f"You have {ACTIONS} actions a turn: `/move`, `/attack`, `/d20 maneuver` or `/d20 act`. "
        "`/end` ends the turn. An attack is d20 + bonus against Defense, and a hit rolls again for "
        "harm. Combat advantage, from a flank or a maneuver, lowers a foe's Defense.\n"
        "An action that heals is used like an attack: `/attack Borin with:Cure`. It is risky.\n"
        "More: `/help actions`, `threat`, `advantage`, `opportunity`, `harm`, `conditions`, "
        "`terrain`, or any name in them, like `/help flanking`."
    ),
    **{
        name: f"A source of combat advantage. {text}\nAlone, it leaves the foe off-balance: "
        f"{OFF_BALANCE} Defense against you. See `/help advantage`."
        for name, text in SOURCES.items()
        if name != "gm"
    },
    **one_each(LEVELS | CONDITIONS),
    **costs(COSTS),
    "cover": f"As terrain, {TERRAIN['cover']}.\nAs a condition: {CONDITIONS['cover']}\n"
    "Walls give cover or hard cover by how much of the target they hide. Total cover allows no "
    "shot.",
    "conditions": index(CONDITIONS),
    "advantage": f"One piece holds it over one foe.\n{index(SOURCES)}\n"
    f"The foe is then:\n{index(LEVELS)}",
    "harm": (
        "After a hit, roll d20 + `effect` against 10 + `toughness` - `injuries`. Meet it and the "
        f"target is injured; by {STUNS_BY}, stunned too; by {STAGGERS_BY}, staggered too. "
        "Staggered twice, it is helpless. With the option `harm` at `hit_points`, a hit takes "
        "`damage` off `hp` instead."
    ),
    "initiative": "Each piece rolls d20 + `dex` as the fight begins. The higher `dex` wins a tie.",
    "hero dice": "Each one pays for a reaction attack: see `/help reaction-attack`.",
    "threat": (
        "A piece threatens each cell in its melee reach, unless it is flat-footed or helpless. "
        "Entering threat is free. A step out of a threatened cell costs double at careful pace. "
        "With `pace:full` it does not, but each threatening foe gains advantage and an opening."
    ),
    "opportunity": (
        "A foe who moves at full pace out of a cell that you threaten, or who does anything there "
        "but move, attack in melee, maneuver or recover, gives you one plain melee attack, once a "
        "round. It comes first, and a stun spoils the foe's move or action. It is taken for you, "
        "unless you set `/orders reaction:ask` or `never`."
    ),
    "reaction-attack": (
        "Cost: one Hero Die.\nWhen you gain advantage over a foe on its own turn, you may attack "
        "or outmaneuver it at once. You are asked, unless `/orders` answers ahead."
    ),
}
