"""`gridmarshal backup` and `restore`. Under PostgreSQL, the same tests cross between the two."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from bot.store.schema import encounters, journal
from tests.bot.desk import Desk
from tests.bot.store.contents import rows_of


@pytest.fixture(autouse=True)
def no_config_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def other(tmp_path):
    with closing(Desk(f"sqlite:///{tmp_path / 'other.db'}")) as desk:
        yield desk


def gridmarshal(url, *arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), env={"GRIDMARSHAL_DATABASE": url})
    return result.exit_code, result.output


@pytest.mark.parametrize("direction", ["out", "in"])
def test_a_restored_game_is_the_same_and_goes_on(desk, other, tmp_path, direction):
    source, target = (desk, other) if direction == "out" else (other, desk)
    source.start("bridge")
    source.do("gm save mine")
    source.service.handle(source.request("alice", "move D4", interaction="7"))
    file = tmp_path / "backups" / "what now?.db"
    assert gridmarshal(source.url, "backup", file)[0] == 0
    written = file.read_bytes()
    assert gridmarshal(target.url, "restore", file)[0] == 0
    assert (list(file.parent.iterdir()), file.read_bytes()) == ([file], written)
    assert file.stat().st_mode & 0o077 == 0
    assert rows_of(target.service.store.database) == rows_of(source.service.store.database)
    heard = [side.do("@alice roll 10d20").channel for side in (source, target)]
    assert heard[0] == heard[1]
    assert heard[0].startswith("Aria moves")


def test_a_backup_taken_during_play_is_of_one_moment(desk, tmp_path):
    desk.start("bridge")
    stop, files = Event(), [tmp_path / f"{number}.db" for number in range(4)]

    def play():
        while not stop.is_set():
            desk.do("@bob roll 1d6")

    with ThreadPoolExecutor() as pool:
        playing = pool.submit(play)
        try:
            assert [gridmarshal(desk.url, "backup", file)[0] for file in files] == [0] * 4
        finally:
            stop.set()
        playing.result()
    for file in files:
        url = f"sqlite:///{file}.restored"
        assert gridmarshal(url, "restore", file)[0] == 0
        with closing(Desk(url)) as restored:
            database = restored.service.store.database
            (record,) = database.rows(encounters.select())
            assert len(database.rows(journal.select())) == record.head
            restored.do("@alice move D4")


def test_nothing_is_ever_overwritten(desk, tmp_path):
    desk.start("bridge")
    gridmarshal(desk.url, "backup", "copy.db")
    desk.do("@alice move D4")
    assert "already exists" in gridmarshal(desk.url, "backup", "copy.db")[1]
    assert "already has games" in gridmarshal(desk.url, "restore", "copy.db")[1]
    assert desk["Aria"].at == "D4"


@pytest.mark.parametrize("content", [b"", b"not a database at all, but long enough to be read"])
def test_a_file_that_is_no_backup_is_refused_untouched(desk, tmp_path, content):
    (tmp_path / "it").write_bytes(content)
    code, said = gridmarshal(desk.url, "restore", "it")
    assert (code, (tmp_path / "it").read_bytes()) == (1, content)
    assert "cannot be read as a backup" in said


def test_a_mistyped_database_is_not_backed_up_as_an_empty_one(tmp_path):
    assert "no database" in gridmarshal("sqlite:///mistyped.db", "backup", "copy.db")[1]
    assert list(tmp_path.iterdir()) == []
