"""The first round on the skirmish page plays as it is written."""

import re
from pathlib import Path

from tests.bot.desk import Desk
from tests.plays import parse_script

PAGE = Path(__file__).parents[2] / "docs" / "skirmish.md"


def test_the_first_round_plays_as_written(tmp_path):
    block = re.search(r"```text\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    script = tmp_path / "round.txt"
    script.write_text(block[1], encoding="utf-8")
    desk = Desk(f"sqlite:///{tmp_path / 'game.db'}")
    try:
        for line, faces, expected in parse_script(script):
            told = " ".join(desk.do(line, *faces).channel.split())
            record = desk.record
            # The page gives every die, so a reader sees the same results.
            assert len(desk.service.store.encounters.entry(record.id, record.head).dice) == len(
                faces
            ), line
            for words in expected:
                assert words in told, line
        assert desk.view().round == 2
    finally:
        desk.close()
