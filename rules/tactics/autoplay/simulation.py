"""Playing a fight out many times, to see how it is likely to go."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from statistics import median_low
from typing import NamedTuple, Protocol

from rules.actions.dispatch import operation_for
from rules.commands.command import Call
from rules.dice.source import Dice, SeededDice
from rules.engine.execute import execute_in_place
from rules.engine.system import AnySystem
from rules.refusals import Illegal, Refusal
from rules.state.pieces import Piece
from rules.state.position import AnyState, Question
from rules.state.seats import Seat
from rules.tactics.autoplay.candidates import Choice
from rules.tactics.autoplay.knowledge import GM, seat_of
from rules.tactics.autoplay.player import ending
from rules.tactics.sides import is_neutral

MOST_ROUNDS = 50
# No piece has a use for more commands than this in one turn.
MOST_COMMANDS = 20


class Player(Protocol):
    """Whoever plays a side. `Autoplayer` is one."""

    def choices(self, state: AnyState, piece: Piece) -> Iterable[Choice]: ...

    def answer(self, state: AnyState, question: Question) -> Choice: ...

    def in_order(self, state: AnyState, names: Collection[str]) -> list[Piece]: ...


class Result(NamedTuple):
    """One game. With no `winner` it is undecided. `fallen` were standing when it started."""

    winner: str | None
    rounds: int
    fallen: list[str]
    commands: int


class Game:
    """One fight, played on a copy of the state. `players` play their sides in place of `player`."""

    def __init__(
        self,
        system: AnySystem,
        state: AnyState,
        dice: Dice,
        player: Player,
        players: Mapping[str, Player] | None = None,
    ) -> None:
        self.system, self.state, self.dice = system, state.working_copy(), dice
        self._player, self._players = player, players or {}
        self._standing = [name for name, piece in state.pieces.items() if not piece.defeated]
        self._given: Counter[tuple[int, int, str]] = Counter()
        self.commands = 0

    def play(self, most_rounds: int = MOST_ROUNDS, budget: float = float("inf")) -> Result | None:
        """Plays so many more rounds at the most. None if that takes over `budget` commands."""
        state = self.state
        if state.phase == "setup" or state.exploring:
            self._send(GM, Call(path="encounter begin"))
        last_round = state.round + most_rounds - 1
        while not self._is_over() and state.round <= last_round:
            if self.commands >= budget:
                return None
            self.step()
        fallen = [n for n in self._standing if n not in state.pieces or state.pieces[n].defeated]
        return Result(self._winner(), min(state.round, last_round), fallen, self.commands)

    def step(self) -> Choice:
        """Plays one command."""
        state = self.state
        if waiting := state.waiting:
            piece = state.pieces[waiting[0].piece]
            choice = self._player_of(piece).answer(state, waiting[0])
            self._send(GM if waiting[0].for_gm else seat_of(piece), choice.call)
            return choice
        first = min((state.pieces[name] for name in state.active), key=lambda p: not p.secret)
        allies = {name for name in state.active if state.pieces[name].side == first.side}
        for piece in self._player_of(first).in_order(state, allies):
            if played := self._act(piece):
                return played
            if self.system.seats.turn_piece(piece):
                break
        self._send(seat_of(piece), (choice := ending(piece)).call)
        return choice

    def _act(self, piece: Piece) -> Choice | None:
        key = self.state.round, self.state.turn, piece.name
        self._given[key] += 1
        if self._given[key] <= MOST_COMMANDS:
            for choice in self._player_of(piece).choices(self.state, piece):
                with suppress(Refusal):
                    self._send(seat_of(piece), choice.call)
                    return choice
        # It is not asked again while the rest of its side plays.
        self._given[key] = MOST_COMMANDS
        return None

    def _send(self, seat: Seat, call: Call) -> None:
        self.commands += 1
        execute_in_place(self.system, self.state, seat, operation_for(self.system, call), self.dice)

    def _player_of(self, piece: Piece) -> Player:
        return self._players.get(piece.side, self._player)

    def _is_over(self) -> bool:
        state = self.state
        return len(standing_sides(state)) < 2 or not (state.active or state.waiting)

    def _winner(self) -> str | None:
        """The last side standing, hidden pieces included, or the one that the rules have named."""
        state, sides = self.state, standing_sides(self.state)
        if len(sides) > 1 and state.outcome and not state.active:
            sides = [side for side in sides if state.outcome == f"Victory: {side}"]
        return sides[0] if len(sides) == 1 else None


def standing_sides(state: AnyState) -> list[str]:
    sides = dict.fromkeys(piece.side for piece in state.pieces.values() if not piece.defeated)
    return [side for side in sides if not is_neutral(side)]


def simulate(
    system: AnySystem,
    state: AnyState,
    seed: str,
    player: Player,
    *,
    players: Mapping[str, Player] | None = None,
    most_rounds: int = MOST_ROUNDS,
    budget: float = float("inf"),
) -> Iterator[Result]:
    """Game after game from this position, until they have taken `budget` commands in all.

    Never give it the seed of a real encounter: the results would tell of its coming dice.
    """
    if state.phase == "ended" or len(standing_sides(state)) < 2:
        raise Illegal("There is no fight to simulate. It takes two sides that are still standing.")

    def results(left: float) -> Iterator[Result]:
        for number in count():
            game = Game(system, state, SeededDice(f"{seed}:{number}"), player, players)
            if (result := game.play(most_rounds, left)) is None:
                return
            left -= max(1, result.commands)
            yield result

    return results(budget)


@dataclass
class Summary:
    """`wins` counts games by side and `falls` by piece. `rounds` is the median."""

    games: int = 0
    wins: dict[str, int] = field(default_factory=dict)
    undecided: int = 0
    rounds: int = 0
    falls: dict[str, int] = field(default_factory=dict)


def summarize(state: AnyState, results: Iterable[Result]) -> Summary:
    """`state` is the position that the games started from."""
    played = list(results)
    winners = Counter(result.winner for result in played)
    falls = Counter(name for result in played for name in result.fallen)
    return Summary(
        games=len(played),
        wins={side: winners[side] for side in standing_sides(state)},
        undecided=winners[None],
        rounds=median_low(result.rounds for result in played) if played else 0,
        falls={name: falls[name] for name, piece in state.pieces.items() if not piece.defeated},
    )
