import pytest
from icepool import d20

from rules.commands.parsing import ParseContext
from rules.refusals import Refusal
from rules.state.seats import Seat
from rules.systems.skirmish.orders import GiveOrder
from rules.systems.skirmish.tactics import TACTICS
from tests.rules.systems.skirmish.armies import FAIL, PASS, battle, blue, end_round, red, tactic

CAPTAIN = {"charisma": 2, "soldier_ranks": 5}


def test_there_are_twenty_two_tactics():
    assert len(TACTICS) == 22


@pytest.mark.parametrize(("face", "result"), [(11, "full-defense"), (10, "standard")])
def test_morale_one_charisma_two_and_five_ranks_need_eleven(face, result):
    game = battle(blue(morale=1, commander=CAPTAIN), red())
    game.do("order full-defense", face)
    assert tactic(game) == result


def test_a_failure_keeps_the_old_tactic_and_spends_the_order_but_no_action():
    game = battle(blue(tactic="defensive-wall"), red())
    game.do("order full-defense", FAIL)
    assert tactic(game) == "defensive-wall"
    assert "one order" in game.refused("order standard")
    game.do("attack Red")


def test_one_order_reaches_leaderless_allies_in_range_who_each_check():
    near, far = blue("Near", "N10", commander=False), blue("Far", "A10", commander=False)
    game = battle(blue(commander=CAPTAIN), near, far, blue("Led", "K10"), red())
    assert "70 ft away" in game.refused("order full-defense armies:Far")
    assert "commander of its own" in game.refused("order full-defense armies:Led")
    assert "not an ally" in game.refused("order full-defense armies:Red")
    game.do("order full-defense armies:all", 11, 12)
    assert [tactic(game, n) for n in ("Blue", "Near", "Far")] == [
        "standard",
        "full-defense",
        "standard",
    ]
    game.do("end")
    assert "no commander" in game.refused("order standard")


def test_a_tactic_must_be_learned_or_be_the_commanders_bonus():
    assert "has not learned" in battle(blue(), red()).refused("order feint")
    battle(blue(commander={"bonus_tactics": ["Feint"]}), red()).do("order feint", PASS)


def test_an_army_learns_up_to_half_its_cr():
    battle(blue(cr=3, tactics=["feint", "retreat"]), red())
    with pytest.raises(Refusal, match="1 tactic"):
        battle(blue(cr=3, tactics=["feint", "rally"]), red())


@pytest.mark.parametrize(
    ("name", "fields", "missing"),
    [
        ("furious-charge", {}, "Intimidate"),
        ("overwhelming-onslaught", {}, "Intimidate"),
        ("cavalry-charge", {"traits": ["ride-by-attack"]}, "mounted"),
        ("cavalry-charge", {"traits": ["mounted"], "soldiers": 9}, "ride-by-attack"),
        ("covering-fire", {}, "no ranged attack"),
        ("pass-through", {}, "open formation"),
        ("pike-square", {}, "brace"),
        ("pike-square", {"traits": ["brace", "mounted"], "soldiers": 9}, "is mounted"),
        ("set-spikes", {"traits": ["mounted"], "soldiers": 9}, "is mounted"),
        ("shield-wall", {}, "shields"),
        ("spellbreaker", {}, "casts"),
    ],
)
def test_a_refusal_names_the_missing_requirement(name, fields, missing):
    game = battle(blue(tactics=[name], **fields), red())
    assert missing in game.refused(f"order {name} target:Red")


@pytest.mark.parametrize(
    ("name", "cover"),
    [
        ("pincer-maneuver", "flanking"),
        ("taunt", "initiative"),
        *((name, "movement") for name in ("pursuit", "skirmishers", "strafing-skirmishers")),
        *((name, "attack") for name in ("relentless-brutality", "siegebreaker", "sniper-support")),
        ("volley", "ranged attack"),
    ],
)
def test_an_unused_tactic_says_what_covers_it(name, cover):
    assert cover in battle(blue(), red()).refused(f"order {name}")


def test_autocomplete_offers_what_can_be_used_now():
    game = battle(blue(tactics=["feint", "pike-square", "rally"], intimidate=1), red())
    kind = GiveOrder.parameters()[0].type
    scope = ParseContext(Seat("alice", "alice"), (game.system, game.known()))
    assert {name for name, _ in kind.suggest("", scope)} == {
        *("standard", "change-formation", "full-defense", "withdrawal", "retreat", "feint")
    }


def test_the_odds_of_orders_agree_with_icepool():
    other = red("Other", "K10", facing="w", morale=-2)
    game = battle(blue(morale=1, commander=CAPTAIN), red(morale=3), other)
    plain = (d20 + 4 >= 15).probability(True)
    opposed = (d20 + 4 >= d20 + 3).probability(True) * (d20 + 4 >= d20 - 2).probability(True)
    assert game.preview("order full-defense").chance() == pytest.approx(float(plain))
    assert game.preview("order withdrawal").chance() == pytest.approx(float(opposed))


def test_the_odds_of_a_feint_agree_with_icepool():
    game = battle(blue(tactic="feint", bluff=3), red(dex=4))
    hit = (d20 + 3 >= 12).if_else(d20 + 2 >= 11, d20 + 2 >= 15).probability(True)
    assert game.preview("attack Red").chance() == pytest.approx(float(hit))


def test_a_lasting_tactic_stands_until_it_is_replaced():
    game = battle(blue(), red())
    game.do("order full-defense", PASS)
    end_round(game)
    assert tactic(game) == "full-defense"
    game.do("order standard")
    assert game.preview("attack Red").chance() == 8 / 20


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("order full defense", "heeds Full Defense"),
        ("order trip Red", "orders Combat Maneuver (trip)"),
        ('order combat-maneuver "bull rush" Red', "(bull-rush)"),
        ("order change-formation shaped H10:P10", "in shaped formation"),
        ("order change-formation H10:P10", "in shaped formation"),
        ("order shaped H10:P10", "in shaped formation"),
        ("order set-spikes H13:I13", "sets spikes at H13 and I13"),
        ("order set-spikes spikes H13,I13", "sets spikes at H13 and I13"),
    ],
)
def test_bare_words_are_read_for_what_they_mean(line, told):
    game = battle(blue(tactics=["trip", "bull-rush", "shaped", "set-spikes"]), red())
    assert told in game.do(line, PASS)


def test_a_bare_cell_is_where_the_top_left_goes():
    game = battle(blue(), red())
    assert "one cell" in game.refused("order open F10:G10")
    game.do("order open F10", PASS)
    assert game["Blue"].at == "F10"


def test_an_ally_named_for_a_tactic_with_no_target_is_the_one_ordered():
    game = battle(blue(), blue("Levy", "K10", commander=False, tactics=["rally"]), red())
    game.do("gm condition Levy routing")
    assert "Levy rallies" in game.do("order rally Levy", 15)
    assert game["Levy"].conditions == ()


def test_a_bare_bonus_maneuver_is_one_maneuver_and_not_all_six():
    game = battle(blue(commander={"bonus_tactics": ["combat-maneuver"]}), red(), red("Far", "A1"))
    game.do("order trip", PASS)
    end_round(game)
    assert "has not learned disarm" in game.refused("order disarm")
    game.do("order trip", PASS)


def test_a_bonus_tactic_does_not_use_up_the_armys_bare_lesson():
    game = battle(blue(tactics=["combat-maneuver"], commander={"bonus_tactics": ["trip"]}), red())
    game.do("order trip", PASS)
    end_round(game)
    game.do("order disarm", PASS)


def test_settling_one_commanders_lesson_changes_no_earlier_state():
    game = battle(blue(commander={"bonus_tactics": ["other-action"]}), red())
    before = game.state
    game.do("order other-action drill dc:10", PASS)
    assert before.pieces["Blue"].commander.bonus_tactics == ["other-action"]
    assert game.state.pieces["Blue"].commander.bonus_tactics == ["other-action:drill"]


@pytest.mark.parametrize(
    ("line", "dc"),
    [
        *((name, 15) for name in ("open", "cautious-combat", "defensive-wall", "full-defense")),
        *((name, 15) for name in ("feint", "trip", "false-retreat", "pike-square", "shield-wall")),
        ("spellbreaker Red", 15),
        ("set-spikes H13", 20),
    ],
)
def test_each_order_has_its_dc(line, dc):
    army = blue(traits=["brace", "shields"], commander={"bonus_tactics": list(TACTICS)})
    assert f"DC {dc}" in battle(army, red(traits=["caster"])).do(f"order {line}", FAIL)
