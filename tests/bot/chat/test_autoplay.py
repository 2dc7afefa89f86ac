"""Playing against the bot in Discord."""

import pytest

from tests.bot.service.test_autoplay import PLAYABLE


def state_of(server):
    return server.bot.service.context(server.request("gm")).encounter.state


@pytest.mark.parametrize("scenario", PLAYABLE)
async def test_one_person_starts_any_scenario_alone_and_is_given_a_turn(server, scenario):
    for line in (f"encounter start {scenario}", "join", "gm auto all", "encounter begin"):
        await server.type(line)
    for _ in range(10):
        await server.sweep(10)
    state = state_of(server)
    awaited = [question.piece for question in state.waiting] or state.active
    asks_gm = any(question.for_gm for question in state.waiting)
    assert asks_gm or state.outcome or any(state.pieces[name].owner for name in awaited)
    assert server.posts[-1].components


async def test_the_foes_turns_and_the_next_ping_are_one_message_with_one_map(server):
    await server.start("bridge")
    for line in ("gm auto foes guard", "encounter begin"):
        await server.type(line)
    earlier = {post.id for post in server.posts}
    await server.type("@alice end")
    (post,) = (post for post in server.posts if post.id not in earlier)
    assert "Goblin1" in post.content
    assert f"<@{server.people['bob'].id}>" in post.content
    assert f"<@{server.people['gm'].id}>" not in post.content
    assert len(post.attachments) == 1


async def test_a_pass_that_overruns_does_not_refuse_the_end_before_it(server, monkeypatch, caplog):
    def overrun(*_):
        raise MemoryError

    await server.start("bridge")
    for line in ("encounter begin", "@bob away", "@alice end"):
        await server.type(line)
    monkeypatch.setattr("bot.scheduling.deadlines._stop_waiting", overrun)
    await server.type("end")
    assert state_of(server).active == ["Borin"]
    await server.sweep(10)
    assert "so the encounter is paused" in server.last
    caplog.clear()
