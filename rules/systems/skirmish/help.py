"""The skirmish rules in brief, for `/help`."""

from rules.systems.skirmish.tactics import TACTICS

TERRAIN = {
    "difficult": "a step into it costs double, and no charge crosses it",
    "forest": "a step into it costs double, and no charge crosses it",
    "water": "a step into it costs double, and no charge crosses it",
    "impassable": "a chasm or a cliff: no army enters it",
    "obstacle": "boulders or ruins: no army enters it",
    "spikes": "each square entered deals the army's density times 2.5 in the melee phase",
}

TOPICS = {
    "skirmish": (
        "Lowest initiative goes first. On your turn, give one `/skirmish order`, and use two "
        "actions: `/move`, `/skirmish turn`, one `/attack`, or both on `/skirmish charge`. Then "
        "`/end`. After the last turn all shots land together, then all melee, and then an army "
        "that lost soldiers and is at half strength checks morale or routs.\n"
        "An army fights and threatens along its front: +2 against a flank, +4 against a back. "
        "Leaving threat provokes, unless you order `withdrawal` or `retreat`.\n"
        "More: `/help tactics`, `/help formations`."
    ),
    "tactics": "\n".join(f"`{name}`: {tactic.help}" for name, tactic in TACTICS.items()),
    "formations": (
        "`closed`: 4 soldiers a square, or 1 rider.\n"
        "`open`: twice the squares, at half the density.\n"
        "`scatter`, from open: four times the squares of closed, at a quarter of the density.\n"
        "`hedgehog`, from closed: half the squares at double density. Every face is its front, "
        "and it cannot move.\n"
        "`line`, `column`, `wedge`, or `shaped` with `cells:`, from open or closed. Order it again "
        "in each round that it moves, or it falls back into a block."
    ),
}
