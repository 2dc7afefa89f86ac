"""Maps, token art and rosters, attached to slash commands."""

import discord

from tests.bot.chat.driver import said
from tests.bot.importers.samples import BLUE, RED, opened, picture, shared_map, universal

PARTY = (
    "Name;Side;At;Owner;Initiative;Melee;HP;Hidden\r\n"
    "Aria;heroes;L11;Alice;20;6;20;\r\n"
    "Ghoul;foes;P11;;10;3;4;\r\n"
    "Wight;foes;N12;;5;4;4;yes\r\n"
).encode("utf-8-sig")


def channel_text(server):
    posts = server.posts
    alt_texts = (picture.description or "" for post in posts for picture in post.attachments)
    return " ".join([*(post.content for post in posts), *alt_texts])


def stored_art(server, name):
    record = server.bot.service.store.encounters.latest(str(server.channel.id))
    return opened(server.bot.service.art_of(record.id)(server[name].art)).convert("RGB")


def is_about(pixel, colour):
    return all(abs(a - b) < 20 for a, b in zip(pixel, colour, strict=True))


async def ambush(server, name, data):
    """Both maps have a closed door between M11 and N11."""
    server.files |= {name: data, "party.csv": PARTY}
    await server.type("encounter start size:20x20")
    answer = await server.type(f"gm map {name}")
    assert "Imported a Universal VTT map" in said(answer)
    assert answer.response.attachments
    assert "claim 1 piece" in said(await server.type("gm roster party.csv"))
    await server.type("gm option harm hit_points")
    await server.type("@alice join Aria")
    await server.type("encounter begin")
    await server.type("@alice move M11")
    assert said(await server.type("@alice move N11"))
    assert "Ghoul" not in channel_text(server)

    await server.type("@alice door open")
    assert "Aria opens the door" in server.last
    assert "Ghoul is revealed at P11" in server.last
    await server.type("@alice move N11")
    await server.type("@alice end")
    assert "Wight" not in channel_text(server)

    await server.restart()
    await server.type("attack Aria piece:Wight", 1)
    assert "Wight is revealed at N12" in server.last
    await server.type("move O11 piece:Ghoul")
    await server.type("end Ghoul")
    for foe in ("Wight", "Ghoul"):
        while server.view().active != ("Aria",):
            assert "end" not in said(await server.type("end"))
        await server.type(f"@alice attack {foe}", 15, 4)
        assert server[foe].defeated, server.last
        await server.type("@alice end")
    assert "Victory: heroes" in channel_text(server)
    assert server.posts[-1].attachments[0].filename.endswith(".jpg")


async def test_a_fight_on_the_tomb_has_a_door_and_an_ambush(server):
    await ambush(server, "tomb.dd2vtt", shared_map("litch-tomb.dd2vtt"))


async def test_so_has_one_on_a_small_map(server):
    walls, door = [[(13, 0), (13, 10.6)], [(13, 10.9), (13, 14)]], [(13, 10.6), (13, 10.9)]
    data = universal(walls, [door], size=(18, 14), image=picture(180, 140))
    await ambush(server, "crypt.uvtt", data)


async def test_a_picture_is_sized_by_the_name_of_its_attachment(server):
    server.files["cave_30x20.jpg"] = picture(form="JPEG")
    await server.type("encounter start")
    assert "30x20 square" in said(await server.type("gm map picture:cave_30x20.jpg"))


async def test_a_token_takes_an_upload_or_the_avatar_and_gives_it_up(server, monkeypatch):
    async def avatar(_asset):
        return picture(256, 256, mode="L")

    monkeypatch.setattr(discord.Asset, "read", avatar)
    server.files["me.webp"] = picture(900, 600, "WEBP")
    await server.start("bridge")
    assert "Aria has a new picture" in said(await server.type("@alice token me.webp"))
    art = stored_art(server, "Aria")
    assert art.size == (256, 256)
    assert is_about(art.getpixel((9, 9)), RED)
    assert is_about(art.getpixel((250, 9)), BLUE)

    await server.type("encounter begin")
    await server.type("@bob token")
    assert "Borin has a new picture" in server.last
    assert is_about(stored_art(server, "Borin").getpixel((9, 9)), (87, 87, 87))

    assert "not yours" in said(await server.type("@bob token me.webp Aria"))
    assert "Say which piece" in said(await server.type("token me.webp"))
    await server.type("token me.webp Ogre")
    await server.type("@alice token remove")
    assert (server["Aria"].art, bool(server["Ogre"].art)) == (None, True)
