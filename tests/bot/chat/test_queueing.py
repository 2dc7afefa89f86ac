"""Who is served first, on which worker, and what a request is taken to cost."""

import asyncio
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import discord
import pytest

from bot.chat.commands import CommandRunner
from bot.chat.rate_limit import Pacer, RateLimit
from bot.service.cost import cost_of
from bot.settings import Settings
from bot.store.store import Store
from bot.table.messages import Reply, Request
from bot.workers.errors import Busy, Overrun, WorkerDied
from bot.workers.jobs import Answer
from bot.workers.lane import Lane, Limits, Owner
from bot.workers.pool import Workers
from rules.caching import MEGABYTE
from rules.commands.command import Call

ANSWERED = Answer(Reply())
IN_SYNC = Mock(is_waiting=lambda _: False)

LIMITS = Limits(cpu_seconds=3, memory_mb=250, patience=60)


async def order_served(owners):
    """They all wait for one worker, and each job uses a second."""
    lane, served = Lane("test", 1, LIMITS), []

    async def job(owner):
        async with lane.slot(owner) as slot:
            await asyncio.sleep(0)
            served.append(owner.user)
            slot.cpu_seconds = 1

    await asyncio.gather(*map(job, owners))
    return "".join(served)


async def test_a_server_gains_nothing_by_sending_from_many_people():
    crowd = [Owner(1, name, name) for name in "abcd"]
    assert await order_served([*crowd, Owner(2, "x", "x"), Owner(2, "y", "y")]) == "axbycd"


async def test_a_person_gains_nothing_by_sending_in_many_channels():
    flood = [Owner(1, str(channel), "a") for channel in range(4)]
    assert await order_served([*flood, Owner(1, "9", "b")]) == "abaaa"


async def test_a_channel_keeps_to_its_worker_unless_that_stays_busy():
    lane, used = Lane("test", 4, LIMITS), {}
    for channel in [*map(str, range(20))] * 2:
        async with lane.slot(Owner(1, channel)) as slot:
            assert used.setdefault(channel, slot.worker) == slot.worker
    assert len(set(used.values())) == 4
    async with lane.slot(Owner(1, "0")) as first, lane.slot(Owner(1, "0")) as second:
        assert second.worker != first.worker == used["0"]


async def test_a_job_that_waits_too_long_is_refused_and_leaves_the_queue():
    lane = Lane("test", 1, LIMITS._replace(patience=0))
    async with lane.slot(Owner(1, "1")):
        with pytest.raises(Busy):
            async with lane.slot(Owner(2, "2")):
                pass
    assert not lane.waiting


@pytest.mark.parametrize(
    ("lane", "ending", "next_lane"),
    [
        ("quick", Overrun, "slow"),
        ("quick", WorkerDied, "slow"),
        ("heavy", Overrun, "quick"),
        ("urgent", Overrun, "quick"),
    ],
)
async def test_only_an_ordinary_job_that_costs_workers_puts_its_sender_in_the_slow_lane(
    database_url, lane, ending, next_lane
):
    class Worker:
        cpu_seconds, killed = 0, True

        async def run(self, job, _receipt, slot):
            if job == "fatal":
                raise ending
            return slot.lane.name

    store = Store(database_url)
    workers = Workers(Settings(workers=1), store.receipts, lambda *_: Worker())
    with pytest.raises(ending):
        await workers.run("fatal", Owner(1, "1", "mallory"), [getattr(workers, lane)])
    assert await workers.run("move", Owner(2, "2", "mallory")) == next_lane
    assert await workers.run("move", Owner(1, "1", "alice")) == "quick"
    store.database.close()


async def test_one_person_can_have_only_so_much_unanswered():
    class Stalled:
        lanes = "quick", "slow", "heavy", "urgent"
        run = staticmethod(lambda *_: asyncio.Future())

    runner = CommandRunner(SimpleNamespace(clock=lambda: 0), Stalled(), RateLimit(60), IN_SYNC)

    def send(user, line):
        return asyncio.create_task(runner.run(Request("1", user, user, line), {}, member=True))

    lines = ["encounter replay"] * 3 + ["encounter start"] + ["status"] * 10
    sent = [*(send("mallory", line) for line in lines), send("alice", "status")]
    await asyncio.sleep(0)
    refused = {n: str(task.exception())[:11] for n, task in enumerate(sent) if task.done()}
    assert refused == {2: "You have 2 ", 13: "You have 10"}
    for task in sent:
        task.cancel()


@pytest.mark.parametrize("line", ["encounter start", "encounter forget"])
async def test_nobody_overtakes_their_own_export_with_what_would_spoil_it(line):
    exported, run = asyncio.Event(), []

    class Recording:
        lanes = "quick", "slow", "heavy", "urgent"

        async def run(self, job, *_):
            what = job.args[0].what
            if what == "encounter export":
                await exported.wait()
            run.append(what)
            return ANSWERED

    runner = CommandRunner(SimpleNamespace(clock=lambda: 0), Recording(), RateLimit(60), IN_SYNC)
    sent = asyncio.gather(
        *(
            runner.run(Request("1", "gm", "gm", what), {}, member=True)
            for what in ("encounter export", "status", line)
        )
    )
    await asyncio.sleep(0)
    exported.set()
    await sent
    assert run == ["status", "encounter export", line]


def attachment(megabytes, *, stalls=False):
    read = asyncio.Event().wait if stalls else AsyncMock(return_value=b"data")
    return Mock(discord.Attachment, size=megabytes * MEGABYTE, read=read)


async def test_stalled_uploads_leave_room_for_the_file_of_a_start():
    class Idle:
        lanes = "quick", "slow", "heavy", "urgent"

        async def run(self, job, *_):
            _request, files = job.args
            return ANSWERED if all(files.values()) else None

    runner = CommandRunner(SimpleNamespace(clock=lambda: 0), Idle(), RateLimit(60), IN_SYNC)

    def send(user, path, file):
        request = Request(user, user, user, Call(path=path))
        return asyncio.create_task(runner.run(request, {"file": file}, member=True))

    sizes = {"a": 50, "b": 50, "c": 25}
    uploads = [send(user, "gm map", attachment(mb, stalls=True)) for user, mb in sizes.items()]
    uploads.append(send("d", "encounter start", attachment(25, stalls=True)))
    start = send("gm", "encounter start", attachment(1))
    await asyncio.sleep(0)
    assert [task.done() for task in (*uploads, start)] == [False] * 4 + [True]
    assert start.result() == ANSWERED
    for task in uploads:
        task.cancel()


async def test_no_more_requests_pass_than_a_second_allows():
    pacer = Pacer(3)
    callers = [asyncio.create_task(pacer.wait()) for _ in range(5)]
    await asyncio.sleep(0)
    assert [caller.done() for caller in callers] == [True, True, True, False, False]
    await asyncio.gather(*callers)


@pytest.mark.parametrize(
    ("text", "commands", "heavy"),
    [
        ("move D4", 1, False),
        ("charge Foe; end", 2, False),
        ('act "one; two"', 1, False),
        ("do move D4; attack Orc; end", 3, False),
        ('do command:"end; end; end"', 3, False),
        ('queue command:"move D4; end" fallback:"move D5; end"', 4, False),
        ("encounter replay", 1, True),
        ("do encounter replay", 1, True),
        ("encounter replay;", 1, True),
        ("; encounter export", 1, True),
        ("do encounter replay;", 1, True),
        ('do command:"encounter replay;"', 1, True),
        ('/DO command:"encounter export"', 1, True),
        ('"never closed', 1, False),
    ],
)
def test_the_cost_of_a_do_is_that_of_what_it_holds(text, commands, heavy):
    assert cost_of(Call(path="do", options={"command": text}))[1:] == (commands, heavy)
