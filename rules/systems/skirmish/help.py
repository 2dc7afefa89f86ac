"""The skirmish rules for `/help`, written out from the tables that the rules use."""

from rules.geometry.cells import Cell
from rules.systems.skirmish.battlefield import NO_GROUND, SLOW_GROUND
from rules.systems.skirmish.conditions import CONDITIONS
from rules.systems.skirmish.formations import FORMATIONS, FORMED_FROM
from rules.systems.skirmish.maneuvers import LEAVES, OUTCOMES
from rules.systems.skirmish.piece import Army, average
from rules.systems.skirmish.state import Snare
from rules.systems.skirmish.strikes import CHARGE_AC, CHARGE_ATTACK, FACE_BONUS
from rules.systems.skirmish.tactics import (
    KNOWN_BY_ALL,
    MANEUVERS,
    NAMED_SHAPES,
    TACTICS,
    UNUSED,
    lesson,
    title,
)
from rules.words import counted, listed

TERRAIN = {
    **dict.fromkeys(SLOW_GROUND, "a step into it costs double, and no charge crosses it"),
    **dict.fromkeys(NO_GROUND, "no army enters it, but shots cross it"),
    "spikes": "a step costs no more, but each square entered deals the army's density times "
    f"{average(Snare(cell=Cell(0, 0)).damage):g} in the melee phase",
}
# A tactic's `needs`, as what it costs the army and as what the army must have.
COSTS = {
    "both-actions": "both of the army's actions",
    "standard-action": "the army's standard action",
    "an-action": "the actions that the army then moves with",
}
REQUIREMENTS = {
    "melee": "a melee attack",
    "ranged": "a ranged attack",
    "intimidate": "a rank of `intimidate`",
    "mobile": "freedom to move",
    "open": "open formation",
    "on-foot": "soldiers on foot",
    "mounted": "the `mounted` trait",
    "ride-by-attack": "the `ride-by-attack` trait",
    "brace": "the `brace` trait",
    "shields": "`shields` or `tower-shields`",
}
FORMATION_NOTES = {
    "closed": "The usual block. Riders stand 1 to a square.",
    "open": "Fewer soldiers meet a foe or a spike, and it can use `pass-through`.",
    "hedgehog": "Every face is its front, so it has no flank and shoots all round. It cannot move "
    "or use `double` weapons, and `brace` weapons deal double damage to a charge.",
    "scatter": "The fewest soldiers meet a foe or a spike.",
    "shaped": "Give `cells:` that join along their sides, with a front no wider than the back.",
    "line": "One rank, for the widest front.",
    "column": "One file, for narrow ways.",
    "wedge": "A point of one square, widening toward the back.",
}
FLANKING = (
    f"Melee attacks have {FACE_BONUS['flank']:+} to hit against a foe's flank, and "
    f"{FACE_BONUS['back']:+} against its back. It costs nothing, and a hedgehog has neither."
)
ACTIONS = {
    "move": "Cost: one action for up to the army's speed, or both for up to double.\n"
    "Diagonal steps cost 10 and 20 ft by turns. See `/help terrain` and `/help threat`.",
    "attack": "Cost: the standard action.\n"
    "Each army action is a d20 against AC, and a hit deals the average of `damage`. In melee the "
    "actions are density times the front squares that touch the foe, doubled with `reach`. For a "
    "shot they are density times the squares that have the foe in range and in their arc. "
    "At a foe along its front, only the squares that touch it shoot, unless it charged this round.",
    "order": "Cost: the commander's one order of the round.\n"
    "The army keeps its old tactic if it fails its check. See `/help tactics` and `/help morale`.",
    "turn": "Cost: one action.\nThe army wheels on the nearest ground with room, within one move.",
    "charge": "Cost: both actions.\n"
    "A straight run of 10 ft to double speed, within 45 degrees of ahead and over clear ground. "
    f"The army has {CHARGE_ATTACK:+} to hit that foe, and {CHARGE_AC:+} AC this round. "
    "With the option `mounted_charge`, a second rank of `mounted` soldiers strikes too.",
    "cover": "Cost: the standard action.\n"
    "The attacks that its Shield Wall faces cannot hurt the army this round.",
}


def _modifiers(*terms: tuple[int, str]) -> str:
    return ", ".join(f"{amount:+} {what}" for amount, what in terms if amount)


def _order_terms(name: str, form: str = "") -> list[str]:
    """What an order costs, the check for it, and what the army needs."""
    tactic = TACTICS[name]
    costs = ["the round's order", *(COSTS[need] for need in tactic.needs if need in COSTS)]
    needs = [REQUIREMENTS[need] for need in tactic.needs if need not in COSTS]
    check = f", with a morale check at DC {tactic.dc}" if tactic.dc else ""
    known = lesson(name, form) in KNOWN_BY_ALL or (not form and tactic.known)
    return [
        f"Cost: {listed(costs)}{check}.",
        *([f"Needs: {listed(needs)}."] if needs else []),
        "Every army knows it." if known else "The army or its commander must have learned it.",
    ]


def _tactic(name: str) -> str:
    tactic = TACTICS[name]
    lines = [f"{title(name)}: {tactic.rule}"]
    if modifiers := _modifiers(
        (tactic.attack, "to hit"),
        (tactic.ac, "AC"),
        (tactic.reflex, "Reflex"),
        (tactic.spell_dc, "to spell DCs"),
        (tactic.morale, "morale"),
    ):
        lines.append(f"While it stands: {modifiers}.")
    if tactic.forms:
        lines.append(f"Kinds: {listed(f'`{form}`' for form in tactic.forms)}.")
    lasts = f"for {counted(tactic.rounds, 'round')}" if tactic.rounds else "until replaced"
    return "\n".join([*lines, f"It lasts {lasts}.", *_order_terms(name)])


def _formation_effect(form: str) -> str:
    formation = FORMATIONS.get(form, "shaped")
    sources = [name for name in FORMED_FROM.get(formation, ()) if name != formation]
    size = "It keeps the squares and density that it had."
    if formation != "shaped":
        army = Army(name="Example", side="any", formation=formation)
        size = f"{army.soldiers} on foot cover {army.squares} squares at density {army.density}."
    return f"From {listed(sources, 'or') or 'any formation'}. {size} {FORMATION_NOTES[form]}"


KEEPING_A_SHAPE = "Order a shape again in each round that it moves, or it falls back into a block."
REFORMING = (
    "Reforming provokes every foe that threatens the army. It is free while the front "
    "stays put and the middle does not move sideways. Gaining ground takes a move "
    "action, up to its speed."
)


def _formation(form: str) -> str:
    keeping = [KEEPING_A_SHAPE] * (form in ("shaped", *NAMED_SHAPES))
    terms = _order_terms("change-formation", form)
    return "\n".join([f"{title(form)}: {_formation_effect(form)}", *keeping, *terms, REFORMING])


def _condition(name: str) -> str:
    effect = CONDITIONS[name]
    modifiers = _modifiers(
        (effect.attack, "to hit"),
        (effect.melee_attack, "to hit in melee"),
        (effect.melee_ac, "AC in melee"),
        (effect.ranged_ac, "AC against shots"),
    )
    rooted = " It cannot move or change formation." * effect.roots
    return f"{effect.help}.{rooted}" + f" It has {modifiers}." * bool(modifiers)


def _maneuver(name: str) -> str:
    lines = [f"{title(name)}: {TACTICS['combat-maneuver'].rule}"]
    if name in OUTCOMES:
        lines.append(OUTCOMES[name])
    if name in LEAVES:
        lines.append(f"The foe is `{LEAVES[name]}`. {_condition(LEAVES[name])}")
    return "\n".join([*lines, *_order_terms("combat-maneuver", name)])


_FORMS = TACTICS["change-formation"].forms
TOPICS = {
    "skirmish": (
        "Lowest initiative goes first. On your turn, first give one `/skirmish order`, then use "
        "two actions: `/move`, `/skirmish turn`, one `/attack`, or both on `/skirmish charge`. "
        "Then `/end`. After the last turn all shots land together, then all melee, and then an "
        "army that lost soldiers and is at half strength checks morale or routs.\n"
        "An army fights, shoots and threatens to its front.\n"
        "More: `/help tactics`, `formations`, `conditions`, `terrain`, `threat`, `flanking`, "
        "`morale`, or any of their names, like `/help pike-square`."
    ),
    "tactics": "\n".join(f"`{name}`: {tactic.help}" for name, tactic in TACTICS.items()),
    "formations": "\n".join(
        [*(f"`{form}`: {_formation_effect(form)}" for form in _FORMS), KEEPING_A_SHAPE, REFORMING]
    ),
    "conditions": "\n".join(f"`{name}`: {_condition(name)}" for name in CONDITIONS),
    "flanking": FLANKING,
    "threat": (
        "An army threatens the squares along its front. A foe there provokes an attack of "
        "opportunity if it steps, changes formation, shoots, or wheels out of the threat. The "
        "attack costs no action and lands at once, and an army has one a round. `withdrawal` and "
        "`retreat` are the safe ways out."
    ),
    "morale": (
        "A morale check is d20 + `morale` + the commander's `charisma` + a fifth of "
        "`soldier_ranks`. In an opposed check the army under orders wins a tie. "
        "See also `/help routing`."
    ),
    **ACTIONS,
    **{name: _tactic(name) for name in TACTICS},
    **{
        name: f"{title(name)} is not a tactic in a skirmish: {why}." for name, why in UNUSED.items()
    },
    **{form: _formation(form) for form in _FORMS},
    **{name: _maneuver(name) for name in MANEUVERS},
    **{name: f"{title(name)}: {_condition(name)}" for name in CONDITIONS},
    **{kind: f"{title(kind)} terrain: {effect}." for kind, effect in TERRAIN.items()},
}
