"""Chances and expected damage against icepool, and what a preview keeps from players."""

import icepool
import pytest
from icepool import d

from rules.state.seats import PUBLIC, Seat
from rules.systems.fifth.battlefield import FifthBattlefield
from rules.systems.fifth.expectation import expect
from rules.systems.fifth.repertoire import named_use
from tests.rules.fifth.arena import ana, ben, casting, fight, orc

D20S = {None: d(20), "advantage": d(20).highest(2), "disadvantage": d(20).lowest(2)}


def expectation(game, name, **changes):
    pieces = game.state.pieces
    use = named_use(game.state, pieces["Ana"], name).model_copy(update=changes)
    return expect(FifthBattlefield(game.state), pieces["Ana"], use, pieces["Orc"])


@pytest.mark.parametrize("roll", D20S)
@pytest.mark.parametrize("ac", [2, 15, 40])
def test_an_attack(roll, ac):
    game = fight(ana(attacks="Brand +5 1d8+3 slashing + 2d6 fire"), orc(ac=ac, resist="fire"))
    game.do('gm condition Ana "blessed, +1d4 attack"')

    def hit(face, bless):
        return face == 20 or (face > 1 and face + bless + 5 >= ac)

    def damage(face, bless):
        n = 2 if face == 20 else 1
        return (n @ d(8)) + 3 + ((2 * n) @ d(6)) // 2 if hit(face, bless) else 0

    chance = float(icepool.map(hit, D20S[roll], d(4)).probability(True))
    expected = expectation(game, "Brand", roll=roll)
    assert expected.chance == pytest.approx(chance)
    assert expected.damage == pytest.approx(float(icepool.map(damage, D20S[roll], d(4)).mean()))
    assert game.preview(
        "@alice attack Orc" + f" roll:{roll}" * bool(roll)
    ).chance() == pytest.approx(chance)


def test_a_save_for_half_of_two_types():
    game = casting("Ice Storm", orc("K3", dex=14, features=["Magic Resistance"]))
    fails, whole = d(20).highest(2) + 2 < 13, 2 @ d(10) + 4 @ d(6)
    expected = expectation(game, "Ice Storm", places=(game.state.pieces["Orc"].at,))
    assert expected.chance == pytest.approx(float(fails.probability(True)))
    assert expected.damage == pytest.approx(float(fails.if_else(whole, whole // 2).mean()))


@pytest.mark.parametrize(
    "spell", ["Fire Bolt", "Fireball", "Hold Person", "Sleep", "Magic Missile"]
)
def test_a_players_preview_is_the_same_whatever_the_monster_hides(spell):
    secrets = {"immune": "fire, force, paralyzed, exhaustion", "type": "fiend", "dex": 20, "wis": 3}
    secrets |= {
        "features": ["Magic Resistance"],
        "spells": "Counterspell, Shield",
        "slots": [1, 1, 1],
    }
    plain, secret = (
        casting(spell, orc("K3", **sheet)).preview(f'@alice cast "{spell}" Orc')
        for sheet in ({}, secrets)
    )
    assert (plain.notes, plain.targets, plain.harmed) == (secret.notes, secret.targets, ["Orc"])


def test_what_the_party_has_seen_counts():
    game = casting("Fireball", orc("K3", dex=14, resist="fire"))
    assert game.preview("@alice cast Fireball Orc").chance is None
    game.do("cast Fireball Orc")
    game.do("end")
    game.do("end")
    forecast = game.preview("@alice cast Fireball Orc")
    assert forecast.chance() == 0.5
    assert forecast.targets == game.preview("cast Fireball Orc").targets


def test_allies_in_an_area_are_named():
    game = casting("Fireball", orc("K3"), ben("K4"))
    assert game.preview("@alice cast Fireball Orc").harmed == ["Orc", "Ben"]


@pytest.mark.parametrize("spell", ["Fireball", "Faerie Fire", "Moonbeam", "Spirit Guardians"])
def test_an_area_does_not_show_who_hides_in_it(spell):
    spy = orc("F3" if spell == "Spirit Guardians" else "K3", "Spy", hidden=True)
    plain, secret = casting(spell, orc("P12")), casting(spell, orc("P12"), spy)
    assert plain.do(f'@alice cast "{spell}" K3') == secret.do(f'@alice cast "{spell}" K3')
    assert plain.view(PUBLIC) == secret.view(PUBLIC)
    assert "Spy" not in secret.known(Seat("alice", "alice")).state.model_dump_json()


def test_players_do_not_learn_that_a_breath_is_back():
    game = fight(ana(initiative=1), orc(attacks="Roar: range 30, DC 12 wis save, 1d4, recharge 5"))
    game.do("attack Ana Roar")
    assert game.known(Seat("alice", "alice")).pieces["Orc"].spent == {}
