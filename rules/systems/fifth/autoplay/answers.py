"""Answering a piece's own reactions."""

from rules.state.position import Question
from rules.systems.fifth.autoplay.outlook import Outlook
from rules.systems.fifth.autoplay.statuses import PENALTY, hindrance
from rules.systems.fifth.autoplay.support import hit_damage
from rules.systems.fifth.effects import Effect
from rules.systems.fifth.repertoire import named_use
from rules.systems.fifth.spellbook import book_spell
from rules.systems.fifth.state import Performing, Saving, Strike

# Legendary Resistance is spent on damage that takes this share of the hit points left.
TELLING_DAMAGE = 0.5


def answer(outlook: Outlook, question: Question) -> str:
    """It takes what is offered, unless that would waste something."""
    if question.kind == "smite":
        return _smite(outlook, question)
    tests = {
        "counterspell": _is_worth_countering,
        "legendary-resistance": _is_worth_resisting,
        "push": _is_worth_pushing,
    }
    test = tests.get(question.kind)
    return question.options[0] if test is None or test(outlook) else "no"


def _smite(outlook: Outlook, question: Question) -> str:
    """The highest slot on a critical hit, and none on a foe that the weapon alone should fell."""
    strikes = (s for s in reversed(outlook.state.pending) if isinstance(s, Strike))
    strike = next((s for s in strikes if s.piece == question.piece), None)
    if strike is None or outlook.state.pieces[strike.other].hp <= hit_damage(outlook.piece):
        return "no"
    return question.options[-2] if strike.face == 20 else "yes"


def _is_worth_pushing(outlook: Outlook) -> bool:
    """A piece that fights in melee would only have to follow."""
    return bool(outlook.favourite_range)


def _is_worth_countering(outlook: Outlook) -> bool:
    """Any spell of a foe's but a cantrip. A spell that the book lacks may be anything."""
    steps = (s for s in reversed(outlook.state.pending) if isinstance(s, Performing))
    casting = next(steps, None)
    spell = book_spell(casting.use.deed.name) if casting else None
    return spell is None or spell.level != 0


def _is_worth_resisting(outlook: Outlook) -> bool:
    piece, steps = outlook.piece, reversed(outlook.state.pending)
    saving = next((s for s in steps if isinstance(s, Saving) and s.piece == piece.name), None)
    if saving is None or saving.purpose == "end":
        return True
    effects = _at_stake(outlook, saving)
    statuses = (effect.status for effect in effects if effect.status)
    disabling = any(hindrance(status, piece) > 2 * PENALTY for status in statuses)
    deadly = any(effect.outcome in ("dies", "drops") for effect in effects)
    return disabling or deadly or sum(saving.amounts.values()) >= TELLING_DAMAGE * piece.hp


def _at_stake(outlook: Outlook, saving: Saving) -> tuple[Effect, ...]:
    """The save's own effects are concealed, so they come from its cause's sheet or the book."""
    name, user = saving.use.deed.name, outlook.state.pieces.get(saving.other or "")
    use = named_use(outlook.state, user, name) if user else None
    deed = use.deed if use else book_spell(name)
    return deed.effects if deed else ()
