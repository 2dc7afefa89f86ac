"""`/character file:` and `/gm roster`, from the file to the piece."""

from tests.bot.importers.creatures import samples
from tests.bot.importers.creatures.samples import BEYOND, NEW_LAYOUT, OLD_LAYOUT, as_bytes, pdf


def test_a_character_kept_before_any_encounter_joins_a_freeform_one(desk):
    desk.files["sheet"] = pdf(BEYOND)
    reply = desk.do("@alice character file:sheet").private
    assert "fighter 5 / wizard 3, AC 18, 61 hit points" in reply
    assert "3 spells" in reply
    assert "Realname" not in reply
    desk.do("encounter start system:freeform")
    desk.do("@alice join")
    mira = desk.state.pieces["Mira Vale"]
    assert (mira.hp, mira.max_hp, mira.ac, mira.init, mira.fly) == (61, 61, 18, "+2", 20)
    assert [attack.line() for attack in mira.attacks] == [
        "Longsword +1: +7 to hit, damage 1d8+4 slashing",
        "Light Crossbow: +5 to hit, damage 1d8+2 piercing, range 80/320",
    ]


def test_a_second_upload_replaces_the_first_and_says_so(desk):
    desk.files |= {"old": as_bytes(samples.WREN), "new": pdf(BEYOND)}
    assert "in place of" not in desk.do("character name:Kit file:old").private
    assert "in place of" in desk.do("character name:kit file:new").private
    assert "hp:61" in desk.do("character Kit").private


def test_the_gm_picks_from_several_stat_blocks_and_is_told_what_was_left_out(desk):
    broken = OLD_LAYOUT.replace("BOG", "BAD").replace("68 (", "6d8 (")
    desk.files["all.txt"] = "\n".join([OLD_LAYOUT, broken, NEW_LAYOUT]).encode()
    desk.do("encounter start system:freeform")
    assert desk.refused("gm roster all.txt").startswith("Bad Warden: its hit points")
    heard = desk.do('gm roster all.txt names:"Lamp x2, Bog"')
    assert list(desk.state.pieces) == ["Lamp Imp1", "Lamp Imp2", "Bog Warden"]
    warden = desk.state.pieces["Bog Warden"]
    assert (warden.size, warden.hp, warden.init, warden.reach) == ("large", 68, "-1", 10)
    assert [attack.line() for attack in warden.attacks] == [
        "Maul: +6 to hit, damage 2d6+4 [bludgeoning] + 1d6 [cold], range 10",
        "Peat: +1 to hit, damage 1d6-1 bludgeoning, range 20/60",
    ]
    for part in ("lair actions", "the other effects of Peat", "Marsh Gas", "swim speed"):
        assert part in heard.private
    assert "68" not in heard.channel


def test_a_figure_that_the_file_lacks_is_named(desk):
    desk.files["rat"] = b"Rat\nAC 10\nHP 2"
    assert "left at the default: speed" in desk.do("character file:rat system:freeform").private


def test_a_players_sheet_in_a_roster_joins_the_party(desk):
    desk.files["wren.json"] = as_bytes(samples.WREN)
    desk.do("encounter start system:freeform")
    assert "Worked out, since the file has no totals" in desk.do("gm roster wren.json").private
    assert desk.state.pieces["Wren"].in_party


def test_other_systems_refuse_them_and_say_why_a_kept_one_is_not_used(desk):
    desk.files["imp.md"] = NEW_LAYOUT.encode()
    desk.do("encounter start system:d20")
    assert "d20 rules cannot use stat blocks" in desk.refused("gm roster imp.md")
    assert "d20 rules cannot" in desk.refused("character file:imp.md system:d20")
    desk.do("@alice character file:imp.md")
    assert "this encounter is d20" in desk.do('@alice join "Lamp Imp"').private


def test_a_table_that_measures_in_neither_feet_nor_metres_is_warned(desk):
    desk.files["imp.md"] = NEW_LAYOUT.encode()
    desk.do("encounter start system:freeform")
    desk.do("gm option unit paces")
    assert "this table measures in paces" in desk.do("gm roster imp.md").private
