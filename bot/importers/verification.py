"""Checking an export's dice against the revealed seed. `docs/terminal.md` describes the method."""

import json
from collections.abc import Iterable, Iterator, Sequence

from bot.importers.saves import LoggedEntry, Roll, Save, parse_save
from rules.dice.source import Die, face_of, seed_hash
from rules.refusals import Unreadable
from rules.words import one_line

MOST_SIDES = 10**6
# How many dice of the seed's sequence may be passed over in all, which bounds the search.
MOST_SKIPPED = 100_000
PARTIAL_CHECK = (
    "This is a partial check: the file does not hold every die that was rolled, so a wrong face "
    "could match by chance. The GM's export allows a full check."
)


def rolls_checksum(seed: str, log: Iterable[LoggedEntry]) -> str:
    return seed_hash(json.dumps([seed, *(roll for entry in log for roll in entry.rolls)]))


def verify(data: bytes, posted_hash: str | None) -> str:
    """Returns a report of what was checked. Refuses at the first check that fails."""
    save = parse_save(data)
    if save.seed is None:
        raise Unreadable("The seed is secret until the encounter ends. Export it again after that.")
    actual = seed_hash(save.seed)
    if {save.seed_hash, (posted_hash or actual).strip().lower()} != {actual}:
        raise Unreadable(f"The seed's hash is {actual}, which is not the one that was posted.")
    unbroken = _check_numbered(save, save.seed) & _check_unnumbered(save, save.seed)
    # The file's text cannot be checked, so list each roll for the reader to compare.
    report, total = [], 0
    for entry in save.log:
        faces = [(die.sides, die.face) for die in entry.dice]
        faces += (face for roll in entry.rolls for face in roll)
        total += len(faces)
        if faces:
            text = next((one_line(line.text) for line in entry.lines if line.detail), "")
            report.append(f"{', '.join(f'd{sides} {face}' for sides, face in faces)}: {text}")
    report.append(f"All {total} dice match the seed, whose hash is {actual}.")
    return "\n".join(report if unbroken else [*report, PARTIAL_CHECK])


def _check_numbered(save: Save, seed: str) -> bool:
    """Checks the dice that have numbers. Returns whether they follow on from 0 with no gap."""
    dice = [die for entry in save.log for die in entry.dice]
    numbers = list(_matching_numbers(seed, dice))
    unbroken = numbers == list(range(len(numbers)))
    complete = save.dice_used is None or (unbroken and save.dice_used == len(numbers))
    if numbers != sorted(set(numbers)) or not complete:
        raise Unreadable("Dice are missing from the log, repeated or out of order.")
    if set_by_hand := len(dice) - len(numbers) + save.dice_set:
        raise Unreadable(f"{set_by_hand} dice were set with !dice, not rolled.")
    return unbroken


def _matching_numbers(seed: str, dice: Sequence[Die]) -> Iterator[int]:
    for number, sides, face in dice:
        if number is None:
            continue
        if not _shows(seed, number, sides, face):
            raise Unreadable(
                f"Die {number}, a d{sides}, shows {face}. The seed does not give that."
            )
        yield number


def _check_unnumbered(save: Save, seed: str) -> bool:
    """Finds each roll in the seed's sequence, in order. Returns whether no die was passed over."""
    rolls = [roll for entry in save.log for roll in entry.rolls]
    if (rolls or save.rolls_checksum) and save.rolls_checksum != rolls_checksum(seed, save.log):
        raise Unreadable("The rolls do not match their checksum, so the file has been changed.")
    found = skipped = 0
    for roll in rolls:
        while not _starts_at(seed, found + skipped, roll):
            skipped += 1
            if skipped > MOST_SKIPPED:
                faces = ", ".join(f"d{sides} {face}" for sides, face in roll[:20])
                raise Unreadable(f"The seed does not give the roll {faces}.")
        found += len(roll)
    return not skipped


def _starts_at(seed: str, first: int, roll: Roll) -> bool:
    return all(_shows(seed, number, *face) for number, face in enumerate(roll, first))


def _shows(seed: str, number: int, sides: int, face: int) -> bool:
    return 1 <= sides <= MOST_SIDES and face == face_of(seed, number, sides)
