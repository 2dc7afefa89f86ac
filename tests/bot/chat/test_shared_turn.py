"""A side's shared turn, as Discord shows it."""

from tests.bot.chat.test_turn_message import mark, pings


async def test_one_ping_stays_on_show_through_an_allys_question_and_turn(server):
    await server.start("willow-bridge")
    await server.type("gm set Wen initiative 99")
    await server.type("encounter pace")
    since = mark(server)
    await server.type("encounter begin")
    await server.type("@alice do constrain G4; end", 3, 5, 8, 8)
    assert "Wen and Yun to act" in server.last
    await server.type("@alice react best")
    assert f"<@{server.people['bob'].id}>" in server.last
    assert "Still to act: Yun." in server.last
    assert sorted(pings(server, since)) == ["alice", "bob"]
