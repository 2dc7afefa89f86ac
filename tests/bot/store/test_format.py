"""What is on disk, and what happens when it is not ours to read."""

import json
import zlib

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from bot.store.database import Database, NewerDatabase
from bot.store.schema import blobs, journal, metadata
from bot.store.snapshots import pack, unpack
from rules.refusals import Unreadable
from tests.bot.store.contents import rows_of

WALLS = [f"{a}{row}-{b}{row}" for a, b in ("BC", "DE", "FG", "HI") for row in range(2, 40)]
MAZE = f"""
system = "d20"
map = {{ size = "12x40", walls = {json.dumps(WALLS)}, doors = ["A2-B2"] }}
pieces = [{{ name = "Aria", side = "heroes", at = "A1" }}]
"""


def test_the_migrations_build_the_schema(desk):
    with desk.service.store.database.snapshot() as connection:
        context = MigrationContext.configure(connection, opts={"compare_type": True})
        assert compare_metadata(context, metadata) == []


def test_a_newer_database_is_refused_untouched(desk):
    desk.start("bridge")
    database = desk.service.store.database
    with database.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    before = rows_of(database)
    with pytest.raises(NewerDatabase):
        Database(desk.url)
    assert rows_of(database) == before
    assert database.value(sa.text("SELECT version_num FROM alembic_version")) == "9999"


@pytest.mark.parametrize("newer", [{"format": 3}, {"system": "sixth"}])
def test_a_newer_state_is_refused_untouched(desk, newer):
    desk.start("bridge")
    database = desk.service.store.database
    saved = json.loads(zlib.decompress(pack(desk.state)[0]))
    saved["state"] |= newer
    with database.writing() as connection:
        connection.execute(journal.update().values(state=zlib.compress(json.dumps(saved).encode())))
    before = rows_of(database)
    for line in ("@alice move D4", "status", "encounter end", "encounter start"):
        assert "newer Gridmarshal" in desk.refused(line)
    assert rows_of(database) == before


def test_a_big_set_of_walls_is_stored_once_whatever_its_doors_do(desk):
    desk.start(MAZE)
    for line in ("door", "move A2", "door"):
        desk.do(line)
    database = desk.service.store.database
    assert len(database.rows(blobs.select())) == 1
    for row in database.rows(journal.select()):
        assert len(json.loads(zlib.decompress(row.state))["state"]["board"]["walls"]) == 1
    assert len(desk.state.board.walls) == len(WALLS) + 1


def test_walls_and_doors_come_back_in_their_order(desk):
    desk.start(MAZE)
    state = desk.state
    *walls, door = state.board.walls
    state.board = state.board.changed(walls=(*walls[:7], door, *walls[7:]))
    snapshot, kept = pack(state)
    assert unpack(snapshot, kept.__getitem__).board.walls == state.board.walls


@pytest.mark.parametrize(
    "url", ["hunter2", "sqlite://", "mysql://me:hunter2@db/x", "postgresql://me:x@db:hunter2/x"]
)
def test_an_unusable_url_is_refused_without_being_repeated(url):
    with pytest.raises(Unreadable) as refusal:
        Database(url)
    assert "hunter2" not in str(refusal.value)


def test_a_new_sqlite_file_is_its_owners_alone(tmp_path):
    Database(f"sqlite:///{tmp_path}/new/games.db").close()
    assert (tmp_path / "new/games.db").stat().st_mode & 0o077 == 0
