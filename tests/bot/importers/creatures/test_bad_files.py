"""A bad file is refused with its cause, and never crashes a reader."""

import json
import random
import zlib
from contextlib import suppress

import pytest

from bot.importers.creatures.conversion import convert, remarks, sheet_lines
from bot.importers.creatures.importer import creatures_in
from bot.importers.creatures.kept_sheet import kept_sheet
from rules.refusals import Refusal
from rules.systems import SYSTEM_IDS, system_named
from tests.bot.importers.creatures import samples
from tests.bot.importers.creatures.samples import BEYOND, as_bytes, pdf

ODD_VALUES = [None, "", "x", -1, 0, 10**30, 1.5, True, [], [[]], {}, {"a": 1}, "\ud800", "1/0", "@"]
ODD_TEXTS = ["", "\n", "(", ")", ".", "**", "0", "99999", "-", "STR", "AC 1\nHP 1\n", "²", "d", "+"]


def _bomb():
    packed = zlib.compress(bytes(20_000_000))
    head = b"%PDF-1.5\n1 0 obj\n<< /Type /XRef /Size 2 /W [1 2 1] /Filter /FlateDecode /Length "
    return head + b"%d >>\nstream\n%b\nendstream\nendobj\nstartxref\n9\n%%%%EOF" % (
        len(packed),
        packed,
    )


BAD = {
    "encrypted": lambda: pdf(BEYOND, password="secret"),
    "scanned, flattened": lambda: pdf({}),
    "damaged": lambda: pdf(BEYOND)[:900],
    "unpacks to far more": _bomb,
    "over 50 pages": lambda: pdf(BEYOND, pages=51),
    "no AC or hit points": lambda: pdf({"Taxpayer": "Ann"}),
    "limit is 20 MB": lambda: b"%PDF-1.4" + bytes(21 * 2**20),
    "limit is 10 MB": lambda: b'{"a"' + bytes(11 * 2**20),
    "limit is 2 MB": lambda: b"a" * 3 * 2**20,
    "too deeply": lambda: '{"a":' * 50_000,
    "not valid JSON": lambda: json.dumps(samples.CUBE)[:-9],
    "no character or monster": lambda: {"walls": []},
    "a picture": lambda: b"\x89PNG\r\n",
    "a zip file": lambda: b"PK\x03\x04",
    "not UTF-8": lambda: samples.OLD_LAYOUT.encode("utf-16"),
    "no stat block": lambda: "Dear diary",
    "for “pf2e”": lambda: samples.WREN | {"_stats": {"systemId": "pf2e"}},
    "a “vehicle”": lambda: samples.WREN | {"type": "vehicle"},
    "HP.Value should be a number": lambda: samples.TRACKED | {"HP": {"Value": "many"}},
    "hp cannot be": lambda: samples.TRACKED | {"HP": {"Value": 50_000}},
}


@pytest.mark.parametrize("cause", BAD)
def test_it_is_refused_with_its_cause_and_nothing_is_kept(desk, cause):
    desk.files["bad"] = as_bytes(BAD[cause]())
    assert cause in desk.send("character file:bad").reply.error
    assert "none yet" in desk.do("character system:freeform").private


def _damaged(value, dice):
    if not isinstance(value, dict | list) or not value or dice.random() < 0.1:
        return dice.choice(ODD_VALUES)
    copy, key = (
        value.copy(),
        dice.choice(list(value if isinstance(value, dict) else range(len(value)))),
    )
    copy[key] = _damaged(value[key], dice)
    return copy


def _mangled(text, dice):
    start = dice.randrange(len(text) + 1)
    return text[:start] + dice.choice(ODD_TEXTS) + text[start + dice.choice((0, 1, 5, 40)) :]


def fuzzed(dice):
    for sample in (samples.WREN, samples.WREN | {"type": "npc"}, samples.CUBE, samples.TRACKED):
        yield json.dumps(_damaged(sample, dice)).encode()
    for text in (samples.OLD_LAYOUT, samples.NEW_LAYOUT):
        yield _mangled(_mangled(text, dice), dice).encode()
    yield pdf({k: _mangled(v, dice) if dice.random() < 0.1 else v for k, v in BEYOND.items()})
    yield _mangled(pdf(BEYOND).decode("latin-1"), dice).encode("latin-1")


def import_everywhere(data):
    for system in map(system_named, SYSTEM_IDS):
        with suppress(Refusal):
            for creature in creatures_in(data) if system.reads_stat_blocks else ():
                converted = convert(system, creature.read())
                kept = kept_sheet(system, converted)
                yield "\n".join(
                    [*sheet_lines(converted), *remarks(converted), *kept.values()]
                ).encode()


def test_damaged_files_are_read_or_refused():
    dice = random.Random(1)
    files = [data for _ in range(12) for data in fuzzed(dice)]
    assert sum(bool(list(import_everywhere(data))) for data in files) > len(files) / 3
