"""Everything that a server stores is counted, and a full server loses nothing."""

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from bot.store import encounters as encounter_store
from bot.store.database import address_of
from bot.store.quota import ROW_BYTES, add_to_server
from bot.store.schema import journal
from bot.store.store import Store
from rules.caching import MEGABYTE
from tests.bot.importers.samples import picture
from tests.bot.store.contents import recount
from tests.bot.store.test_format import MAZE

QUOTA, MARGIN = 200 * MEGABYTE, 20 * MEGABYTE


def used(desk, guild=0):
    return desk.service.store.quota.bytes_used(guild)


def fill_to(desk, size):
    """As if the server's other channels held the rest."""
    more = size - used(desk)
    with desk.service.store.database.writing() as connection:
        add_to_server(connection, 0, more)


def states_stored(desk):
    return sum(bool(row.state) for row in desk.service.store.database.rows(journal.select()))


def test_the_total_is_right_after_every_kind_of_write_and_deletion(desk):
    desk.files |= {"face.png": picture(), "maze": MAZE.encode()}
    for line in (
        *("encounter start bridge", "encounter begin", "@alice roll 1d6 für Ægir"),
        *("@alice token face.png", "@alice character Zed stats:melee:3", "@alice queue end"),
        *("@alice character Zed stats:melee:12", "gm save one", "gm save two", "gm save two"),
        *("gm save one remove:true", "@alice forget-me confirm:true", "encounter end"),
        *("encounter start file:maze", "encounter forget earlier:true", "encounter end"),
        *("gm save two remove:true", "encounter forget"),
    ):
        desk.do(line)
        assert used(desk) == recount(desk.service.store.database), line
    assert used(desk) == 0


def test_each_server_has_its_own_total_and_waiting_posts_count(desk):
    desk.do("encounter start bridge", guild=5)
    assert (used(desk), used(desk, 5)) == (0, recount(desk.service.store.database))
    desk.service.store.outbox.add("2", 0, ["12345"])
    assert used(desk) == 5


def test_the_migration_counts_what_the_first_tables_held(database_url):
    engine = sa.create_engine(address_of(database_url), poolclass=sa.NullPool)
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "bot.store:migrations")
        command.upgrade(config, "0001")
        for insert in (
            "encounters VALUES ('e', '1', 1, 7, 1, 2, 'seed', 0, '{}', NULL)",
            "journal VALUES ('e', 1, NULL, NULL, 'é', :data), ('e', 2, NULL, NULL, 'abc', :data)",
            "blobs VALUES ('e', 'hash', 4, :data)",
            "library VALUES (7, 'a', 'k', 'n', 4, :data), (8, 'a', 'k', 'n', 4, :data)",
        ):
            connection.execute(sa.text(f"INSERT INTO {insert}"), {"data": b"data"})
    store = Store(database_url)
    item, encounter = ROW_BYTES + 4, 4 * ROW_BYTES + 2 + (2 + 4) + (3 + 4) + 4
    assert [store.quota.bytes_used(guild) for guild in (7, 8, 9)] == [encounter + item, item, 0]
    store.erasure.forget_channel("1")
    assert store.quota.bytes_used(7) == item
    store.database.close()


def test_an_entry_that_changes_nothing_stores_no_state(desk):
    desk.start("bridge")
    state, stored = desk.state, states_stored(desk)
    for line in ("@alice roll 1d6", "encounter pause", "encounter resume", "gm cogm bob"):
        desk.do(line)
    desk.restart()
    assert (states_stored(desk), desk.state) == (stored, state)
    note = desk.record.head
    desk.do("@alice move D4")
    desk.do(f"gm rewind {note}")
    assert desk.state == state
    assert "alice rolls" in desk.do("log last:20").private


def test_standing_orders_outlast_the_notes_after_them(desk):
    desk.start("bridge")
    desk.do("@alice orders never")
    orders = desk.state.pieces["Aria"].orders
    desk.do("@alice roll 1d6")
    assert desk.state.pieces["Aria"].orders == orders == {"all": "never"}


def test_status_shows_the_gm_and_managers_how_much_is_used(desk):
    desk.start("bridge")
    fill_to(desk, 12 * MEGABYTE + MEGABYTE // 2)
    assert "This server stores 12.5 MB of its 200 MB." in desk.do("status").private
    assert "12.5 MB" in desk.do("@bob status", manages_server=True).private
    assert "MB" not in desk.do("@alice status").private
    fill_to(desk, QUOTA + 5 * MEGABYTE)
    assert "Running fights can store 15 MB more" in desk.do("status").private


def test_at_the_quota_nothing_new_is_taken_but_the_fight_goes_on(desk):
    desk.start("bridge")
    desk.files["face.png"] = picture()
    fill_to(desk, QUOTA)
    # The files named here do not exist, so they are refused before they are read.
    uploads = ("gm map file:absent", "gm roster file:absent", "@alice token face.png")
    for line in (*uploads, "gm save mine", "@alice character Zed stats:melee:3"):
        refusal = desk.refused(line)
        assert all(words in refusal for words in ("200 MB", "20 MB", "/encounter forget")), line
    assert "Aria moves" in desk.do("@alice move D4").channel
    desk.channel = "2"
    assert "/encounter forget" in desk.send("encounter start file:absent").reply.error


def test_a_new_encounter_must_fit_in_what_is_left(desk):
    fill_to(desk, QUOTA - 100)
    assert "no room" in desk.send("encounter start bridge").reply.error
    assert (desk.record, used(desk)) == (None, QUOTA - 100)


def test_past_the_margin_a_fight_waits_unharmed_until_there_is_room(desk):
    desk.start("taproom")
    desk.do("encounter end")
    desk.start("bridge")
    state = desk.state
    fill_to(desk, QUOTA + MARGIN)
    for line in ("@alice move D4", "@alice roll 1d20", "@alice queue end"):
        assert "Nothing is lost" in desk.refused(line)
    assert (desk.state, used(desk)) == (state, QUOTA + MARGIN)
    desk.do("encounter forget earlier:true")
    assert "Aria moves" in desk.do("@alice move D4").channel


def test_past_the_margin_a_manager_can_still_take_over_export_end_and_forget(desk):
    desk.start("river-crossing")
    fill_to(desk, 2 * QUOTA)
    assert "taken over" in desk.do("@boss encounter takeover", manages_server=True).channel
    head, exported = desk.record.head, desk.do("@boss encounter export")
    assert "looked at" in exported.channel
    assert (desk.record.head, "encounter.json" in exported.reply.files) == (head, True)
    desk.do("@boss encounter end")
    desk.do("@boss encounter forget")
    assert desk.record is None


def test_past_the_margin_the_clock_runs_down_and_stops(desk):
    desk.start("bridge")
    desk.do("gm assign Goblin1,Goblin2,Ogre bob")
    desk.do("gm option turn_deadline 1h")
    fill_to(desk, 2 * QUOTA)
    assert "out of time" in desk.wait("30d").channel
    assert desk.service.store.encounters.next_wake("1") is None


def test_one_request_cannot_write_without_bound(desk, monkeypatch):
    desk.start("bridge")
    monkeypatch.setattr(encounter_store, "LARGEST_WRITE", 10_000)
    assert "fewer commands" in desk.refused("; ".join(["end"] * 60))
    desk.do("end")


@pytest.fixture
def two_encounters(desk):
    """The first is the GM's, and the second a passer-by's. Both have ended."""
    desk.start("bridge")
    desk.do("encounter end")
    desk.do("@eve encounter start")
    desk.do("@eve encounter end")
    return desk


def gms_left(desk):
    return [record.seating.gms for record in desk.service.store.encounters.in_channel("1")]


@pytest.mark.parametrize(
    ("who", "manages", "left"),
    [("eve", False, [["gm"]]), ("gm", False, [["eve"]]), ("bob", True, [])],
)
def test_forget_erases_only_the_senders_own_encounters(two_encounters, who, manages, left):
    two_encounters.do(f"@{who} encounter forget", manages_server=manages)
    assert gms_left(two_encounters) == left


def test_someone_who_ran_none_erases_none(two_encounters):
    two_encounters.do("@eve encounter forget")
    for who in ("eve", "alice"):
        assert "Only the GM" in two_encounters.refused(f"@{who} encounter forget")
    assert "encounter.json" in two_encounters.do("encounter export").reply.files
    two_encounters.start("taproom")


def test_a_forgotten_encounters_waiting_posts_go_and_anothers_stay(desk):
    for seat, line in (("gm", "encounter start bridge"), ("gm", "encounter end")):
        desk.service.handle(desk.request(seat, line))
    kept = desk.record.id
    for line in ("encounter start", "encounter end"):
        desk.service.handle(desk.request("eve", line))
    posts = desk.do("@eve encounter forget").posts
    assert [post.encounter for post in posts] == [kept, kept, None]
