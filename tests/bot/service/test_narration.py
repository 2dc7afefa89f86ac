"""`say:` and `/say`."""

import zlib

import pytest

from bot.commands.registry import declarations
from bot.scheduling.waits import awaited_names, waits
from bot.store.records import FollowUp, Seating
from bot.store.schema import journal
from rules.commands.command import Call
from tests.bot.desk import Desk
from tests.plays import SCRIPTS


@pytest.fixture
def fight(database_url):
    """Aria (alice) is to act, and then Goblin1 (the GM). Bob has Borin."""
    desk = Desk(database_url)
    desk.start("bridge")
    yield desk
    desk.close()


@pytest.mark.parametrize("path", ["move", "attack", "end", "do", "queue"])
def test_say_is_the_last_option_in_every_system(path):
    assert {command.parameters()[-1].name for command in declarations()[path]} == {"say"}


def test_a_spare_word_is_not_taken_for_narration(fight):
    assert "one word too many" in fight.refused("@alice end Aria oops")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('move D4 say:"Wait; listen."', "Wait; listen."),
        ("move D4 say:On my way, friends pace:careful", "On my way, friends"),
        ('do move D4 say:"She cries "Go!"; then runs"; end', 'She cries "Go!"; then runs'),
        ("do move D4 say:“It’s “fine”; go”; end", "It’s “fine”; go"),
        ('do say:"a; b" move D4; end', "a; b"),
        ("do say Onward; move D4", "Onward"),
        (Call(path="do", options={"command": "move D4; end", "say": '"a; b\\'}), '"a; b\\'),
    ],
)
def test_narration_comes_before_its_deed_in_the_same_post(fight, line, words):
    [post] = fight.do(line, seat="alice").posts
    assert [(line.style, line.text) for line in post.lines[:3]] == [
        ("speaker", "Aria"),
        ("speech", words),
        ("action", "Aria moves from C4 to D4: 5 ft."),
    ]


@pytest.mark.parametrize("scenario", SCRIPTS)
def test_a_turn_can_be_ended_with_narration_in_every_system(desk, scenario):
    desk.start(scenario)
    encounter = desk.service.context(desk.request("gm", "")).encounter
    while (wait := waits(encounter)[0]).question:
        desk.do(f'react "{wait.question.default}" piece:"{wait.pieces[0]}"')
        encounter = desk.service.context(desk.request("gm", "")).encounter
    speaker, speech = desk.do("end say:So be it.", seat=wait.seat or "gm").posts[0].lines[:2]
    assert speaker.text in (*awaited_names(encounter, wait), "GM")
    assert (speech.style, speech.text) == ("speech", "So be it.")


def test_each_command_of_a_list_has_its_own(fight):
    told = fight.do("@alice do move D4 say:One; move E4 say:Two").channel.splitlines()
    assert [line[:10] for line in told] == [
        *("Aria:", "> One", "Aria moves"),
        *("Aria:", "> Two", "Aria moves"),
    ]


def test_a_refused_deed_posts_nothing_until_it_is_waived(fight):
    fight.refused("@alice do move D4 say:One; move Z99")
    assert "1000 characters" in fight.refused(f"@alice move D4 say:{'x' * 1001}")
    fight.refused("@alice move L8 say:Leap")
    assert "> Leap" in fight.do("gm waive").channel


def test_anyone_at_the_table_can_speak_at_any_time_and_it_changes_nothing(fight):
    fight.do("@alice move D4")
    state = fight.state
    assert fight.do("@bob say Wait; it's \"a trap").channel == "Borin:\n> Wait; it's \"a trap"
    assert fight.do("say Thunder rolls.").channel == "GM:\n> Thunder rolls."
    assert fight.do("say Grr piece:Ogre").channel == "Ogre:\n> Grr"
    assert "not yours" in fight.refused("@bob say Grr piece:Ogre")
    assert "no piece" in fight.refused("@carol say Hello")
    assert fight.state == state
    fight.do("@alice undo")
    fight.do("@alice end")
    assert fight.do("say Yip").channel == "Goblin1:\n> Yip"
    assert fight.do("say Rain. piece:me").channel == "GM:\n> Rain."


def test_it_is_in_queued_turns_the_log_and_the_transcript(fight):
    assert not fight.do('queue command:"move H4" for:Goblin1 say:"<b>Mine; all mine"').posts
    assert "Goblin1:\n> <b>Mine; all mine\nGoblin1 moves" in fight.do("@alice end").channel
    assert "> <b>Mine; all mine" in fight.do("@bob log").private
    page = fight.do("@bob encounter export").reply.files["transcript.html"].decode()
    assert '<p class="speech">&lt;b&gt;Mine; all mine</p>' in page


def test_a_hidden_piece_is_heard_only_once_its_deed_reveals_it(fight):
    fight.do("gm add Lurker B3 hidden:true")
    fight.do("gm turn Lurker")
    for line in ("say Hiss piece:Lurker", "move B4 piece:Lurker say:Hiss"):
        heard = fight.do(line)
        assert not heard.posts
        assert "> Hiss" in heard.private
    assert "Hiss" not in fight.do("@bob log").private
    assert "Lurker:\n> Boo" in fight.do("attack Aria piece:Lurker say:Boo", 1).channel


def test_a_piece_prepared_unseen_is_not_heard(database_url):
    desk = Desk(database_url)
    desk.start("bridge", begin=False)
    assert not desk.do("say Grr piece:Ogre").posts
    assert not desk.do('do command:"gm place Ogre H2" say:Grr').posts
    desk.close()


def test_forget_me_erases_it_everywhere_and_leaves_other_peoples(fight):
    fight.do("@bob say Keepsake")
    fight.do('@alice move D4 say:"Private; \\"Private\\" Private"')
    fight.do("@alice queue end say:Private")
    fight.service.handle(fight.request("alice", "say Private"))
    waiting = fight.do("@alice forget-me confirm:true").channel
    rows = fight.service.store.database.rows(journal.select())
    stored = [
        row.entry + (zlib.decompress(row.state).decode() if row.state else "") for row in rows
    ]
    everything = "".join([*stored, waiting, fight.record.seating.model_dump_json()])
    assert ("Private" in everything, "Keepsake" in everything) == (False, True)


def test_narration_that_waits_behind_a_question_goes_when_someone_leaves():
    call = Call(path="attack", options={"target": "Ogre", "say": "Private"})
    waiting = FollowUp(seat="alice", calls=[call], epoch=0, turn=1)
    seating = Seating(gms=["gm"], follow_up=waiting)
    seating.drop_arrangements("alice")
    assert seating.follow_up is None
