"""The bestiary's monsters and the source's spells, used in real games."""

from copy import copy

import pytest

from rules.state.seats import ALL_SEEING
from rules.systems.fifth.bestiary import srd
from rules.systems.fifth.conditions import Held
from rules.systems.fifth.repertoire import named_use
from rules.systems.fifth.spellbook import automated_spells, spell_key
from tests.rules.table import Game, piece

# These are offered when their moment comes, and cannot be cast by a command.
OFFERED = ("Shield", "Counterspell")


def fight(monster, hero=(), **fields):
    """The monster is active, with a sturdy hero beside it and another behind."""
    sturdy = {"hp": 900, "ac": 10, "owner": "alice", **dict(hero)}
    return Game(
        "5e",
        piece("It", "foes", "D4", monster=monster, initiative=20, **fields),
        piece("Hero", "heroes", "C4", initiative=10, **sturdy),
        piece("Other", "heroes", "A1", initiative=5, hp=900, owner="bob"),
        map={"size": "14x12"},
    )


def fork(game):
    """A game of its own, in the same position."""
    other = copy(game)
    other.state = game.state.model_copy(deep=True)
    return other


def make_ready(game, deed):
    """Makes the hero a creature that the deed can be used on, and returns where to aim it."""
    hero, only = game.state.pieces["Hero"], deed.only
    hero.size = "small"
    if only and only.conditions:
        hero.conditions.append(Held(name=only.conditions[0], source="It", amount=5))
    if only and only.max_hp is not None:
        hero.hp = only.max_hp
    if only and only.types:
        hero.type = only.types[0]
    if any(effect.outcome == "revives" for effect in deed.effects):
        hero.hp, hero.dead, hero.died_in = 0, True, 1
    if deed.willing:
        return ""
    aimed = deed.area or deed.range or deed.reach or deed.save or deed.is_attack
    return "target:J9" if deed.teleport else "target:Hero" if aimed else ""


def use(game, command, name):
    """Uses it by the rules, with nothing waived, and answers any question."""
    it = game.state.pieces["It"]
    own = named_use(game.state, it, name).deed
    deed = named_use(game.state, it, own.performs[0]).deed if own.performs else own
    if own.cost == "legendary":
        game.do("end")
    told = game.do(f'{command} "{name}" {make_ready(game, deed)} piece:It')
    assert deed.name in told or name in told
    game.view()


@pytest.mark.parametrize("share", range(6))
def test_every_monster_uses_every_action_and_spell(share):
    for name in list(srd.monsters())[share::6]:
        game = fight(name)
        it = game.state.pieces["It"]
        for command, deeds in (("5e use", it.attacks), ("5e cast", it.spells)):
            for deed in (d for d in deeds if d.name not in OFFERED and not d.trigger):
                try:
                    use(fork(game), command, deed.name)
                except Exception as error:
                    raise AssertionError(f"{name}, {deed.name}: {error!r}") from error


def test_every_other_spell_can_be_cast_and_spends_its_slot():
    for name, spell in srd.spells().items():
        if spell_key(name) in automated_spells():
            continue
        game = fight("Commoner", spells=[name], slots=[1] * 9, spell_dc=15, spell_attack=7)
        try:
            use(game, "5e cast", name)
        except Exception as error:
            raise AssertionError(f"{name}: {error!r}") from error
        slots = game.state.pieces["It"].slots
        assert slots == [int(level != spell.level) for level in range(1, 10)], name


def hp_lost(game):
    return 900 - game.state.pieces["Hero"].hp


def test_a_goblins_extra_die_needs_advantage():
    game = fight("Goblin")
    game.do("attack Hero Scimitar", 15, 3)
    assert hp_lost(game) == 3 + 2
    game = fight("Goblin")
    game.do("attack Hero Scimitar roll:advantage", 15, 2, 3, 4)
    assert hp_lost(game) == 3 + 2 + 4


def test_a_boars_charge_needs_the_run_up():
    game = fight("Boar")
    game.do("attack Hero Gore", 15, 3)
    assert (hp_lost(game), game["Hero"].conditions) == (3 + 1, ())
    game = fight("Boar")
    game.do("gm place It H4")
    game.do("move D4")
    game.do("attack Hero Gore", 15, 3, 5)
    assert (hp_lost(game), game["Hero"].conditions) == (3 + 1 + 5, ("prone",))


def test_a_ghoul_paralyses_on_a_failed_save_but_never_an_elf():
    game = fight("Ghoul")
    game.do("attack Hero Claw", 15, 2, 1)
    assert "paralyzed" in game["Hero"].conditions
    game = fight("Ghoul", hero={"type": "humanoid (elf)"})
    game.do("attack Hero Claw", 15, 2)
    assert game["Hero"].conditions == ()


def test_a_multiattack_is_enforced():
    game = fight("Brown Bear")
    game.do("attack Hero Bite")
    assert "1 Bite and 1 Claw" in game.refused("attack Hero Bite")
    game.do("attack Hero Claw")
    game.refused("attack Hero Claw")


def test_spells_of_one_entry_share_its_uses():
    game = fight("Priest Acolyte")
    game.do('5e cast "Healing Word"')
    for _ in range(3):
        game.do(f"end piece:{game.active[0]}")
    assert "used up" in game.refused("5e cast Bless")


@pytest.mark.parametrize("monster", ["Magmin", "Balor", "Dust Mephit"])
def test_a_death_burst_happens_by_itself(monster):
    game = fight(monster)
    game.do("gm damage It 999")
    assert hp_lost(game) > 0


@pytest.mark.parametrize("monster", ["Azer", "Remorhaz", "Salamander", "Fire Elemental"])
def test_an_aura_burns_as_the_turn_ends(monster):
    game = fight(monster)
    game.do("end")
    assert hp_lost(game) > 0


@pytest.mark.parametrize("monster", ["Ghast", "Hezrou"])
def test_a_stench_calls_for_a_save_as_a_turn_starts(monster):
    game = fight(monster)
    game.do("end", 1)
    assert "poisoned" in game["Hero"].conditions


def test_a_half_dragon_deals_the_type_that_it_resists():
    game = fight("Half-Dragon", hero={"immune": ["fire"]}, resist=["fire"])
    game.do("attack Hero Claw", 15, 2, 6, 6)
    assert hp_lost(game) == 2 + 4


def test_what_a_monster_leaves_to_the_gm_is_read_by_the_gm_alone():
    game = fight("Werewolf")
    told = game.do("attack Hero Bite", 15, 1, 1, 1)
    assert "The GM rules on the rest of Bite." in told
    assert "Werewolf" not in told
    assert "becomes a Werewolf" in game.told(ALL_SEEING)


def test_a_gelatinous_cube_engulfs_and_digests_until_the_target_escapes():
    game = fight("Gelatinous Cube")
    game.do("5e use Engulf target:Hero", 1, 2, 3, 11)
    assert hp_lost(game) == 6
    assert game.state.pieces["Hero"].has("restrained")
    game.do("end")
    game.do("5e escape piece:Hero", 11)
    game.do("end piece:Hero")
    game.do("end piece:Other", 4, 4, 4)
    assert hp_lost(game) == 6 + 12
    game.do("end")
    game.do("5e escape piece:Hero", 12)
    assert not game.state.pieces["Hero"].conditions


@pytest.mark.parametrize("monster", ["Phase Spider", "Vampire Familiar"])
@pytest.mark.parametrize("hp", [6, 900])
def test_venom_paralyses_and_stabilises_only_a_target_that_it_drops(monster, hp):
    game = fight(monster, hero={"hp": hp, "max_hp": 900})
    game.do("attack Hero", 15)
    hero = game.state.pieces["Hero"]
    assert [hero.has(name) for name in ("stable", "poisoned", "paralyzed")] == [hp == 6] * 3


def test_a_mummys_fist_kills_whom_it_drops():
    game = fight("Mummy", hero={"hp": 5, "max_hp": 900})
    game.do('attack Hero "Rotting Fist"', 15)
    assert game.state.pieces["Hero"].dead


def test_an_infernal_wound_lasts_a_minute_and_closes_for_a_spell_but_not_a_potion():
    healer = {"spells": ["Cure Wounds"], "slots": [1], "features": ["Potion of Healing"]}
    game = fight("Bearded Devil", hero=healer)
    game.do('attack Hero "Infernal Glaive"', 15, 5, 11)
    assert game.state.pieces["Hero"].held("wounded").rounds == 10
    game.do("end")
    game.do("5e use Potion target:Hero piece:Hero")
    assert game.state.pieces["Hero"].has("wounded")
    game.do('5e cast "Cure Wounds" target:Hero piece:Hero')
    assert not game.state.pieces["Hero"].has("wounded")


@pytest.mark.parametrize(("monster", "left"), [("Stirge", ()), ("Magmin", ("prone",))])
def test_an_action_pulls_off_a_stirge_or_puts_out_flames(monster, left):
    game = fight(monster)
    assert "`/5e escape`" in game.do("attack Hero", 15)
    game.do("end")
    game.do("5e escape piece:Hero")
    assert game["Hero"].conditions == left


def test_a_fiend_cannot_resist_a_sprites_heart_sight():
    game = fight("Sprite", hero={"type": "fiend", "saves": {"cha": 30}})
    assert "fails" in game.do('5e use "Heart Sight" target:Hero')
