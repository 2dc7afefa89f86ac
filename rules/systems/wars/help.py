"""`/help` for the rules in brief, and for every unit, building, terrain and feat."""

from rules.systems.wars.reach import range_words
from rules.systems.wars.tables import (
    BUILDINGS,
    FEATS,
    KINDS,
    POWERS,
    TERRAIN,
    UNITS,
    WEATHER,
    Ability,
    Figures,
)

# A name in braces is one of the house figures, or `holds`.
ABILITIES: dict[Ability, str] = {
    "alter-terrain": "`/wars alter` changes the terrain of a square next to it.",
    "altitude": "It does half damage to anything that is not flying.",
    "anti-air": "It can hit flyers, whose defense is 4 lower against it.",
    "armor-piercing": "No defense counts for more than 10 against it.",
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
    "defender": "`/wars defend` gives it +4, not +2.",
    "difficult-repair": "It heals only on or next to one of its side's cities.",
    "flanking": "With a friend on the target's far side, a hit does 2 more damage.",
    "flying": "It ignores terrain, and only ranged units, anti-air and flyers can hit it.",
    "gun-platform": "It attacks once a turn, and takes no attacks of opportunity.",
    "heal": "`/wars heal` gives {heal} hit points to another unit next to it.",
    "hide": "`/wars hide` keeps it from other sides until it attacks or is found.",
    "ignore-terrain": "Every square costs it 1, water too. Walls still stop it.",
    "naval": "It moves on aquatic squares only.",
    "radar": "It reveals other sides' hidden units within 4 squares.",
    "ranged": "It can hit flyers. Forest gives its targets +3 defense.",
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
    "`full:true` take both. Damage is d20 + attack - defense, and the target counters at -5. "
    "Buildings pay and repair at each round's end, and `/wars create` makes units.\n"
    "More: `/help units`, `buildings`, `terrain`, `feats`, `conditions`, `weather`, `officers`, "
    "or any one's name."
)
CONDITIONS = {
    "conquered": "a captured building, whose territory now gives +1 to its captor's units",
    "defeated": "at 0 hit points, and gone from the board",
    "hidden": "unknown to other sides until it attacks, meets their radar or is walked into",
    "slowed": "every square costs double",
    "wounded": "under half hit points: its attack score is halved",
}


def help_topics(figures: Figures) -> dict[str, str]:
    amounts = figures.model_dump()
    feats = {name: feat.help.format(**amounts) for name, feat in FEATS.items()}
    terrain = {name: row.help for name, row in TERRAIN.items()}
    skies = {f"{name} ({_faces(row.faces)})": row.help for name, row in WEATHER.items()}
    powers = {f"{name} ({row.charge})": row.help for name, row in POWERS.items()}
    return {
        "wars": WARS,
        "units": _price_list(figures, UNITS),
        "buildings": _price_list(figures, BUILDINGS),
        "terrain": _lines(terrain),
        "feats": f"A unit has one, chosen with `feat:` or `/wars feat`.\n{_lines(feats)}",
        "conditions": _lines(CONDITIONS),
        "weather": f"With the option `weather`, a d6 opens each round.\n{_lines(skies)}",
        "officers": (
            "With the option `officers`, each point of damage dealt or taken adds 1 charge. "
            f"`/wars power` spends it, and bonuses last until your next turn.\n{_lines(powers)}"
        ),
        **{kind: _profile(figures, kind) for kind in KINDS},
        **{
            name: f"{words[0].upper()}{words[1:]}."
            for name, words in (terrain | CONDITIONS).items()
        },
        **feats,
    }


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
    return _lines({str(price): ", ".join(by_price[price]) for price in sorted(by_price)})


def _faces(faces: tuple[int, ...]) -> str:
    return ", ".join(map(str, faces))


def _lines(entries: dict[str, str]) -> str:
    return "\n".join(f"{name}: {words}" for name, words in entries.items())
