"""The first round on each system's page plays as it is written."""

import re
from contextlib import closing
from pathlib import Path

import pytest

from rules.systems import SYSTEM_IDS
from tests.bot.desk import Desk
from tests.plays import parse_script

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("system", SYSTEM_IDS)
def test_the_first_round_plays_as_written(system, tmp_path):
    page = (DOCS / f"{system}.md").read_text(encoding="utf-8")
    first_section = page.split("\n## ")[1]
    assert first_section.startswith("A first round\n")
    script = tmp_path / "round.txt"
    script.write_text(
        re.search(r"```text\n(.*?)```", first_section, re.DOTALL)[1], encoding="utf-8"
    )
    with closing(Desk(f"sqlite:///{tmp_path / 'game.db'}")) as desk:
        head = 0
        for line, faces, expected in parse_script(script):
            told = " ".join(desk.do(line, *faces).channel.split())
            entries = desk.service.store.encounters.entries(desk.record.id, head)
            # The page gives every die, so a reader sees the same results.
            assert sum(len(entry.dice) for entry in entries) == len(faces), line
            head = desk.record.head
            for words in expected:
                assert words in told, line
        assert desk.view().round == 2
