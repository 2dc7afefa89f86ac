"""How often a round passes between people, by default and after `/encounter pace`."""

import pytest

from tests.bench.rounds import SCENARIOS
from tests.bench.visits import start, visits_by_round
from tests.bot.desk import seats_in
from tests.bot.service.duel import DUEL


@pytest.mark.parametrize("system", SCENARIOS)
def test_at_the_fastest_pace_each_player_comes_once_a_round_and_the_gm_never(desk, system):
    start(desk, SCENARIOS[system], 1, "encounter pace")
    rounds = visits_by_round(desk, 1 if system == "wars" else 2)
    people = {*seats_in(SCENARIOS[system])}
    assert sorted(rounds[0]) == sorted(people)
    for visits in rounds:
        assert len(visits) == len(set(visits))
        assert set(visits) <= people


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("system", ["stances", "wuxia"])
def test_by_default_a_round_is_a_visit_each_and_at_most_one_more(desk, system, seed):
    start(desk, SCENARIOS[system], seed)
    people = len(seats_in(SCENARIOS[system])) + 1
    assert max(map(len, visits_by_round(desk, 3))) <= people + 1


def test_one_button_sets_it_up_says_what_changed_and_covers_later_foes(desk):
    told = desk.do(desk.start(DUEL, begin=False).button("Fastest pace")).private
    assert "each side acts together; the bot plays the GM's pieces; the bot answers" in told
    assert "already" in desk.do("encounter pace").private
    desk.do("gm add Wolf J8 initiative:1 side:wolves")
    desk.do("encounter begin")
    desk.do("@bob end")
    assert "Wolf moves" in desk.do("@alice end").channel
    assert desk.state.round == 2


def test_only_the_gm_sets_it_and_usual_goes_back(duel):
    before = duel.state.options
    assert "GM" in duel.refused("@alice encounter pace")
    duel.do("encounter pace")
    assert "pieces take single turns" in duel.do("encounter pace usual").channel
    duel.do("@alice end")
    duel.do("@bob end")
    assert (duel.state.options, duel.active) == (before, ["Orc"])


@pytest.fixture
def party(desk):
    """Aria and Borin share a turn, though the Orc's initiative is between theirs."""
    desk.start(DUEL, begin=False)
    desk.do("gm set Borin initiative 5")
    desk.do("gm option side_initiative on")
    assert desk.do("encounter begin").channel.endswith("\n@alice @bob Aria and Borin to act.")
    return desk


def pinged(heard):
    return [seat for post in heard.posts for line in post.lines for seat in line.seats]


def test_a_side_has_one_reminder_and_one_deadline(party):
    assert party.wait("18h").channel == "@alice @bob A reminder: Aria and Borin to act."
    party.wait("6h")
    assert party.active == ["Orc"]


def test_only_those_yet_to_act_are_reminded(party):
    party.wait("10h")
    assert pinged(party.do("@bob end")) == []
    assert party.wait("8h").channel == "@alice A reminder: Aria to act."


def test_queued_and_absent_players_are_not_pinged(party):
    party.do("@bob end")
    party.do("@bob queue move C6")
    party.do("@alice end")
    assert pinged(party.do("end")) == ["alice"]
    assert (party["Borin"].at, party.active) == ("C6", ["Aria"])
    party.do("@bob away")
    party.do("@alice end")
    assert pinged(party.do("end")) == ["alice"]


def test_a_players_own_question_pings_nobody_again_and_only_stops_the_clock(desk):
    start(desk, "willow-bridge", 1, "gm option side_initiative on", "gm set Wen initiative 99")
    due = desk.record.seating.deadlines[0].due
    desk.wait("10h")
    asked = desk.do("@alice constrain G4", 3, 5, 8, 8)
    desk.wait("1h")
    assert pinged(asked) + pinged(desk.do("@alice react best")) == []
    assert [deadline.due for deadline in desk.record.seating.deadlines] == [due + 3600] * 2


def test_a_queued_turn_does_not_call_its_player_back_for_the_river(desk):
    desk.start("willow-bridge", 7, 2)
    desk.do("@bob queue constrain D5")
    desk.do("@alice end")
    desk.do("end", 5, 5, 1)
    assert (desk.active, desk.state.constraints[0].difficulty) == (["Ox"], 25)
