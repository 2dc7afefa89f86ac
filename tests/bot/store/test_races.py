"""Many writers at once. Each has its own connections, as separate processes would."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier

import pytest

from bot.store.encounters import Change, Conflict
from bot.store.library import Shelf
from tests.bot.desk import START, Desk
from tests.bot.store.contents import recount

WRITERS = 6


def at_once(url, work):
    gate = Barrier(WRITERS, timeout=60)

    def writer(number):
        with closing(Desk(url)) as desk:
            gate.wait()
            return work(desk, number)

    with ThreadPoolExecutor(WRITERS) as pool:
        return list(pool.map(writer, range(WRITERS)))


def error_of(desk, seat, line, **more):
    return desk.service.handle(desk.request(seat, line, **more)).error


def test_of_several_starts_in_one_channel_one_wins(database_url):
    errors = at_once(database_url, lambda desk, n: error_of(desk, f"gm{n}", "encounter start"))
    assert errors.count(None) == 1
    assert all("already has an encounter" in error for error in filter(None, errors))


def test_rolls_at_once_are_all_logged_and_share_no_die(desk):
    desk.start("bridge")
    before = desk.record
    errors = at_once(desk.url, lambda desk, n: error_of(desk, f"guest{n}", "roll 1d20"))
    assert errors == [None] * WRITERS
    entries = list(desk.service.store.encounters.entries(before.id, before.head))
    assert len({entry.seat for entry in entries}) == WRITERS
    assert len({die for entry in entries for die in entry.dice}) == WRITERS
    assert [post.lines[0].text for post in desk.drain()] == [e.events[0].text for e in entries]


def test_a_turn_ended_by_several_at_once_ends_once(desk):
    desk.start("bridge")
    assert at_once(desk.url, lambda desk, _: error_of(desk, "alice", "end")).count(None) == 1
    assert desk.active == ["Goblin1"]


def test_an_interaction_that_arrives_many_times_is_carried_out_once(desk):
    desk.start("bridge")
    errors = at_once(desk.url, lambda desk, _: error_of(desk, "bob", "roll 1d6", interaction="7"))
    assert errors.count(None) == len(desk.drain()) == 1
    desk.restart()
    assert "already been carried out" in desk.refused("@bob roll 1d6", interaction="7")


def test_a_write_from_a_stale_read_leaves_nothing_behind(desk):
    desk.start("bridge")
    stale, store = desk.record, desk.service.store
    desk.do("@alice move D4")
    used = store.quota.bytes_used(0)
    with pytest.raises(Conflict):
        store.encounters.commit(Change(stale, posts=["{}"], blobs={"picture": b"x"}))
    assert (desk.drain(), store.quota.bytes_used(0)) == ([], used)


def test_a_deadline_fired_by_several_at_once_passes_one_turn(desk):
    desk.start("bridge")
    desk.do("gm option turn_deadline 24h")

    def tick(other, _):
        other.now = START + 25 * 3600
        other.service.tick(other.channel)

    at_once(desk.url, tick)
    assert sum("out of time" in line.text for post in desk.drain() for line in post.lines) == 1


def test_a_post_is_claimed_once_and_holds_back_those_after_it(desk):
    desk.service.store.outbox.add("1", 0, ["first", "second"])
    claims = at_once(desk.url, lambda desk, _: desk.service.store.outbox.claim("1", START))
    assert [claim.post for claim in claims if claim] == ["first"]


def test_a_new_memo_or_character_written_by_several_at_once_is_kept_once(desk):
    shelf = Shelf(0, "alice", "d20")

    def write(other, number):
        for round_ in range(10):
            other.service.store.database.remember(f"fact {round_}", str(number))
            other.service.store.library.keep(shelf, f"Zed{round_}", bytes([number]))

    at_once(desk.url, write)
    assert len(desk.service.store.library.names(shelf)) == 10
    assert desk.service.store.quota.bytes_used(0) == recount(desk.service.store.database)
