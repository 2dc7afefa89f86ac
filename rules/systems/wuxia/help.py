"""The wuxia rules in brief, for `/help`."""

from rules.systems.wuxia.battlefield import IMPASSABLE
from rules.systems.wuxia.difficulty import LIGHTFOOT_GROUND, USUAL_DIFFICULTY

TERRAIN = {
    kind: f"difficulty {difficulty} unless you give another"
    + "; Lightfoot ignores it" * (kind in LIGHTFOOT_GROUND)
    for kind, difficulty in USUAL_DIFFICULTY.items()
} | {IMPASSABLE: "a chasm: nobody enters it"}

TOPICS = {
    "wuxia": (
        "A turn is one full action (`/attack`), one free move (`/move` 2 hexes, or `/wuxia "
        "stretch` to roll for more) and one free `/wuxia constrain`, then `/end`. Roll a skill's "
        "d10s and read the best set of equal faces: 10 for each die, plus the face, so 3 3 6 8 0 "
        "is 23. A tie succeeds. Bonuses do not add up, nor penalties: the largest of each counts.\n"
        "More: `/help river`, `/help movement`, `/help difficulty`."
    ),
    "river": (
        "Your River keeps dice from one roll for another. After a roll you may discard from it, "
        "put matched dice into it, and then take dice out into the roll. Press a button, or "
        "type `/react discard 1 store 5 5 draw 8`. To skip the question, add `river:best` or "
        "`river:none` to a command, or set `/orders river:best`."
    ),
    "movement": (
        "A stretch declares a path and rolls athletics. As a full action you go the result in "
        "feet; as a free one, 10 less; never under 2 hexes. That number must also meet each hex's "
        "difficulty, or you stop short. `as:` chooses before the roll. `lightfoot:true` spends "
        "chi: level 1 ignores water and wall hexes, and level 2 keeps a free move's whole roll."
    ),
    "difficulty": (
        "A hex is as hard as the highest of its terrain, a foe's constraint, and the melee or "
        "fight roll of a foe who stands in it. A constraint is a tactics roll, at -5 for each hex "
        "after the first and each hex of gap. It lasts until the round ends, and lets allies by."
    ),
}
