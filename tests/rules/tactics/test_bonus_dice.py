"""Conditions that add dice: how they are read, rolled and shown. Icepool checks the chances."""

import icepool
import pytest
from icepool import d

from tests.rules.systems.d20 import fights
from tests.rules.systems.skirmish import armies as skirmish
from tests.rules.systems.stances import company
from tests.rules.systems.wars import armies as wars
from tests.rules.systems.wuxia import arena


def chance(game, line):
    return game.preview(line).chance()


def exactly(die):
    return pytest.approx(float(die.probability(True)), abs=1e-12)


def bless_and_bane(game, name, stat="attack"):
    game.do(f"gm condition {name} blessed, +2d4 {stat}")
    game.do(f"gm condition {name} -1d6 {stat}")
    return 2 @ d(4) - d(6)


def d20_fight(**options):
    pieces = fights.hero("Aria", "C3", melee=2), fights.foe("Orc", "D3", defense=5, hp=20)
    return fights.fight(*pieces, options=options)


class TestReading:
    def test_a_bare_bonus_is_its_own_name_and_can_be_removed(self):
        game = d20_fight()
        assert game.do("gm condition Aria +1d4 attack") == "Aria has +1d4 attack."
        game.do("gm condition Aria −1d4 attack for 2 rounds")
        held = [(c.name, c.dice, c.rounds) for c in game.state.pieces["Aria"].conditions]
        assert held == [
            ("+1d4 attack", {"attack": "+1d4"}, None),
            ("-1d4 attack", {"attack": "-1d4"}, 2),
        ]
        game.do("gm condition Aria +1d4 attack remove")
        assert game["Aria"].conditions == ("-1d4 attack",)

    @pytest.mark.parametrize(
        ("text", "cause"),
        [
            ("+1d4 defense", "plain number"),
            ("+99d999 attack", "at most"),
            ("+20d20 attack", "120 at most"),
            ("keen, +1d4 attack, +1d6 attack", "twice"),
        ],
    )
    def test_dice_that_cannot_be_used_are_refused(self, text, cause):
        assert cause in d20_fight().refused(f"gm condition Aria {text}")


class TestD20:
    def test_attack(self):
        game = d20_fight()
        added = bless_and_bane(game, "Aria")
        hits = icepool.map(lambda f, n: f == 20 or (f > 1 and f + 2 + n >= 15), d(20), added)
        assert chance(game, "attack Orc") == exactly(hits)
        assert game.preview("attack Orc").notes == [
            "On Orc: 2 melee + 2d4 blessed − 1d6 condition to hit."
        ]
        assert (
            "a hit. d20 (10) + 2 melee + 5 blessed [2d4 (2, 3)] − 2 condition [1d6 (2)] = 15"
            in game.do("attack Orc", 10, 2, 3, 2, 1)
        )

    def test_maneuver(self):
        game = d20_fight()
        added = bless_and_bane(game, "Aria", "maneuver")
        game.do("gm condition Orc +1d8 maneuver")
        assert chance(game, "d20 maneuver Orc") == exactly(d(20) + added >= d(20) + d(8))
        assert "fails" in game.do("d20 maneuver Orc", 10, 1, 1, 2, 9, 2)

    def test_effect_is_added_on_either_kind_of_harm(self):
        track, points = d20_fight(), d20_fight(harm="hit_points")
        for game in (track, points):
            game.do("gm condition Aria +1d6 effect")
            game.do("attack Orc", 15, 5, 6)
        assert (track["Orc"].stats["injuries"], points["Orc"].stats["hp"]) == (1, 9)


class TestWuxia:
    def fight(self):
        game = arena.arena(arena.hero(strike=3, river_size=0), arena.foe("C2", river_size=0))
        bless_and_bane(game, "Hero")
        return game

    def test_the_dice_compete_with_the_other_modifiers(self):
        game = self.fight()
        game.do("gm condition Foe +1d4 defense")
        bonus = (2 @ d(4)).map(lambda rolled: max(rolled, 3))
        assert chance(game, "attack Foe") == exactly(d(10) + bonus - d(6) >= d(10) + d(4))

    @pytest.mark.parametrize(
        ("faces", "shown"),
        [
            ((4, 4), "15 + 8 blessed [2d4 (4, 4)] − 2 condition [1d6 (2)] = 21"),
            (
                (1, 1),
                "15 + 3 strike − 2 condition [1d6 (2)] = 16 (outweighed: blessed [2d4 (1, 1)]",
            ),
        ],
    )
    def test_every_die_is_shown(self, faces, shown):
        assert shown in self.fight().do("attack Foe", 5, *faces, 2, 1)


class TestStances:
    def test_attack(self):
        game = company.duel()
        added = bless_and_bane(game, "Aria")

        def hits(feat, rest):
            return feat == company.GANDALF or feat % company.EYE + rest >= 13

        assert chance(game, "attack Orc") == exactly(icepool.map(hits, d(12), 2 @ d(6) + added))
        told = game.do("attack Orc", 2, 2, 2, 4, 4, 1)
        assert "+ 8 blessed [2d4 (4, 4)] − 1 condition [1d6 (1)] = 13" in told
        assert company.lost(game) == 5

    def test_protection(self):
        game = company.duel()
        game.do("gm condition Orc warded, +1d20 protection")
        assert "warded [1d20 (20)]" in game.do("attack Orc", 10, 5, 5, 1, 1, 1, 20)
        assert "wounded" not in game["Orc"].conditions


class TestSkirmish:
    def test_one_roll_counts_for_every_soldier(self):
        game = skirmish.battle(skirmish.blue(), skirmish.red())
        added = bless_and_bane(game, "Blue")
        assert chance(game, "attack Red") == exactly(d(20) + 2 + added >= 15)
        game.do("attack Red")
        told = skirmish.end_round(game, *skirmish.rolls(5, face=6), 4, 4, 1)
        assert "5 hits of 12" in told
        assert "+ 8 blessed [2d4 (4, 4)] − 1 condition [1d6 (1)]" in told

    def test_morale(self):
        game = skirmish.battle(skirmish.blue(), skirmish.red())
        game.do("gm condition Blue +1d4 morale")
        game.do("gm damage Blue 108")
        assert "stands firm" in skirmish.end_round(game, 11, 4)


def test_wars():
    game = wars.war(wars.red("Pike", "C3"), wars.blue("Moss", "D3"))
    moss = game.state.pieces["Moss"]
    lead = game.state.figures.attack_of("infantry") - moss.profile.defense
    damage = d(20) + lead + bless_and_bane(game, "Pike")
    assert chance(game, "attack Moss") == exactly(damage > 0)
    average = float(damage.map(lambda dealt: max(0, dealt)).mean())
    assert f"takes {average:.1f} on" in game.preview("attack Moss").targets[0]
    assert "+ 8 blessed [2d4 (4, 4)]" in game.do("attack Moss", 10, 4, 4, 1, 1)
    assert wars.hp(game, "Moss") == moss.hp - (17 + lead)
