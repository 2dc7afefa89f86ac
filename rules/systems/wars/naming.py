"""Names for new pieces, such as Inf3, that say nothing of any secret piece."""

from itertools import count

from rules.scenario.naming import rename
from rules.systems.wars.commanding import WarsContext
from rules.systems.wars.tables import KINDS
from rules.words import fold


def issue_name(context: WarsContext, kind: str) -> str:
    """A number is never used twice, and is skipped only for a piece that everyone can see."""
    state, tag = context.state, KINDS[kind].tag
    holders = {fold(name): piece for name, piece in state.pieces.items()}
    for number in count(state.serials.get(kind, 0) + 1):
        holder = holders.get(fold(f"{tag}{number}"))
        if holder is None or holder.secret:
            break
    if holder:
        rename(context, holder)
    state.serials[kind] = number
    return f"{tag}{number}"
