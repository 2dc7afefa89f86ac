"""Each feature, trait and mastery, with figures worked out from the source."""

import pytest

from tests.rules.fifth.arena import SWORD, ana, ben, casting, fight, has, lost, orc


def having(*features, others=(), **fields):
    return fight(ana(features=list(features), **fields), orc(), *others)


def mastering(mastery, *others, **fields):
    return fight(ana(str=16, attacks=[SWORD | {"mastery": mastery}], **fields), orc(), *others)


def test_extra_attack_and_action_surge():
    game = having("Extra Attack", "Action Surge")
    for line in ("attack Orc", "attack Orc", 'use "Action Surge"', "attack Orc", "attack Orc"):
        game.do(line)
    assert "no action left" in game.refused("attack Orc")
    assert "used up" in game.refused('use "Action Surge"')


def test_second_wind():
    game = having("Second Wind", level=4, hp=1, max_hp=50)
    game.do('use "Second Wind"', 6)
    assert (game["Ana"].stats["hp"], game["Ana"].stats["bonus_action"]) == (11, 0)


def test_rage_lasts_while_she_attacks():
    game = having("Rage", level=9)
    game.do("use Rage")
    game.do("attack Orc", 10, 1)
    assert lost(game) == 1 + 3 + 3
    game.do("end")
    game.do("attack Ana", 15, 5)
    assert lost(game, "Ana") == 3
    for line in ("end", "attack Orc", "end", "end"):
        game.do(line)
    assert "raging" in has(game, "Ana")
    assert "no longer raging" in game.do("end")


def test_reckless_attack_cuts_both_ways():
    game = having("Reckless Attack")
    game.do("use Reckless")
    assert "advantage: reckless" in game.do("attack Orc", 1, 1)
    game.do("end")
    assert "advantage: reckless target" in game.do("attack Ana", 1, 1)


def test_sneak_attack_needs_finesse_and_an_edge_once_a_turn():
    rogue = {"level": 5, "dex": 16, "attacks": "Rapier", "attacks_per_action": 2}
    game = having("Sneak Attack", others=[ben()], **rogue)
    game.do("attack Orc", 10, 1, 2, 2, 2)
    game.do("attack Orc", 10, 1)
    assert lost(game) == 10 + 4
    assert "Sneak" not in having("Sneak Attack", **rogue).do("attack Orc", 10, 1)
    assert "Sneak" not in having("Sneak Attack", others=[ben()]).do("attack Orc", 10, 1)


@pytest.mark.parametrize(
    ("feature", "line", "action"),
    [
        ("Cunning Action", "dash", 1),
        ("Nimble Escape", "disengage", 1),
        ("Nimble Escape", "dash", 0),
    ],
)
def test_actions_as_bonus_actions(feature, line, action):
    game = having(feature)
    game.do(line)
    assert (game["Ana"].stats["action"], game["Ana"].stats["bonus_action"]) == (action, 1 - action)


def test_uncanny_dodge():
    game = having("Uncanny Dodge")
    game.do("end")
    game.do("attack Ana", 15, 5)
    assert (lost(game, "Ana"), game["Ana"].stats["reaction"]) == (3, 0)


@pytest.mark.parametrize(("save", "taken"), [(12, 8), (13, 0)])
def test_evasion(save, taken):
    game = casting("Fireball", orc("K3", features=["Evasion"]))
    game.do("cast Fireball Orc", *[2] * 8, save)
    assert lost(game) == taken


def test_lay_on_hands():
    game = having("Lay On Hands", level=3, others=[ben(hp=91, max_hp=100)])
    game.do("use Lay Ben")
    game.do("gm condition Ben poisoned")
    game.do("gm set Ana bonus_action 1")
    assert "has 6" in game.refused("use Lay Ben 7")
    game.do("use Lay Ben 0")
    assert (lost(game, "Ben"), has(game, "Ben")) == (0, set())


def test_martial_arts():
    game = having("Martial Arts", level=5, dex=18, attacks=[])
    assert "+ 7 =" in game.do("attack Orc", 10, 8)
    game.do("attack Orc", 10, 8)
    assert (lost(game), game["Ana"].stats["bonus_action"]) == (24, 0)


def test_bardic_inspiration_is_offered_only_when_it_could_help():
    game = having("Bardic Inspiration", others=[ben(initiative=19, attacks_per_action=2)])
    game.do("@alice use Bardic Ben")
    game.do("gm set Orc ac 18")
    game.do("@bob attack Orc", 6)
    assert not game.waiting
    game.do("@bob attack Orc", 7)
    game.do("@bob react yes", 6, 1)
    assert (lost(game), has(game, "Ben")) == (4, set())


@pytest.mark.parametrize(
    ("features", "taken", "bonus_action"),
    [((), 5 + 2, 0), (("Two-Weapon Fighting",), 5 + 5, 0), (("Weapon Mastery",), 5 + 2, 1)],
)
def test_two_light_weapons_and_nick(features, taken, bonus_action):
    game = having(*features, dex=16, attacks="Scimitar, Dagger")
    game.do("attack Orc Scimitar", 10, 2)
    assert "no action left" in game.refused("attack Orc Scimitar")
    game.do("attack Orc Dagger", 10, 2)
    assert (lost(game), game["Ana"].stats["bonus_action"]) == (taken, bonus_action)
    assert game.refused("attack Orc Dagger")


def test_a_potion_wakes_an_ally():
    game = having("Potion of Healing", others=[ben()])
    game.do("gm damage Ben 100")
    game.do("use Potion Ben", 3, 4)
    assert game["Ben"].stats["hp"] == 9


def test_cleave_and_graze():
    game = mastering("cleave", orc("D4", "Two"))
    game.do("attack Orc", 10, 5, 10, 5)
    assert (lost(game), lost(game, "Two")) == (8, 5)
    game = mastering("graze")
    game.do("attack Orc", 2)
    assert lost(game) == 3


def test_push_and_topple():
    game = mastering("push")
    game.do("attack Orc", 10, 1)
    assert game["Orc"].at == "F3"
    game = mastering("topple")
    assert "DC 13" in game.do("attack Orc", 10, 1, 12)
    assert has(game) == {"prone"}


def test_sap_slow_and_vex():
    game = mastering("sap")
    game.do("attack Orc", 10, 1)
    game.do("end")
    assert "disadvantage: sapped" in game.do("attack Ana", 1, 1)
    game = mastering("slow", attacks_per_action=2)
    game.do("attack Orc", 10, 1)
    game.do("attack Orc", 10, 1)
    game.do("end")
    assert game["Orc"].stats["movement"] == 20
    game = mastering("vex", ben(initiative=19), attacks_per_action=2)
    game.do("@alice attack Orc", 10, 1)
    assert "advantage" not in game.do("@bob attack Orc", 1)
    assert "vexed target" in game.do("@alice attack Orc", 1, 1)


def test_pack_tactics_and_flyby():
    assert "Pack Tactics" in having("Pack Tactics", others=[ben()]).do("attack Orc", 1, 1)
    assert "advantage" not in having("Pack Tactics").do("attack Orc", 1)
    assert "opportunity" not in having("Flyby", fly=60).do("move A3")


def test_magic_and_legendary_resistance():
    game = casting("Sacred Flame", orc(features=["Magic Resistance", "Legendary Resistance 1"]))
    assert "advantage: Magic Resistance" in game.do('cast "Sacred Flame" Orc', 5, 1, 1)
    game.do("react yes")
    assert lost(game) == 0
    game.do("gm set Ana action 1")
    game.do('cast "Sacred Flame" Orc', 5, 1, 1)
    assert lost(game) == 5


@pytest.mark.parametrize(
    ("harm", "faces", "hp"), [("7", [12], 1), ("7", [11], 0), ("7 radiant", [], 0)]
)
def test_undead_fortitude(harm, faces, hp):
    game = fight(ana(), orc(hp=5, features=["Undead Fortitude"]))
    game.do(f"gm damage Orc {harm}", *faces)
    assert (game["Orc"].stats["hp"], game["Orc"].stats["dead"]) == (hp, not hp)


@pytest.mark.parametrize(("kind", "hp"), [("cold", 15), ("fire", 0)])
def test_a_troll_regenerates_from_zero_unless_burnt(kind, hp):
    game = fight(ana(), orc(features=["Regeneration 15 (acid, fire)"]))
    game.do(f"gm damage Orc 500 {kind}")
    assert not game.state.outcome
    game.do("end")
    assert (game["Orc"].stats["hp"], game["Orc"].stats["dead"]) == (hp, not hp)


MONSTER = {
    "attacks": "Claw +4 1d4; Bite +4 1d4; Roar: range 30, DC 12 wis save, 1d4, recharge 5\n"
    "Tail: legendary, +4 to hit, 1d4",
    "multiattack": "1 Claw or Roar and 1 Claw and 1 Bite",
}


def test_multiattack_and_recharge():
    game = fight(ana(initiative=1), orc(**MONSTER))
    game.do("attack Ana Claw")
    game.do("attack Ana Bite")
    assert "no Bite left" in game.refused("attack Ana Bite")
    game.do("attack Ana Roar")
    game.do("end")
    assert "recharge" not in game.do("end", 4)
    assert "recharges on a d6" in game.refused("attack Ana Roar")
    game.do("end")
    game.do("end", 5)
    game.do("attack Ana Roar")


def test_legendary_actions_come_after_other_turns():
    game = fight(ana(), ben(initiative=19), orc(legendary_actions=1, **MONSTER))
    assert "Tail" not in game.do("@alice end")
    assert game.waiting == [("Orc", "legendary-action")]
    game.do("react no")
    game.do("use Tail Ben piece:Orc", 15, 3)
    assert "too few" in game.refused("use Tail Ben piece:Orc")
    game.do("@bob end")
    assert (game.waiting, lost(game, "Ben")) == ([], 3)
