"""`/gm simulate`: how the fight is likely to go."""

import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import islice

from bot.commands.base import TableCommand
from bot.table.autoplay import autoplayer
from bot.table.context import RequestContext
from bot.table.gm_look import announce_look
from renderers.narration import Line
from rules.effort import unlimited_effort
from rules.refusals import Illegal
from rules.state.pieces import Piece
from rules.state.position import AnyState, Question
from rules.tactics.autoplay.candidates import Choice
from rules.tactics.autoplay.simulation import Player, Result, Summary, simulate, summarize
from rules.words import counted

MOST_GAMES = 100
FEW_GAMES = 20
# Of CPU time. No game is begun after the first, and one still under way is dropped at the second.
USUAL_SECONDS, MOST_SECONDS = 8, 20
MOST_LISTED = 15
# It has nothing to do with the encounter's seed, so the games say nothing of the coming dice.
SEED = "simulate"


class OutOfTime(Exception):
    pass


@dataclass
class TimedPlayer:
    """Stops a game when the process's CPU time reaches `until`."""

    player: Player
    until: float

    def choices(self, state: AnyState, piece: Piece) -> Iterable[Choice]:
        if time.process_time() > self.until:
            raise OutOfTime
        return self.player.choices(state, piece)

    def answer(self, state: AnyState, question: Question) -> Choice:
        return self.player.answer(state, question)

    def in_order(self, state: AnyState, names: Collection[str]) -> list[Piece]:
        return self.player.in_order(state, names)


class Simulate(TableCommand):
    """See privately how this fight is likely to go: who wins, how soon, and who falls.

    The bot plays every side from the present position, up to 100 times, with dice of its own.
    Hidden and unmet pieces that you know of take part.
    """

    path = "gm simulate"
    gm_only = True
    heavy = True

    def run(self, context: RequestContext) -> None:
        encounter, started = context.running, time.process_time()
        state = encounter.known(context.seat).state
        player = TimedPlayer(autoplayer(encounter), started + MOST_SECONDS)
        results: list[Result] = []
        with unlimited_effort(), suppress(OutOfTime):
            for result in islice(simulate(encounter.system, state, SEED, player), MOST_GAMES):
                results.append(result)
                if time.process_time() > started + USUAL_SECONDS:
                    break
        if not results:
            raise Illegal(
                "This fight is too long to play out here. "
                "Use `/encounter export`, and give the file to `gridmarshal simulate`."
            )
        summary = summarize(state, results)
        context.reply.head(f"From {counted(summary.games, 'game')}, played out from here")
        context.reply.lines += (Line(text=text, style="action") for text in _report(state, summary))
        caveat = "People plan further ahead than the bot, so take it as a guide."
        if summary.games < FEW_GAMES:
            caveat = f"There was time for only a few games, so this is rough. {caveat}"
        if not context.viewer.all_seeing:
            caveat += " It leaves out whatever is hidden from your side."
        context.reply.lines.append(Line(text=caveat, style="note"))
        context.reply.result = asdict(summary)
        announce_look(encounter, context.seat)


def _report(state: AnyState, summary: Summary) -> Iterator[str]:
    def shares(counts: Iterable[tuple[str, int]]) -> str:
        return ", ".join(f"{name} {times / summary.games:.0%}" for name, times in counts)

    wins = sorted(summary.wins.items(), key=lambda row: -row[1])
    yield f"Wins: {shares(wins + [('undecided', summary.undecided)] * bool(summary.undecided))}."
    yield f"It usually ends in round {summary.rounds}."
    falls = sorted(summary.falls.items(), key=lambda row: -row[1])
    for side in summary.wins:
        own = [row for row in falls if row[1] and state.pieces[row[0]].side == side]
        more = f", and {len(own) - MOST_LISTED} more" * (len(own) > MOST_LISTED)
        yield f"Who falls ({side}): {shares(own[:MOST_LISTED]) or 'nobody'}{more}."
