"""Dice that anyone can check once their seed is revealed."""

import hashlib
import hmac
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple, Protocol

from rules.refusals import Unreadable


class Dice(Protocol):
    def roll(self, sides: int) -> int:
        """A face from 1 to `sides`."""


class Die(NamedTuple):
    """One die as it fell. `number` is its place in the seed's sequence, or None if it was set."""

    number: int | None
    sides: int
    face: int


def seed_hash(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


def face_of(seed: str, number: int, sides: int) -> int:
    """HMAC-SHA256 of `number:attempt`, tried again in the rare case that would bias a face."""
    fair_below = 2**64 - 2**64 % sides
    digests = (hmac.digest(seed.encode(), f"{number}:{n}".encode(), "sha256") for n in count())
    draws = (int.from_bytes(digest[:8]) for digest in digests)
    return next(draw for draw in draws if draw < fair_below) % sides + 1


class SeededDice:
    """Shows any queued faces first, then the seed's dice from `counter` on."""

    def __init__(self, seed: str, counter: int = 0, queued: Iterable[int] = ()) -> None:
        self._seed = seed
        self.counter = counter
        self.queued = list(queued)
        self.fallen: list[Die] = []

    def roll(self, sides: int) -> int:
        if self.queued:
            die = Die(None, sides, _queued_face(self.queued.pop(0), sides))
        else:
            die = Die(self.counter, sides, face_of(self._seed, self.counter, sides))
            self.counter += 1
        self.fallen.append(die)
        return die.face


class ImpossibleFace(Unreadable):
    """The one refusal that can follow a roll: it needs queued faces, which real play never has."""


def _queued_face(face: int, sides: int) -> int:
    # A d10 has a 0 printed on it.
    if face == 0 and sides == 10:
        return 10
    if not 1 <= face <= sides:
        raise ImpossibleFace(f"The queued face {face} is not on a d{sides}.")
    return face


class RollNeeded(Exception):
    """A rehearsal has got as far as it can without dice."""


class NoDice:
    def roll(self, sides: int) -> int:
        raise RollNeeded
