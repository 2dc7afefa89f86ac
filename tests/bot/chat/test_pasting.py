"""Pasting and uploading stat blocks, through the real bot."""

from tests.bot.chat.driver import as_read, said
from tests.bot.chat.test_character_form import boxes
from tests.bot.importers.creatures.samples import BEYOND, NEW_LAYOUT, pdf


async def test_a_player_pastes_or_uploads_before_any_encounter_and_then_joins(server):
    form = await server.type("@alice character")
    reply = await server.people["alice"].submit_modal(form, boxes(form) | {"paste": NEW_LAYOUT})
    assert "Lamp Imp is kept" in as_read(said(reply))
    server.files["mira.pdf"] = pdf(BEYOND)
    assert "61 hit points" in said(await server.type("@bob character file:mira.pdf"))
    await server.type("encounter start system:freeform")
    await server.type("@alice join")
    await server.type("@bob join")
    assert (server["Lamp Imp"].stats["hp"], server["Mira Vale"].stats["ac"]) == (9, 18)


async def test_the_gm_pastes_into_the_roster_form(server):
    await server.type("encounter start system:freeform")
    form = await server.type('gm roster names:"Lamp x2"')
    reply = await server.people["gm"].submit_modal(form, boxes(form) | {"paste": NEW_LAYOUT})
    assert "AC 13, 9 hit points" in said(reply)
    assert server["Lamp Imp2"].stats["ac"] == 13


async def test_saving_the_form_of_an_imported_5e_character_changes_only_what_was_edited(server):
    server.files["mira.pdf"] = pdf(BEYOND)
    await server.type("@bob character file:mira.pdf")
    form = await server.type('@bob character "Mira Vale"')
    edited = boxes(form)["stats"].replace("hp:61", "hp:70")
    reply = await server.people["bob"].submit_modal(form, boxes(form) | {"stats": edited})
    assert "is kept" in said(reply)
    await server.type("encounter start system:5e")
    await server.type("@bob join")
    stats = server["Mira Vale"].stats
    assert (stats["hp"], stats["max_hp"], stats["slots"]) == (70, 70, [4, 2])
    assert [attack.get("mastery") for attack in stats["attacks"]] == ["sap", None]
    assert len(stats["spells"]) == 3
