"""What is erased is gone from the bytes, and what is left can still be played."""

import io
from dataclasses import replace

import pytest
from PIL import Image

from bot.store.schema import blobs
from bot.table.messages import Post
from tests.bot.store.contents import readable, rows_of

SEAT = "123456789012345678"


def as_person(desk, name, *lines, **more):
    """Their posts are left waiting in the outbox."""
    for line in lines:
        request = replace(desk.request(SEAT, line, **more), name=name)
        assert desk.service.handle(request).error is None, line


def stored(desk):
    return readable(desk.service.store.database)


def history(desk):
    entries = desk.service.store.encounters.entries(desk.record.id)
    return [event.text for entry in entries for event in entry.events]


@pytest.fixture
def fight(desk):
    """The person plays Aria, whose turn it is."""
    desk.start("bridge")
    desk.do("gm option turn_deadline 24h")
    desk.do(f"gm assign Aria {SEAT}")
    portrait = io.BytesIO()
    Image.new("RGB", (64, 64), "red").save(portrait, "PNG")
    desk.files["face.png"] = portrait.getvalue()
    return desk


def test_forget_me_leaves_no_id_name_art_or_character(fight):
    as_person(fight, "Formerly", "roll 1d6", "token face.png", "character Zanzibar stats:melee:3")
    as_person(fight, "Quillon", "move D4", "undo", "roll 1d6 private:true", "orders reaction:ask")
    fight.service.handle(fight.request("gm", f"gm cogm {SEAT}"))
    (art,) = fight.service.store.database.rows(blobs.select())
    traces = [SEAT.encode(), b"Formerly", b"Quillon", b"Zanzibar", art.data[40:80]]
    assert all(trace in stored(fight) for trace in traces[:-1])
    as_person(fight, "Quillon", "forget-me confirm:true")
    assert [trace for trace in traces if trace in stored(fight)] == []
    assert all(isinstance(post, Post) for post in fight.drain())
    assert "Aria moves" in fight.do("move D4").channel


def test_a_history_longer_than_one_transaction_is_erased_to_its_end(fight):
    as_person(fight, "Quillon", *["roll 1d6"] * 110, "forget-me confirm:true")
    assert b"Quillon" not in stored(fight)
    assert sum(text.startswith("a former player rolls") for text in history(fight)) == 110


@pytest.mark.parametrize("name", ["Aria", "Ogre", "moves", "to", "Old", "(.*"])
def test_a_name_that_is_also_a_piece_or_a_word_is_left_in_the_fight(fight, name):
    fight.do('gm add "Old Guard" L8')
    as_person(fight, name, "move D4")
    before, state = history(fight), fight.state
    as_person(fight, name, "forget-me confirm:true")
    assert [was for was, now in zip(before, history(fight), strict=True) if was != now] == [
        text for text in before if SEAT in text
    ]
    assert fight.drain()[-1].lines[0].text == before[-1]
    state.pieces["Aria"].owner = None
    assert fight.state == state


def test_their_deadline_goes_with_them(fight):
    assert fight.service.store.encounters.next_wake("1")
    as_person(fight, "Quillon", "forget-me confirm:true")
    assert fight.service.store.encounters.next_wake("1") is None


def test_their_art_goes_from_a_piece_that_has_changed_hands(fight):
    as_person(fight, "Quillon", "token face.png")
    fight.do("gm assign Aria bob")
    as_person(fight, "Quillon", "forget-me confirm:true")
    assert (fight.state.pieces["Aria"].owner, fight.state.pieces["Aria"].art) == ("bob", None)
    assert fight.service.store.database.rows(blobs.select()) == []


def test_art_that_the_gm_gave_a_piece_stays(fight):
    fight.do("token face.png Ogre")
    fight.do(f"gm assign Ogre {SEAT}")
    as_person(fight, "Quillon", "forget-me confirm:true")
    assert fight.service.art_of(fight.record.id)(fight.state.pieces["Ogre"].art)


def test_encounter_forget_leaves_nothing_of_that_channel_and_all_of_another(fight):
    as_person(fight, "Quillon", "token face.png")
    seed = fight.record.seed.encode()
    fight.do("encounter end")
    fight.channel = "2"
    fight.start("taproom")
    other = fight.state
    fight.channel = "1"
    assert seed in stored(fight)
    fight.do("encounter forget")
    assert [t for t in (seed, b"Quillon", b"Goblin1", SEAT.encode()) if t in stored(fight)] == []
    fight.channel = "2"
    assert fight.state == other


def test_a_purge_takes_one_servers_games_library_and_posts(desk):
    desk.start("bridge")
    before, erasure = rows_of(desk.service.store.database), desk.service.store.erasure
    desk.channel = "2"
    as_person(desk, "Quillon", "encounter start bridge", "gm save mine", guild=5)
    desk.channel = "3"
    as_person(desk, "Quillon", "roll 1d6", guild=6)
    erasure.note_presence(5, 100)
    assert erasure.guilds() == {0: None, 5: 100, 6: None}
    for guild in (5, 6):
        erasure.forget_guild(guild)
    assert rows_of(desk.service.store.database) == before
    assert b"Quillon" not in stored(desk)
