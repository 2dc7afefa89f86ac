import pytest

from rules.refusals import Refusal
from tests.rules.systems.stances.company import (
    HIT,
    MISS,
    ap,
    archery,
    duel,
    fight,
    hero,
    lost,
    next_round,
    orc,
    stat,
)


@pytest.mark.parametrize(
    ("stance", "number"), [("forward", 6), ("open", 9), ("defensive", 12), ("rearward", 12)]
)
def test_a_heros_stance_sets_the_number_to_hit_them(stance, number):
    game = fight(orc(), hero(stance=stance, shield=2))
    assert f"TN {number + 5} " in game.do("attack Aria", *MISS)


@pytest.mark.parametrize(
    ("stance", "near", "far"),
    [("forward", "D4", "E3"), ("open", "E5", "F3"), ("defensive", "F6", "G3")],
)
def test_hero_and_adversary_reach_as_far_as_the_heros_stance(stance, near, far):
    game = fight(hero(stance=stance), orc(at=near), orc("Far", far))
    assert game.facts["engagements"] == [["Aria", "Orc"]]
    assert "Move closer" in game.refused("attack Far style:defensive")
    game.do("attack Orc style:defensive", *MISS)
    game.do("end")
    game.do("attack Aria", *MISS)
    game.do("end")
    assert "Move closer" in game.refused("attack Aria")


def test_a_wall_stops_blows_and_arrows():
    walled = {"map": {"walls": ["D1-D9"]}}
    assert "wall" in fight(hero(), orc(), **walled).refused("attack Orc")
    assert "no clear line" in fight(hero(weapon="bow"), orc(), **walled).refused("attack Orc")


def test_a_stance_changes_once_a_round_and_lasts():
    game = duel()
    game.do("stance forward")
    assert "rest of this round" in game.refused("stance defensive")
    assert "needs the Defensive stance" in game.refused("defend")
    next_round(game)
    assert stat(game, "Aria", "stance") == "forward"
    game.do("stance open")


def test_the_first_action_that_needs_a_stance_takes_it_and_fixes_it():
    game = duel({"at": "E3"}, stance="defensive")
    game.do("move D3")
    assert "takes the Open stance" in game.do("attack Orc", *MISS)
    assert "rest of this round" in game.refused("stance forward")


@pytest.mark.parametrize(
    ("command", "weapon", "allowed"),
    [
        *(("maneuver Orc", "sword", "F"), ("attack Orc style:dual", "sword", "F")),
        *(("attack Orc", "sword", "FO"), ("intimidate", "sword", "FO")),
        *(("attack Orc style:defensive", "sword", "FOD"), ("attack Orc style:feint", "axe", "FOD")),
        *(("attack Orc shot:pummel", "sword", "FOD"), ("challenge Orc", "sword", "OD")),
        *(("defend", "sword", "D"), ("protect Bram", "sword", "D"), ("stand-ground", "axe", "D")),
        *(("attack Orc style:blindside", "bow", "ODR"), ("attack Orc shot:pierce", "bow", "ODR")),
        *(("rally", "bow", "ODR"), ("embolden", "bow", "ODR"), ("stow bow", "bow", "ODR")),
        *(("harry Orc", "bow", "R"), ("prepare Orc", "bow", "R"), ("seek Orc", "bow", "R")),
        *(("remove-helm", "bow", "FODR"), ("delay", "bow", "FODR"), ("escape", "bow", "FODR")),
    ],
)
def test_each_action_has_its_stances(command, weapon, allowed):
    for stance in ("forward", "open", "defensive", "rearward"):
        aria = hero(weapon=weapon, stance=stance, wits=9)
        game = fight(aria, hero("Bram", "C4", stance="rearward"), orc(at="J3"))
        game.do(f"stance {stance}")
        try:
            game.do(command)
            refusal = ""
        except Refusal as error:
            refusal = str(error)
        assert ("chose to keep" not in refusal) == (stance[0].upper() in allowed)


def test_a_stance_kept_by_name_is_changed_only_by_name():
    game = duel(stance="defensive")
    game.do("stance defensive")
    assert "`stance open` first" in game.refused("attack Orc")
    game.do("stance open")
    game.do("attack Orc", *MISS)


def test_a_foe_out_of_reach_brings_advice_that_would_work():
    assert "`stance open`" in duel({"at": "E3"}, stance="forward").refused("attack Orc")
    assert "style:defensive" in duel({"at": "F3"}, stance="defensive").refused("attack Orc")


def test_sides_alternate_and_heroes_go_by_stance_and_then_wits():
    game = fight(
        hero("Rear", "A1", stance="rearward", wits=9),
        orc(at="N9"),
        hero("Slow", "A2", wits=2),
        hero("Quick", "A3", wits=6),
        hero("Front", "A4", stance="forward", wits=1),
    )
    game.do("stance forward Rear")
    assert game.state.order == ["Front", "Quick", "Slow", "Rear", "Orc"]
    next_round(game)
    assert game.state.order == ["Rear", "Front", "Quick", "Slow", "Orc"]
    game.do("gm option first_side foes")
    next_round(game)
    assert game.active == ["Orc"]


def test_rearward_needs_room_and_two_companions_unless_the_gm_waives_it():
    assert "3 squares from every foe" in duel({"at": "E3"}).refused("stance rearward")
    game = fight(hero(weapon="bow"), hero("Bram", "G3"), orc(at="H3"))
    assert "2 companions" in game.refused("stance rearward")
    game.do("stance rearward", waived=True)
    game.do("attack Orc", *MISS)
    game = fight(hero(), hero("Bram", "G3"), hero("Cora", "G4"), orc(at="F3"))
    game.do("stance rearward")


def test_a_ranged_attack_costs_four_and_is_two_harder_outside_rearward():
    game = archery()
    assert "TN 16 " in game.do("attack Orc", *HIT)
    assert (ap(game), lost(game)) == (2, 5)
    assert "TN 18 " in archery(stance="open").do("attack Orc", *MISS)
    assert "TN 18 " in archery(stance="defensive").do("attack Orc", *MISS)
    game = archery()
    game.do("stance forward")
    assert "needs the Open, Defensive or Rearward" in game.refused("attack Orc")


@pytest.mark.parametrize(
    "command",
    [
        *("delay", "maneuver Orc", "defend", "stand-ground", "challenge Orc", "rally", "embolden"),
        *("attack Orc style:blindside", "attack Orc style:charge", "move B3 pace:stealth"),
        *("harry Orc", "prepare Orc", "seek Orc"),
    ],
)
def test_what_opens_a_turn_is_refused_after_a_step(command):
    game = duel(fixed_ap=12)
    game.do("move C4")
    assert "Too late" in game.refused(command)


def test_a_delayed_hero_pays_for_each_turn_and_cuts_in_before_a_foe():
    game = fight(hero(fixed_ap=9), hero("Bram", "A1"), orc(), orc("Wolf", "C4"))
    game.do("delay")
    game.do("end")
    assert game.waiting == [("Aria", "delay")]
    game.do("@alice react no")
    game.do("end")
    game.do("@alice react yes")
    assert (game.active, ap(game)) == (["Aria"], 7)
    assert "4 AP at most" in game.refused("attack Wolf shot:disarm")
    assert "Too late" in game.refused("delay")
    game.do("attack Wolf", *HIT)
    game.do("move B3")
    game.do("end")
    assert game.active == ["Wolf"]
    game.do("end")
    assert (game.state.round, game.active, ap(game)) == (2, ["Aria"], 9)


def test_a_hero_can_wait_for_one_foe_by_standing_orders():
    game = fight(hero(), orc(), orc("Wolf", "C4"))
    game.do("@alice orders always kind:delay")
    game.do("delay Wolf")
    assert game.active == ["Orc"]
    game.do("end")
    assert (game.active, ap(game)) == (["Aria"], 5)


def test_when_the_foes_go_first_a_wait_is_for_the_next_round():
    game = fight(orc(), hero())
    game.do("end")
    game.do("delay")
    game.do("react yes")
    assert (game.state.round, game.active) == (2, ["Aria"])
    game.do("end")
    game.do("end")
    assert (game.state.round, game.active) == (3, ["Orc"])
