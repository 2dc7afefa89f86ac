"""The character form's box for attacks, through the real bot."""

import pytest

from bot.store.library import Shelf
from rules.systems import SYSTEM_IDS, system_named
from tests.bot.chat.driver import as_read, said

TYPED = "• Longsword +5 1d8+3 slashing\nAttack: +4 to hit, 1d6+2 piercing, range 80/320\n"
SHOWN = [
    "Longsword: +5 to hit, damage 1d8+3 slashing",
    "Attack: +4 to hit, damage 1d6+2 piercing, range 80/320",
]


def boxes(form):
    inputs = (label["component"] for label in form.modal["components"])
    return {box["custom_id"]: box.get("value") or "" for box in inputs}


async def submit(server, opening, **typed):
    form = await server.type(f"@alice character {opening}")
    return as_read(said(await server.people["alice"].submit_modal(form, boxes(form) | typed)))


@pytest.mark.parametrize("system", ["d20", "freeform"])
async def test_attacks_are_kept_shown_again_and_brought_to_a_fight(server, system):
    mira = f"Mira {system}"
    for reply in (await submit(server, mira, attacks=TYPED), await submit(server, mira)):
        assert reply.splitlines()[-2:] == SHOWN
    assert "“slashng”" in await submit(server, mira, attacks="Axe +1 1d6 slashng")
    assert boxes(await server.type(f"@alice character {mira}"))["attacks"].splitlines() == SHOWN
    await server.type(f"encounter start system:{system}")
    await server.type("@alice join Mira")
    assert [a["name"] for a in server["Mira"].stats["attacks"]] == ["Longsword", "Attack"]
    await submit(server, mira, attacks="")
    assert boxes(await server.type(f"@alice character {mira}"))["attacks"] == ""


async def test_attacks_typed_in_the_sheet_box_move_to_their_own(server):
    await submit(server, "Mira d20", stats="melee:3\nattacks: Bite +4 1d6", attacks="Claw +1")
    again = boxes(await server.type("@alice character Mira d20"))
    assert again["attacks"] == "Claw: +1 to hit\nBite: +4 to hit, damage 1d6"
    assert "attacks" not in again["stats"]


@pytest.mark.parametrize("system", SYSTEM_IDS)
async def test_only_systems_with_attacks_have_the_box_and_it_fits_discord(server, system):
    form = await server.type(f"@alice character system:{system}")
    assert ("attacks" in boxes(form)) == ("attacks" in system_named(system).piece_type.model_fields)
    for label in form.modal["components"]:
        assert len(label.get("description") or "") <= 100
        assert len(label["component"].get("placeholder") or "") <= 100


@pytest.mark.parametrize("system", ["d20", "skirmish"])
async def test_a_character_with_dice_that_only_the_release_read_still_opens_and_joins(
    server, system
):
    shelf = Shelf(server.guild.id, str(server.people["alice"].id), f"{system} character")
    server.bot.service.store.library.keep(shelf, "Mira", b'damage:"1d8 with my +1 sword"')
    assert "1d8 # with my" in boxes(await server.type(f"@alice character Mira {system}"))["stats"]
    await server.type(f"encounter start system:{system}")
    await server.type("@alice join Mira")
    assert server["Mira"].stats["damage"].startswith("1d8 # with my")
    assert "is kept" in await submit(server, f"Mira {system}")


async def test_the_gm_is_told_once_of_unused_hit_points_in_a_scenario_or_a_roster(server):
    server.files["a.toml"] = b'system = "d20"\n[[pieces]]\nname = "Orc"\nat = "A1"\nhp = 7'
    server.files["b.csv"] = b'name,hp,attacks\nImp,3,"Bite +4 1d6; Claw, reach 10"\nRat,2,\n'
    for line in ("encounter start file:a.toml", "gm roster b.csv"):
        assert as_read(said(await server.type(line))).count("/gm option harm hit_points") == 1
    assert [attack["name"] for attack in server["Imp"].stats["attacks"]] == ["Bite", "Claw"]


@pytest.mark.parametrize("system", SYSTEM_IDS)
async def test_a_new_form_can_be_saved_as_it_comes(server, system):
    assert "is kept" in await submit(server, f"Mira {system}")
