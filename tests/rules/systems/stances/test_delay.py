"""Cutting in on a foe that has begun its turn, and the header while a hero is asked."""

from rules.state.seats import PUBLIC
from tests.rules.systems.stances.company import HIT, MISS, ap, fight, hero, lost, orc


def closing(*others, foe=None, **tables):
    """Aria has let the orc begin its turn, and it has come within her reach."""
    game = fight(hero(), *others, orc(at="G3", **foe or {}), **tables)
    game.do("@alice delay")
    while not game.waiting:
        game.do("end")
    game.do("@alice react no")
    game.do("move E3 piece:Orc")
    return game


def cut_in(*others, **more):
    game = closing(*others, **more)
    game.do("attack Aria piece:Orc")
    game.do("@alice react yes")
    return game


def test_a_waiting_hero_strikes_before_a_foe_that_has_closed():
    game = cut_in()
    assert (game.active, ap(game)) == (["Aria"], 6)
    assert "not Orc's turn" in game.refused("move F3 piece:Orc")
    assert "4 AP at most" in game.refused("@alice attack Orc shot:disarm")
    game.do("@alice attack Orc", *HIT)
    assert (lost(game), lost(game, "Aria")) == (5, 0)
    assert "Orc attacks Aria" in game.do("@alice end", *HIT)
    assert (game.active, ap(game, "Orc"), lost(game, "Aria")) == (["Orc"], 2, 5)
    assert "one attack" in game.refused("attack Aria")
    game.do("end")
    assert (game.state.round, game.active) == (2, ["Aria"])


def test_a_hero_who_waits_on_is_attacked():
    game = closing()
    game.do("attack Aria")
    assert game.waiting == [("Aria", "delay")]
    game.do("@alice react no", *HIT)
    assert (game.active, lost(game, "Aria")) == (["Orc"], 5)


def test_a_foe_that_attacks_at_once_is_not_asked_about_twice():
    game = fight(hero(), orc())
    game.do("@alice delay")
    game.do("@alice react no")
    assert "Orc attacks Aria" in game.do("attack Aria", *MISS)


def test_a_foe_felled_by_the_cut_in_never_attacks():
    game = cut_in(foe={"endurance": 5})
    game.do("@alice attack Orc", *HIT)
    game.do("@alice end")
    assert (lost(game, "Aria"), game.state.round, game.active) == (0, 2, ["Aria"])


def test_a_foe_whose_target_steps_away_keeps_its_attack():
    game = cut_in()
    game.do("@alice move B3")
    assert "comes to nothing" in game.do("@alice end")
    game.do("move D3")
    assert "Orc attacks Aria" in game.do("attack Aria", *MISS)


def test_the_foes_turn_goes_on_if_the_hero_falls_while_cutting_in():
    game = cut_in(hero("Bram", "A1", owner="bob"))
    game.do("gm damage Aria 40")
    assert (game.active, ap(game, "Orc")) == (["Orc"], 2)


def test_the_gm_can_pass_the_turn_on_or_remove_the_foe_during_a_cut_in():
    game = cut_in(orc("Wolf", "M9", initiative=-1))
    game.do("gm turn Wolf")
    game.do("end")
    assert (lost(game, "Aria"), game.state.round, game.active) == (0, 2, ["Aria"])
    game = cut_in(orc("Wolf", "M9", initiative=-1))
    game.do("gm remove Orc")
    game.do("@alice end")
    assert game.active == ["Wolf"]


def test_a_whole_block_of_foes_waits_for_the_cut_in():
    game = cut_in(orc("Wolf", "M9"), options={"block_initiative": True})
    assert game.active == ["Aria"]
    game.do("@alice end", *MISS)
    assert set(game.active) == {"Orc", "Wolf"}


def test_two_heroes_can_cut_in_and_one_who_declined_is_not_asked_again():
    for answer, acting in ("yes", {"Aria", "Bram"}), ("no", {"Aria"}):
        game = fight(hero(), hero("Bram", "A1", owner="bob"), orc(at="G3"))
        for line in "@alice delay", "@bob delay", "@alice react no", "@bob react no", "move E3":
            game.do(line)
        for line in "attack Aria", "@alice react yes", f"@bob react {answer}":
            game.do(line)
        assert set(game.active) == acting
        if answer == "yes":
            game.do("@bob end")
        assert "Orc attacks Aria" in game.do("@alice end", *MISS)


def test_a_feint_is_offered_anew_after_the_cut_in():
    game = closing()
    game.do("@alice orders ask kind:feint")
    game.do("attack Aria")
    game.do("@alice react yes")
    assert (game.active, game.waiting) == (["Aria"], [])
    game.do("@alice end")
    assert game.waiting == [("Aria", "feint")]


def test_an_ambush_gives_no_warning():
    game = closing(orc("Lurker", "C4", hidden=True, initiative=-1))
    assert "Lurker attacks Aria" in game.do("attack Aria piece:Lurker", *MISS)


def test_the_header_has_the_ap_and_hope_of_the_hero_who_must_act_or_answer():
    game = fight(hero(hope=8), orc(), quiet=False)
    assert game.view(PUBLIC).overlay.subline == "6 AP and 8 Hope left · next: Orc"
    game.do("@alice move C4")
    game.do("@alice end")
    game.do("attack Aria", *HIT)
    overlay = game.view(PUBLIC).overlay
    assert overlay.headline == "Round 1 · Aria to answer"
    assert overlay.subline == "Aria has 5 AP and 8 Hope"
    assert overlay.rows[0].text == "Open · 5 AP · 8 Hope"


def test_the_hope_of_a_gms_hero_is_not_shown():
    overlay = fight(hero(hope=8, owner=None), orc()).view(PUBLIC).overlay
    assert "Hope" not in overlay.subline + overlay.rows[0].text
