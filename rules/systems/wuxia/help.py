"""The wuxia rules for `/help`, with the figures that the rules use."""

from rules.systems.wuxia.battlefield import IMPASSABLE
from rules.systems.wuxia.constraints import PENALTY_PER_HEX
from rules.systems.wuxia.difficulty import LIGHTFOOT_GROUND, USUAL_DIFFICULTY
from rules.systems.wuxia.routes import FREE_HEXES
from rules.systems.wuxia.sets import PER_DIE
from rules.systems.wuxia.state import CRITICAL, WHOLE_ROLL
from rules.tactics.help import costs
from rules.words import listed

TERRAIN = {
    kind: f"a move must roll {difficulty} to enter it, unless the GM gives another difficulty"
    + "; Lightfoot ignores it" * (kind in LIGHTFOOT_GROUND)
    for kind, difficulty in USUAL_DIFFICULTY.items()
} | {IMPASSABLE: "a chasm: nobody enters it"}
COSTS = {
    "move": "the turn's free move. With `pace:full`, a roll also takes your full action.",
    "attack": "the turn's full action.",
    "stretch": "the turn's free move, and the full action too if you choose that.",
    "constrain": "the turn's free constraint.",
    "describe": "nothing.",
    "lightfoot": f"1 chi at level 1, and {WHOLE_ROLL} at level {WHOLE_ROLL}.\n"
    f"Add `lightfoot:true` to a move or a stretch. Level 1 ignores the difficulty of "
    f"{listed(LIGHTFOOT_GROUND)} hexes. Level {WHOLE_ROLL} also keeps a free move's whole roll. "
    "Chi comes back when the GM sets it.",
}

TOPICS = {
    "wuxia": (
        f"A turn is one full action (`/attack`), one free move (`/move` {FREE_HEXES} hexes, or "
        "`/wuxia stretch` to roll for more) and one free `/wuxia constrain`, then `/end`. A roll "
        "is a skill's d10s, read as its best set of equal faces.\n"
        "More: `/help actions`, `dice`, `river`, `movement`, `difficulty`, `lightfoot`, `terrain`, "
        "`conditions`."
    ),
    **costs(COSTS),
    "dice": (
        f"Roll a skill's d10s, with faces 0 to 9. Equal faces make a set, worth {PER_DIE} for each "
        f"die plus the face, so 3 3 6 8 0 is {2 * PER_DIE + 3}. A tie succeeds. Bonuses do not add "
        "up, nor penalties: the largest of each counts."
    ),
    "river": (
        "Your River keeps dice from one roll for another, at no cost. After a roll you may discard "
        "from it, put matched dice into it, and then take dice out into the roll. Press a button, "
        "or type `/react discard 1 store 5 5 draw 8`. To skip the question, add `river:best` or "
        "`river:none` to a command, or set `/orders river:best`. Out of your turn the bot chooses: "
        "it draws if that helps, and stores what the roll can spare. To be asked then too, set "
        "`/orders ask kind:river`."
    ),
    "movement": (
        "A stretch declares a path and rolls athletics. As a full action you go the result in "
        f"feet; as a free one, {CRITICAL} less; never under {FREE_HEXES} hexes. That number must "
        "also meet each hex's difficulty, or you stop short. `as:` chooses before the roll. "
        "See also `/help lightfoot`."
    ),
    "difficulty": (
        "A hex is as hard as the highest of its terrain, a foe's constraint, and the melee or "
        "fight roll of a foe who stands in it. A constraint is a tactics roll, at "
        f"-{PENALTY_PER_HEX} for each hex after the first and each hex of gap. It lasts until the "
        "round ends, and lets allies by."
    ),
    "initiative": "Each piece rolls `speed` as each round starts, without its River.",
    "chi": "It pays for Lightfoot, and comes back when the GM sets it. See `/help lightfoot`.",
    "free action": (
        f"A move made for free counts {CRITICAL} less than its roll, and leaves you your full "
        "action. A constraint is free too, and keeps its whole roll."
    ),
    "constraint": "Hexes that a piece guards with `/wuxia constrain`. See `/help difficulty`.",
    "conditions": (
        "No condition has rules of its own here. The GM can give one that adds to a skill, or to "
        "`attack`, `defense` or all `rolls`, like `/gm condition Mei inspired, +5 attack`. Only "
        "the largest bonus and the largest penalty count."
    ),
}
