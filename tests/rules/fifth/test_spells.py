"""Each automated spell, with figures worked out from the source. Every damage die shows a 2."""

import pytest

from rules.systems.fifth.spellbook import automated_spells
from tests.rules.fifth.arena import CASTER, ana, ben, casting, fight, has, lost, orc

# Spell, and the count and sides of its dice.
ATTACKS = [
    ("Chill Touch", 1, 10),
    ("Eldritch Blast", 1, 10),
    ("Fire Bolt", 1, 10),
    ("Poison Spray", 1, 12),
    ("Ray of Frost", 1, 8),
    ("Shocking Grasp", 1, 8),
    ("Starry Wisp", 1, 8),
    ("Guiding Bolt", 4, 6),
    ("Chromatic Orb", 3, 8),
]
# Spell, its save, its dice, whether a success takes half, and the dice that a higher slot adds.
SAVES = [
    ("Acid Splash", "Dexterity", "1d6", False, 0),
    ("Sacred Flame", "Dexterity", "1d8", False, 0),
    ("Vicious Mockery", "Wisdom", "1d6", False, 0),
    ("Burning Hands", "Dexterity", "3d6", True, 1),
    ("Inflict Wounds", "Constitution", "2d10", True, 1),
    ("Shatter", "Constitution", "3d8", True, 1),
    ("Thunderwave", "Constitution", "2d8", True, 1),
    ("Moonbeam", "Constitution", "2d10", True, 1),
    ("Fireball", "Dexterity", "8d6", True, 1),
    ("Lightning Bolt", "Dexterity", "8d6", True, 1),
    ("Spirit Guardians", "Wisdom", "3d8", True, 1),
    ("Blight", "Constitution", "8d8", True, 1),
    ("Wall of Fire", "Dexterity", "5d8", True, 1),
    ("Cone of Cold", "Constitution", "8d8", True, 1),
    ("Chain Lightning", "Dexterity", "10d8", True, 0),
    ("Ice Storm", "Dexterity", "2d10 4d6", True, 1),
    ("Flame Strike", "Dexterity", "5d6 5d6", True, 2),
]
PLACED = ("Acid Splash", "Shatter", "Moonbeam", "Fireball", "Ice Storm", "Flame Strike")


def test_there_are_72_and_none_needs_the_gm():
    assert len(automated_spells()) == 72
    assert not any(spell.note for spell in automated_spells().values())


@pytest.mark.parametrize(("spell", "count", "sides"), ATTACKS)
def test_attack_spells(spell, count, sides):
    touch = spell in ("Chill Touch", "Shocking Grasp")
    game = casting(spell, orc("D3" if touch else "H3"))
    assert f"{count}d{sides} (" in game.do(f'cast "{spell}" Orc', 7, *[2] * count)
    assert lost(game) == 2 * count


@pytest.mark.parametrize(("spell", "ability", "dice", "half", "more"), SAVES)
def test_save_spells(spell, ability, dice, half, more):
    count = sum(int(each.split("d")[0]) for each in dice.split())
    level, at = automated_spells()[spell.lower()].level, "K3" if spell in PLACED else "D3"
    game = casting(spell, orc(at))
    told = game.do(f'cast "{spell}" Orc', *[2] * count, 13)
    assert f"succeeds on a {ability} save" in told
    assert all(f"{each} (" in told for each in dice.split())
    assert lost(game) == count * half
    game = casting(spell, orc(at))
    higher = f" level:{level + 1}" * bool(level)
    game.do(f'cast "{spell}" Orc{higher}', *[2] * (count + more), 12)
    assert lost(game) == 2 * (count + more)


@pytest.mark.parametrize(("level", "dice"), [(4, 1), (5, 2), (11, 3), (17, 4)])
def test_cantrips_grow_with_the_caster(level, dice):
    game = casting("Fire Bolt", orc("H3"), level=level)
    game.do('cast "Fire Bolt" Orc', 10, *[3] * dice)
    assert lost(game) == 3 * dice
    game = casting("Eldritch Blast", orc("H3"), level=level)
    game.do('cast "Eldritch Blast" Orc', *[10, 3] * dice)
    assert lost(game) == 3 * dice


@pytest.mark.parametrize(
    ("spell", "level", "dice", "healed"),
    [
        ("Cure Wounds", 1, 2, 7), ("Cure Wounds", 2, 4, 11), ("Healing Word", 3, 6, 15),
        ("Mass Healing Word", 4, 3, 9), ("Mass Cure Wounds", 6, 6, 15), ("Heal", 7, 0, 80),
    ],
)  # fmt: skip
def test_healing(spell, level, dice, healed):
    game = casting(spell, ben(hp=1, max_hp=100), orc())
    game.do(f'cast "{spell}" Ben level:{level}', *[2] * dice)
    assert game["Ben"].stats["hp"] == 1 + healed
    assert game["Ana"].stats["slots"][level - 1] == 3


@pytest.mark.parametrize(
    ("spell", "conditions"),
    [
        ("Bane", {"baned"}), ("Entangle", {"restrained"}), ("Faerie Fire", {"outlined"}),
        ("Grease", {"prone"}), ("Hideous Laughter", {"laughing", "incapacitated", "prone"}),
        ("Sleep", {"drowsy", "incapacitated"}), ("Blindness/Deafness", {"blinded"}),
        ("Hold Person", {"paralyzed"}), ("Hold Monster", {"paralyzed"}),
        ("Hypnotic Pattern", {"charmed", "incapacitated"}),
    ],
)  # fmt: skip
def test_a_failed_save_brings_conditions(spell, conditions):
    for face, expected in ((12, conditions), (13, set())):
        game = casting(spell, orc("H3"), orc("P12", "Far", initiative=15))
        game.do(f'cast "{spell}" Orc', face)
        assert has(game) == expected


@pytest.mark.parametrize(
    ("spell", "ac"), [("Mage Armor", 15), ("Shield of Faith", 14), ("Haste", 14)]
)
def test_spells_that_raise_ac(spell, ac):
    game = casting(spell, ac=12, dex=14)
    game.do(f'cast "{spell}"')
    game.do("end")
    assert f"AC {ac}" in game.do("attack Ana", 2)


def test_bless_and_bane_add_dice_to_attacks_and_saves():
    game = casting("Bless", ben(), orc())
    game.do("cast Bless Ana,Ben")
    assert "= 13" in game.do("5e save wisdom piece:Ben", 10, 3)
    game = casting("Bane")
    game.do("cast Bane Orc", 1)
    game.do("end")
    assert "misses" in game.do("attack Ana", 12, 2)


def test_guidance_helps_only_the_chosen_skill():
    game = casting("Guidance")
    game.do("cast Guidance choice:stealth")
    assert "check: 14" in game.do("check stealth", 10, 4)
    assert "check: 10" in game.do("check arcana", 10)


def test_riders_of_cantrips():
    game = casting("Chill Touch")
    game.do('cast "Chill Touch" Orc', 10, 5)
    game.do("gm heal Orc 5")
    assert lost(game) == 5
    game = casting("Ray of Frost", orc("H3"))
    game.do('cast "Ray of Frost" Orc', 10, 5)
    game.do("end")
    assert game["Orc"].stats["movement"] == 20
    game = casting("Shocking Grasp")
    game.do('cast "Shocking Grasp" Orc', 10, 5)
    assert "opportunity" not in game.do("move A3")
    game = casting("Vicious Mockery")
    game.do('cast "Vicious Mockery" Orc', 3, 1)
    game.do("end")
    assert "disadvantage: mocked" in game.do("attack Ana", 19, 2)
    assert not has(game)


def test_starry_wisp_and_faerie_fire_undo_invisibility():
    game = casting("Starry Wisp", orc("H3"))
    game.do("gm condition Orc invisible")
    game.do('cast "Starry Wisp" Orc', 15, 15, 1)
    game.do("gm set Ana action 1")
    assert "advantage" not in game.do('cast "Starry Wisp" Orc', 1)
    game = casting("Faerie Fire", orc("H3"), ben("H4", saves={"dex": 20}, initiative=19))
    game.do("gm condition Orc invisible")
    game.do('@alice cast "Faerie Fire" Orc', 1, 1)
    assert "; advantage: outlined target" in game.do("@bob attack Orc", 1, 1)


def test_guiding_bolt_helps_one_attack():
    game = casting("Guiding Bolt", orc("H3"), ben("H4", initiative=19, attacks_per_action=2))
    game.do('cast "Guiding Bolt" Orc piece:Ana', 10, 1, 1, 1, 1)
    assert "glowing target" in game.do("@bob attack Orc", 1, 1)
    assert "advantage" not in game.do("@bob attack Orc", 1)


def test_spare_the_dying_and_revivify():
    game = casting("Spare the Dying", ben("H3"), orc(), level=5)
    game.do("gm damage Ben 100")
    game.do('cast "Spare the Dying" Ben')
    assert "stable" in has(game, "Ben")
    game = casting("Revivify", ben(), orc())
    assert "not dead" in game.refused("cast Revivify Ben")
    game.do("gm damage Ben 200")
    game.do("cast Revivify Ben")
    assert (game["Ben"].stats["hp"], has(game, "Ben")) == (1, {"prone"})


def test_chromatic_orb_leaps_on_a_pair_once_for_each_level():
    game = casting("Chromatic Orb", orc("H3"), orc("J3", "Two"), orc("L3", "Three"))
    told = game.do('cast "Chromatic Orb" Orc choice:cold', 10, 4, 4, 1, 10, 2, 2, 2)
    assert "9 cold" in told
    assert [lost(game, name) for name in ("Orc", "Two", "Three")] == [9, 6, 0]


@pytest.mark.parametrize(
    ("line", "extra"),
    [
        ('"Divine Favor"', "4 radiant"),
        ("Hex Orc", "4 necrotic"),
        ('"Hunter\'s Mark" Orc', "4 force"),
    ],
)
def test_extra_damage_on_hits(line, extra):
    game = casting(line.removesuffix(" Orc").strip('"'))
    game.do(f"cast {line}")
    assert f"5 slashing and {extra}" in game.do("attack Orc", 10, 2, 4)


def test_hex_moves_for_free_once_its_target_is_down():
    game = casting("Hex", orc(hp=1), orc("H3", "Two"))
    game.do("cast Hex Orc choice:wis")
    assert "disadvantage: hexed" in game.do("check perception piece:Orc", 5, 5)
    game.do("gm damage Orc 5")
    game.do("end")
    game.do("end")
    game.do("cast Hex Two")
    assert (has(game, "Two"), game["Ana"].stats["slots"][0]) == ({"hexed"}, 3)


def test_divine_smite_is_offered_on_a_hit_and_doubles_on_a_critical():
    game = casting("Divine Smite", orc(type="undead"))
    game.do("attack Orc", 20)
    assert game.waiting == [("Ana", "smite")]
    # 2d8, and 1d8 each for the higher slot and the undead, doubled.
    game.do('react "level 2"', 1, 1, *[1] * 8)
    assert lost(game) == 5 + 8
    assert (game["Ana"].stats["bonus_action"], game["Ana"].stats["slots"][1]) == (0, 3)


def test_false_life_and_aid():
    game = casting("False Life")
    game.do('cast "False Life" level:2', 2, 2)
    game.do("gm damage Ana 3")
    assert (game["Ana"].stats["temp_hp"], lost(game, "Ana")) == (10, 0)
    game = casting("Aid")
    game.do("cast Aid level:3")
    assert game["Ana"].health.words == "110 of 110 hp"
    game.do("gm rest long")
    assert game["Ana"].health.words == "100 of 100 hp"


@pytest.mark.parametrize("spell", ["Fog Cloud", "Darkness"])
def test_obscuring_spells_block_sight_while_they_last(spell):
    game = fight(ana(spells=[spell, "Sacred Flame"], **CASTER), orc("K3", darkvision=60))
    game.do(f'cast "{spell}" Orc')
    game.do("gm set Ana action 1")
    assert "cannot see" in game.refused('cast "Sacred Flame" Orc')
    game.do("release")
    game.do('cast "Sacred Flame" Orc', 1, 1)


def test_hellish_rebuke():
    game = casting("Hellish Rebuke")
    game.do("end")
    game.do("attack Ana", 15, 1)
    game.do("@alice react yes", 5, 6, 20)
    assert lost(game) == 5


def test_hideous_laughter_is_saved_against_with_advantage_on_damage():
    game = casting("Hideous Laughter")
    game.do('cast "Hideous Laughter" Orc', 1)
    game.do("gm damage Orc 1", 1, 13)
    assert has(game) == {"prone"}
    assert "concentrating" not in has(game, "Ana")


def test_magic_missile_and_scorching_ray_share_their_darts():
    game = casting("Magic Missile", orc("H3"), orc("H5", "Two"))
    game.do('cast "Magic Missile" Orc,Two level:2', 1, 2, 3, 4)
    assert (lost(game), lost(game, "Two")) == (2 + 4, 3 + 5)
    game = casting("Scorching Ray", orc("H3"))
    game.do('cast "Scorching Ray" Orc', 10, 1, 1, 2, 10, 2, 2)
    assert lost(game) == 6


def test_shield_is_asked_only_when_it_would_help():
    for face, asked in ((10, False), (11, True), (15, True), (16, False)):
        game = casting("Shield")
        game.do("end")
        game.do("attack Ana", face)
        assert bool(game.waiting) == asked
    game = fight(ana(spells=["Shield"], **CASTER), orc(spells=["Magic Missile"], slots=[1]))
    game.do("end")
    game.do('cast "Magic Missile" Ana')
    game.do("@alice react yes")
    assert (lost(game, "Ana"), game.waiting) == (0, [])


def test_sleep_deepens_and_ends_on_damage():
    game = casting(
        "Sleep", orc("H3"), orc("H4", "Ghoul", immune=["exhaustion"], initiative=1), ben()
    )
    assert "Ghoul is unaffected" in game.do("cast Sleep Orc", 1)
    game.do("end")
    game.do("end", 1)
    assert has(game) == {"unconscious", "prone"}
    game.do("gm damage Orc 1")
    assert has(game) == {"prone"}


def test_thunderwave_pushes_until_a_wall():
    game = casting("Thunderwave")
    game.do("cast Thunderwave Orc", 1, 1, 1)
    assert game["Orc"].at == "F3"
    game = fight(ana(spells=["Thunderwave"], **CASTER), orc(), map={"walls": ["F1-F9"]})
    game.do("cast Thunderwave Orc", 1, 1, 1)
    assert game["Orc"].at == "E3"


def test_blur_fools_all_but_blindsight():
    for senses, faces in (({}, (1, 1)), ({"blindsight": 10}, (1,))):
        game = casting("Blur", orc(**senses))
        game.do("cast Blur")
        game.do("end")
        assert ("blurred" in game.do("attack Ana", *faces)) == (not senses)


def test_hold_person_needs_a_humanoid_and_ends_on_a_save():
    game = casting("Hold Person", orc(type="fey"))
    assert "unaffected" in game.do('cast "Hold Person" Orc')
    game = casting("Hold Person")
    game.do('cast "Hold Person" Orc', 1)
    assert "its turn passes" in game.do("end", 12)
    assert "critically" in game.do("attack Orc", 10, 10, 1, 1)
    game.do("end", 13)
    assert not has(game)


@pytest.mark.parametrize(
    ("spell", "stays"), [("Invisibility", False), ("Greater Invisibility", True)]
)
def test_invisibility(spell, stays):
    game = casting(spell)
    game.do(f'cast "{spell}"')
    game.do("gm set Ana action 1")
    assert "advantage: unseen attacker" in game.do("attack Orc", 1, 1)
    assert ("invisible" in has(game, "Ana")) == stays


def test_lesser_restoration_cures_one_and_heal_cures_three():
    for spell, left in (("Lesser Restoration", {"poisoned"}), ("Heal", set())):
        game = casting(spell, ben(), orc())
        game.do("gm condition Ben poisoned")
        game.do("gm condition Ben blinded")
        game.do(f'cast "{spell}" Ben')
        assert has(game, "Ben") == left


def test_teleports():
    game = casting("Misty Step")
    assert "limit is 30 ft" in game.refused('cast "Misty Step" J3')
    assert "opportunity" not in game.do('cast "Misty Step" I3')
    assert game["Ana"].at == "I3"
    game = casting("Dimension Door", ben(), orc())
    game.do('cast "Dimension Door" O10,Ben')
    assert game["Ana"].at == "O10"
    assert game["Ben"].at in ("N10", "P10", "O9", "O11")
    game = casting("Dimension Door", orc(), orc("O10", "Spy", hidden=True))
    game.do('@alice cast "Dimension Door" O10', 1, 1, 1, 1)
    assert (game["Ana"].at, lost(game, "Ana")) == ("C3", 4)


def test_moonbeam_strikes_once_a_turn_and_moves_with_no_slot():
    game = casting("Moonbeam", orc("K3"))
    game.do("cast Moonbeam H3")
    game.do("end")
    game.do("move H3", 2, 2, 1)
    assert "Moonbeam" not in game.do("end")
    game.do("gm place Orc K8")
    game.do("cast Moonbeam Orc", 3, 3, 1)
    assert (lost(game), game["Ana"].stats["slots"][1]) == (10, 3)


def test_spike_growth_hurts_for_each_step():
    game = casting("Spike Growth", orc("P3"))
    game.do('cast "Spike Growth" K3')
    game.do("end")
    game.do("move M3 via:O3,N3", *[1] * 6)
    assert (lost(game), game["Orc"].stats["movement"]) == (6, 0)


def test_spiritual_weapon_strikes_again_within_20_ft():
    game = casting("Spiritual Weapon", orc("H3"), orc("P3", "Far"))
    game.do('cast "Spiritual Weapon" Orc', 10, 4)
    game.do("end")
    game.do("end")
    assert "limit is 20 ft" in game.refused('cast "Spiritual Weapon" Far')
    game.do('cast "Spiritual Weapon" Orc', 10, 4)
    assert (lost(game), game["Ana"].stats["slots"][1]) == (14, 3)


def test_web_holds_at_the_start_of_a_turn_and_burns():
    game = fight(ana(spells=["Web", "Fire Bolt"], **CASTER), orc("K3"))
    game.do("cast Web Orc")
    game.do("end", 1)
    assert "cannot move while it is restrained" in game.refused("move P3")
    game.do("escape", 13)
    game.do("end")
    assert "catches fire" in game.do('cast "Fire Bolt" Orc', 1)
    game.do("end", 3, 3)
    assert lost(game) == 6


def test_counterspell_wastes_the_action_and_not_the_slot():
    game = casting("Counterspell", orc("H3", spells=["Fireball"], slots=[0, 0, 1]))
    game.do("end")
    game.do("cast Fireball Ana")
    assert "countered" in game.do("@alice react yes", 12)
    assert (game["Orc"].stats["slots"], game["Orc"].stats["action"]) == ([0, 0, 1], 0)
    assert (lost(game, "Ana"), game["Ana"].stats["slots"][2]) == (0, 3)


def test_fly_and_the_fall_when_it_ends():
    game = casting("Fly", orc("P12"))
    game.do("cast Fly")
    assert game["Ana"].stats["movement"] == 60
    game.do("move D3 altitude:20")
    game.do("release", 3, 3)
    assert (lost(game, "Ana"), has(game, "Ana")) == (6, {"prone"})


def test_haste_gives_one_attack_and_then_lethargy():
    game = casting("Haste", attacks_per_action=2)
    game.do("cast Haste")
    assert game["Ana"].stats["movement"] == 60
    game.do("attack Orc", 1)
    assert "no action left" in game.refused("attack Orc")
    game.do("release")
    assert {"lethargic", "incapacitated"} <= has(game, "Ana")


def test_spirit_guardians_slow_and_strike_only_foes():
    game = casting("Spirit Guardians", ben(), orc("H3"))
    game.do('cast "Spirit Guardians" choice:necrotic')
    assert "6 necrotic" in game.do("move E3", 2, 2, 2, 1)
    game.do("end")
    assert (game["Orc"].stats["movement"], lost(game, "Ben")) == (15, 0)


def test_creature_types_change_saves():
    game = casting("Blight", orc(type="plant"))
    game.do("cast Blight Orc", *[1] * 8)
    assert lost(game) == 8
    game = casting("Shatter", orc("K3", type="construct"))
    game.do("cast Shatter Orc", 2, 2, 2, 20, 1)
    assert lost(game) == 6


def test_ice_storm_leaves_difficult_ground_until_the_casters_next_turn_ends():
    game = casting("Ice Storm", orc("P12"))
    game.do('cast "Ice Storm" K3')
    game.do("end")
    game.do("end")
    assert [zone.difficult for zone in game.state.zones] == [True]
    game.do("end")
    assert not game.state.zones


def test_wall_of_fire_burns_on_its_far_side_with_no_save():
    game = casting("Wall of Fire", orc("J3"), orc("G3", "Near"))
    game.do('cast "Wall of Fire" H1,H8')
    game.do("end")
    game.do("end", *[2] * 5)
    assert (lost(game), lost(game, "Near")) == (10, 0)


def test_chain_lightning_stays_within_30_ft_of_its_first_target():
    game = casting("Chain Lightning", orc("H3"), orc("N3", "Two"), orc("O3", "Far"))
    assert "not within 30 ft" in game.refused('cast "Chain Lightning" Orc,Far')
    game.do('cast "Chain Lightning" Orc,Two', *[1] * 10, 1, 20)
    assert (lost(game), lost(game, "Two")) == (10, 5)


def test_disintegrate_kills_at_zero():
    game = casting("Disintegrate", ben(hp=53), orc())
    game.do("cast Disintegrate Ben level:7", *[1] * 13, 1)
    assert has(game, "Ben") == {"dead"}


def test_one_slot_in_a_turn():
    game = fight(ana(spells="Healing Word, Bless, Fire Bolt", **CASTER), orc("H3"))
    game.do('cast "Healing Word"', 1, 1)
    assert "already spent a slot" in game.refused("cast Bless")
    game.do('cast "Fire Bolt" Orc', 1)


def test_any_other_spell_says_what_is_left_to_the_gm():
    game = casting("Silence")
    assert "Left to the GM" in game.do("cast Silence K3")
    assert game["Ana"].stats["slots"][1] == 3
    assert "not in the spell book" in casting("Toll the Bell").do('cast "Toll the Bell" Orc')


def test_homebrew():
    nova = "Ice Nova: level 2, range 60, sphere 10, dex save for half, 3d6 cold, +1d6 per level"
    game = casting(nova, orc("K3"))
    game.do('cast "Ice Nova" Orc level:3', 2, 2, 2, 2, 13)
    assert lost(game) == 4
    whip = (
        "Whip of Venom: +5 to hit, reach 10, 1d4+3 slashing, DC 12 con save or poisoned for 1 round"
    )
    game = fight(ana(attacks=whip), orc("E3"))
    game.do("attack Orc", 10, 1, 11)
    assert (lost(game), has(game)) == (4, {"poisoned"})
    assert game.state.pieces["Ana"].attacks[0].line() == whip.replace(
        "reach 10, 1d4+3 slashing", "damage 1d4+3 slashing, reach 10"
    )
