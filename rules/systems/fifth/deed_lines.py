"""Attacks and spells typed in plain terms, like `Frost Lance: level 1, spell attack, 2d8 cold`."""

import re
from collections.abc import Iterator
from typing import Any, get_args

from rules.systems.fifth.effects import Deed, Duration, Effect, Save
from rules.systems.fifth.terms import ABILITY_NAMES, CONDITIONS, MASTERIES, Property
from rules.tactics.attack_terms import NotUnderstood, read_terms
from rules.words import counted, quoted

Fields = dict[str, Any]
ROUNDS = {"round": 1, "minute": 10, "hour": 600}
SHAPES = {"burst": "sphere", "radius": "sphere", "cylinder": "sphere", "square": "cube"}
SHAPE = "sphere|cube|cone|line|emanation|wall|burst|radius|cylinder|square"
FEET = r"(?:[ -]?(?:ft\.?|feet|foot))?"
ABILITY = "|".join([*ABILITY_NAMES.values(), *ABILITY_NAMES]).lower()
SAVE = (
    rf"(?:dc ?(?P<dc>\d+) )?(?P<ability>{ABILITY}) sav(?:e|ing throw)(?: dc ?(?P<late>\d+))?"
    r"(?P<half> (?:for )?half)?"
)
CONDITION = "|".join([*CONDITIONS, "burning"])
RIDER = re.compile(
    rf"(?:{SAVE} or )?(?:(?P<kind>push|pull)(?:ed)? (?P<feet>\d+){FEET}"
    rf"|(?P<condition>(?:{CONDITION})(?: and (?:{CONDITION}))*)"
    r"(?: (?:for )?(?P<count>\d+) (?P<unit>round|minute|hour)s?"
    r"| until (?:the )?(?P<edge>start|end) of (?P<whose>its|your) next turn)?"
    r"(?P<ends> \(?save ends\)?)?(?: \(?escape dc ?(?P<escape>\d+)\)?)?)"
)
SAVE_OR_DAMAGE = re.compile(rf"{SAVE} or (?:takes? )?(?P<damage>\d*d\d.*?)(?: damage)?")
HALF = re.compile("half(?: damage)?(?: on (?:a )?(?:success|(?:successful )?save))?")
# Each pattern, with the fields that it sets. A number stands for that group of the match.
CLAUSES: list[tuple[str, Fields]] = [
    (r"level (\d+)", {"level": 1}),
    (r"(\d)(?:st|nd|rd|th)[ -]level", {"level": 1}),
    ("cantrip", {"level": "0"}),
    ("bonus action", {"cost": "bonus_action"}),
    ("(action|reaction|legendary|free)(?: action)?", {"cost": 1}),
    ("(?:ranged )?spell attack", {"spell_attack": True}),
    ("melee spell attack", {"spell_attack": True, "reach": "5"}),
    ("touch", {"reach": "5"}),
    ("self", {}),
    (r"(\d+) targets?", {"targets": 1}),
    (r"(\d+) (?:rays|darts|beams)", {"targets": 1, "repeats": True}),
    ("concentration", {"concentration": True}),
    ("magical", {"magical": True}),
    ("at will", {"at_will": True}),
    (r"recharge (\d)(?: ?- ?6)?", {"recharge": 1}),
    (r"(\d+) ?(?:/|a |per )(?:day|long rest)", {"uses": 1}),
    (r"(\d+) ?(?:/|a |per )(?:short )?rest", {"uses": 1, "short_rest": True}),
    (rf"(?:mastery:? )?({'|'.join(MASTERIES)})", {"mastery": 1}),
    (r"temp(?:orary)? hp ([\d+d ]+)", {"temp_hp": 1}),
    (rf"teleport (\d+){FEET}", {"teleport": 1}),
    ("plus modifier", {"add_modifier": True}),
]
NOTE = re.compile(r"[,:] ?(?:gm|note):", re.IGNORECASE)
LAST_WORD = re.compile(rf"(.*\d.*) ({'|'.join([*MASTERIES, *get_args(Property)])})", re.IGNORECASE)


def read_deed(line: str) -> Fields:
    """Every word must be understood. What follows `GM:` is left to the GM."""
    line, *note = NOTE.split(line, maxsplit=1)
    fields: Fields = {"note": note[0].strip()} if note else {}
    head, *clauses = _clauses(line)
    plain = [clause for clause in clauses if not _read_clause(clause.lower(), fields)]
    name, terms = read_terms(", ".join([head, *plain]).replace(":,", ":", 1))
    for key, term in terms.items():
        if key == "roll" and re.fullmatch(r"(1?d20)?[-+]\d+", term.value):
            fields["bonus"] = int(term.value.rpartition("d20")[2])
        elif key == "area":
            _read_clause(term.value, fields)
        elif key in ("damage", "heal", "reach", "range", "long_range"):
            fields[key] = term.value
        elif key != "kind":
            raise NotUnderstood(f"{quoted(term.written)} means nothing in these rules")
        elif term.value == "ranged" and "range" not in terms:
            raise NotUnderstood(f"{quoted(term.written)} needs a distance, like range 60")
    if int(fields.get("long_range", 9999)) < int(fields.get("range", 0)):
        raise NotUnderstood("the long range comes second, like range 80/320")
    return {"name": name, **_completed(fields)}


def _clauses(line: str) -> Iterator[str]:
    """The first has the name. A save starts a clause even with no comma before it."""
    line = re.sub(r"\((\d+/\w+|recharge [^)]*|at will)\)", r", \1", line, flags=re.IGNORECASE)
    line = re.sub(r"(?<!escape)(?<!save) (?=dc ?\d)", ", ", line, flags=re.IGNORECASE)
    line = re.sub(r"^([^:,]*?(?<!range)(?<!reach)(?<!damage)):", r"\1:,", line)
    for clause in filter(None, map(str.strip, line.split(","))):
        last = LAST_WORD.fullmatch(clause)
        yield from last.groups() if last else [clause]


def _read_clause(clause: str, fields: Fields) -> bool:
    """Adds what the clause says to the fields. False if it is not one of this system's own."""
    for pattern, sets in CLAUSES:
        if found := re.fullmatch(pattern, clause):
            fields |= {k: found[v] if type(v) is int else v for k, v in sets.items()}
            return True
    area = re.fullmatch(rf"(?P<shape>{SHAPE}) (?P<size>\d+){FEET}", clause) or re.fullmatch(
        rf"(?P<size>\d+){FEET}[ -](?:radius )?(?P<shape>{SHAPE})", clause
    )
    if area:
        fields["area"] = {"shape": SHAPES.get(area["shape"], area["shape"]), "size": area["size"]}
    elif clause in get_args(Property):
        fields.setdefault("properties", []).append(clause)
    elif found := RIDER.fullmatch(clause):
        fields.setdefault("effects", []).append(_rider(found))
    elif clause == "save ends" and "status" in fields.get("effects", [{}])[-1]:
        fields["effects"][-1]["status"]["save_ends"] = True
    elif found := re.fullmatch(r"\+(.+) per (?:slot )?level", clause):
        fields["scaling"] = found[1]
    else:
        return _read_save_clause(clause, fields)
    return True


def _read_save_clause(clause: str, fields: Fields) -> bool:
    if found := re.fullmatch(SAVE, clause):
        if "save" in fields:
            raise NotUnderstood("it has two saves. Say what each avoids, like `str save or prone`")
        fields["save"] = _save(found)
    elif found := SAVE_OR_DAMAGE.fullmatch(clause):
        fields.setdefault("effects", []).append({"save": _save(found), "damage": found["damage"]})
    elif HALF.fullmatch(clause):
        saved = [each for each in (fields, *fields.get("effects", [])) if "save" in each]
        if not saved:
            raise NotUnderstood("half damage needs a save before it, like dex save")
        saved[-1]["save"]["half"] = True
    elif re.match(rf"{SAVE} or ", clause):
        raise NotUnderstood(
            f"{quoted(clause)} is not understood. A save can avoid damage, a push or a condition"
        )
    else:
        return False
    return True


def _save(found: re.Match[str]) -> Fields:
    dc = found["dc"] or found["late"]
    return {"ability": found["ability"][:3], "dc": dc, "half": bool(found["half"])}


def _rider(found: re.Match[str]) -> Fields:
    effect: Fields = {"save": _save(found)} if found["ability"] else {}
    if found["kind"]:
        return effect | {"push": int(found["feet"]) * (1 if found["kind"] == "push" else -1)}
    name, *also = found["condition"].split(" and ")
    status: Fields = {"name": name, "also": also, "save_ends": bool(found["ends"])}
    if found["edge"]:
        whose = "user" if found["whose"] == "your" else "target"
        status["duration"] = {"edge": found["edge"], "of": whose}
    if found["count"]:
        rounds = int(found["count"]) * ROUNDS[found["unit"]]
        status["duration"] = {"rounds": rounds, "edge": "end", "of": "target"}
    return effect | {"status": status | {"escape_dc": found["escape"]}}


def _completed(fields: Fields) -> Fields:
    """Settles what one clause means in the light of the others."""
    attack, effects = "bonus" in fields or "spell_attack" in fields, fields.get("effects", [])
    if attack and "save" in fields:
        if not effects:
            raise NotUnderstood("say what the save avoids, like `DC 12 con save or poisoned`")
        save = fields.pop("save")
        fields["effects"] = effects = [{"save": save} | effect for effect in effects]
    elif not attack and "save" not in fields and effects and "save" in effects[0]:
        fields["save"] = effects[0].pop("save")
        if "damage" in effects[0] and "damage" not in fields:
            fields["damage"] = effects.pop(0)["damage"]
    for effect in effects:
        if effect.get("status", {}).get("save_ends") and "save" not in fields | effect:
            raise NotUnderstood("`save ends` needs a save, like `wis save or frightened`")
    if more := fields.pop("scaling", None):
        targets = re.fullmatch(r"(\d+) (?:target|ray|dart|beam)s?", more)
        grows = next((key for key in ("damage", "heal") if key in fields), "temp_hp")
        fields["scaling"] = {"targets": targets[1]} if targets else {grows: more}
    return fields


def deed_line(deed: Deed) -> str:
    """The deed in the terms that `read_deed` takes, as far as they go."""
    return f"{deed.name}: {', '.join(filter(None, _phrases(deed)))}".removesuffix(": ")


def _phrases(deed: Deed) -> Iterator[Any]:
    yield deed.is_spell and (f"level {deed.level}" if deed.level else "cantrip")
    yield deed.cost != "action" and deed.cost.replace("_", " ")
    yield f"{deed.bonus:+} to hit" if deed.bonus is not None else deed.spell_attack * "spell attack"
    yield deed.save and save_phrase(deed.save)
    yield deed.damage and f"damage {deed.damage}"
    yield deed.heal and f"heals {deed.heal}"
    yield deed.temp_hp and f"temp hp {deed.temp_hp}"
    yield deed.add_modifier and "plus modifier"
    yield deed.reach and f"reach {deed.reach}"
    yield deed.range and f"range {deed.range}" + f"/{deed.long_range}" * bool(deed.long_range)
    yield deed.area and f"{deed.area.shape} {deed.area.size}"
    yield deed.targets > 1 and f"{deed.targets} {'rays' if deed.repeats else 'targets'}"
    yield deed.teleport and f"teleport {deed.teleport}"
    yield from map(_rider_phrase, deed.effects)
    yield from (*deed.properties, deed.mastery, deed.concentration and "concentration")
    yield deed.magical and "magical"
    if grows := deed.scaling:
        more = grows.damage or grows.heal or grows.temp_hp
        yield (more or grows.targets) and f"+{more or counted(grows.targets, 'target')} per level"
    yield deed.recharge and f"recharge {deed.recharge}"
    yield deed.uses and f"{deed.uses}/{'rest' if deed.short_rest else 'day'}"
    yield deed.note and f"GM: {deed.note}"


def save_phrase(save: Save) -> str:
    return f"DC {save.dc} " * bool(save.dc) + f"{save.ability} save" + " for half" * save.half


def _duration_phrase(duration: Duration) -> str:
    if duration.rounds == 1 and (duration.edge, duration.of) != ("end", "target"):
        whose = "your" if duration.of == "user" else "its"
        return f"until the {duration.edge} of {whose} next turn"
    return f"for {counted(max(1, duration.rounds), 'round')}"


def _rider_phrase(effect: Effect) -> str:
    words = f"{'push' if effect.push > 0 else 'pull'} {abs(effect.push)}" * bool(effect.push)
    if effect.save and effect.damage:
        words = effect.damage
    if status := effect.status:
        words = " and ".join((status.name, *status.also))
        if status.duration:
            words += f" {_duration_phrase(status.duration)}"
        words += " save ends" * status.save_ends
        words += f" escape DC {status.escape_dc}" * bool(status.escape_dc)
    return f"{save_phrase(effect.save)} or {words}" if words and effect.save else words
