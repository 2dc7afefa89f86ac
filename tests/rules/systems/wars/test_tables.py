import os
import re
from pathlib import Path

import pytest

from rules.systems.wars.tables import HOUSE_FIGURES, KINDS

SHARED = os.environ.get("GRIDMARSHAL_SHARED")
ENTRY = re.compile(
    r"Name: (.+)\n.*\n- Attack: (\S+), Defense: (\d+), Speed: ?(\d+|-).*Points: ?(\d+)\n(.+)"
)


def test_every_kind_has_the_price_in_the_manual():
    text = (Path(__file__).parents[4] / "docs/wars.md").read_text(encoding="utf-8")
    text = text[text.index("## Units") : text.index("## Hidden units")]
    rows = re.findall(r"^\| `([a-z-]+)` \| ([\d,]+) \|", text, re.MULTILINE)
    prices = {kind: int(price.replace(",", "")) for kind, price in rows if kind in KINDS}
    assert prices == HOUSE_FIGURES.cost


@pytest.mark.skipif(not SHARED, reason="needs the rule text")
def test_every_kind_has_the_numbers_that_the_rule_text_prints():
    text = (Path(SHARED) / "rules/sources/004_5582d21ba1345d9b.txt").read_text(encoding="utf-8")
    printed = {
        name.lower().replace(" ", "-"): (
            *(None if number == "-" else int(number) for number in numbers),
            "Bulky" in special,
        )
        for name, *numbers, special in ENTRY.findall(text)
    }
    assert printed == {
        kind: (row.attack, row.defense, row.speed or None, row.hp, "bulky" in row.abilities)
        for kind, row in KINDS.items()
    }
