"""A fight never stalls."""

import pytest

from bot.importers.scenarios import bundled_scenarios
from bot.scheduling.waits import waits
from rules.systems import SYSTEM_IDS
from tests.bot.desk import seats_in

HOUR = 3600


def test_a_silent_player_is_reminded_once_and_then_passed(duel):
    assert duel.wait("17h").channel == ""
    assert duel.wait("6h").channel == "@alice A reminder: Aria to act."
    assert duel.active == ["Aria"]
    assert "Aria is out of time" in duel.wait("1h").channel
    assert duel.active == ["Borin"]


def test_a_move_does_not_restart_the_turns_clock(duel):
    duel.wait("20h")
    duel.do("@alice move B3")
    duel.wait("4h")
    assert duel.active == ["Borin"]


def test_the_gms_own_turn_is_never_passed(duel):
    duel.do("gm turn Orc")
    assert duel.wait("30d").channel == ""
    assert duel.active == ["Orc"]


def test_deadlines_can_be_changed_or_switched_off_in_mid_turn(duel):
    duel.do("gm option turn_deadline 2h")
    duel.wait("2h")
    assert duel.active == ["Borin"]
    duel.do("gm option turn_deadline off")
    duel.wait("30d")
    assert duel.active == ["Borin"]
    assert "24h, 90m" in duel.refused("gm option turn_deadline soon")


def provoke_both(duel):
    for line in ("@alice orders ask", "@bob orders ask", "gm place Aria D4", "gm place Borin D5"):
        duel.do(line)
    duel.do("gm turn Orc")
    return duel.do("move H4 pace:full")


def test_several_are_asked_at_once_and_resolved_in_initiative_order(duel):
    asked = provoke_both(duel).channel
    assert "@alice Does Aria" in asked
    assert "@bob Does Borin" in asked
    assert duel.do("@bob react yes").channel == "Borin has answered."
    told = duel.do("@alice react yes", 1, 1).channel
    assert told.index("Aria takes") < told.index("Borin takes") < told.index("Orc moves")


def test_a_question_that_runs_out_takes_its_default(duel):
    provoke_both(duel)
    duel.do("@alice react no")
    duel.restart()
    assert duel.wait("11h").channel.count("reminder") == 1
    assert "Borin takes an attack of opportunity" in duel.wait("1h").channel
    assert not duel.view().waiting


def test_a_hero_die_is_not_spent_by_silence(duel):
    for line in ("gm set Aria hero_dice 1", "gm set Aria opportunities 0", "gm place Aria D4"):
        duel.do(line)
    duel.do("gm turn Orc")
    duel.do("move H4 pace:full")
    duel.wait("12h")
    assert (duel["Aria"].stats["hero_dice"], duel["Orc"].at) == (1, "H4")


def test_a_whole_round_of_silence_pauses_the_encounter_and_a_move_resumes_it(duel):
    duel.do("gm assign Orc carol")
    assert "paused" not in duel.wait("71h").channel
    last = duel.wait("1h").channel
    assert "paused" in last
    assert "@" not in last
    assert duel.wait("30d").channel == ""
    assert "running again" in duel.do("@alice move B3").channel
    duel.wait("23h")
    assert duel.active == ["Aria"]


def test_a_pause_stops_clocks_and_players_and_a_resume_starts_afresh(duel):
    duel.wait("20h")
    duel.do("encounter pause")
    assert duel.wait("9d").channel == ""
    assert "paused" in duel.refused("@alice move B3")
    assert "GM" in duel.refused("@alice encounter resume")
    assert "@alice Aria to act" in duel.do("encounter resume").channel
    duel.wait("23h")
    assert duel.active == ["Aria"]


def test_nobody_waits_for_a_player_who_is_away(duel):
    duel.do("@bob away")
    told = duel.do("@alice end").channel
    assert "Borin is away" in told
    assert "@bob" not in told
    assert "back" in duel.do("@bob away").channel
    duel.do("end")
    duel.do("@alice end")
    assert duel.active == ["Borin"]


def test_a_table_where_everyone_is_away_pauses(duel):
    duel.do("gm remove Orc")
    duel.do("@bob away")
    assert "paused" in duel.do("@alice away").channel
    assert duel.view().round == 2


def test_downtime_is_added_to_a_deadline(duel):
    outages = duel.service.store.outages
    duel.wait("4h")
    outages.beat(0, 1, duel.now)
    duel.now += 72 * HOUR
    outages.beat(0, 1, duel.now)
    duel.wait("19h")
    assert duel.active == ["Aria"]
    duel.wait("1h")
    assert duel.active == ["Borin"]


def test_a_turn_that_was_never_announced_is_not_passed(duel):
    duel.service.handle(duel.request("alice", "end"))
    duel.now += 30 * HOUR
    duel.service.tick(duel.channel)
    assert duel.active == ["Borin"]


def test_with_block_initiative_each_ally_has_a_clock_of_their_own(duel):
    duel.do("gm option block_initiative on")
    duel.do("gm turn Orc")
    assert duel.do("end").channel.splitlines()[1:] == ["@alice @bob Aria and Borin to act."]
    duel.do("@bob end")
    assert duel.active == ["Aria"]
    duel.wait("24h")
    assert duel.active == ["Orc"]


@pytest.mark.parametrize("system", SYSTEM_IDS)
def test_deadlines_carry_a_silent_player_through_three_rounds_and_a_restart(desk, system):
    scenario = next(name for name, found in bundled_scenarios().items() if found.system == system)
    silent = next(iter(seats_in(scenario)))
    desk.start(scenario)
    passed = 0
    while desk.view().round <= 3:
        wait = waits(desk.service.context(desk.request("gm", "")).encounter)[0]
        if wait.seat == silent:
            desk.restart()
            passed += "the turn passes" in desk.wait("24h").channel
        elif wait.question:
            desk.do(f'react "{wait.question.default}"', seat=wait.seat or "gm")
        else:
            desk.do("end", seat=wait.seat or "gm")
    assert passed >= 3
    assert not desk.record.seating.paused


def test_two_turns_running_for_one_silent_player_are_not_a_silent_round(desk):
    desk.do("encounter start system:wuxia")
    desk.do("gm add Yun A1 owner:alice initiative:5")
    desk.do("gm add Wen D4 owner:bob initiative:9")
    desk.do("encounter begin")
    desk.do("gm set Yun initiative 20")
    desk.do("@bob end")
    desk.wait("24h")
    assert (desk.view().round, desk.active, desk.record.seating.paused) == (2, ["Yun"], None)
    desk.wait("24h")
    assert (desk.active, desk.record.seating.paused) == (["Wen"], None)
