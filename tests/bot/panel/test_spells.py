"""Fifth edition spells, cast by buttons alone."""

import pytest

from rules.systems.fifth.commands import OFFERED
from rules.systems.fifth.spellbook import automated_spells
from tests.bot.panel.phone import ALICE, BOB, fight

TARGETS = {"Misty Step": "A1", "Dimension Door": "A1"}
FOR_ALLIES = ("Guidance", "Mage Armor", "Fly", "Haste", "Revivify", "Spare the Dying")


def start(desk, spell):
    caster = (ALICE, f'spells = ["{spell}"]', f"slots = {[2] * 9}", "hp = 500")
    pieces = [("Ana", "C3", 'side = "heroes"', *caster), ("Orc", "D3", 'side = "foes"', "hp = 500")]
    desk.start(fight(*pieces, ("Ben", "D4", 'side = "heroes"', BOB, "hp = 500"), system="5e"))


@pytest.mark.parametrize(
    "spell", [s.name for s in automated_spells().values() if s.name not in OFFERED]
)
def test_every_spell_has_a_button(desk, alice, spell):
    start(desk, spell)
    if harm := {"Revivify": 1000, "Spare the Dying": 500}.get(spell):
        desk.do(f"gm damage Ben {harm}")
    alice.open()
    if alice.turn_to(f"{spell}…", "more"):
        alice.tap(f"{spell}…").set(TARGETS.get(spell, "Ben" if spell in FOR_ALLIES else "Orc"))
        alice.tap("Confirm")
    else:
        alice.find(spell)
    assert f"Ana casts {spell}" in alice.heard.channel


def test_a_button_leads_to_more_targets_and_a_higher_slot(desk, alice):
    start(desk, "Bless")
    alice.open().find("Bless…").set("Ben").tap("target: Ben").set("Ana")
    alice.tap("level").set("2").tap("Confirm")
    assert "Ana casts Bless (level 2) on Ben and itself" in alice.heard.channel


def test_an_ally_in_the_area_is_named_before_the_cast(desk, alice):
    start(desk, "Shatter")
    alice.open().find("Shatter…").set("F4")
    assert any("⚠" in line and "Ben" in line for line in alice.text.splitlines())
    assert not alice.heard.channel
