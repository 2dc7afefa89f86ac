"""A party that lasts: joining, resting, the next encounter, and saved ones."""

import pytest

from bot.importers.scenarios import bundled_scenarios
from bot.store.library import Shelf
from bot.table.messages import Request
from rules.systems import system_named
from tests.bot.importers.samples import picture

ROOM = """
system = "d20"
options = { harm = "hit_points" }
map = { size = "12x8" }
pieces = [
    { name = "Aria", at = "B2", owner = "alice", hp = 20, hero_dice = 2, initiative = 20 },
    { name = "Borin", at = "B3", owner = "bob", hp = 30, initiative = 15, attacks = "Axe +5 1d8" },
    { name = "Orc", at = "H3", hp = 5, initiative = 10 },
]
"""
CORRIDOR = """
system = "d20"
map = { size = "12x8", walls = ["A4-D4-D1", "A5-E5-E1"] }
pieces = [{ name = "Aria", at = "C4", owner = "alice" }]
"""
PARTY_SCENARIOS = {
    found.system: name
    for name, found in reversed(bundled_scenarios().items())
    if system_named(found.system).seats.has_party
}


def in_discord(desk, user, line):
    """At the terminal every name is a seat. In Discord, a file's owners are only free pieces."""
    request = Request(desk.channel, user, user.title(), line, read_file=desk.files.__getitem__)
    reply = desk.service.handle(request)
    assert reply.error is None, reply.error
    desk.drain()


def hurt(desk, name):
    unhurt = desk[name].health
    desk.do(f'gm damage "{name}" 7')
    for question in desk.state.waiting:
        desk.do(f'react "{question.options[-1]}"')
    assert desk[name].health != unhurt


def next_encounter(desk, start="system:d20"):
    desk.do("encounter end")
    return desk.do(f"encounter start {start}")


def test_the_party_comes_with_its_owners_wounds_conditions_art_and_options(desk):
    desk.start(ROOM)
    desk.files["face"] = picture()
    desk.do("@alice token face")
    desk.do("do gm damage Aria 7; gm set Aria hero_dice -1; gm condition Borin cursed")
    desk.do("gm option turn_deadline 2d")
    next_encounter(desk)
    desk.restart()
    assert "The party arrives: Aria at" in desk.do("gm party").channel
    aria, borin = desk.state.pieces.values()
    assert (aria.owner, aria.hp, aria.max_hp, aria.hero_dice) == ("alice", 13, 20, 1)
    assert (borin.owner, borin.has("cursed"), borin.attacks[0].name) == ("bob", True, "Axe")
    assert desk.service.art_of(desk.record.id)(aria.art)
    assert (desk.state.options.harm, desk.state.options.turn_deadline) == ("hit_points", "2d")
    assert aria.initiative is None


@pytest.mark.parametrize("system", PARTY_SCENARIOS)
def test_every_system_brings_its_party_as_hurt_as_it_was_and_fights_on(desk, system):
    desk.start(PARTY_SCENARIOS[system])
    party = [name for name, piece in desk.state.pieces.items() if piece.owner]
    hurt(desk, party[0])
    before = {name: desk[name].health for name in party}
    next_encounter(desk, f"system:{system} size:30x30")
    desk.do("gm party")
    assert {name: desk[name].health for name in party} == before
    desk.do("gm add Foe at:Z20 hp:5" if system == "5e" else "gm add Foe at:Z20")
    desk.do("encounter begin")
    assert {name: desk[name].health for name in party} == before


def test_the_party_takes_the_places_of_free_ready_made_pieces(desk):
    desk.start(ROOM)
    desk.do("gm damage Aria 7")
    desk.do("encounter end")
    desk.files["next"] = ROOM.replace("Borin", "Spare").replace("B2", "D6").encode()
    in_discord(desk, "gm", "encounter start file:next")
    assert "Spare" in desk.do("gm party").private
    assert {name: desk[name].at for name in ("Aria", "Borin")} == {"Aria": "D6", "Borin": "B3"}
    assert (desk.state.pieces["Aria"].hp, len(desk.state.pieces)) == (13, 3)


def test_a_false_start_does_not_lose_the_party(desk):
    desk.start(ROOM)
    next_encounter(desk, "system:wuxia")
    assert "The last party plays d20, and this encounter is wuxia" in desk.refused("gm party")
    next_encounter(desk)
    desk.do("gm party")
    assert list(desk.state.pieces) == ["Aria", "Borin"]


def test_bringing_the_party_twice_in_play_heals_nobody(desk):
    desk.start(ROOM)
    next_encounter(desk)
    desk.do("gm party")
    desk.do("do encounter begin; gm damage Aria 3")
    assert "already has Aria and Borin" in desk.refused("gm party")


def test_bringing_the_party_twice_before_play_takes_back_no_rest(desk):
    desk.start(ROOM)
    desk.do("gm damage Aria 3")
    next_encounter(desk)
    desk.do("gm party")
    desk.do("gm rest")
    assert "already has Aria and Borin" in desk.refused("gm party")
    desk.do("gm remove Borin")
    desk.do("gm party")
    assert (desk["Aria"].health.left, desk["Borin"].health.left) == (20, 30)


def test_the_gm_is_told_when_the_party_replaces_a_piece_that_has_joined(desk):
    desk.start(ROOM)
    next_encounter(desk)
    desk.do("gm party")
    desk.do("undo")
    desk.do("@alice join Aria stats:hp:99")
    assert "now as in the last encounter: Aria" in desk.do("gm party").private


def test_another_gm_gets_no_piece_that_was_a_secret_from_them(desk):
    desk.start(ROOM)
    desk.do("do gm add Spy at:A8 owner:bob hidden:true")
    desk.do("encounter end")
    desk.do("@eve encounter start")
    assert "Spy" not in desk.do("@eve gm party").private
    assert list(desk.state.pieces) == ["Aria", "Borin"]


def test_with_no_earlier_party_or_in_wars_it_is_refused(desk):
    desk.do("encounter start")
    assert "No recent encounter" in desk.refused("gm party")
    next_encounter(desk, "system:wars")
    assert "its own forces" in desk.refused("gm party")
    assert "no rests" in desk.refused("gm rest")


def test_a_rest_heals_the_party_alone_and_ends_passing_conditions(desk):
    desk.start(ROOM)
    desk.do("do gm damage Aria 20; gm damage Orc 2; gm condition Borin cursed")
    desk.do("gm condition Borin blessed, 3 rounds")
    assert "The party takes a full rest." in desk.do("gm rest").channel
    aria, borin, orc = desk.state.pieces.values()
    assert (aria.hp, aria.conditions, orc.hp) == (20, [], 3)
    assert [held.name for held in borin.conditions] == ["cursed"]
    assert "Only this encounter's GM" in desk.refused("@alice gm rest")
    assert "full" in desk.refused("gm rest nap")


@pytest.mark.parametrize("system", sorted(PARTY_SCENARIOS.keys() - {"skirmish"}))
def test_every_system_rests_back_to_full_health(desk, system):
    desk.start(PARTY_SCENARIOS[system])
    name = next(name for name, piece in desk.state.pieces.items() if piece.owner)
    unhurt = desk[name].health
    hurt(desk, name)
    desk.do(f"gm rest {list(system_named(system).rests)[-1]}")
    assert desk[name].health == unhurt


def test_a_rest_brings_no_lost_soldier_back(desk):
    desk.start("barrow")
    full = desk.state.pieces["Shieldmen"]
    desk.do(f"gm damage Shieldmen {2 * full.soldier_hp + 1}")
    desk.do("gm rest")
    army = desk.state.pieces["Shieldmen"]
    assert (army.soldiers, army.carried) == (full.soldiers - 2, 0)


def test_join_brings_the_players_own_character_and_shows_its_sheet(desk):
    opening = desk.do("encounter start")
    desk.do("@alice character Thorin melee:6 attacks:'Axe +5 1d8'")
    joined = desk.do(opening.button("Join"), seat="alice")
    assert (desk.state.pieces["Thorin"].owner, desk.state.pieces["Thorin"].melee) == ("alice", 6)
    assert "Thorin's sheet: melee 6 · attacks Axe" in joined.channel


def test_join_offers_a_choice_between_several_characters(desk):
    opening = desk.do("encounter start")
    desk.do("@alice character Thorin melee:6")
    desk.do("@alice character Mira melee:2")
    offer = desk.do(opening.button("Join"), seat="alice")
    assert (desk.state.pieces, offer.posts) == ({}, [])
    desk.do(offer.button("Mira"), seat="alice")
    assert desk.state.pieces["Mira"].melee == 2


def test_the_join_button_offers_the_free_pieces_and_the_typed_command_takes_the_first(desk):
    desk.files["room"] = ROOM.encode()
    request = Request(
        desk.channel, "gm", "GM", "encounter start file:room", read_file=desk.files.get
    )
    desk.service.handle(request)
    offer = desk.do(desk.do("status").button("Join"), seat="carol")
    assert [button.label for button in offer.reply.rows[0]] == ["Aria", "Borin"]
    assert "dave plays Aria" in desk.do("@dave join").channel


def test_joiners_stand_in_the_start_area_and_the_party_moves_there(desk):
    desk.start(ROOM, begin=False)
    heard = desk.do("gm start K6:L7")
    desk.do("@carol join Cleo")
    assert {desk[name].at for name in ("Aria", "Borin", "Cleo")} < {"K6", "K7", "L6", "L7"}
    assert heard.posts == []
    assert b'"start_area":[]' in desk.do("@alice encounter export").reply.files["encounter.json"]
    desk.do("do encounter begin; gm start A8")
    desk.do("@dave join Dara")
    assert (desk["Dara"].at, desk["Aria"].at[0] in "KL") == ("A8", True)
    assert "off the board" in desk.refused("gm start Z99")


def test_joiners_in_a_corridor_stay_inside_its_walls(desk):
    desk.start(CORRIDOR, begin=False)
    for number in range(6):
        desk.do(f"@p{number} join Hero{number}")
    corridor = {"A4", "B4", "C4", "D4", "D3", "D2", "D1"}
    assert {token.at for token in desk.view().tokens} == corridor


def test_with_no_party_or_start_area_a_joiner_stands_at_a_dungeons_outer_door(desk):
    walls = '["F3-J3-J7-F7-F3"]'
    desk.start(
        f'system="d20"\noptions.fog="sight"\nmap.walls={walls}\nmap.doors=["J4-J5"]', begin=False
    )
    desk.do("@alice join Aria")
    assert desk["Aria"].at == "J4"


def saved_with_two_players(desk, more=""):
    in_discord(desk, "gm", "encounter start")
    in_discord(desk, "alice", "character Mira melee:4")
    in_discord(desk, "alice", "join")
    in_discord(desk, "bob", "join Thorin")
    for line in ("gm damage Mira 1", f"gm save camp {more}", "encounter end", "encounter forget"):
        in_discord(desk, "gm", line)


def owners(desk):
    return {name: (piece.owner, piece.claimable) for name, piece in desk.state.pieces.items()}


def test_a_saved_encounter_keeps_its_owners(desk):
    saved_with_two_players(desk)
    in_discord(desk, "gm", "encounter start camp")
    assert owners(desk) == {"Mira": ("alice", False), "Thorin": ("bob", False)}
    assert desk.record.seating.names["bob"] == "Bob"


@pytest.mark.parametrize("line", ["join", "join Mira", "join mira"])
def test_a_kept_character_claims_its_own_free_piece(desk, line):
    saved_with_two_players(desk, "owners:false")
    in_discord(desk, "gm", "encounter start camp")
    in_discord(desk, "alice", line)
    assert owners(desk) == {"Mira": ("alice", False), "Thorin": (None, True)}
    assert desk.state.pieces["Mira"].injuries == 1


def test_someone_who_is_erased_is_no_longer_a_saved_encounters_owner(desk):
    saved_with_two_players(desk)
    in_discord(desk, "bob", "forget-me confirm:true")
    in_discord(desk, "gm", "encounter start camp")
    assert owners(desk) == {"Mira": ("alice", False), "Thorin": (None, True)}


@pytest.mark.parametrize("line", ["gm save camp remove:true", "forget-me confirm:true"])
def test_a_saved_encounters_players_go_with_it(desk, line):
    saved_with_two_players(desk)
    in_discord(desk, "gm", "encounter start")
    in_discord(desk, "gm", line)
    assert desk.service.store.library.players_of(Shelf(0, "gm", "scenario"), "camp") == {}


def test_a_hero_brings_a_weapon_of_the_last_scenarios_own(desk):
    desk.start(
        """
        system = "stances"
        weapons = [{ name = "Flail", damage = 7, edge = 9, injury = 16, group = "axe" }]
        pieces = [{ name = "Hathol", at = "B2", owner = "alice", weapon = "Flail" }]
        """
    )
    next_encounter(desk, "system:stances")
    desk.do("gm party")
    assert desk.state.weapon("Flail").damage == 7


def test_a_saved_victory_is_begun_again_at_round_one(desk):
    desk.start(ROOM)
    desk.do("do gm damage Orc 9; end; end")
    desk.do("gm save later")
    opening = next_encounter(desk, "later")
    desk.do("gm add Wolf at:K7")
    desk.do(opening.button("Begin the fight"))
    assert (desk.state.round, desk.state.outcome) == (1, None)
    assert desk.state.pieces["Aria"].owner == "alice"
    assert "Wolf" in desk.state.order


def test_a_new_encounter_offers_to_bring_the_party(desk):
    assert "Bring" not in repr(desk.start(ROOM, begin=False).reply.rows)
    desk.do(next_encounter(desk).button("Bring the party"))
    assert list(desk.state.pieces) == ["Aria", "Borin"]


def test_a_fifth_edition_party_keeps_its_slots_and_its_dying_but_no_foes_grip(desk):
    desk.start(
        """
        system = "5e"
        pieces = [
            { name = "Odo", at = "B2", owner = "bob", spells = "Bless", slots = [2] },
            { name = "Pip", at = "B4", owner = "alice", initiative = -9 },
            { name = "Ogre", at = "C2", initiative = -7 },
        ]
        """
    )
    desk.do("@bob do cast Bless Odo; end")
    desk.do("grapple Odo piece:Ogre", 1, 1)
    desk.do("gm damage Pip 12")
    assert desk.state.pieces["Odo"].has("grappled")
    next_encounter(desk, "system:5e")
    desk.do("gm party")
    odo, pip = desk.state.pieces.values()
    assert (odo.slots, odo.has("grappled"), pip.hp, pip.has("unconscious")) == ([1], False, 0, True)
    desk.do("encounter explore")
    desk.do("@bob move J7")
