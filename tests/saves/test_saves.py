"""Each save is a script from `tests/plays`, stopped part of the way, and here played to its end."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from rules.systems import SYSTEM_IDS
from tests.bot.desk import Desk
from tests.plays import read_script

# A name is the script's, then how many of its commands have been played.
SAVES = sorted(Path(__file__).parent.glob("*.sql"))


@pytest.fixture
def opened(tmp_path):
    desks = []

    def open_save(save):
        file = tmp_path / f"{save.stem}.db"
        with closing(sqlite3.connect(file)) as connection:
            connection.executescript(save.read_text(encoding="utf-8"))
        desks.append(Desk(f"sqlite:///{file}"))
        return desks[-1]

    yield open_save
    for desk in desks:
        desk.close()


@pytest.mark.parametrize("save", SAVES, ids=lambda save: save.stem)
def test_a_frozen_save_opens_whole_and_plays_on(opened, save):
    desk = opened(save)
    script, played = save.stem.rsplit("-", 1)
    for line, faces, expected in read_script(script)[int(played) :]:
        told = " ".join(desk.do(line, *faces).channel.replace(" against ", " ").split())
        assert all(words.replace(" against ", " ") in told for words in expected), line
    assert desk.state.outcome
    desk.do("gm rewind 2")
    assert (desk.view().round, desk.state.outcome) == (1, None)


def test_there_is_a_save_for_each_system_and_one_in_mid_question(opened):
    states = [opened(save).state for save in SAVES]
    assert {state.system for state in states} == set(SYSTEM_IDS)
    assert any(state.waiting for state in states)
