"""Outages, and posts that wait."""

import pytest

HOUR = 3600
ON_SHARD_0, ON_SHARD_1 = 2 << 22, 3 << 22


@pytest.fixture
def store(desk):
    return desk.service.store


def test_a_first_start_and_steady_beats_are_no_outage(store):
    for now in (1000, 1010, 1100):
        store.outages.beat(0, 1, now)
    assert store.outages.lost(ON_SHARD_0, 0) == 0


def test_a_silence_counts_for_its_own_shard_and_from_the_time_asked(store):
    for now in range(1000, 1001 + HOUR, 100):
        store.outages.beat(0, 2, now)
    for now in (1000, 1000 + HOUR):
        store.outages.beat(1, 2, now)
    assert store.outages.lost(ON_SHARD_0, 0) == 0
    assert [store.outages.lost(ON_SHARD_1, at) for at in (0, 1600, 9000)] == [HOUR, 3000, 0]


def test_the_time_taken_to_change_the_number_of_shards_counts_once(store):
    store.outages.beat(0, 1, 1000)
    for now in (1000 + HOUR, 1010 + HOUR):
        for shard in (0, 1):
            store.outages.beat(shard, 2, now)
    assert store.outages.lost(ON_SHARD_0, 0) == store.outages.lost(ON_SHARD_1, 0) == HOUR


def test_a_claim_that_is_never_settled_runs_out_after_a_minute(store):
    store.outbox.add("1", 0, ["post"])
    assert [bool(store.outbox.claim("1", now)) for now in (1000, 1059, 1060)] == [True, False, True]


def test_retries_back_off_to_six_hours(store):
    store.outbox.add("1", 0, ["post", "behind it"])
    for wait in (*(5 * 2**failures for failures in range(13)), 6 * HOUR, 6 * HOUR):
        store.outbox.postpone(store.outbox.claim("1", 0), 0)
        assert (store.outbox.waiting(wait - 1), store.outbox.waiting(wait)) == ([], [("1", 0)])
