"""`adv` and `dis`, which turn a roll's d20 into the better or worse of two."""

from dataclasses import replace

from rules.dice.comments import ANY_ADVANTAGE, CLOSING_ADVANTAGE
from rules.dice.pools import DieRules, Pool
from rules.dice.terms import Labelled, Operation, Term, pools_in
from rules.refusals import Unreadable
from rules.words import quoted


def with_advantage(term: Term, asked: list[str], comment: str) -> Term:
    """`asked` has the words found among the dice. The comment can end in one more."""
    d20s = [pool for pool in pools_in(term) if pool.sides == 20]
    if any(pool.count == 1 for pool in d20s):
        asked = asked + _asked_in(comment, bool(asked))
    if not asked:
        return term
    wanted = {not word.lower().startswith("dis") for word in asked}
    if len(wanted) > 1:
        raise Unreadable("The roll has both advantage and disadvantage. Leave out one, or both.")
    highest = wanted.pop()
    if len(d20s) == 1:
        [pool] = d20s
        if pool.count > pool.keep == 1 and pool.highest == highest:
            return term
        if pool.count == pool.keep == 1 and pool.after == DieRules():
            written = f"2{pool.written[pool.written.index('d') :]}k{'h' if highest else 'l'}1"
            if not (pool.before.exploding and pool.successes):
                return _replaced(term, replace(pool, written=written, count=2, highest=highest))
    raise Unreadable(
        f"{quoted(asked[0])} needs a roll with one plain d20. "
        "For other dice, keep the highest or lowest, like 2d8kh1 or 2d8kl1."
    )


def _asked_in(comment: str, already_asked: bool) -> list[str]:
    closing = CLOSING_ADVANTAGE.search(comment.lstrip("#,;: "))
    mentioned = [found["advantage"] for found in ANY_ADVANTAGE.finditer(comment.partition("#")[0])]
    if closing:
        return [*mentioned, closing["advantage"]]
    if mentioned and not already_asked:
        raise Unreadable(
            f"It is unclear whether {quoted(mentioned[0])} changes the roll. "
            "Put it straight after the dice if it does, or put # before the comment if not."
        )
    return mentioned


def _replaced(term: Term, d20: Pool) -> Term:
    if isinstance(term, Labelled):
        return replace(term, term=_replaced(term.term, d20))
    if isinstance(term, Operation):
        return replace(term, operands=tuple(_replaced(each, d20) for each in term.operands))
    return d20 if isinstance(term, Pool) and term.sides == 20 else term
