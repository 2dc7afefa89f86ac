"""The d20 rules in brief, for `/help`."""

TERRAIN = {
    "difficult": "entering it costs double",
    "water": "entering it costs double",
    "cover": "crates or a low wall: difficult, and -2 to shots across it",
    "obstacle": "a pillar or a boulder: stops movement, reach, sight and blasts",
    "impassable": "a chasm: only flyers cross it",
    "smoke": "-2 to attacks through it; more than 10 ft of it cannot be seen through",
    "darkness": "those in it are unseen, except with darkvision",
}

TOPICS = {
    "d20": (
        "You have two actions a turn: `/move`, `/attack`, `/d20 maneuver` or `/d20 act`. `/end` "
        "ends the turn. An attack is d20 + bonus against Defense. A hit rolls d20 + effect against "
        "Toughness: injured; by 5, stunned too; by 10, staggered too. Twice staggered: out.\n"
        "An action that heals is used like an attack: `/attack Borin with:Cure`. It is risky.\n"
        "More: `/help threat`, `/help advantage`, `/help opportunity`."
    ),
    "threat": (
        "A piece threatens each cell in its melee reach, unless it is flat-footed or helpless. "
        "Entering threat is free. A step out of a threatened cell costs double at careful pace. "
        "With `pace:full` it does not, but each threatening foe gains advantage and an opening."
    ),
    "advantage": (
        "Sources: flanking, high ground, being unseen, a maneuver, and a foe's full-pace move or "
        "risky action. One source leaves the foe off-balance (-2 Defense against you). Two make it "
        "vulnerable (no defense bonus against you). A maneuver won by 10 makes it flat-footed: no "
        "defense bonus against anyone, and it threatens nothing."
    ),
    "opportunity": (
        "A foe who moves at full pace out of a cell that you threaten, or who does anything there "
        "but move, attack in melee, maneuver or recover, gives you one plain melee attack, once a "
        "round. It comes first, and a stun spoils the foe's move or action. It is taken for you, "
        "unless you set `/orders reaction:ask` or `never`."
    ),
}
