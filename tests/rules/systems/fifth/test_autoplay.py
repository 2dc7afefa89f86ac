"""What fifth edition pieces choose when they play themselves."""

import math
import random

import pytest

from rules.systems import autoplayer_for
from rules.systems.fifth.bestiary import srd
from rules.tactics.autoplay.simulation import simulate
from tests.bench import duels
from tests.rules.autoplay import play_turn, send
from tests.rules.table import Game, piece

SWORD = {"str": 16, "hp": 30, "attacks": "Longsword"}
CASTER = {"level": 5, "hp": 30, "wis": 16, "slots": [4, 3, 2]}


def hero(name, at, **sheet):
    return piece(name, "heroes", at, **{"owner": "alice", "hp": 60, "ac": 14} | sheet)


def monster(kind, at, name="It", **sheet):
    return piece(name, "foes", at, monster=kind, **sheet)


def fight(first, *others, size="20x10", **options):
    """The first piece has the turn, alone."""
    later = ({"initiative": -n} | other for n, other in enumerate(others))
    options = {"block_initiative": False} | options
    return Game("5e", first | {"initiative": 50}, *later, map={"size": size}, options=options)


def turn(game, **styles):
    """Each command but the last `end`, as its verb and what it used."""
    calls = play_turn(game, **styles)
    used = (map(call.options.get, ("with", "spell", "feature")) for call in calls)
    pairs = zip(calls, used, strict=True)
    words = [" ".join([call.path.split()[-1], *filter(None, names)]) for call, names in pairs]
    return [word for word in words if word != "end"]


def first_choice(game):
    return autoplayer_for(game.system).next_choice(game.state, game.state.pieces)


def targets(game):
    return [call.options["target"] for call in play_turn(game) if "target" in call.options]


def apart(game, a, b):
    return game.state.board.tiles.steps(game.state.pieces[a].at, game.state.pieces[b].at)


def answer(game):
    return first_choice(game).call.options["answer"]


# Moving


def test_it_dashes_only_when_a_move_would_not_bring_an_attack():
    game = fight(monster("Zombie", "A1"), hero("Aria", "T1"))
    assert turn(game) == ["dash", "move"]
    assert apart(game, "It", "Aria") == 19 - 8
    assert turn(fight(monster("Zombie", "A1"), hero("Aria", "F1"))) == ["move", "attack Slam"]


def test_it_stands_up_before_it_attacks():
    game = fight(monster("Zombie", "A1"), hero("Aria", "B1"))
    game.do("gm condition It prone")
    assert turn(game) == ["stand", "attack Slam"]


def test_it_closes_before_it_throws_and_never_throws_what_it_could_swing():
    game = fight(monster("Guard", "A1"), hero("Aria", "K1"))
    assert turn(game) == ["move", "attack Spear"]
    assert apart(game, "It", "Aria") == 4
    game = fight(monster("Guard", "A1"), hero("Aria", "E1"))
    assert turn(game) == ["move", "attack Spear"]
    assert apart(game, "It", "Aria") == 1


def test_it_flies_up_to_a_foe_and_flyby_takes_it_away_again():
    game = fight(monster("Owl", "A1"), hero("Aria", "E1", fly=30, altitude=15, **SWORD))
    assert turn(game) == ["move", "attack Talons", "move"]
    assert apart(game, "It", "Aria") > 1
    assert game.state.pieces["Aria"].reaction == 1


def test_a_goblin_slips_out_of_reach_to_shoot():
    game = fight(monster("Goblin Warrior", "E5"), hero("Aria", "D5", **SWORD))
    assert sorted(turn(game))[1:] == ["disengage", "move"]
    assert apart(game, "It", "Aria") > 1
    assert game.state.pieces["Aria"].reaction == 1


def test_a_coward_disengages_to_run():
    game = fight(monster("Guard", "E5", hp=3, max_hp=11), hero("Aria", "D5", **SWORD))
    assert turn(game, It="coward") == ["disengage", "move"]


def test_a_frightened_piece_does_not_try_to_go_nearer():
    dread = "Dread: range 60, DC 30 wis save or frightened"
    game = fight(hero("Aria", "A1", attacks=dread), monster("Zombie", "D1"))
    game.do("@alice 5e use Dread It")
    game.do("@alice end")
    assert turn(game) == ["dodge"]


def test_a_frightened_piece_still_goes_for_a_foe_in_the_other_direction():
    dread = "Dread: range 60, DC 30 wis save or frightened"
    game = fight(hero("Aria", "A1", attacks=dread), monster("Zombie", "D1"), hero("Bo", "H1"))
    game.do("@alice 5e use Dread It")
    game.do("@alice end")
    assert targets(game) == ["Bo"]


def test_it_does_not_provoke_for_a_slightly_better_target():
    heroes = hero("Aria", "A1", **SWORD), hero("Bo", "F1", hp=15)
    assert targets(fight(monster("Zombie", "B1"), *heroes)) == ["Aria"]


def test_it_steps_out_of_a_moonbeam():
    druid = hero("Fen", "A1", spells="Moonbeam", con=30, **CASTER)
    game = fight(druid, monster("Scout", "M5", hp=99))
    game.do("@alice 5e cast Moonbeam It")
    game.do("@alice end")
    play_turn(game)
    assert game.state.spell_zones[0].inside == []


# Attacking


def test_it_makes_its_whole_multiattack():
    assert sorted(turn(fight(monster("Brown Bear", "B1"), hero("Aria", "A1")))) == [
        "attack Bite",
        "attack Claw",
    ]


def test_a_fighter_attacks_twice_and_twice_more_with_action_surge():
    fighter = hero("Aria", "A1", **SWORD, features=["Extra Attack", "Action Surge"])
    twice = ["attack Longsword"] * 2
    assert turn(fight(fighter, monster("Ogre", "B1", hp=999))) == [
        *twice,
        "use Action Surge",
        *twice,
    ]


def test_a_second_light_weapon_is_used():
    rogue = hero("Pip", "A1", dex=16, attacks="Shortsword, Scimitar")
    played = turn(fight(rogue, monster("Ogre", "B1")))
    assert sorted(played) == ["attack Scimitar", "attack Shortsword"]


def test_a_barbarian_rages_first():
    barbarian = hero("Hrolf", "A1", **SWORD, features=["Rage"])
    assert turn(fight(barbarian, monster("Ogre", "E1"))) == ["use Rage", "move", "attack Longsword"]


def test_a_wolf_picks_the_foe_that_its_pack_is_next_to():
    heroes = hero("Aria", "C2"), hero("Borin", "C8")
    game = fight(monster("Wolf", "F5"), *heroes, monster("Wolf", "B8", "Mate"))
    assert targets(game) == ["Borin"]


def test_it_flanks_where_that_gives_advantage():
    others = hero("Aria", "E5"), monster("Zombie", "F5", "Mate")
    game = fight(monster("Zombie", "E2"), *others, flanking=True)
    play_turn(game)
    assert game.state.board.grid.name(game.state.pieces["It"].at) == "D5"


def test_it_leaves_the_unconscious_while_another_foe_stands():
    game = fight(monster("Zombie", "B1"), hero("Aria", "A1"), hero("Borin", "T1"))
    game.do("gm condition Aria unconscious")
    assert turn(game) == ["dash", "move"]


def test_a_dragon_breathes_on_a_group_but_never_on_its_ally():
    dragon, heroes = monster("Red Dragon Wyrmling", "B5"), [hero("Aria", "D5"), hero("Bo", "E5")]
    assert "use Fire Breath" in turn(fight(dragon, *heroes))
    guards = (monster("Guard", at, f"Guard{at}") for at in ("C5", "D4", "D6", "E4", "E6", "F5"))
    game = fight(dragon, *heroes, *guards)
    play_turn(game)
    assert all(p.hp == p.max_hp for p in game.state.pieces.values() if p.side == "foes")


def test_it_does_nothing_that_the_gm_would_have_to_finish():
    game = fight(monster("Gelatinous Cube", "C1"), hero("Aria", "B1"), hero("Borin", "B2"))
    assert turn(game) == ["attack Pseudopod"]


def test_a_restrained_piece_breaks_free():
    game = fight(hero("Fen", "A1", spells="Entangle", **CASTER), monster("Zombie", "H4"))
    game.do("@alice 5e cast Entangle It", 1)
    game.do("@alice end")
    assert turn(game)[0] == "escape"


# Spells


def test_fireball_is_for_a_crowd_and_not_for_one_goblin():
    wizard = hero("Mirel", "A1", spells="Fire Bolt, Fireball", **CASTER)
    goblins = [monster("Goblin Warrior", at, f"Goblin{at}") for at in ("P5", "Q5", "P6", "R7")]
    assert "cast Fireball" in turn(fight(wizard, *goblins))
    assert turn(fight(wizard, goblins[0])) == ["cast Fire Bolt"]


def test_it_keeps_the_spell_that_it_concentrates_on():
    cleric = hero("Odo", "A1", spells="Sacred Flame, Bless, Spirit Guardians", **CASTER)
    ogres = [monster("Ogre", at, f"Ogre{at}") for at in ("C1", "C3")]
    game = fight(cleric, *ogres)
    game.do("@alice 5e cast Bless Odo")
    game.do("gm turn Odo")
    assert "cast Sacred Flame" in turn(game)
    assert game.state.pieces["Odo"].concentrating_on == "Bless"
    assert "cast Spirit Guardians" in turn(fight(cleric, *ogres))


def test_it_raises_a_dying_ally_and_still_attacks():
    cleric = hero("Odo", "A1", spells="Sacred Flame, Guiding Bolt, Healing Word", **CASTER)
    game = fight(cleric, hero("Aria", "E1", hp=9), monster("Ogre", "L1"))
    game.do("gm damage Aria 9")
    assert [word for word in turn(game) if word != "move"] == [
        "cast Healing Word",
        "cast Sacred Flame",
    ]
    assert game.state.pieces["Aria"].hp > 0


def test_it_revives_the_dead_and_does_not_heal_a_scratch():
    cleric = hero("Odo", "A1", spells="Sacred Flame, Healing Word, Revivify", **CASTER)
    game = fight(cleric, hero("Aria", "E1", hp=9), hero("Bo", "A2"), monster("Ogre", "L1"))
    game.do("gm damage Aria 30")
    game.do("gm damage Bo 5")
    assert [word for word in turn(game) if word != "move"] == ["cast Revivify"]
    assert not game.state.pieces["Aria"].dead


def test_a_monster_moves_its_own_spiritual_weapon():
    game = fight(monster("Cultist Fanatic", "A1"), hero("Aria", "B1"))
    game.do('5e cast "Spiritual Weapon" Aria')
    game.do("gm turn It")
    assert "cast Spiritual Weapon" in turn(game)


def test_it_learns_of_an_immunity_only_by_seeing_it():
    wizard = hero("Mirel", "A1", spells="Fire Bolt, Ray of Frost", **CASTER)
    game = fight(wizard, monster("Fire Elemental", "L1"))
    assert "cast Fire Bolt" in turn(fight(wizard, monster("Fire Elemental", "L1")))
    game.do('@alice 5e cast "Fire Bolt" It', 19, 5, 5)
    game.do("gm turn Mirel")
    assert "cast Ray of Frost" in turn(game)


# Reactions


@pytest.mark.parametrize(("spell", "reply"), [("Magic Missile", "yes"), ("Fire Bolt", "no")])
def test_it_counters_a_spell_but_not_a_cantrip(spell, reply):
    game = fight(hero("Mirel", "A1", spells=spell, **CASTER), monster("Mage", "F1"))
    game.do(f'@alice 5e cast "{spell}" It')
    assert game.waiting == [("It", "counterspell")]
    assert answer(game) == reply


@pytest.mark.parametrize(
    ("spell", "faces", "reply"), [("Hold Monster", [1], "yes"), ("Sacred Flame", [4, 4, 1], "no")]
)
def test_legendary_resistance_is_kept_for_what_matters(spell, faces, reply):
    caster = hero("Odo", "A1", spells=spell, **CASTER | {"slots": [0, 0, 0, 0, 1]})
    game = fight(caster, monster("Adult Red Dragon", "F1"))
    game.do(f'@alice 5e cast "{spell}" It', *faces)
    assert answer(game) == reply


@pytest.mark.parametrize(
    ("kind", "face", "reply"),
    [("Ogre", 15, "yes"), ("Ogre", 20, "level 2"), ("Rat", 15, "no")],
)
def test_it_smites_hardest_on_a_critical_hit_and_never_a_rat(kind, face, reply):
    paladin = hero("Isolde", "A1", **SWORD, spells="Divine Smite", slots=[4, 2])
    game = fight(paladin, monster(kind, "B1"))
    game.do("@alice attack It", face)
    assert answer(game) == reply


def test_it_takes_a_legendary_action():
    game = fight(hero("Aria", "A1", hp=200), monster("Adult Red Dragon", "B1"))
    game.do("@alice end")
    assert game.waiting == [("It", "legendary-action")]
    send(game, first_choice(game))
    assert "Aria" in game.told()


# The whole bestiary, and whole duels


@pytest.mark.parametrize("kind", random.Random(5).sample(sorted(srd.monsters()), 12))
def test_a_monster_plays_a_turn_and_ends_it(kind):
    game = fight(monster(kind, "H4"), hero("Aria", "D4", hp=300), hero("Borin", "C6", hp=300))
    assert turn(game)
    assert "It" not in game.active


def test_a_fight_with_no_map_is_played_to_its_end():
    wizard = hero("Mirel", None, spells="Fire Bolt, Fireball, Web, Misty Step", **CASTER)
    cleric = hero("Odo", None, spells="Sacred Flame, Bless, Healing Word", **CASTER)
    foes = monster("Ogre", None), monster("Hell Hound", None, "Hound")
    pieces = [wizard, hero("Aria", None, **SWORD), cleric, *foes]
    pieces = [each | {"initiative": 9 - n} for n, each in enumerate(pieces)]
    game = Game("5e", *pieces, map={"grid": "none"}, options={"block_initiative": False})
    assert turn(game) == ["cast Fireball"]
    assert turn(game) == ["move", "attack Longsword"]
    assert next(simulate(game.system, game.state, "seed", autoplayer_for(game.system))).winner


def test_the_exact_odds_of_a_duel_that_can_be_worked_out_by_hand():
    # Each fells the other with any hit, and hits half of the time. The first to swing wins 2 in 3,
    # and the hero is first in 210 of the 400 rolls.
    even = duels.Duellist(hp=1, ac=11, initiative=0, attacks=1, bonus=0, damage=(1, 4, 0))
    assert duels.exact_chance(even, even) == pytest.approx((210 * 2 + 190) / 1200)


def test_simulated_duels_are_near_their_exact_odds():
    exact, games = duels.exact_chance(*duels.DUELS["Guard"]), 60
    error = math.sqrt(exact * (1 - exact) / games)
    assert abs(duels.simulated_share("Guard", games) - exact) < duels.TOLERANCE * error
