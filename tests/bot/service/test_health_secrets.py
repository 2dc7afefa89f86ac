"""Damage, healing and counting tell players nothing that they could not see."""

import pytest


@pytest.mark.parametrize("line", ["freeform damage Thug {}", "attack Thug damage:{}"])
def test_a_players_preview_does_not_measure_a_foes_health(desk, line):
    desk.start("toll-house", 20, 20, 1, 1, 1)
    heard = desk.do(f"@bob preview {line.format(11)}")
    assert "Thug takes 11 damage." in heard.private
    assert {t.name: t for t in heard.reply.view.tokens}["Thug"].health.words == "unhurt"
    assert "(down)" in desk.do("preview freeform damage Thug 11").private


@pytest.mark.parametrize(
    "line", ["gm damage Thug 1d4", "gm heal Thug 1d4", "freeform count Thug rage"]
)
def test_the_gms_pieces_stay_unseen_before_the_fight(desk, line):
    desk.start("toll-house", begin=False)
    heard = desk.do(line)
    assert heard.channel == ""
    assert "Thug" in heard.private


def test_an_area_before_the_fight_names_only_the_party(desk):
    desk.start("toll-house", begin=False)
    assert "over Sefa and Odo." in desk.do("@bob freeform area E4 burst 30").channel


@pytest.mark.parametrize(
    "line",
    ["gm damage Pike 1d4", "gm heal Pike 1d4", "gm condition Pike dazed", "gm set Pike hp 5"],
)
def test_a_hidden_transports_passenger_is_not_reported(desk, line):
    desk.start("the-strait", 20, 1, 3)
    desk.do("wars load Ferry piece:Pike")
    desk.do("gm hide Ferry")
    assert desk.do(line).channel == ""


def test_a_players_condition_is_not_posted_as_the_gms(desk):
    desk.start("toll-house")
    assert desk.do("@bob freeform condition Thug prone").channel.startswith("Thug is prone.")


@pytest.mark.parametrize("stat", ["damage", "trap_damage"])
def test_an_armys_damage_cannot_be_negative(desk, stat):
    desk.start("barrow", begin=False)
    assert "/gm heal" in desk.refused(f"gm set Knights {stat} -1d8")


def test_a_large_piece_is_told_the_traps_own_cell(desk):
    desk.start("toll-house", 20, 20, 1, 1, 1)
    desk.do("gm set Odo size large")
    desk.do("gm zone Dart D6 damage:1 hidden:true")
    assert "springs a trap at D6" in desk.do("@bob move C5").channel
