"""Choosing and offering a legendary action, after another piece's turn."""

from collections.abc import Iterator

from rules.systems.fifth.areas import needs_aim, starts_from_user
from rules.systems.fifth.battlefield import FifthBattlefield
from rules.systems.fifth.economy import legendary_left, shortage
from rules.systems.fifth.engagements import for_this_board
from rules.systems.fifth.expectation import expect, targets_of
from rules.systems.fifth.offers import offer
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.repertoire import deed_use, performed_by
from rules.systems.fifth.state import FifthContext, Offer, Use, is_veiled
from rules.systems.fifth.targeting import is_harmful, longest_range, objection
from rules.tactics.battlefield import visible
from rules.tactics.suggestions import NEAREST

# In choosing, a condition counts as this much damage.
CONDITION_WORTH = 5
ANOTHER = "another"


def aimed_at(
    battlefield: FifthBattlefield, piece: Combatant, use: Use, foe: Combatant
) -> Use | None:
    """The use aimed at that foe, or None if the foe is out of its range."""
    use = for_this_board(battlefield.state, use)
    deed = use.deed
    if deed.area is None:
        reaches = not (deed.zone or deed.teleport or objection(battlefield, piece, deed, foe))
        targets = (foe.name,) * (deed.targets if deed.repeats else 1)
        return use.model_copy(update={"targets": targets}) if reaches else None
    if not starts_from_user(deed) and not battlefield.within(piece, foe, longest_range(deed)):
        return None
    return use.model_copy(update={"places": (foe.stand.at,) * needs_aim(deed)})


def worth(battlefield: FifthBattlefield, piece: Combatant, use: Use) -> float:
    """The harm expected to its foes, less twice that to its own side."""
    total = 0.0
    for target in visible(targets_of(battlefield, piece, use)):
        expected = expect(battlefield, piece, use, target)
        new = (chance for name, chance in expected.conditions.items() if not target.has(name))
        harm = expected.damage + CONDITION_WORTH * max(new, default=0)
        total += -2 * harm if target.side == piece.side else harm * (not target.defeated)
    return total


def _legendary_uses(battlefield: FifthBattlefield, piece: Combatant) -> Iterator[Use]:
    state, foes = battlefield.state, battlefield.foes(piece)[:NEAREST]
    for deed in (deed for deed in piece.attacks if deed.cost == "legendary"):
        for use in performed_by(state, piece, deed) if deed.performs else [deed_use(piece, deed)]:
            if is_harmful(use.deed) and not shortage(state, piece, use):
                yield from filter(None, (aimed_at(battlefield, piece, use, foe) for foe in foes))


def acts_after(context: FifthContext, legend: Combatant, ended: Combatant) -> bool:
    """Whether to offer a legendary action after that piece's turn.

    Allies who share a turn bring one offer, after the last of them, and only if whoever plays the
    legend is playing now. So an ally's turn never makes the table wait for an answer.
    """
    if not legendary_left(legend) or legend is ended:
        return False
    if legend.side != ended.side:
        return True
    state = context.state
    acting = visible(state.pieces[name] for name in state.active)
    return all(piece.side != legend.side for piece in acting) and context.is_present(legend)


def offer_legendary_action(context: FifthContext, piece: Combatant) -> None:
    """The channel sees only the question. Which action it would be is told to the GM alone."""
    state = context.state
    if is_veiled(context, piece) or piece.secret or state.is_off_board(piece) or state.outcome:
        return
    battlefield = FifthBattlefield(state)
    options = [(worth(battlefield, piece, use), use) for use in _legendary_uses(battlefield, piece)]
    value, use = max(options, key=lambda option: option[0], default=(0, None))
    if use is None or value <= 0:
        return
    step = Offer(piece=piece.name, kind="legendary-action", use=use)
    offer(context, step, f"Does {piece.name} take a legendary action?", ("yes", ANOTHER, "no"))
    if step.answer is None:
        targets = ", ".join(dict.fromkeys(t.name for t in targets_of(battlefield, piece, use)))
        context.whisper(
            f"Yes uses {use.deed.name} on {targets}. To choose, answer {ANOTHER}, then `/5e use`.",
            context.system.seats.audience(piece),
        )
