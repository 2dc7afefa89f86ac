"""What one round costs a group in Discord: taps, messages, maps, pings and hand-offs."""

import asyncio
import tempfile
from collections import Counter
from contextlib import asynccontextmanager

import discord
import simcord

from bot.scheduling.waits import waits
from bot.store.schema import encounters
from tests.bench.figures import Figure
from tests.bench.visits import started, visits_by_round
from tests.bot.chat.driver import Server
from tests.bot.desk import seats_in

SCENARIOS = {
    "5e": "goblin-ford",
    "d20": "bridge",
    "freeform": "toll-house",
    "skirmish": "pike-and-horse",
    "stances": "old-road",
    "wars": "river-crossing",
    "wuxia": "willow-bridge",
}
SEED = "5eed" * 16
ORDERS_FOR_A_SIDE = 3
MOST_TAPS = 300
HOURS_BETWEEN_TURNS = 3
SEEDS, ROUNDS = 3, 3


@asynccontextmanager
async def table(scenario):
    """The real bot under simcord, with the scenario joined and its dice fixed."""
    with tempfile.TemporaryDirectory() as folder:
        server = Server(f"sqlite:///{folder}/round.db")
        env = simcord.Env(server.bot, settle_timeout=60)
        await env.start()
        try:
            await server.open(env)
            await server.start(scenario)
            with server.bot.service.store.database.writing() as connection:
                connection.execute(encounters.update().values(seed=SEED))
            yield server
        finally:
            await env.shutdown()
            server.bot.service.store.database.close()
        env.raise_errors()


class Round:
    """Plays round 1 by buttons. With `by_post`, hours pass and people chat before they play."""

    def __init__(self, server, *, by_post=False):
        self.server, self.by_post = server, by_post
        self.counts, self._person, self._played = Counter(), "gm", set()

    @property
    def encounter(self):
        return self.server.bot.service.context(self.server.request("gm")).encounter

    async def play(self):
        server, counts = self.server, self.counts
        earlier, since = {post.id for post in server.posts}, len(server.env.http_requests)
        await server.click("gm", "Begin (GM)")
        while self.encounter.state.round == 1 and not self.encounter.state.outcome:
            assert counts["taps"] < MOST_TAPS, "The round does not end."
            wait = waits(self.encounter)[0]
            who = next((n for n, p in server.people.items() if str(p.id) == wait.seat), "gm")
            await self._hand_to(who)
            await (self._answer(who) if wait.question else self._take_turn(who, wait))
        left = [post for post in server.posts if post.author.bot and post.id not in earlier]
        sent = (r.json for r in server.env.http_requests[since:] if r.path.endswith("/messages"))
        counts["messages"] = len(left)
        counts["maps"] = sum(len(post.attachments) for post in left)
        counts["pings"] = sum(len(body["allowed_mentions"].get("users", ())) for body in sent)
        assert sum(bool(post.components) for post in server.posts) == 1
        return counts

    async def _hand_to(self, who):
        if who == self._person:
            return
        self._person = who
        self.counts["hand-offs"] += 1
        if self.by_post:
            self.server.now += HOURS_BETWEEN_TURNS * 3600
            await self.server.people[who].send(self.server.channel, "A paragraph of prose.")

    @property
    def _live(self):
        return next(post for post in reversed(self.server.posts) if post.components)

    async def _answer(self, who):
        self.counts.update(["taps", "questions"])
        first = self._live.components[0].children[0]
        if isinstance(first, discord.Button):
            await self.server.click(who, first.label, self._live)
        else:
            await self.server.people[who].select(self._live, [first.options[0].value])

    async def _take_turn(self, who, wait):
        """Act, the best deed, and End turn unless the turn ends by itself or a question opens."""
        encounter, server = self.encounter, self.server
        piece = encounter.system.seats.turn_piece(encounter.state.pieces[wait.pieces[0]])
        if "End turn" not in self._labels(who):
            self.counts["taps"] += 1
            await server.click(who, "Act", self._live)
        if (turn := (piece, wait.key)) not in self._played:
            self._played.add(turn)
            self.counts["turns"] += 1
            for _ in range(1 if piece else ORDERS_FOR_A_SIDE):
                if not self._goes_on(wait) or not await self._do_best_deed(who):
                    break
                self.counts["deeds"] += 1
        if self._goes_on(wait):
            await self._tap(who, "End turn")

    def _goes_on(self, wait):
        now = waits(self.encounter)
        whole_side = not self.encounter.system.seats.turn_piece(
            self.encounter.state.pieces[wait.pieces[0]]
        )
        return any(w.key == wait.key and (whole_side or wait.pieces[0] in w.pieces) for w in now)

    async def _do_best_deed(self, who):
        """The first quick button that is an attack, or else the first that asks nothing more."""
        others = ("…", "turn", "turns", "Say", "Auto", "Play it", "Play all")
        labels = [label for label in self._labels(who) if not label.endswith(others)]
        if not labels:
            return False
        await self._tap(who, min(labels, key=lambda label: not label.startswith("Attack")))
        if "Confirm" in self._labels(who):
            await self._tap(who, "Confirm")
        return True

    def _labels(self, who):
        rows = (row for panel in self.server.private(who)[-1:] for row in panel.components)
        items = (item for row in rows for item in row.children)
        return [item.label for item in items if isinstance(item, discord.Button)]

    async def _tap(self, who, label):
        self.counts["taps"] += 1
        await self.server.tap(who, label)


async def measure(scenario, *, by_post):
    async with table(scenario) as server:
        return await Round(server, by_post=by_post).play()


def visits(scenario, *setup):
    """Who came to play, in each of the first rounds of several games."""
    rounds = []
    for seed in range(SEEDS):
        with started(scenario, seed, *setup) as desk:
            rounds += visits_by_round(desk, ROUNDS)
    return rounds


def pace_figures(system, scenario):
    players = len(seats_in(scenario))
    if system in ("stances", "wuxia"):
        rounds = visits(scenario)
        basis = f"for {players + 1} people, in the worst of {len(rounds)} rounds"
        yield Figure(f"{system}, by default: visits", max(map(len, rounds)), players + 2, basis)
    rounds = visits(scenario, "encounter pace")
    basis = f"for {players} players, in the worst of {len(rounds)} rounds"
    yield Figure(f"{system}, fastest pace: visits", max(map(len, rounds)), players, basis)


def run():
    for system, scenario in SCENARIOS.items():
        counts = asyncio.run(measure(scenario, by_post=False))
        turns, deeds, questions = counts["turns"], counts["deeds"], counts["questions"]
        basis = f"in {turns} turns, with {deeds} deeds and {questions} questions"
        # A question costs its answer, and reopening the panel after it. It is a hand-off each way.
        limits = {
            "taps": 2 * turns + max(turns, deeds) + 2 * questions,
            "messages": turns + 1,
            "maps": turns + 1,
            "pings": turns + 2 * questions + 1,
            "hand-offs": turns + 2 * questions,
        }
        for what, limit in limits.items():
            yield Figure(f"{system}: {what}", counts[what], limit, basis)
        slow = asyncio.run(measure(scenario, by_post=True))
        buried = f"with chat at each of {slow['hand-offs']} hand-offs"
        most = turns + 1 + slow["hand-offs"]
        yield Figure(f"{system}, by post: messages", slow["messages"], most, buried)
        yield Figure(f"{system}, by post: maps", slow["maps"], turns + 1, buried)
        yield from pace_figures(system, scenario)
