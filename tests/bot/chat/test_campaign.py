"""A campaign through the real bot: the tomb, and then a new map."""

import pytest

from tests.bot.chat.driver import as_read, said
from tests.bot.importers.samples import shared_map

HEROES = {"alice": "Brom", "bob": "Ilse", "carol": "Tam", "dave": "Yara"}
SHEETS = {"5e": "level:1 hp:20 ac:14 con:10", "freeform": "hp:20 ac:14"}
FOES = b"""name,at,hp,ac,initiative,attacks
Ghoul,P11,9,10,30,Claw +4 1d6 slashing
Wight,W11,9,10,30,Claw +4 1d6 slashing
"""


async def do(server, line, *faces):
    """Types a line that must be carried out."""
    encounters, channel = server.bot.service.store.encounters, str(server.channel.id)
    before = encounters.latest(channel)
    result = await server.type(line, *faces)
    assert encounters.latest(channel) != before, (line, said(result))
    return result


def channel_text(server):
    return as_read("\n".join(post.content for post in server.posts))


def hit_points(server):
    return [server[name].health.left for name in HEROES.values()]


async def gather_at_the_tomb(server, system):
    """Three commands from the GM."""
    server.files |= {"tomb.dd2vtt": shared_map("litch-tomb.dd2vtt"), "foes.csv": FOES}
    await do(server, f"encounter start system:{system}")
    await do(server, "gm map tomb.dd2vtt")
    await do(server, "gm roster foes.csv")
    for player, name in HEROES.items():
        sheet = f'stats:"{SHEETS[system]}" attacks:"Axe +5 1d10+3 slashing"'
        assert "is kept" in said(await server.type(f"@{player} character {name} {sheet}"))
        await server.click(player, "Join")
        assert f"{name}'s sheet:" in channel_text(server)


async def fight(server, foe):
    """The foe claws Brom for 4, and Brom kills it."""
    await server.click("gm", "Begin (GM)", faces=(19, 3, 2, 1))
    view = server.view()
    assert (view.round, view.active) == (1, (foe,))
    await do(server, f"move Brom piece:{foe}")
    await do(server, f"attack Brom piece:{foe}", 15, 4)
    if foe in server.view().active:
        await do(server, "end")
    await do(server, f"@alice attack {foe}", 15, 10)
    assert "Victory: heroes" in channel_text(server).rpartition("Round 1")[2]
    await server.click("gm", "Explore (GM)")


@pytest.mark.parametrize("system", SHEETS)
async def test_a_party_explores_the_tomb_and_goes_on_with_its_wounds(server, system):
    await gather_at_the_tomb(server, system)
    assert server["Brom"].at == "H13"
    await do(server, "gm zone Pit K9:K16 damage:3 hidden:true")
    await do(server, "encounter explore")

    await do(server, "@alice door open")
    await do(server, "@alice move M11")
    assert "Brom springs a trap" in channel_text(server)
    assert (server["Brom"].at[0], hit_points(server)) == ("K", [17, 20, 20, 20])
    await do(server, "gm zone Pit remove:true")
    await do(server, "@alice lead M11")
    assert "Ghoul" not in channel_text(server)
    await do(server, "@alice door open")
    await fight(server, "Ghoul")
    assert hit_points(server) == [13, 20, 20, 20]

    await do(server, f"gm rest {'long' if system == '5e' else ''}")
    assert hit_points(server) == [20, 20, 20, 20]
    await server.restart()
    await do(server, "@alice lead Q11")
    assert "Wight" not in channel_text(server)
    await do(server, "@alice door open")
    await fight(server, "Wight")
    await do(server, "gm condition Ilse cursed")

    await do(server, "do encounter end")
    await server.restart()
    opening = await do(server, f"encounter start system:{system} size:10x10")
    await server.click("gm", "Bring the party", opening.response)
    assert hit_points(server) == [16, 20, 20, 20]
    assert "cursed" in server["Ilse"].conditions
    await do(server, "encounter explore")
    await do(server, "@dave move J10")
    assert "not yours" in said(await server.type("@dave move J9 piece:Brom"))
    assert "No. 1" in said(await server.type("@carol encounter history"))


async def test_five_commands_take_a_gm_from_an_empty_channel_to_the_first_turn(server):
    await gather_at_the_tomb(server, "5e")
    await do(server, "gm start N11:O12")
    await do(server, "encounter begin")
    assert {server[name].at for name in HEROES.values()} == {"N11", "N12", "O11", "O12"}
    assert "Ghoul to act" in server.last
