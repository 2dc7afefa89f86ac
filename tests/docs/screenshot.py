"""Plays a round under simcord, and photographs the channel at a phone's width.

It needs the `pictures` extra, and `chromium` on the path.
"""

import asyncio
import shutil
from functools import partialmethod
from unittest.mock import patch

from playwright.async_api import BrowserType

from tests.bench.rounds import table
from tests.docs.pictures import FOLDER

WIDTH, HEIGHT = 400, 3210


async def play(server):
    await server.type("encounter begin")
    await server.type('@alice move Goblin1 say:"Aria vaults the barrels, blade first."')
    await server.type("@alice attack Goblin1", 9, 6)
    await server.type("@alice end")
    await server.type('do attack Aria say:"The goblin stabs wildly."; end', 8)
    await server.people["alice"].send(server.channel, "Borin, a little help here?")
    await server.click("bob", "Act", server.posts[-2])
    await server.tap("bob", "Attack Goblin1", faces=(12, 19))
    await server.tap("bob", "End turn")
    await server.type("do move J3; end")
    await server.type('do move H5 say:"The bridge groans."; end')
    await server.click("alice", "Act")


async def photograph():
    async with table("bridge") as server:
        server.now = server.posts[-1].created_at.timestamp()
        await play(server)
        viewers = [server.people["alice"]]
        size = {"display": "fixed", "width": WIDTH, "height": HEIGHT}
        async with server.env.preview(
            server.channel, viewers=viewers, layout="channel", **size
        ) as preview:
            await preview.screenshot(FOLDER / "round.png", mode="viewport")


if __name__ == "__main__":
    # simcord has no setting for which browser to use.
    launch = partialmethod(BrowserType.launch, executable_path=shutil.which("chromium"))
    with patch.object(BrowserType, "launch", launch):
        asyncio.run(photograph())
