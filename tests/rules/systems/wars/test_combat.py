import icepool
import pytest

from tests.rules.systems.wars.armies import blue, hp, names, neutral, next_round, red, war


def test_infantry_attacks_infantry_and_is_countered_at_minus_five():
    game = war(red("A", "C3"), blue("B", "D3"))
    told = game.do("@alice attack B", 15, 16)
    assert hp(game, "A", "B") == (8, 4)
    assert "d20 (16) + 1 attack − 5 counter = 12" in told


def test_a_shock_troop_pierces_a_juggernauts_armor():
    game = war(red("A", "C3", "shock-troop"), blue("B", "D3", "juggernaut"))
    game.do("attack B", 12, 1)
    assert hp(game, "A", "B") == (6, 14)


def test_artillery_shells_a_forest_unanswered_but_not_the_next_square():
    game = war(
        red("A", "C3", "artillery"), blue("B", "F3"), blue("C", "C4"), ground={"forest": "F3"}
    )
    assert "2 to 5 squares" in game.refused("attack C")
    game.do("attack B", 14)
    assert hp(game, "A", "B") == (10, 5)


def test_heavy_armor_defends_at_plus_four_and_still_counters():
    game = war(red("A", "C3", "heavy-armor"), blue("B", "D3"))
    game.do("defend")
    game.do("end")
    game.do("attack A", 20, 15)
    assert hp(game, "A", "B") == (7, 8)
    game.do("end")
    assert "defending" not in game["A"].conditions


def test_a_unit_that_falls_still_counters_at_its_former_strength():
    game = war(red("A", "C3"), blue("B", "D3"))
    game.do("attack B", 20, 20)
    assert "B" not in names(game)
    assert hp(game, "A") == 4


def test_a_target_named_like_a_square_is_the_piece():
    game = war(red("A", "C3"), blue("B2", "D3"), blue("Other", "B2"))
    game.do("attack b2", 15, 1)
    assert hp(game, "B2", "Other") == (4, 10)


def test_a_full_attack_adds_one_and_takes_the_whole_turn():
    game = war(red("A", "C3"), red("A2", "D5"), blue("B", "D3"))
    game.do("attack B piece:A full:true", 10, 1)
    assert hp(game, "B") == 8
    assert "no action left" in game.refused("move B3 piece:A")
    game.do("move D4 piece:A2")
    assert "whole turn" in game.refused("attack B piece:A2 full:true")


def test_a_unit_attacks_once_and_can_move_afterwards():
    game = war(red("A", "C3"), blue("B", "D3"))
    game.do("attack D3", 1, 1)
    assert "standard action" in game.refused("attack B")
    game.do("move B3")


@pytest.mark.parametrize(
    ("kind", "health", "options", "attack"),
    [
        ("artillery", 5, {}, 4),
        ("artillery", 4, {}, 2),
        ("artillery", 5, {"wounded_at_half": True}, 2),
        ("infantry", 4, {}, 0),
        ("medic", 4, {}, -2),
        ("juggernaut", 2, {}, 8),
    ],
)
def test_wounds_halve_the_attack_unless_it_is_negative_or_unrelenting(
    kind, health, options, attack
):
    at = "E3" if kind == "artillery" else "D3"
    game = war(red("A", "C3", kind, hp=health), neutral("T", at, "city"), options=options)
    game.do("attack T", 10)
    assert hp(game, "T") == 30 - 10 - attack


@pytest.mark.parametrize(
    ("theirs", "mine", "defense"),
    [
        ("hills", "plains", 11),
        ("hills", "hills", 10),
        ("hills", "mountains", 10),
        ("mountains", "hills", 12),
        ("mountains", "mountains", 10),
        ("forest", "plains", 10),
    ],
)
def test_high_ground_defends_against_those_below(theirs, mine, defense):
    ground = {mine: "C3", theirs: "C3,D3" if theirs == mine else "D3"}
    game = war(red("A", "C3"), blue("B", "D3"), ground=ground)
    game.do("attack B", 15, 1)
    assert hp(game, "B") == 10 - (16 - defense)


def test_territory_adds_one_to_attack_and_defense_however_many_buildings_claim_it():
    game = war(red("A", "C3"), red("C", "A3", "city"), red("D", "C1", "base"), blue("B", "D3"))
    game.do("gm condition A conquered")
    game.do("attack B", 15, 16)
    assert hp(game, "A", "B") == (9, 3)


def test_flanking_infantry_does_two_more_damage_on_a_hit():
    game = war(red("A", "C3"), red("F", "E3"), blue("B", "D3"))
    game.do("attack B piece:F", 9, 1)
    assert hp(game, "B") == 10
    game.do("attack B piece:A", 10, 1)
    assert hp(game, "B") == 7


def test_a_mages_blast_is_one_roll_against_a_cross_of_squares_friends_included():
    game = war(
        red("M", "B3", "combat-mage"),
        red("Pal", "E4"),
        blue("B", "E3"),
        blue("Near", "F3", "stealth"),
        blue("Corner", "F4"),
    )
    game.do("attack B piece:M", 13)
    assert hp(game, "B", "Pal", "Near", "Corner") == (7, 7, 1, 10)


def test_only_a_blast_can_be_aimed_at_bare_ground():
    game = war(red("M", "B3", "combat-mage"), red("A", "D4"), blue("B", "E3"))
    assert "Only a blast" in game.refused("attack D3 piece:A")
    game.do("attack D3 piece:M", 12)
    assert hp(game, "B") == 8


def test_a_bomber_blasts_the_ground_unanswered_and_cannot_hit_flyers():
    game = war(
        red("A", "C3", "flying-bomber"),
        blue("B", "D3"),
        blue("C", "E3"),
        blue("Jet", "D2", "flying-attacker"),
    )
    assert "flying" in game.refused("attack Jet")
    game.do("attack B", 10)
    assert hp(game, "B", "C", "Jet") == (4, 4, 10)


def test_a_flying_attacker_does_half_damage_to_the_ground_and_full_to_flyers():
    game = war(red("A", "C3", "flying-attacker"), blue("B", "D3"), blue("J", "C4", "flying-bomber"))
    game.do("attack B", 17)
    game.do("end")
    assert "flying" in game.refused("attack A piece:B")
    game.do("end")
    game.do("attack J", 17)
    assert hp(game, "B", "J") == (7, 5)


@pytest.mark.parametrize(
    ("kind", "at", "dice", "left"),
    [("anti-air", "D3", (10, 1), 5), ("artillery", "F3", (10,), 6)],
)
def test_anti_air_and_ranged_units_can_hit_flyers(kind, at, dice, left):
    game = war(red("A", "C3", kind), blue("J", at, "flying-attacker"))
    game.do("attack J", *dice)
    assert hp(game, "J") == left


def test_a_battleship_reaches_six_squares_with_diagonals_alternating():
    game = war(
        red("A", "A1", "battleship"), blue("B", "E5"), blue("C", "F6"), ground={"aquatic": "A1"}
    )
    assert "7 squares" in game.refused("attack C")
    game.do("attack B", 10)
    assert hp(game, "B") == 6


def test_a_commander_supports_its_neighbours():
    game = war(red("A", "C3"), red("Cmd", "B3", "commander"), blue("B", "D3"))
    game.do("attack B piece:A", 15, 16)
    assert hp(game, "A", "B") == (9, 3)
    assert game.preview("move C8 piece:A").cost == 5


def test_an_escort_takes_half_of_a_neighbours_damage_rounded_down():
    game = war(red("A", "C3"), blue("B", "D3"), blue("E", "E3", "escort"))
    game.do("attack B", 16, 1)
    assert hp(game, "B", "E") == (6, 12)


def test_a_falling_kamikaze_explodes_and_can_set_off_another():
    game = war(
        red("A", "C3"),
        blue("K", "D3", "kamikaze"),
        blue("L", "E3", "kamikaze"),
        blue("B", "F3"),
    )
    game.do("attack K", 20, 1, 12, 9)
    assert names(game) == {"A", "B"}
    assert hp(game, "A", "B") == (5, 8)


def test_a_sentry_tower_fires_two_squares_even_at_flyers_once_a_turn():
    game = war(red("T", "C3", "sentry-tower"), blue("J", "E3", "flying-attacker"))
    game.do("attack J", 12)
    assert hp(game, "J") == 6
    assert "no action left" in game.refused("attack J")


def test_a_defended_city_counters_without_penalty_and_never_attacks():
    game = war(red("A", "C3"), blue("C", "D3", "defended-city"))
    game.do("attack C", 12, 14)
    assert hp(game, "A", "C") == (6, 27)
    game.do("end")
    assert "only counters" in game.refused("attack A")


@pytest.mark.parametrize(
    ("mine", "theirs", "left"),
    [
        ("improved-attack", None, (8, 3)),
        (None, "improved-defense", (8, 5)),
        (None, "improved-counter", (5, 4)),
        (None, "improved-health", (8, 7)),
    ],
)
def test_the_improving_feats_change_the_exchange(mine, theirs, left):
    game = war(red("A", "C3", feat=mine), blue("B", "D3", feat=theirs))
    game.do("attack B", 15, 16)
    assert hp(game, "A", "B") == left


@pytest.mark.parametrize(
    ("feat", "word", "left"),
    [("reckless-attack", "reckless", (6, 2)), ("combat-expertise", "expertise", (10, 6))],
)
def test_a_trade_of_two_for_two_lasts_until_the_next_turn(feat, word, left):
    game = war(red("A", "C3", feat=feat), blue("B", "D3"))
    game.do(f"attack B with:{word}", 15, 16)
    assert hp(game, "A", "B") == left
    next_round(game)
    assert word not in game["A"].conditions


@pytest.mark.parametrize(
    ("words", "left"),
    [("with:reckless-attack piece:Axe", 2), ("reck Axe", 2), ("with:Axe", 4), ("ax", 4)],
)
def test_with_takes_a_feats_name_or_the_attacker(words, left):
    game = war(red("Axe", "C3", feat="reckless-attack"), red("Pal", "C4"), blue("B", "D3"))
    assert "One piece" in game.refused("attack B with:Pal piece:Axe")
    assert "expertise or reckless" in game.refused("attack B with:sword")
    game.do(f"attack B {words}", 15, 1)
    assert hp(game, "B") == left


@pytest.mark.parametrize(
    ("kind", "reaches"),
    [
        ("infantry", [1]),
        ("flying-bomber", [1]),
        ("sentry-tower", [1, 2]),
        ("combat-mage", [1, 2, 3]),
        ("artillery", [2, 3, 4, 5]),
        ("battleship", [2, 3, 4, 5, 6]),
    ],
)
def test_a_piece_counters_only_within_its_own_range(kind, reaches):
    ground = {"aquatic": "A1"} if kind == "battleship" else {}
    for apart in range(1, 8):
        pieces = red("A", f"A{1 + apart}"), blue("B", "A1", kind)
        game = war(*pieces, ground=ground)
        assert ("B counters A" in game.do("attack B", waived=True)) == (apart in reaches)


def test_a_wall_is_battered_down_against_a_defense_of_eighteen():
    game = war(red("A", "C3"), blue("W", "D3", "wall", hp=4), blue("B", "H8"))
    game.do("attack W", 20)
    assert hp(game, "W") == 1
    next_round(game)
    assert "W is destroyed" in game.do("attack W", 18)
    game.do("move D3")


def test_a_trade_needs_the_feat_and_comes_before_the_standard_action():
    game = war(red("A", "C3", feat="combat-expertise"), blue("B", "D3"))
    assert "does not have" in game.refused("attack B with:reckless")
    game.do("attack B", 1, 1)
    assert "before" in game.refused("trade")
    next_round(game)
    game.do("trade")
    assert "Defense 14" in game.do("defend")


def test_walls_on_the_board_stop_attacks_and_friends_are_no_targets():
    game = war(red("A", "C3"), red("Pal", "B3"), blue("B", "D3"), walls=["D1-D6"])
    assert "wall" in game.refused("attack B piece:A")
    assert "own side" in game.refused("attack Pal piece:A")


@pytest.mark.parametrize(
    ("kind", "target", "damage"),
    [
        ("infantry", "heavy-armor", icepool.d20 + 1 - 14),
        ("shock-troop", "juggernaut", icepool.d20 + 4 - 10),
        ("flying-attacker", "infantry", (icepool.d20 - 10) // 2),
        ("medic", "juggernaut", icepool.d20 - 2 - 18),
    ],
)
def test_a_preview_gives_the_exact_chance_of_doing_damage(kind, target, damage):
    game = war(red("A", "C3", kind), blue("B", "D3", target))
    assert game.preview("attack B").chance() == pytest.approx(float(damage.probability(">", 0)))
