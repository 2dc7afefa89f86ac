"""The position in words: a map's alt text, and what is posted when it cannot be drawn."""

from collections.abc import Iterator

from rules.geometry.cells import Cell, cell_name
from rules.view.model import Row, Token, View
from rules.words import clipped, listed, one_line


def describe(view: View, limit: int = 1024) -> str:
    """At most `limit` characters. Sentences that do not fit are dropped and counted."""
    # Active pieces come first and defeated ones last, since the end is what gets cut.
    tokens = sorted(
        view.tokens, key=lambda t: (t.name not in view.active, t.defeated, t.form == "building")
    )
    parts = [*_opening(view), *map(_piece, tokens), *_zones(view), *_engagements(view)]
    parts += map(_row, view.overlay.rows)
    sentences = [_sentence(part) for part in parts if part.strip()]
    if len(whole := " ".join(sentences)) <= limit:
        return whole
    kept, length = 0, len(f"And {len(sentences)} more.")
    while (length := length + len(sentences[kept]) + 1) <= limit:
        kept += 1
    if not kept:
        return clipped(whole, limit) if limit > 0 else ""
    return " ".join([*sentences[:kept], f"And {len(sentences) - kept} more."])


def _opening(view: View) -> list[str]:
    headline = view.overlay.headline or view.title
    lines = [headline, view.overlay.subline]
    if len(view.active) <= 3 and any(name not in headline for name in view.active):
        lines.append(f"{listed(view.active)} to act")
    if view.waiting:
        lines.append(f"Waiting for {listed(dict.fromkeys(wait.piece for wait in view.waiting))}")
    return lines


def _piece(token: Token) -> str:
    who = f"{token.name} ({token.side})" + (f" at {token.at}" if token.at else "")
    facts = [token.caption, f"facing {token.facing.upper()}" if token.facing else ""]
    if health := token.health:
        facts.append(health.words or f"{health.left} of {health.full}")
    facts += token.conditions
    flags = {"out": token.defeated, "hidden": token.hidden, "has acted": token.spent}
    facts += [word for word, holds in flags.items() if holds]
    told = ", ".join(dict.fromkeys(filter(None, facts)))
    return f"{who}: {told}" if told else who


def _zones(view: View) -> Iterator[str]:
    tiles = view.board.tiles
    for zone in view.overlay.zones:
        if zone.style != "zone" and not zone.label:
            continue
        cells = [*zone.cells, *(tiles.at(point) for ring in zone.rings for point in ring)]
        words = (zone.label or zone.legend or "A zone") + " (hidden)" * zone.hidden
        if cells := [cell for cell in cells if tiles.contains(cell) and cell not in view.fog]:
            xs, ys = zip(*cells, strict=True)
            first, last = cell_name(Cell(min(xs), min(ys))), cell_name(Cell(max(xs), max(ys)))
            yield f"{words}: at {first}" if first == last else f"{words}: within {first} to {last}"
        elif not zone.cells and not zone.rings:
            yield words


def _engagements(view: View) -> list[str]:
    pairs = (sorted((link.source, link.target)) for link in view.overlay.links if not link.strength)
    return list(dict.fromkeys(f"{a} is engaged with {b}" for a, b in pairs))


def _row(row: Row) -> str:
    who = row.subject
    if row.target:
        who += f" {'over' if row.strength else 'to'} {row.target}"
    what = " ".join(filter(None, [row.text, *map(str, row.dice), row.detail and f"({row.detail})"]))
    return ": ".join(filter(None, [who, what]))


def _sentence(words: str) -> str:
    words = one_line(words)
    return words if words.endswith((".", "!", "?")) else f"{words}."
