"""The settings that name the database and share it out."""

import re
from pathlib import Path

import pytest

from bot.settings import Settings, load_settings
from rules.refusals import Unreadable

EXAMPLE = Path(__file__).parents[3] / "config.example.toml"


def test_the_example_shows_every_setting_at_its_default():
    shown = re.findall(r"^(?:# )?(\w+) = ", EXAMPLE.read_text(), re.MULTILINE)
    assert set(shown) == set(Settings.model_fields)
    assert load_settings(EXAMPLE) == Settings()


@pytest.mark.parametrize("shards", ["0,1", "[2]", "[]", "[0, 0]"])
def test_shards_that_make_no_sense_are_refused_in_one_line(monkeypatch, shards):
    monkeypatch.setenv("GRIDMARSHAL_SHARD_COUNT", "2")
    monkeypatch.setenv("GRIDMARSHAL_SHARD_IDS", shards)
    with pytest.raises(Unreadable, match="Setting shard_ids"):
        load_settings(EXAMPLE)


@pytest.mark.parametrize("line", ['tokne = "hunter2"', "token = hunter2", 'token = ["hunter2"]'])
def test_a_faulty_file_does_not_get_its_token_printed(tmp_path, line):
    (tmp_path / "config.toml").write_text(line)
    with pytest.raises(Unreadable) as refusal:
        load_settings(tmp_path / "config.toml")
    assert "hunter2" not in str(refusal.value)


def test_a_bad_setting_is_explained_in_plain_words(monkeypatch):
    monkeypatch.setenv("GRIDMARSHAL_WORKERS", "many")
    with pytest.raises(Unreadable, match=r"^Setting workers: write a whole number\.$"):
        load_settings(EXAMPLE)
