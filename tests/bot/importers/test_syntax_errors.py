"""A file that cannot be parsed is refused with the place and a cause, in our own words."""

import pytest

from bot.importers.sheets import read_sheet
from bot.importers.text import read_json, toml_tables
from rules.refusals import Refusal


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a = 1\nname = Orc", "at line 2, column 8: a value is missing, or is text that needs"),
        ("max hp = 1", "at line 1, column 5: a key needs ="),
        ("a = 1\na = 2\n", "given twice"),
        ("[a]\n[a]\n", "given twice"),
        ('a = "x\nb = 1', "no closing quote"),
        ("a = 'x", "at its end: a text has no closing quote"),
        ("a = [1 2]", "missing a comma"),
        ("a = {b = 1\n}", "closing }"),
        ("[map\n", "no closing bracket"),
        ("a = 1d8", "something extra"),
        ('a = "C:\\maps"', "backslash"),
        ("a = " + "9" * 5000, ": a number has over 20 digits."),
    ],
    ids=range(12),
)
def test_toml(text, words):
    with pytest.raises(Refusal, match=r"^That is not valid TOML") as caught:
        toml_tables(text)
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"a": 1\n "b": 2}', "at line 2, column 2: a comma or a closing bracket is missing."),
        ("{a: 1}", "double quotes"),
        ('{"a": [1,', "cut short"),
        ('{"a": "x', "no closing quote"),
        ('{"a": "\\m"}', "backslash"),
        ("[" + "9" * 5000 + "]", ": a number has over 20 digits."),
    ],
    ids=range(6),
)
def test_json(text, words):
    with pytest.raises(Refusal, match=r"^That file is not valid JSON") as caught:
        read_json(text.encode())
    assert words in str(caught.value)


def test_csv():
    with pytest.raises(Refusal, match=r"^Line 2 has a cell that is too long"):
        read_sheet("name\n" + "x" * 200_000, len)
