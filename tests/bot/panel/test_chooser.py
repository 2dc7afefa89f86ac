"""Any target, any cell and any door, and a question before any harm to one's own side."""

import pytest

from tests.bot.panel.phone import ALICE, BOB, fight

FIREBALL = 'attacks = "Fireball +5, burst 20, range 100, 2d6 fire"'
ARIA = "Aria", "B2", ALICE, FIREBALL


@pytest.mark.parametrize("orc", ["D2", "C2"])
def test_a_fireball_that_catches_allies_shows_who_and_asks(desk, alice, orc):
    desk.start(fight(ARIA, ("Borin", "C3", BOB), ("Orc", orc)))
    assert "could harm Aria and Borin" in alice.open().text
    alice.tap("Fireball at Orc")
    assert (alice.heard.posts, desk.record.dice_used) == ([], 0)
    assert "your own side: Aria and Borin. It catches Aria, Borin and Orc" in alice.text
    assert any(zone.style == "blast" for zone in alice.heard.reply.view.overlay.zones)
    assert "aims Fireball" in alice.tap("Confirm", faces=(2,)).heard.channel


def test_a_fireball_that_catches_only_foes_needs_one_tap(desk, alice):
    desk.start(fight(ARIA, ("Orc", "K2")))
    assert "catching Orc" in alice.open().tap("Fireball at Orc").heard.channel


@pytest.mark.parametrize("system", ["d20", "freeform"])
def test_an_area_is_aimed_at_any_cell_and_warns_of_allies(desk, alice, system):
    desk.start(fight(ARIA, ("Borin", "H6", BOB), ("Orc", "H8"), system=system))
    alice.open().tap("Fireball…", "Column H", "H7")
    assert "your own side: Borin" in alice.text
    assert "at H7, catching Borin and Orc" in alice.tap("Confirm").heard.channel


def test_a_move_through_a_harmful_zone_asks(desk, alice):
    desk.start(fight(ARIA, ("Orc", "G2")))
    desk.do("gm zone Fire D1:D10 damage:2")
    alice.open().tap("Move next to Orc")
    assert ("Enters Fire" in alice.text, desk["Aria"].at) == (True, "B2")


def test_a_spell_can_be_cast_at_the_furthest_of_many_foes(desk, alice):
    orcs = [(f"Orc{n}", f"{'GHIJK'[n % 5]}{n // 5 + 1}") for n in range(40)]
    desk.start(fight(("Aria", "B2", ALICE, 'attacks = "Bolt +5, range 100, 1d6"'), *orcs))
    alice.open().tap("Bolt…").find("Orc39", "values").tap("Confirm")
    assert "Orc39" in alice.heard.channel


@pytest.mark.parametrize("grid", ["square", "gridless"])
def test_beside_a_closed_door_with_no_foe_there_are_the_door_and_moves(desk, alice, grid):
    desk.start(fight(ARIA, board=f'size = "12x10"\ngrid = "{grid}"\ndoors = ["C2-C3"]'))
    opening = next(label for label in alice.open().labels if label.startswith("Open the door"))
    assert "opens the door" in alice.tap(opening).heard.channel
    assert "Aria moves" in alice.tap("Move…", "Column E", "E2", "Confirm").heard.channel


def test_the_map_shows_reach_and_the_confirmation_who_is_provoked(desk, alice):
    desk.start(fight(ARIA, ("Orc", "C2"), system="freeform"))
    alice.open().tap("Move…")
    assert any(zone.style == "safe" for zone in alice.heard.reply.view.overlay.zones)
    assert "Provokes: Orc" in alice.tap("Retreat").text
    assert desk["Aria"].at == "B2"


def test_a_move_that_needs_another_pace_offers_it(desk, alice):
    desk.start(fight(ARIA, ("Orc", "C2")))
    alice.open().tap("Move…", "Column B", "B8")
    assert "Confirm" not in alice.labels
    alice.tap("pace: full", "Confirm", faces=(2,))
    assert desk["Aria"].at == "B8"


def test_the_far_corner_of_a_big_board_is_a_few_taps_away(desk, alice):
    desk.start(fight(("Aria", "GP198", ALICE), ("Orc", "A1"), board='size = "200x200"'))
    alice.open().tap("Move…", "Column GR", "GR200", "Confirm")
    assert desk["Aria"].at == "GR200"
    assert "A1" in alice.tap("Attack…").find("Column A", "columns").find("A1", "rows").text


def test_no_button_is_lost_to_long_names_even_after_a_restart(desk, alice):
    hero, foe, spell = "𠮷" * 15 + " 勇者", "Ω " + "δράκος" * 5, "Огненный шар великого мага"
    desk.start(fight((hero, "B2", ALICE, f'attacks = "{spell} +4 1d8"'), (foe, "E2")))
    alice.open()
    desk.restart()
    assert f"{hero} attacks {foe}" in alice.tap(f"{spell} at {foe}").heard.channel


def test_nobody_can_open_the_chooser_on_anothers_piece(desk, alice):
    desk.start(fight(ARIA, ("Borin", "C3", BOB)))
    assert "not yours" in desk.refused(alice.open().heard.button("Move…"), seat="bob")


def test_while_exploring_there_is_a_panel_with_no_turn_to_end(desk, alice):
    desk.start(fight(ARIA), begin=False)
    desk.do("encounter explore")
    assert "End turn" not in alice.open().labels
    alice.tap("Move…", "Column L", "L10", "Confirm")
    assert (desk["Aria"].at, alice.heard.reply.panel) == ("L10", True)


def test_in_wars_a_blast_asks_about_ones_own_units_and_not_a_rivals(desk, alice):
    red, blue = ('side = "red"', ALICE), ('side = "blue"', BOB, 'kind = "infantry"')
    mage, pike = (
        ("Mage", "B2", *red, 'kind = "combat-mage"'),
        ("Pike", "H8", *red, 'kind = "infantry"'),
    )
    desk.start(fight(mage, pike, ("Moss", "D2", *blue), system="wars"))
    assert "could harm" not in alice.open("Mage").text
    desk.do("gm place Pike D3")
    assert "your own side: Pike" in alice.open("Mage").tap("Attack Moss").text
