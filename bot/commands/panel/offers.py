"""The quick buttons: a system's suggestions, checked, with a move first where one is needed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from bot.commands.panel.screen import Screen
from bot.commands.panel.trials import Trial, approach_for, foe_in, try_calls
from rules.commands.command import Call
from rules.commands.lexer import quote
from rules.commands.parameters import piece_completions
from rules.effort import TooMuchEffort
from rules.refusals import Refusal
from rules.tactics.sides import is_neutral
from rules.tactics.suggestions import doors
from rules.tactics.ways_on import ways_on
from rules.words import listed

# Each rehearsal copies the state. The chooser reaches whatever these limits leave out.
MOST_REHEARSALS = 40
MOST_OFFERS = 20
# More buttons than this crowd a phone's screen.
MOST_QUICK = 6
# The options of an attack that leaves the choice of weapon to the rules.
PLAIN = {"target", "piece"}
AIMING = ("target", "also", "to")


class Offer(NamedTuple):
    """With no `trial`, its one call is incomplete, and its button opens the chooser."""

    label: str
    calls: list[Call]
    trial: Trial | None = None

    @property
    def attacks(self) -> bool:
        return self.calls[-1].path == "attack"

    @property
    def is_plain_attack(self) -> bool:
        return self.attacks and self.calls[-1].options.keys() == PLAIN

    @property
    def kind(self) -> tuple[str, ...]:
        """The same for offers that differ only in whom or where they are aimed at."""
        call = self.calls[-1]
        return call.path, *(value for name, value in call.options.items() if name not in AIMING)


def quickest(offers: Sequence[Offer], room: int) -> list[Offer]:
    """Those that get a button, in their order. A new kind of deed comes before more targets."""
    seen: Counter[tuple[str, ...]] = Counter()
    ranks = []
    for number, offer in enumerate(offers):
        seen[offer.kind] += 1
        repeats = seen[offer.kind] > (2 if offer.attacks else 1)
        ranks.append((offer.trial is None, repeats, number))
    chosen = sorted(number for *_, number in sorted(ranks)[: min(room, MOST_QUICK)])
    return [offers[number] for number in chosen]


def offers_for(screen: Screen) -> list[Offer]:
    """The best first. If planning runs out of effort, those found so far."""
    found: dict[str, Offer] = {}
    with suppress(TooMuchEffort):
        for offer in _Search(screen).offers():
            found.setdefault(str(offer.calls[-1]), offer)
            if len(found) == MOST_OFFERS:
                break
    # Plain attacks go together, though one that needs a move may have been found late.
    offers = list(found.values())
    usual = (n for n, offer in enumerate(offers) if offer.calls[0].path in ("attack", "move"))
    first = next(usual, len(offers))
    return [*offers[:first], *sorted(offers[first:], key=lambda offer: not offer.is_plain_attack)]


class _Search:
    def __init__(self, screen: Screen) -> None:
        self._screen, self._rehearsals = screen, 0
        self._out_of_reach: set[str] = set()
        self._attacked: set[str | None] = set()

    def offers(self) -> Iterator[Offer]:
        screen, parsing = self._screen, self._screen.parsing
        known, piece = parsing.known, screen.piece
        system = screen.system
        sources = (
            doors(known, piece),
            ways_on(system, known, piece),
            system.suggestions(known, piece),
        )
        for label, text in chain(*sources):
            if self._rehearsals >= MOST_REHEARSALS:
                return
            call = screen.call(text)
            if screen.missing(call) is not None:
                yield Offer(label, [call])
                continue
            trial = self._try(call) or self._try_closer(call)
            if trial is None:
                continue
            offer = Offer(label, list(trial.calls), trial)
            if offer.is_plain_attack:
                self._attacked.add(call.options["target"])
            yield offer
            if call.path == "move":
                yield from self._attack_after(call)

    def _attack_after(self, move: Call) -> Iterator[Offer]:
        """The move, and an attack on the foe that it goes to, or else on the nearest."""
        parsing = replace(self._screen.parsing, typed=move.options)
        named = foe_in(parsing, move, "to")
        foe = named or next((c[0] for c in piece_completions(parsing, "foe")), None)
        if foe is None or foe in self._attacked:
            return
        if (other := parsing.known.pieces[foe]).defeated or is_neutral(other.side):
            return
        self._attacked.add(foe)
        attack = self._screen.call(f"attack {quote(foe)}")
        if (named or not self._try(attack)) and (both := self._try(move, attack)):
            yield Offer(f"Attack {foe}", list(both.calls), both)

    def _try_closer(self, call: Call) -> Trial | None:
        move = approach_for(self._screen.parsing, call)
        if move is None or move.options["to"] in self._out_of_reach:
            return None
        trial = self._try(move, call)
        if trial is None and call.options.keys() == PLAIN:
            self._out_of_reach.add(move.options["to"])
            self._attacked.add(move.options["to"])
        return trial

    def _try(self, *calls: Call) -> Trial | None:
        self._rehearsals += len(calls)
        try:
            return try_calls(self._screen.parsing, calls)
        except TooMuchEffort:
            raise
        except Refusal:
            return None


def outlook(screen: Screen, trial: Trial) -> str:
    """The chance, any move that comes first, and the warnings, in a few words."""
    first, last = trial.actions[0].forecast, trial.actions[-1].forecast
    parts = []
    if last.chance and screen.shows_targets and ((chance := last.chance()) < 1 or last.harmed):
        parts.append(f"{chance:.0%} chance")
    if len(caught := set(last.harmed)) > 1:
        parts.append(f"catches {len(caught)}")
    if len(trial.calls) > 1:
        unit = screen.system.units(screen.parsing.known.state).name
        parts.append(f"moves {first.cost:g} {unit} first" if first.cost else "closes in first")
    if trial.provokes:
        parts.append(f"⚠ provokes {listed(trial.provokes)}")
    if trial.allies_harmed:
        parts.append(f"⚠ could harm {listed(trial.allies_harmed)}")
    return ", ".join(parts)
