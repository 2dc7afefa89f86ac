"""`/help` for the rules in brief, and for every unit, building, terrain and feat."""

from rules.systems.wars.battlefield import RADAR_RANGE
from rules.systems.wars.reach import range_words
from rules.systems.wars.routes import PACES
from rules.systems.wars.scores import ANTI_AIR, DEFENDING, PIERCED_DEFENSE
from rules.systems.wars.strikes import FLANKING
from rules.systems.wars.tables import (
    BUILDINGS,
    FEATS,
    KINDS,
    NO_FEAT,
    PLAINS,
    POWERS,
    TERRAIN,
    UNITS,
    WEATHER,
    Ability,
    Figures,
)
from rules.tactics.help import costs, index, one_each
from rules.words import listed

# A name in braces is one of the house figures, or `holds`.
ABILITIES: dict[Ability, str] = {
    "alter-terrain": "`/wars alter` changes the terrain of a square next to it.",
    "altitude": "It does half damage to anything that is not flying.",
    "anti-air": f"It can hit flyers, whose defense is {-ANTI_AIR} lower against it.",
    "armor-piercing": f"No defense counts for more than {PIERCED_DEFENSE} against it.",
    "blast": "Its attack is one roll against all within {blast} of the target, not counting "
    "diagonals, friends too.",
    "blockade": "It stops every unit but a flyer, and cannot be captured.",
    "bomber": "It cannot hit flyers.",
    "build": "`/wars build` puts up a building on or next to its square.",
    "bulky": "It is too big for transports.",
    "capture": "`/wars capture` wears down an undefended building next to it by as many hit points "
    "as this unit has, and takes it at 0.",
    "city": "A juggernaut can heal here.",
    "command": "A side that loses its last one loses the war.",
    "create-unit": "`/wars create` makes one unit a round.",
    "defender": f"`/wars defend` gives it +{2 * DEFENDING}, not +{DEFENDING}.",
    "difficult-repair": "It heals only on or next to one of its side's cities.",
    "flanking": f"With a friend on the target's far side, a hit does {FLANKING} more damage.",
    "flying": "It ignores terrain, and only ranged units, anti-air and flyers can hit it.",
    "gun-platform": "It attacks once a turn, and takes no attacks of opportunity.",
    "heal": "`/wars heal` gives {heal} hit points to another unit next to it.",
    "hide": "`/wars hide` keeps it from other sides until it attacks or is found.",
    "ignore-terrain": "Every square costs it 1, water too. Walls still stop it.",
    "naval": "It moves on aquatic squares only.",
    "radar": f"It reveals other sides' hidden units within {RADAR_RANGE} squares.",
    "ranged": f"It can hit flyers. Forest gives its targets +{TERRAIN['forest'].cover} defense.",
    "regen": "It heals 1 at each round's end.",
    "road": "Any land unit can stand on it, pays 1 to enter, and starts a move from it at +1 "
    "speed. It cannot be captured.",
    "self-destruct": "When it falls, it attacks its own square and those beside it, friends too.",
    "shield-other": "It takes half of the damage done to a friendly unit next to it.",
    "sneak-attack": "When it attacks from hiding, the target has no defense.",
    "support": "Friendly units next to it get +1 attack, defense and speed.",
    "territory": "Its side's units within {territory} squares get +1 attack and defense.",
    "transport": "It holds {holds} units that are not bulky: `/wars load`, `/wars unload`.",
    "unrelenting": "Wounds never halve its attack.",
    "urban-warfare": "It never attacks, but counters with no penalty.",
}

WARS = (
    "Take or destroy your rivals' headquarters. On your turn, order your pieces in any order, "
    "several at once with `/do` and `;`, then `/end`. A unit has a move and a standard action: "
    "`/attack`, `/wars defend`, `/wars capture` or its own ability. `pace:double`, `pace:run` and "
    "`full:true` take both. Damage is d20 + attack - defense, and the target counters at "
    f"{NO_FEAT.counter}. "
    "Buildings pay and repair at each round's end, and `/wars create` makes units.\n"
    "More: `/help units`, `buildings`, `terrain`, `feats`, `conditions`, `weather`, `officers`, "
    "or any one's name."
)
CONDITIONS = {
    "conquered": "a captured building, whose territory now gives +1 to its captor's units",
    "defending": f"+{DEFENDING} defense until its next turn, and it takes no attacks of "
    "opportunity",
    "defeated": "at 0 hit points, and gone from the board",
    "hidden": "unknown to other sides until it attacks, meets their radar or is walked into",
    "slowed": "every square costs double",
    "wounded": "under half hit points: its attack score is halved",
}


STANDARD = "the unit's standard action."
# As in `ABILITIES`, a name in braces is one of the house figures.
COSTS = {
    "move": f"one action. The whole turn buys {PACES['double']} times its speed with "
    f"`pace:double`, or {PACES['run']} times with `pace:run`. See `/help fatigue`.",
    "attack": "the unit's standard action, or with `full:true` its whole turn.",
    "defend": f"{STANDARD} It gives +{DEFENDING} defense.",
    "heal": f"{STANDARD} It restores {{heal}} hit points.",
    "trade": "nothing. It moves {trade} between attack and defense.",
    "combine": "the standard action of the unit that is merged away.",
    **dict.fromkeys(("capture", "alter", "hide"), STANDARD),
    **dict.fromkeys(("load", "unload"), "the passenger's move action."),
    "create": "the building's standard action, and the price in `/help units`.",
    "build": "the unit's standard action, and the price in `/help buildings`.",
    "buy": "the price in `/help units` or `/help buildings`.",
    "power": "the charge in `/help officers`, and no action.",
    **dict.fromkeys(("join", "feat", "resign"), "nothing."),
}
RULES = {
    "counter": "A target that could hit its attacker strikes back at once, at "
    f"{NO_FEAT.counter}. It costs no action, and neither blow is weakened by the other.",
    "fatigue": f"A run adds {PLAINS.fatigue}, which comes off attack and defense. It builds up, "
    "and clears after a turn in which the unit did not move.",
    "opportunity": "A foe that leaves a square next to your unit takes an attack from it, once a "
    "round and for no action. A move of one square is safe, unless it is the second move of "
    "the turn.",
}


def help_topics(figures: Figures) -> dict[str, str]:
    amounts = figures.model_dump()
    feats = {name: feat.help.format(**amounts) for name, feat in FEATS.items()}
    terrain = {name: f"{row.help}." for name, row in TERRAIN.items()}
    skies = {
        name: f"on a roll of {_faces(row.faces)}, {row.help}." for name, row in WEATHER.items()
    }
    powers = {name: f"for {row.charge} charge, {row.help}." for name, row in POWERS.items()}
    conditions = {name: f"{effect}." for name, effect in CONDITIONS.items()}
    return {
        "wars": WARS,
        **{name: _ability(figures, name) for name in ABILITIES},
        **costs({name: cost.format(**amounts) for name, cost in COSTS.items()}),
        **one_each(RULES | terrain | conditions | skies | powers),
        **{
            name: f"{effect}\nA feat is free, and a unit has one." for name, effect in feats.items()
        },
        **{kind: _profile(figures, kind) for kind in KINDS},
        "units": _price_list(figures, UNITS),
        "buildings": _price_list(figures, BUILDINGS),
        "feats": f"A unit has one, chosen with `feat:` or `/wars feat`.\n{index(feats)}",
        "conditions": index(conditions),
        "weather": f"With the option `weather`, a d6 opens each round.\n{index(skies)}",
        "officers": (
            "With the option `officers`, each point of damage dealt to a rival or taken from one "
            "adds 1 charge. "
            f"`/wars power` spends it, and bonuses last until your next turn.\n{index(powers)}"
        ),
    }


def _ability(figures: Figures, name: Ability) -> str:
    kinds = [kind for kind, profile in KINDS.items() if name in profile.abilities]
    holds = listed(sorted({str(KINDS[kind].holds) for kind in kinds}), "or")
    return f"An ability of {listed(kinds)}. {ABILITIES[name].format(**dict(figures), holds=holds)}"


def _profile(figures: Figures, kind: str) -> str:
    profile, attack = KINDS[kind], figures.attack_of(kind)
    numbers = [f"Costs {figures.cost[kind]}", f"{profile.hp} hp", f"defense {profile.defense}"]
    if attack is not None:
        numbers += [f"attack {attack:+}", f"range {range_words(*figures.range_of(kind))}"]
    if profile.speed:
        numbers.append(f"speed {profile.speed}")
    lines = [" · ".join(numbers)]
    if income := figures.income.get(kind):
        lines.append(f"It pays {income} at each round's end.")
    if profile.repairs:
        reach = f"within {figures.repair_reach} of it"
        lines.append(f"Its side's units {reach} heal {profile.repairs} at each round's end.")
    amounts = {**dict(figures), "holds": profile.holds}
    return "\n".join(lines + [ABILITIES[name].format(**amounts) for name in profile.abilities])


def _price_list(figures: Figures, kinds: tuple[str, ...]) -> str:
    by_price: dict[int, list[str]] = {}
    for kind in kinds:
        by_price.setdefault(figures.cost[kind], []).append(kind)
    return "\n".join(f"{price}: {', '.join(by_price[price])}" for price in sorted(by_price))


def _faces(faces: tuple[int, ...]) -> str:
    return listed(map(str, faces), "or")
