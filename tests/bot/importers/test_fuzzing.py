"""Damaged files, and files at the limits: each is refused, or gives a game that can be played."""

import copy
import json
import os
import random
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest

from bot.importers.limits import DEEPEST
from bot.importers.pictures import ART_PIXELS, read_backdrop, read_portrait
from bot.importers.text import toml_tables
from rules.refusals import Refusal
from tests.bot.importers.samples import opened, picture
from tests.bot.importers.test_damage import ODD_VALUES, scratched

pytestmark = pytest.mark.filterwarnings("ignore:::PIL")
SCALE = 25 if os.environ.get("GRIDMARSHAL_SOAK") else 1
EXPORTS = sorted((Path(__file__).parents[2] / "saves").glob("*.json"))
AT_THE_LIMITS = ("x" * 4000, "Nobody", 10**19, -(10**19), 5000, [5000, 5000], {"k" * 200: "ask"})
KEYS = ("a", "b-1", '"."', "'#'", '"\\""', "''", '"=[,"')
VALUES = ("1.5", '"a.#"', "'\\'", '"""\n"".\\""""""', "'''.\n#''''", "[1.1, '.']", "{x.y = 1}")


def depth(value):
    inner = (
        value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
    )
    return 0 if inner is None else 1 + max(map(depth, inner), default=0)


def random_toml(chance):
    def key(number):
        parts = chance.choices(KEYS, k=chance.choice((0, 1, 3, DEEPEST - 2, DEEPEST + 2)))
        return chance.choice((".", " . ")).join([f"k{number}", *parts])

    forms = ("{} = {}", "{} = {} # '''" + "." * 30, "[{}]", "[[{}]]")
    lines = (chance.choice(forms).format(key(n), chance.choice(VALUES)) for n in range(3))
    return "\n".join(lines).encode()


def test_toml_is_read_as_tomllib_reads_it_unless_it_is_too_deep():
    chance, read = random.Random(0), 0
    for _ in range(600 * SCALE):
        data = random_toml(chance)
        text = (scratched(data, chance) if chance.random() < 0.5 else data).decode(errors="replace")
        expected = tables = None
        with suppress(tomllib.TOMLDecodeError):
            expected = tomllib.loads(text.replace("\r", "\n"))
        with suppress(Refusal):
            tables = toml_tables(text)
        assert tables == (expected if depth(expected) <= DEEPEST else None), text
        read += bool(tables)
    assert read > 30


@pytest.mark.parametrize("form", ["PNG", "JPEG", "WEBP", "GIF"])
def test_a_picture_with_a_damaged_header_is_refused_or_stored_small(form):
    chance, stored = random.Random(0), 0
    sample = picture(24, 16, form, progressive=True)
    for _ in range(100 * SCALE):
        data = bytearray(sample)
        for _ in range(chance.randint(1, 3)):
            data[chance.randrange(min(200, len(data)))] = chance.choice((0, 1, 0x10, 0x7F, 0xFF))
        with suppress(Refusal):
            assert max(opened(read_backdrop(bytes(data)).data).size) <= ART_PIXELS
            assert opened(read_portrait(bytes(data))).size == (256, 256)
            stored += 1
    assert stored


def leaves(tree, path=()):
    yield path
    if isinstance(tree, dict | list):
        for key, inner in tree.items() if isinstance(tree, dict) else enumerate(tree):
            yield from leaves(inner, (*path, key))


def damaged(save, chance):
    """Half of the damage goes to the turn and the unfinished work, which the sheets outnumber."""
    save, paths = copy.deepcopy(save), list(leaves(save["state"]))[1:]
    if chance.random() < 0.5:
        paths = [path for path in paths if path[0] not in ("pieces", "board", "options")]
    *outer, last = chance.choice(paths)
    branch = save["state"]
    for key in outer:
        branch = branch[key]
    branch[last] = chance.choice((*ODD_VALUES, *AT_THE_LIMITS, *save["state"]["pieces"]))
    return save, (*outer, last, branch[last])


@pytest.mark.parametrize("file", EXPORTS, ids=lambda file: file.stem)
def test_a_damaged_export_is_refused_or_can_be_seen_played_and_ended(desk, file):
    chance, started = random.Random(0), 0
    desk.files["it"] = file.read_bytes()
    desk.do("encounter start file:it")
    sound = json.loads(desk.do("encounter export").reply.files["encounter.json"])
    for number in range(40 * SCALE):
        save, damage = damaged(sound, chance)
        desk.channel, desk.files["it"] = f"fuzz {number}", json.dumps(save).encode()
        try:
            if not desk.send("encounter start file:it").reply.error:
                started += 1
                play_a_little(desk)
        except Exception as error:
            error.add_note(f"Damage: {damage!r:.200}")
            raise
    assert started


def play_a_little(desk):
    desk.do("status")
    desk.do("@alice status")
    for question in desk.state.waiting:
        desk.send(f'react "{question.options[0]}" piece:"{question.piece}"')
    for line in ("panel", "end"):
        desk.send(line)
    desk.do("encounter end")
