"""A sum that remembers where each part came from, so that every roll explains itself."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Modifiers:
    parts: tuple[tuple[int, str], ...] = ()

    def plus(self, amount: int, source: str = "") -> "Modifiers":
        """With one more part. A part of 0 is left out."""
        return Modifiers((*self.parts, (amount, source))) if amount else self

    def __add__(self, other: "Modifiers") -> "Modifiers":
        return Modifiers(self.parts + other.parts)

    @property
    def total(self) -> int:
        return sum(amount for amount, _ in self.parts)

    def after(self, dice: str, rolled: int) -> str:
        """`d20 (12) + 6 melee - 2 cover = 16`, given `d20 (12)` and 12."""
        return f"{dice}{_terms(self.parts)} = {rolled + self.total}" if self.parts else dice

    def named(self, name: str) -> str:
        """`Defense 13 (10 + 4 defense - 1 dex)`."""
        return f"{name} {self.total} ({self})" if len(self.parts) > 1 else f"{name} {self.total}"

    def __str__(self) -> str:
        return _terms(self.parts).removeprefix(" + ").strip() or "0"


def _terms(parts: tuple[tuple[int, str], ...]) -> str:
    return "".join(
        f" {'+' if amount >= 0 else '−'} {abs(amount)} {source}".rstrip()
        for amount, source in parts
    )
