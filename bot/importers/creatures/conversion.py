"""Making a system's sheet of an imported creature, and telling the sender how that went."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from bot.importers.creatures.reading import Creature, Reading
from rules.refusals import Unreadable
from rules.ruleset import AnyRuleset
from rules.scenario.loading import within
from rules.scenario.roster import PARTY, make_piece
from rules.state.entries import LineModel
from rules.state.pieces import Piece
from rules.state.stat_block import ABILITIES, StatBlock
from rules.state.stats import shown
from rules.units import Units
from rules.words import clipped, fold

LONGEST_NAME = 32
LONGEST_LIST = 1500
LENGTHS = ("speed", "fly", "reach", "range", "long_range")
FEET, METRES = ("ft", "foot", "feet"), ("m", "metre", "metres", "meter", "meters")
# The game's own conversion, not the exact one.
METRIC = Units("m", 1.5)
# The headline gives these.
HEADLINED = ("level", "cr", "type", "size", "ac", "hp", "speed", "fly")


class Converted(NamedTuple):
    """`piece` is made of `fields`, which shows that they are valid."""

    reading: Reading
    piece: Piece
    fields: dict[str, Any]
    left_out: list[str]
    notes: list[str]


def read_creature(creature: Creature) -> Reading:
    with within(clipped(creature.name, 60) or "The creature with no name"):
        return creature.read()


def convert(system: AnyRuleset, reading: Reading, name: str = "", unit: str = "ft") -> Converted:
    """`unit` is what the table measures in."""
    block = reading.block
    fields, left_out, notes = system.convert_stat_block(block)
    if fold(unit) in METRES:
        fields = _in_metres(fields)
        notes = [*notes, "This table is metric, so each 5 ft of speed and range became 1.5 m."]
    elif fold(unit) not in FEET:
        notes = [
            *notes,
            f"Its lengths are in feet, but this table measures in {unit}. Correct them.",
        ]
    if not (name := clipped(name or block.name, LONGEST_NAME)):
        raise Unreadable("The creature in that file has no name. Give it one, and send it again.")
    piece = make_piece(system, name, {"side": PARTY, **fields})
    figures = {"AC": block.ac, "hit points": block.hp, "speed": block.speeds or None}
    figures |= {a.upper(): block.scores.get(a) for a in ABILITIES if a in type(piece).model_fields}
    if missing := [figure for figure, value in figures.items() if value is None]:
        notes = [f"Not in the file, so left at the default: {', '.join(missing)}.", *notes]
    return Converted(reading, piece, fields, reading.left_out + left_out, reading.notes + notes)


def _in_metres(fields: dict[str, Any]) -> dict[str, Any]:
    lengths = {k: METRIC.from_feet(v) for k, v in fields.items() if k in LENGTHS and v}
    attacks = [_in_metres(attack) for attack in fields.get("attacks", ())]
    return fields | lengths | ({"attacks": attacks} if attacks else {})


def headline(block: StatBlock) -> str:
    """Like `level 5 fighter, AC 18, 44 hit points, speed 30 ft`."""
    classes = " / ".join(f"{name} {level}" for name, level in block.classes.items())
    parts = [
        classes or (block.level and f"level {block.level}"),
        " ".join(filter(None, (block.size, block.type))),
        block.challenge and f"CR {block.challenge}",
        block.ac is not None and f"AC {block.ac}",
        block.hp is not None and f"{block.hp} hit points",
        "walk" in block.speeds and f"speed {block.speeds['walk']} ft",
        "fly" in block.speeds and f"fly {block.speeds['fly']} ft",
    ]
    return clipped(", ".join(str(part) for part in parts if part), 300)


def sheet_lines(converted: Converted) -> Iterator[str]:
    """What the piece has, beyond its headline."""
    values = {f: getattr(converted.piece, f) for f in converted.fields if f not in HEADLINED}
    if scores := [f"{a.upper()} {values.pop(a)}" for a in ABILITIES if a in values]:
        yield ", ".join(scores)
    single = {field: v for field, v in values.items() if not isinstance(v, list | dict)}
    if single:
        words = ", ".join(f"{_label(field)} {shown(value)}" for field, value in single.items())
        yield words[0].upper() + words[1:]
    for field, value in values.items():
        if isinstance(value, dict):
            yield _list(field.capitalize(), [f"{key} {bonus:+}" for key, bonus in value.items()])
        elif field == "attacks":
            yield from (clipped(attack.line(), 200) for attack in value)
        elif isinstance(value, list) and field != "notes":
            yield _list(_label(field).capitalize(), [_entry_name(entry) for entry in value])


def remarks(converted: Converted) -> Iterator[str]:
    """What was worked out, assumed or left out."""
    if derived := converted.reading.derived:
        yield _list("Worked out, since the file has no totals for them", derived) + "."
    yield from (clipped(note, LONGEST_LIST) for note in dict.fromkeys(converted.notes))
    if converted.left_out:
        yield _list("Left out", list(dict.fromkeys(converted.left_out)), "; ") + "."


def _label(field: str) -> str:
    return field.replace("_", " ").replace(" dc", " DC")


def _entry_name(entry: object) -> str:
    return getattr(entry, "name", None) or (
        entry.line() if isinstance(entry, LineModel) else str(entry)
    )


def _list(title: str, items: list[str], between: str = ", ") -> str:
    return clipped(f"{title}: {between.join(items)}", LONGEST_LIST)
