"""No refusal of a bad value is in pydantic's or Python's words."""

import datetime
import re
from typing import get_args, get_origin

import pytest
from pydantic import BaseModel
from pydantic_core.core_schema import ErrorType

from rules.geometry.board import Patch
from rules.refusals import Refusal
from rules.scenario.loading import MapTable, Scenario, load_scenario
from rules.scenario.roster import make_piece, settable
from rules.state.reasons import reason
from rules.systems import SYSTEM_IDS, system_named

FOREIGN = re.compile(
    r"valid (integer|number|string|list|boolean|dict|tuple)|Input should|[Ii]t should|dictionary"
    r"|instance of|pattern|Value error|validation|Field required|Extra inputs|unable to|literal"
    r"|\b(None|True|False|NoneType|int|str|float|bool|dict|tuple|datetime)\b|Error\b"
    r"|\b[A-Z][a-z]+[A-Z][a-z]+|\b(Attack|Fighter|Figure|Patch|Cell)\(|[\[{]'|\[\d+, "
    r"|<class|\{\w*\}"
)
BAD = [
    *("lots", "", " ", "x" * 300, "1.5", "-7", "1e999", "nan", "9" * 5000, "1d", "²", "a:b, c"),
    *(-(10**6), 10**30, 1.5, float("inf"), float("nan"), True, False, datetime.date(2020, 1, 2)),
    *([], [1, 2], ["lots"], [["x"]], [{}], [{"zz": 1}], [True], ["a"] * 300),
    *({}, {"zz": 1}, {"zz": "lots"}, {"name": ["x"]}, {"": {}}),
]


def inner_models(annotation):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for part in get_args(annotation):
        yield from inner_models(part)


def bad_values(model, field, seen=None):
    """Each bad value, and for a field that holds tables, each in each of their fields.

    Tables can hold themselves, so each kind is tried once, and a deep one only in its own place.
    """
    yield from BAD
    deep, seen = seen is not None, set() if seen is None else seen
    annotation = model.model_fields[field].annotation
    for inner in inner_models(annotation):
        if inner in seen:
            continue
        seen.add(inner)
        for name in inner.model_fields:
            for value in bad_values(inner, name, seen):
                table = ({"name": "It"} if "name" in inner.model_fields else {}) | {name: value}
                if deep:
                    yield [table] if get_origin(annotation) in (list, tuple) else table
                else:
                    yield from (table, [table], {"infantry": table})


def scenarios(system):
    for field in system.options_type.model_fields:
        yield from ({"options": {field: v}} for v in bad_values(system.options_type, field))
    for field in system.scenario_keys:
        yield from ({field: value} for value in bad_values(system.state_type, field))
    for value in BAD:
        yield from ({field: value} for field in Scenario.model_fields)
        yield from ({"map": {field: value}} for field in MapTable.model_fields)
        for field in Patch.model_fields:
            yield {"map": {"terrain": [{"cells": "A1", field: value}]}}
        for field in ("name", "at", "owner"):
            yield {"pieces": [{"name": "Orc", "at": "A1", field: value}]}
        for field in ("name", "cells", "damage", "condition", "rounds", "hidden", "difficult"):
            yield {"zones": [{"name": "Pit", "cells": "A1", field: value}]}


def refusal_of(function, *arguments, **options):
    try:
        function(*arguments, **options)
    except Refusal as refusal:
        return str(refusal)
    return ""


@pytest.mark.parametrize("system", [*map(system_named, SYSTEM_IDS)], ids=SYSTEM_IDS)
def test_bad_values_in_every_field_are_refused_in_plain_words(system):
    refusals = {
        refusal_of(make_piece, system, "Orc", {"side": "foes", field: value})
        for field in settable(system)
        for value in bad_values(system.piece_type, field)
    }
    refusals |= {refusal_of(load_scenario, system, t, seated=True) for t in scenarios(system)}
    assert len(refusals) > 300
    # In fifth edition, `str` and `int` are abilities.
    refusals = {re.sub(r"^Orc: (str|int) |str, dex, con, int", "", text) for text in refusals}
    assert [text for text in sorted(refusals) if FOREIGN.search(text) or len(text) > 500] == []


@pytest.mark.parametrize("kind", get_args(ErrorType))
def test_every_type_of_error_has_plain_words(kind):
    limits = dict.fromkeys(("gt", "ge", "lt", "le", "multiple_of", "min_length", "max_length"), 3)
    context = limits | {"error": "it is odd", "expected": "'a' or 'b'"}
    words = reason({"type": kind, "loc": (), "msg": "Input should", "input": 1, "ctx": context})
    assert words
    assert not FOREIGN.search(words)


@pytest.mark.parametrize(
    ("system", "fields", "words"),
    [
        ("d20", {"melee": "lots"}, "Orc: melee cannot be “lots”: write a whole number."),
        ("d20", {"melee": 100}, "Orc: melee cannot be “100”: the highest allowed is 99."),
        ("d20", {"speed": [1]}, "Orc: speed cannot be a list: write a whole number."),
        ("d20", {"size": "big"}, "choose tiny, small, medium, large, huge or gargantuan."),
        ("d20", {"side": "x" * 33}, "the most characters allowed is 32."),
        ("freeform", {"speed": "fast"}, "Orc: speed cannot be “fast”: write a number."),
        ("freeform", {"attacks": [{"roll": "1d20"}]}, "Orc: attacks.1.name is missing."),
    ],
)
def test_a_refusal_names_the_field_the_value_and_what_would_do(system, fields, words):
    assert words in refusal_of(make_piece, system_named(system), "Orc", {"side": "foes", **fields})
