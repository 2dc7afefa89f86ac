"""Pieces that play themselves at a table: `/auto`, `/gm auto`, `/away auto` and `/gm simulate`."""

import pytest

from bot.importers.scenarios import bundled_scenarios
from bot.scheduling import auto_turns
from rules.commands.command import Call
from rules.systems import can_autoplay, system_named
from rules.tactics.autoplay.candidates import Choice
from rules.tactics.autoplay.player import Autoplayer, ending
from rules.tactics.hidden_turns import in_unexplored_ground
from tests.bot.desk import seats_in

PLAYABLE = {
    name: found.system
    for name, found in bundled_scenarios().items()
    if can_autoplay(system_named(found.system))
}
ONE_EACH = list({system: name for name, system in PLAYABLE.items()}.values())


@pytest.fixture(autouse=True)
def no_time_limit(monkeypatch):
    monkeypatch.setattr(auto_turns, "MOST_SECONDS", 60)


def has_party(system):
    return system_named(system).seats.has_party


def entries(desk):
    return list(desk.service.store.encounters.entries(desk.record.id))


def pinged(heard):
    return {seat for post in heard.posts for line in post.lines for seat in line.seats}


def brawl(desk, *more, ogre="H2", begin=True):
    """Aria and Borin go first, and none of the three can be hurt."""
    desk.do("encounter start system:d20")
    desk.do("join Aria at:B2", seat="alice")
    desk.do("join Borin at:B4", seat="bob")
    desk.do(f"gm add Ogre {ogre} initiative:5")
    for name in ("Aria", "Borin", "Ogre"):
        desk.do(f"gm set {name} toughness 99")
    for line in ("gm set Aria initiative 20", "gm set Borin initiative 15", *more):
        desk.do(line)
    return desk.do("encounter begin") if begin else None


def end_round(desk):
    desk.do("@alice end")
    return desk.do("@bob end")


@pytest.mark.parametrize("scenario", PLAYABLE)
def test_one_person_plays_a_round_of_any_scenario(desk, scenario):
    desk.start(scenario, begin=False)
    me, *others = seats_in(scenario)
    for piece in desk.state.pieces.values():
        if piece.owner in others:
            desk.do(f'gm auto "{piece.name}"')
    desk.do("gm auto all")
    party = has_party(desk.state.system)
    for side in () if party else {p.side for p in desk.state.pieces.values() if p.owner in others}:
        desk.do(f'gm auto "{side}"')
    heard = [desk.do("encounter begin"), desk.wait("1m")]
    for _ in range(20):
        if desk.state.round > 1 or desk.state.outcome:
            break
        asks_gm = any(question.for_gm for question in desk.state.waiting)
        heard += [desk.do("auto", seat="gm" if asks_gm else me), desk.wait("1m")]
    assert desk.state.round > 1 or desk.state.outcome
    assert desk.record.seating.autoplay.hold is None
    undecided = [each for each in heard if "Victory" not in each.channel]
    assert not set(others) & set().union(*map(pinged, undecided))


@pytest.mark.parametrize("scenario", ONE_EACH)
def test_a_fight_with_nobody_in_it_pauses(desk, scenario, monkeypatch):
    monkeypatch.setattr(auto_turns, "UNATTENDED_ROUNDS", 1)
    desk.start(scenario, begin=False)
    desk.do(f'gm auto piece:"{",".join(desk.state.sides)}"')
    desk.do("encounter begin")
    desk.wait("30d")
    assert desk.record.seating.paused == "for silence" or desk.state.outcome
    assert desk.state.round <= 2
    assert desk.service.store.encounters.next_wake(desk.channel) is None


def test_foes_turns_come_in_one_post_with_the_next_ping(desk):
    brawl(desk, "gm auto foes", "gm add Wolf H4 initiative:3")
    heard = end_round(desk)
    assert (len(heard.posts), pinged(heard), desk.active) == (1, {"alice"}, ["Aria"])
    assert (desk["Ogre"].at, desk["Wolf"].at) != ("H2", "H4")
    assert "Wolf" in heard.channel
    assert desk.do("status").private.count("plays itself") == 2


def test_a_piece_answers_its_own_question(desk):
    brawl(desk, "gm auto Ogre", "orders ask piece:Ogre", ogre="C2")
    heard = desk.do("@alice move B7 pace:full")
    assert not desk.state.waiting
    assert "gm" not in pinged(heard)
    assert any(entry.command.startswith("react") for entry in entries(desk))


def test_auto_goes_on_after_someone_elses_answer(desk, monkeypatch):
    brawl(desk, "orders ask piece:Ogre", ogre="C2")
    run = Call(path="move", options={"to": "B7", "pace": "full", "piece": "Aria"})
    choices = [Choice("Aria", run, "run"), ending(desk.state.pieces["Aria"])]
    monkeypatch.setattr(Autoplayer, "next_choice", lambda *_: choices.pop(0))
    assert pinged(desk.do("@alice auto")) == {"gm"}
    while desk.state.waiting:
        desk.do("react no")
    assert (desk["Aria"].at, desk.active) == ("B7", ["Borin"])


def test_play_it_plays_what_was_shown(desk):
    brawl(desk)
    end_round(desk)
    panel = desk.do("panel")
    desk.do(panel.button("Play it"))
    assert f"Suggested: Move to {desk['Ogre'].at}" in panel.private
    assert desk.active == ["Aria"]
    assert "earlier moment" in desk.do(panel.button("Play it")).private


def test_play_all_and_a_players_auto_button(desk):
    brawl(desk, "gm add Wolf H4 initiative:3", "gm option block_initiative true")
    desk.do(desk.do("@alice panel").button("Auto"), seat="alice")
    assert desk.active == ["Borin"]
    assert "not yours" in desk.refused("@alice auto Borin")
    assert "not your turn" in desk.refused("@alice auto")
    desk.do("@bob end")
    desk.do(desk.do("panel").button("Play all"))
    assert desk.state.round == 2


def test_going_back_holds_the_bot_until_auto(desk):
    brawl(desk, "gm auto foes")
    end_round(desk)
    assert "/auto" in desk.do("gm rewind").private
    desk.do("gm set Ogre speed 40")
    desk.wait("1h")
    assert desk.active == ["Ogre"]
    desk.do("auto")
    assert desk.active == ["Aria"]


def test_a_queued_turn_overrules_the_bot(desk):
    brawl(desk, "gm auto foes")
    desk.do("queue move H5 piece:Ogre")
    end_round(desk)
    assert (desk["Ogre"].at, desk.active) == ("H5", ["Aria"])


def test_away_on_auto_plays_and_then_pauses(desk):
    brawl(desk, "gm auto foes")
    desk.do("@alice away auto:true")
    assert desk["Aria"].at != "B2"
    desk.do("@bob away auto:true")
    desk.wait("30d")
    assert (desk.record.seating.paused, desk.state.round) == ("for silence", 4)


def test_out_of_time_on_auto(desk):
    brawl(desk)
    desk.do("@alice away false auto:true")
    assert desk.active == ["Aria"]
    assert "out of time, so the bot plays" in desk.wait("25h").channel
    assert desk["Aria"].at != "B2"
    assert desk.active == ["Borin"]


@pytest.mark.parametrize("line", ["gm kick alice", "@alice forget-me confirm:true"])
def test_someone_who_leaves_is_not_kept(desk, line):
    brawl(desk)
    desk.do("@alice away false auto:true")
    desk.do(line)
    assert "alice" not in desk.record.seating.autoplay.model_dump_json()


def test_a_waiting_hidden_piece_changes_nothing_in_public(desk):
    told = []
    for channel, hidden in (("1", False), ("2", True)):
        desk.channel = channel
        lurker = ["gm add Lurker L8 hidden:true initiative:1 speed:5"] * hidden
        brawl(desk, "gm set Ogre speed 5", *lurker, "gm auto foes")
        heard = end_round(desk)
        told.append((heard.channel, len(heard.posts), pinged(heard), heard.private))
    assert told[0] == told[1]


def test_settings_follow_their_pieces(desk):
    brawl(desk, "gm add Imp K6 hidden:true", "gm auto Imp,Ogre guard")
    desk.do("join Imp", seat="carol")
    desk.do("gm remove Ogre")
    desk.do("gm add Ogre H2")
    setting = desk.record.seating.autoplay.setting
    assert [n for n, piece in desk.state.pieces.items() if setting(piece) != "off"] == ["Imp-2"]


def test_nothing_plays_itself_while_paused_or_after_a_victory(desk):
    desk.do("encounter start system:freeform")
    desk.do("join Aria at:B2 stats:hp:9", seat="alice")
    desk.do("gm add Ogre H2 hp:9 initiative:99")
    desk.do("encounter begin")
    desk.do("encounter pause")
    desk.do("gm auto foes")
    assert desk.active == ["Ogre"]
    desk.do("gm damage Aria 20")
    desk.do("encounter resume")
    assert desk["Ogre"].at == "H2"
    assert "decided" in desk.refused("auto")


def test_a_long_run_goes_on_in_steps_and_pings_once(desk, monkeypatch):
    monkeypatch.setattr(auto_turns, "MOST_STEPS", 4)
    brawl(desk, "gm add Rat K6 count:4 initiative:1", "gm auto foes")
    assert pinged(end_round(desk)) == set()
    assert pinged(desk.wait("1m")) == {"alice"}


def test_a_failure_leaves_the_turn_to_the_gm(desk, monkeypatch):
    brawl(desk, "gm auto foes")
    monkeypatch.setattr(Autoplayer, "next_choice", lambda *_: 1 / 0)
    assert (pinged(end_round(desk)), desk.active) == ({"gm"}, ["Ogre"])


def test_after_an_overrun_the_command_stands_and_the_scheduler_plays_on(desk):
    brawl(desk)
    desk.do("@bob away")
    assert desk.service.plays_unattended(desk.channel)
    assert desk.service.handle(desk.request("alice", "end"), queues=False).error is None
    assert desk.active == ["Borin"]
    desk.wait("1m")
    assert desk.active == ["Ogre"]


@pytest.mark.parametrize(
    "line", ["gm auto nobody", "gm auto Ogre off guard", "@alice gm auto foes"]
)
def test_refusals(desk, line):
    brawl(desk)
    desk.refused(line)
    assert not desk.record.seating.autoplay.in_use


@pytest.mark.parametrize("scenario", ONE_EACH)
def test_simulate_is_private_and_uses_no_dice(desk, scenario, monkeypatch):
    monkeypatch.setattr("bot.commands.simulate.MOST_GAMES", 1)
    desk.start(scenario, begin=False)
    before, heard = (desk.state, desk.record.dice_used), desk.do("gm simulate")
    assert "From 1 game" in heard.private
    assert "100%" in heard.private
    assert (desk.state, desk.record.dice_used) == before
    looks = system_named(desk.state.system).seats.announces_looks(desk.state)
    assert ("looked at" in heard.channel, bool(heard.posts)) == (looks, looks)


def test_foes_in_unexplored_rooms_sleep(desk):
    room = "gm wall J1-J9", "gm add Imp L4 initiative:1", "gm option fog sight"
    brawl(desk, *room, "gm auto foes aggressive")
    end_round(desk)
    assert in_unexplored_ground(desk.state, desk.state.pieces["Imp"])
    assert (desk.state.round, desk["Imp"].at) == (2, "L4")
    assert not [entry for entry in entries(desk) if "piece:Imp (auto)" in entry.command]


@pytest.mark.parametrize("scenario", [n for n in ONE_EACH if not has_party(PLAYABLE[n])])
def test_playing_pieces_one_at_a_time_never_ends_a_sides_turn(desk, scenario):
    desk.start(scenario)
    side = desk.state.side_to_act
    for name in desk.active:
        desk.send(f'auto "{name}"')
        while desk.state.waiting:
            desk.do("auto")
    assert desk.state.side_to_act == side


def test_a_gm_who_plays_is_not_told_of_the_bots_hidden_moves(desk):
    lurker = "gm add Lurker L8 hidden:true initiative:1 speed:5"
    brawl(desk, lurker, "gm assign Borin gm", "gm auto foes aggressive")
    desk.do("@alice end")
    heard = desk.do("end")
    assert desk["Lurker"].at != "L8"
    assert ("Lurker" in heard.private + heard.channel, heard.reply.view) == (False, None)


def test_a_hidden_piece_that_the_gm_plays_keeps_its_turn_for_their_next_piece(desk):
    others = "gm add Lurker L8 hidden:true initiative:6", "gm add Wolf H4 initiative:3"
    brawl(desk, *others, "gm set Ogre speed 5", "gm auto Ogre")
    end_round(desk)
    assert set(desk.state.active) == {"Wolf", "Lurker"}
