"""Who is on the turn strip, and in what order."""

from collections.abc import Sequence
from typing import NamedTuple

from rules.view.model import Token, View
from rules.view.short_names import TAG


class Turn(NamedTuple):
    """One piece, or like ones that act in a row. With no `tokens`, it stands for `skipped` pieces.

    `cue` is `now`, `next` or nothing.
    """

    tokens: tuple[Token, ...]
    cue: str = ""
    skipped: int = 0


def turns(view: View, most: int) -> list[Turn]:
    """From whoever is acting, round to whoever has just acted; then the party's other pieces."""
    tokens = {t.name: t for t in view.tokens if t.form in ("figure", "body")}
    order = [tokens[name] for name in view.order if name in tokens]
    order.sort(key=lambda t: (t.name not in view.active, t.name in view.done))
    following = _following(view, order)
    order += [t for t in tokens.values() if t.in_party and t.name not in view.order]
    found: list[Turn] = []
    for token in order:
        acting = token.name in view.active and token.name in view.order
        cue = "now" if acting else "next" if token.name in following else ""
        if found and found[-1].cue == cue and _alike(found[-1].tokens[0], token):
            found[-1] = Turn((*found[-1].tokens, token), cue)
        else:
            found.append(Turn((token,), cue))
    return _thinned(found, most)


def _following(view: View, order: Sequence[Token]) -> set[str]:
    """Who acts next: one piece, or all of a side that acts together."""
    waiting = [t for t in order if t.name not in view.active and not t.hidden]
    if not view.active or not waiting:
        return set()
    first, next_round = waiting[0], waiting[0].name in view.done
    if next_round and view.overlay.reorders:
        return set()
    allies = (t for t in waiting if t.side == first.side and (t.name in view.done) == next_round)
    return {t.name for t in allies} if view.by_side else {first.name}


def stem(name: str) -> str:
    return TAG.sub("", name).strip() or name


def _alike(a: Token, b: Token) -> bool:
    looks = [(stem(t.name), t.side, t.icon, t.art, t.hidden, t.caption) for t in (a, b)]
    return looks[0] == looks[1] and not a.in_party and not b.in_party


def _thinned(found: Sequence[Turn], most: int) -> list[Turn]:
    """Keeps the first turn and the next, the party's, then the soonest. A card counts the rest."""
    if len(found) <= most:
        return list(found)
    cued = 0, next((n for n, turn in enumerate(found) if turn.cue == "next"), 0)
    ranked = sorted(
        range(len(found)), key=lambda n: (n not in cued, not found[n].tokens[0].in_party)
    )
    skipped = sum(len(found[n].tokens) for n in ranked[most - 1 :])
    return [*(found[n] for n in sorted(ranked[: most - 1])), Turn((), skipped=skipped)]
