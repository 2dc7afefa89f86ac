"""Undo, rewind, the log, waivers, and checking the dice afterwards."""

import json
import re
from dataclasses import replace

import pytest

from bot.importers.verification import verify
from rules.refusals import Refusal
from tests.bot.service.duel import DUEL


def test_undo_takes_back_ones_own_commands_one_by_one(duel):
    start = duel.view()
    duel.do("@alice move C2")
    duel.do("@alice end")
    assert "not yours" in duel.refused("@bob undo")
    assert duel.do("@alice undo").channel.endswith("\nAria to act.")
    duel.do("@bob roll 1d6")
    duel.do("@alice undo")
    assert duel.view() == start
    assert "not yours" in duel.refused("@alice undo")


def test_undo_stops_at_a_roll_a_reveal_or_anothers_answer(duel):
    duel.do("@alice move D3; attack Orc", 1)
    assert "Dice were rolled" in duel.refused("@alice undo")
    duel.do("@alice end")
    duel.do("gm add Lurker B8 hidden:true initiative:1")
    assert "Lurker is revealed" in duel.do("@bob move B8").channel
    assert "secret came out" in duel.refused("@bob undo")
    duel.do("orders ask")
    duel.do("@bob move A3 pace:full")
    duel.do("react no")
    assert "not yours" in duel.refused("@bob undo")


def test_a_rewind_restores_conditions_and_timers_and_can_be_undone(duel):
    duel.do('gm condition Aria "blessed, 1 round"')
    point, then = duel.record.head, duel.view()
    for line in ("@alice move D3; attack Orc; end", "@bob end", "end"):
        duel.do(line)
    later, used = duel.view(), duel.record.dice_used
    assert "blessed" not in duel["Aria"].conditions
    duel.do(f"gm rewind {point}")
    assert duel.view() == then
    assert duel.record.dice_used == used
    assert "Aria attacks Orc" in duel.do("@bob log last:9").private
    duel.do("undo")
    assert duel.view() == later
    duel.do(f"gm rewind {point}")
    duel.wait("24h")
    assert (duel.view().round, duel.active) == (1, ["Borin"])


def test_a_bare_rewind_takes_back_the_last_command_and_stales_its_buttons(duel):
    button = duel.do("@alice end").button("End turn")
    duel.do("gm rewind")
    duel.do("@alice end")
    assert "earlier moment" in duel.refused(button, seat="bob")
    assert "not an entry" in duel.refused("gm rewind 99")


def test_the_log_tells_what_happened_since_ones_last_post_with_every_move(duel):
    for line in ("@alice move C2; end", "@bob move C6; end", "move G4", "gm add Spy J8 hidden"):
        duel.do(line)
    heard = duel.do("@alice log")
    assert heard.private.splitlines()[1:] == [
        "Borin moves from B6 to C6: 5 ft.",
        "Orc moves from E4 to G4: 10 ft.",
    ]
    assert len(heard.reply.view.overlay.arrows) == 2


def test_a_waiver_lets_the_last_refused_command_through_once(duel):
    assert "No command" in duel.refused("gm waive")
    duel.refused("@bob move J6")
    assert "Only this encounter's GM" in duel.refused("@bob gm waive")
    assert "waived for bob's move" in duel.do("gm waive").channel
    assert (duel["Borin"].at, duel.active) == ("J6", ["Aria"])
    assert "No command" in duel.refused("gm waive")


def test_only_the_first_command_of_a_refused_list_can_be_waived(duel):
    duel.refused("@alice move C2; attack Orc")
    assert "No command" in duel.refused("gm waive")
    duel.refused("@bob move J6; end")
    duel.do("gm waive")
    assert duel["Borin"].at == "J6"


def test_a_command_that_stops_a_list_after_a_roll_can_be_waived(duel):
    duel.do("gm place Orc C2")
    assert "Stopped at" in duel.do("@alice attack Orc; attack Orc; attack Orc", 1, 1).private
    assert "waived for alice's attack" in duel.do("gm waive", 1).channel


def test_a_gms_rewind_restarts_the_deadline_and_a_players_undo_does_not(duel):
    (first,) = duel.record.seating.deadlines
    duel.wait("1h")
    duel.do("@alice move C2")
    assert "to act" not in duel.do("@alice undo").channel
    assert duel.record.seating.deadlines[0].due == first.due
    duel.do("@alice move C2")
    assert "Aria to act" in duel.do("gm rewind").channel
    assert duel.record.seating.deadlines[0].due == first.due + 3600


def test_a_waiver_cannot_put_two_pieces_in_one_cell(duel):
    duel.refused("@alice move E4")
    assert "even with a waiver" in duel.refused("gm waive")


@pytest.fixture
def ended(desk):
    posted = re.search(r"hash: (\w+)", desk.start(DUEL, begin=False).channel)[1]
    for line in ("encounter begin", "@alice move D3; attack Orc", "gm rewind", "@bob roll 4d6kh3"):
        desk.do(line)
    with pytest.raises(Refusal, match="secret until"):
        verify(export(desk), posted)
    desk.do("encounter end")
    return desk, posted


def export(desk, seat="gm"):
    return desk.do("encounter export", seat=seat).reply.files["encounter.json"]


def test_every_roll_is_verified_against_the_posted_hash_voided_ones_too(ended):
    desk, posted = ended
    assert desk.record.dice_used >= 5
    for seat in ("gm", "bob"):
        assert f"All {desk.record.dice_used} dice match" in verify(export(desk, seat), posted)
    with pytest.raises(Refusal, match="not the one that was posted"):
        verify(export(desk), "0" * 64)


def test_a_changed_or_missing_die_fails_verification(ended):
    save = json.loads(export(ended[0]))
    dice = next(entry["dice"] for entry in save["log"] if entry["dice"])
    dice[0][2] = dice[0][2] % 20 + 1
    with pytest.raises(Refusal, match="Die 0"):
        verify(json.dumps(save).encode(), None)
    del dice[0]
    with pytest.raises(Refusal, match="missing"):
        verify(json.dumps(save).encode(), None)


def test_an_export_starts_a_new_encounter_from_the_same_position(duel):
    duel.do("@alice move C2")
    position = duel.view()
    duel.do("encounter end")
    duel.files["save"] = export(duel)
    assert "@alice Aria to act" in duel.do("encounter start file:save").channel
    assert duel.view() == position


def test_a_transcript_has_maps_and_keeps_names_as_text(duel):
    duel.do('gm add "<b onclick=x>" A8')
    page = duel.do("@bob encounter export").reply.files["transcript.html"].decode()
    assert "<b onclick" not in page
    assert "&lt;b onclick=x&gt;" in page
    assert page.count("<img") == 2


def test_a_transcript_and_a_replay_keep_within_the_upload_limit(duel):
    for _ in range(4):
        duel.do("end")
    for what in ("export", "replay"):
        files = duel.do(f"encounter {what}", upload_limit=150_000).reply.files
        assert all(0 < len(data) <= 150_000 for data in files.values())


def test_a_saved_scenario_is_its_gms_alone(desk):
    desk.start(DUEL, begin=False)
    desk.do('gm save "The ambush"')
    desk.do("encounter end")
    assert "no scenario" in desk.refused('@bob encounter start "The ambush"')
    desk.do('encounter start "the amb"')
    assert desk["Orc"].stats["defense"] == 2


def test_an_export_from_discord_holds_no_players_id(duel):
    request = replace(duel.request("gm", "encounter export"), seated=False)
    state = json.loads(duel.service.handle(request).files["encounter.json"])["state"]
    assert (state["pieces"]["Aria"]["owner"], state["pieces"]["Aria"]["claimable"]) == (None, True)


def test_the_channel_is_told_when_its_only_gm_erases_themselves(duel):
    assert "/encounter takeover" in duel.do("forget-me confirm").channel
    duel.do("@bob encounter takeover", manages_server=True)
    assert "Orc is removed" in duel.do("@bob gm remove Orc").channel


def test_a_rewind_onto_an_absent_players_turn_holds_and_can_be_undone(duel):
    for line in ("@bob away", "@alice end", "gm rewind"):
        duel.do(line)
    assert duel.active == ["Borin"]
    duel.do("undo")
    assert duel.active == ["Orc"]


def test_standing_orders_neither_block_an_undo_nor_go_back_with_it(duel):
    duel.do("@alice move C2")
    duel.do("@bob orders never")
    duel.do("@alice undo")
    assert duel["Aria"].at == "B2"
    assert "opportunity never" in duel.do("@bob orders").private


def test_an_undo_buys_no_time_and_waits_out_a_pause_and_ones_own_roll(duel):
    duel.do("@alice move C2")
    duel.wait("23h")
    duel.do("@alice undo")
    duel.wait("1h")
    duel.do("@bob move C6")
    duel.do("encounter pause")
    assert "paused" in duel.refused("@bob undo")
    duel.do("encounter resume")
    duel.do("@bob roll d20")
    assert "Dice were rolled" in duel.refused("@bob undo")


def test_coming_back_does_not_empty_the_log(duel):
    for line in ("@alice away", "@bob move C6", "@alice away"):
        duel.do(line)
    assert "Borin moves" in duel.do("@alice log").private


def test_a_saved_copy_cannot_be_started_until_the_look_has_been_posted(desk):
    desk.start("river-crossing")
    desk.service.handle(desk.request("gm", "gm save copy"))
    watched, desk.channel = desk.channel, "elsewhere"
    assert "has yet to be told" in desk.send("encounter start copy").reply.error
    desk.channel = watched
    assert len(desk.drain()) == 1
    desk.channel = "elsewhere"
    desk.do("encounter start copy")
