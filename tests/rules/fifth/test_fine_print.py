"""The clauses of the source that are easy to miss."""

import pytest

from rules.state.seats import PUBLIC, Seat
from tests.rules.fifth.arena import CASTER, ana, ben, casting, fight, has, lost, orc

BOW = {"name": "Bow", "bonus": 5, "damage": "1d6+3 piercing", "range": "80/320"}
MONK = {"level": 5, "dex": 18, "features": ["Martial Arts"], "attacks": "Mace"}
LEGEND = "Claw +4 1d4\nTail: legendary, +4 to hit, 1d6\nWing: legendary, +4 to hit, 1d4"


def test_a_dragged_foe_gets_no_opportunity_attack():
    game = fight(ana(str=16), orc())
    game.do("grapple Orc", 1)
    assert "opportunity" not in game.do("move A3")


def test_a_flyer_carries_whom_it_grapples_until_it_lets_go():
    game = fight(ana(str=16, fly=60), orc())
    game.do("grapple Orc", 1)
    game.do("move A3 altitude:20")
    assert has(game) == {"grappled"}
    game.do("release", 3, 4)
    assert (lost(game), has(game)) == (7, {"prone"})


@pytest.mark.parametrize(("altitude", "left"), [(30, 20), (0, 5)])
def test_a_foe_is_difficult_ground_only_at_ones_own_height(altitude, left):
    foe = orc("B1", size="huge", fly=60, altitude=altitude)
    game = fight(ana("A2", speed=40), foe, size="8x3")
    game.do("disengage")
    game.do("move E2")
    assert game["Ana"].stats["movement"] == left


def test_a_prone_flyer_crawls_and_stands_for_half_its_walking_speed():
    game = fight(ana(speed=40, fly=80), orc("P12"))
    game.do("prone")
    assert "can go 40 ft" in game.refused("move J3")
    assert "is prone" in game.refused("move D3 altitude:10")
    game.do("stand")
    assert game["Ana"].stats["movement"] == 60


def test_dropping_prone_needs_a_speed():
    game = fight()
    game.do("gm condition Ana restrained")
    assert "speed is 0" in game.refused("prone")


@pytest.mark.parametrize(
    ("option", "between", "ac"),
    [(False, {}, 12), (True, {}, 14), (True, {"at": "E5"}, 12), (True, {"size": "tiny"}, 12),
     (True, {"hidden": True}, 12), (True, {"fly": 30, "altitude": 30}, 12)],
)  # fmt: skip
def test_a_creature_in_the_way_gives_half_cover_with_the_option(option, between, ac):
    pieces = ana(attacks=[BOW]), orc("H3"), ben(**{"at": "F3"} | between)
    assert f"AC {ac}" in fight(*pieces, options={"creature_cover": option}).do("attack Orc", 1)


def test_a_dagger_with_only_a_range_is_still_a_melee_weapon():
    dagger = {"name": "Dagger", "bonus": 5, "damage": "1d4+3 piercing", "range": "20/60"}
    assert "advantage" not in fight(ana(attacks=[dagger]), orc()).do("attack Orc", 1)


@pytest.mark.parametrize(
    ("scores", "faces"), [({}, [1]), ({"str": 12}, [1, 1]), ({"str": 13}, [1])]
)
def test_a_heavy_weapon_needs_13_on_a_sheet_with_scores(scores, faces):
    game = fight(ana(attacks="Greatsword +5 2d6+3 slashing", **scores), orc())
    assert ("heavy" in game.do("attack Orc", *faces)) == (len(faces) == 2)


def test_a_loading_weapon_fires_once_in_an_action():
    game = fight(ana(attacks="Light Crossbow, Dagger", features=["Extra Attack"]), orc("F3"))
    game.do("attack Orc Light")
    assert "loaded" in game.refused("attack Orc Light")
    game.do("attack Orc Dagger")


@pytest.mark.parametrize(
    ("feature", "count"), [("Two Extra Attacks", 3), ("Three Extra Attacks", 4)]
)
def test_a_fighters_further_attacks(feature, count):
    game = fight(ana(features=["Extra Attack", feature]), orc())
    for _ in range(count):
        game.do("attack Orc", 1)
    assert "no action left" in game.refused("attack Orc")


def test_a_monk_weapon_takes_dexterity_and_the_martial_arts_die():
    game = fight(ana(**MONK), orc())
    assert "+ 7 = 17" in game.do("attack Orc Mace", 10, 8)
    assert lost(game) == 12


@pytest.mark.parametrize("then", ["attack Orc Mace", "dodge"])
def test_the_bonus_strike_can_come_first(then):
    game = fight(ana(**MONK), orc())
    game.do("attack Orc Unarmed", 1)
    game.do(then)
    assert game.refused("attack Orc Unarmed")
    assert game.refused("attack Orc Mace")


def test_a_dash_gives_the_bonus_action_back_for_the_action():
    game = fight(ana(features=["Cunning Action", "Potion of Healing 2"]), orc())
    game.do("dash")
    game.do("use Potion")
    assert "no action left" in game.refused("attack Orc")
    assert "no bonus action" in game.refused("use Potion")


def test_a_rage_lasts_ten_minutes():
    game = fight(ana(features=["Rage"]), orc())
    game.do("use Rage")
    game.state.pieces["Ana"].spent["rounds of rage"] = 98
    for raging in (True, False):
        game.do("attack Orc", 1)
        game.do("end")
        game.do("end")
        assert ("raging" in has(game, "Ana")) == raging


def test_only_what_was_readied_can_be_used():
    game = casting("Fireball", orc("K3"))
    game.do("ready Sword trigger:noise")
    game.do("end")
    assert "readied Sword" in game.refused("@alice cast Fireball Orc")
    assert game.refused("@alice move C4")


def test_a_readied_spell_is_lost_with_concentration():
    game = casting("Magic Missile", orc("H3"))
    game.do("ready Magic")
    game.do("end")
    game.do("gm damage Ana 2", 1)
    game.do("move Ana")
    assert (lost(game), game["Ana"].stats["slots"][0]) == (0, 3)


def test_the_last_use_of_a_spell_can_be_readied():
    game = fight(ana(spells="Magic Missile (1/day)"), orc("H3"))
    game.do("ready Magic")
    game.do("end")
    game.do("move Ana", 1, 1, 1)
    assert lost(game) == 6


def test_the_charmed_cannot_catch_the_charmer_in_an_area():
    game = casting("Fireball", orc("K3"))
    game.do('gm condition Ana "charmed by Orc"')
    assert "charmed by Orc" in game.refused("cast Fireball L3")


def test_the_gm_names_a_source_and_a_save():
    game = fight(ana(), orc("H3"))
    game.do("gm condition Ana frightened of Orc, DC 13 wis save ends")
    assert "cannot go nearer" in game.refused("move D3")
    assert "Wisdom save" in game.do("end", 13)
    assert not has(game, "Ana")
    assert "in full" in game.refused("gm condition Ana poisoned, save ends")
    assert "no piece called" in game.refused("gm condition Ana charmed by Nobody")


def test_the_gms_grapple_spares_the_grappler_and_has_its_dc():
    game = fight(ana(features=["Action Surge"]), orc())
    game.do("gm condition Ana grappled by Orc, escape DC 14")
    assert "advantage" not in game.do("attack Orc", 1)
    game.do("use Action")
    assert "DC 14" in game.do("escape", 14)


def test_the_revived_have_one_level_of_exhaustion_less():
    game = fight(ana(), orc(), ben())
    game.do("gm condition Ben exhaustion 3")
    game.do("gm damage Ben 200")
    game.do("gm heal Ben 1")
    assert (game["Ben"].stats["exhaustion"], "exhaustion" in has(game, "Ben")) == (2, True)


def test_the_stable_wake_after_1d4_hours():
    game = fight(ana(), orc(), ben())
    game.do("gm damage Ben 100")
    game.do("assist Ben", 10)
    assert "in 1 hour" in game.do("gm rest short", 2)
    game.do("gm rest short")
    assert game["Ben"].stats["hp"] == 1


@pytest.mark.parametrize("hidden", [False, True])
def test_identical_creatures_share_a_roll_unless_one_is_surprised(hidden):
    thugs = [orc(f"K{n}", f"Thug{n}", initiative=None, hidden=hidden) for n in (1, 2, 3)]
    game = fight(ana(), *thugs, begin=False)
    game.do("gm condition Thug3 surprised")
    game.do("encounter begin", 7, 15, 3)
    assert [game.state.pieces[f"Thug{n}"].rolled_initiative for n in (1, 2, 3)] == [7, 7, 3]


def test_the_gm_can_choose_a_legendary_action_just_before_its_own_turn():
    game = fight(ana(), orc(legendary_actions=1, attacks=LEGEND))
    game.do("end")
    game.do("react another")
    game.do("use Wing Ana", 15, 3)
    assert game.refused("use Wing Ana")
    game.do("attack Ana Claw", 1)
    game.do("end")
    game.do("end")
    assert (lost(game, "Ana"), game.waiting) == (3, [("Orc", "legendary-action")])


def test_a_monsters_question_does_not_name_its_spell():
    game = fight(ana(), orc(spells="Shield", slots=[2]))
    game.do("@alice attack Orc", 8)
    known = game.known(Seat("alice", "alice"))
    pending = [step.model_dump_json() for step in known.state.pending if step.question]
    public = [game.told(), known.waiting[0].prompt, *pending, str(game.view(PUBLIC).waiting)]
    assert "shield" not in " ".join(public).lower()
    assert any("cast Shield" in event.text for event in game.events)
    assert "turns Sword aside" in game.do("react yes")


def test_a_preview_knows_who_can_see_the_attacker():
    game = fight(ana(), orc(blindsight=30))
    game.do("gm condition Ana invisible")
    assert game.preview("@alice attack Orc").chance() == pytest.approx(0.7)


def no_map(*pieces):
    return fight(*pieces, grid="none")


def test_with_no_map_melee_needs_a_move_and_leaving_provokes():
    game = no_map(ana(None), orc(None), orc(None, "Two"))
    assert "not next to Orc" in game.refused("attack Orc")
    game.do("move Orc")
    game.do("attack Orc", 10, 1)
    assert "already moved" in game.refused("move Two")
    game.do("end")
    game.do("end piece:Orc")
    game.do("end")
    assert "opportunity attack" in game.do("move Two", 11, 1)
    assert (lost(game), lost(game, "Ana"), game.state.engagements) == (4, 3, [("Ana", "Two")])


def test_with_no_map_an_area_takes_those_named():
    game = no_map(ana(None, spells=["Fireball"], **CASTER), orc(None), orc(None, "Two"))
    game.do("cast Fireball Orc,Two", *[1] * 8, 1, 20)
    assert (lost(game), lost(game, "Two")) == (8, 4)


@pytest.mark.parametrize(
    ("line", "words"),
    [("use Second Wind", "uses Second Wind"), ("cast Fire Bolt Orc", "casts Fire Bolt on Orc"),
     ("cast Shield of Faith", "casts Shield of Faith"), ("cast Fire Orc", "Fire Bolt on Orc"),
     ("cast Dispel Magic Orc", "Dispel Magic on Orc"), ("check sleight of hand 12", "DC 12"),
     ("attack Orc Light Crossbow advantage", "advantage: as asked")],
)  # fmt: skip
def test_the_sources_names_need_no_quotes(line, words):
    sheet = {"spells": "Fire Bolt, Shield of Faith, Dispel Magic", "features": ["Second Wind"]}
    assert words in fight(ana(attacks="Light Crossbow", **sheet | CASTER), orc("H3")).do(line)


@pytest.mark.parametrize(("at", "used"), [("D3", "Dagger"), ("K3", "Fire Bolt")])
def test_attack_takes_a_weapon_in_range_before_a_cantrip(at, used):
    game = fight(ana(level=11, attacks="Dagger", spells="Fire Bolt", **CASTER), orc(at))
    assert f"with {used}" in game.do("attack Orc")


def test_a_dragged_foe_suffers_the_ground_that_it_crosses():
    game = fight(ana("F3", str=16), orc("G3"))
    game.do("grapple Orc", 1)
    game.do("gm zone Coals F3 damage:1d6")
    game.do("move C3", 4)
    assert lost(game) == 4


def test_a_players_state_lacks_a_monsters_orders_for_its_spells():
    game = fight(ana(), orc(spells="Shield", slots=[2]))
    game.do("orders always kind:shield piece:Orc")
    assert not game.known(Seat("alice", "alice")).pieces["Orc"].orders
