"""Labels, like `[fire]` or a bare `fire`, and which terms of a sum they cover."""

import re

from rules.dice.terms import Labelled, Term, pools_in, walk

# These make the words a sentence, so that `with my +1 sword` is never added to a roll.
LINKING_WORDS = (
    "a|against|an|and|at|but|by|for|from|her|his|if|in|is|its|minus|my|no|of|on|or|plus|the|their"
    "|then|times|to|using|versus|vs|with|without|x|adv|advantage|dis|disadv|disadvantage"
)
WORD = rf"(?!(?:{LINKING_WORDS})\b)[^\W\d_]+(?:['-][^\W\d_]+)*\b"
WORDS = rf"{WORD}(?: {WORD})?(?: damage\b)?"
BARE_LABEL = re.compile(rf"\s+(?P<bracket>\()?(?P<label>{WORDS})(?(bracket)\))", re.IGNORECASE)
BRACKETED_LABEL = re.compile(r"\s*\[(?P<label>[^\[\]]*[^\[\]\s][^\[\]]*)\]")


def label_key(label: str) -> str:
    """`Fire damage` and `fire` are one label."""
    return re.sub(r" (damage|dmg)$", "", label.lower())


def labels_in(term: Term) -> tuple[str, ...]:
    labels = (label_key(each.label) for each in walk(term) if isinstance(each, Labelled))
    return tuple(dict.fromkeys(labels))


def spread_labels(terms: list[Term]) -> list[Term]:
    """Dice and the numbers after them share a label: `1d8+3[fire]` and `1d8[fire]+3` are alike."""
    runs: list[list[Term]] = []
    for term in terms:
        if not runs or pools_in(term):
            runs.append([])
        runs[-1].append(term)
    spread: list[Term] = []
    for run in runs:
        labels = [labels_in(term) for term in run]
        current = next((each[-1] for each in labels if each), "")
        for term, own in zip(run, labels, strict=True):
            current = own[-1] if own else current
            spread.append(Labelled(term, current, written=False) if current and not own else term)
    return spread
