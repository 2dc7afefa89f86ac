"""The clauses that a hit or a failed save can hold, in the 2024 and the 2014 wording.

Each is a pattern, and a function that adds what it says to the draft. The first that fits is used.
"""

import re
from collections.abc import Callable

from rules.systems.fifth.bestiary.draft import Draft, extend
from rules.systems.fifth.bestiary.qualifiers import DURATION, TIME, read_duration, read_rounds
from rules.systems.fifth.bestiary.wording import (
    AMOUNT,
    CONDITION,
    CONDITION_LIST,
    DAMAGE,
    DAMAGE_TYPE,
    FEET,
    ONE_DAMAGE,
    TARGET,
    USER,
    NotUnderstood,
    every,
    read_amount,
    read_damage,
)

Match = re.Match[str]
Reader = Callable[[Draft, Match], None]
CLAUSES: list[tuple[str, Reader]] = []

IT = (
    rf"(?:{TARGET} |(?:the|an) (?:{CONDITION}|swallowed|engulfed) target |a swallowed creature )?"
    r"(?:also |must )?"
)
ITS = r"(?:its|the target's)"
BE = r"(?:is|be|becomes?)"
LASTING = rf"(?: (?P<lasts>{DURATION}))?"
ENDING_IT = r"(?:, ending the (?:effect|poison|condition) on itself on a success)?"
REPEATS = r"(?:repeats|can repeat) the (?:save|saving throw)"
WOKEN = rf"a creature within 5 {FEET} of it takes an action to wake it"


def clause(pattern: str) -> Callable[[Reader], Reader]:
    def register(reader: Reader) -> Reader:
        CLAUSES.append((pattern, reader))
        return reader

    return register


@clause(
    rf"{IT}has the incapacitated condition and is transported to a (?P<place>[\w ]+?){LASTING}"
    r", at which point (?P<back>it reappears .*)"
)
def _banish(draft: Draft, found: Match) -> None:
    draft.give("incapacitated")
    draft.notes.append(f"Until that ends, it is away in a {found['place']}. Then {found['back']}.")


@clause(
    rf"{IT}(?:(?:has|have) the |(?:{BE} )?knocked |{BE} |falls? )(?P<names>{CONDITION_LIST})"
    rf"(?: conditions?| by webbing)?(?:,? instead of the {CONDITION} condition,?)?"
    r"(?: \(escape DC (?P<escape>\d{1,2})\)(?: from (?:one of|both|all) [\w' ]+?(?=,|$))?)?"
    rf"(?P<held> until (?:the|this) grapple ends)?{LASTING}"
)
def _conditions(draft: Draft, found: Match) -> None:
    names = every(CONDITION, found["names"])
    holder = draft.named("grappled") if found["held"] else draft.during
    if "instead of" in found[0] and draft.worsening is None:
        raise NotUnderstood
    if holder is not None:
        if found["lasts"] or found["escape"] or (draft.when and not draft.given):
            raise NotUnderstood
        extend(holder, "also", *names)
        return
    if len(names) > 1 and {"prone", "grappled"} & set(names):
        raise NotUnderstood
    status = draft.give(names[0], also=names[1:])
    if found["escape"]:
        status["escape_dc"] = int(found["escape"])


@clause(rf"{IT}{BE} cursed(?: with \w+ lycanthropy)?{LASTING}")
def _curse(draft: Draft, found: Match) -> None:
    draft.give("cursed")


@clause(rf"{IT}starts burning")
def _burning(draft: Draft, found: Match) -> None:
    draft.give("burning", damage="1d4 fire")


@clause(rf"{IT}receives an infernal wound(?: if it doesn't have one)?")
def _wound(draft: Draft, found: Match) -> None:
    draft.give("wounded")


@clause(
    rf"the wound closes after (?P<time>{TIME}), after a spell restores hit points to the target, "
    r"or (?P<stanched>after .*)"
)
def _wound_closes(draft: Draft, found: Match) -> None:
    status = draft.named("wounded")
    status["duration"] = {"rounds": read_rounds(found["time"]), "edge": "end", "of": "target"}
    extend(status, "ends_on", "healing_spell")
    draft.notes.append(f"The wound also closes {found['stanched']}.")


@clause(rf"{IT}is engulfed")
def _engulf(draft: Draft, found: Match) -> None:
    draft.give("engulfed")


@clause(
    rf"{IT}can try to escape by taking an action to make a DC (?P<dc>\d{{1,2}}) "
    r"strength(?: \(athletics\))? check"
)
def _escape(draft: Draft, found: Match) -> None:
    draft.current()["escape_dc"] = int(found["dc"])


@clause(
    rf"{USER} swallows the target, which is no longer grappled"
    rf"|{IT}is swallowed(?: by {USER})?"
    r"(?:, and the grappled condition ends| and no longer grappled)"
)
def _swallow(draft: Draft, found: Match) -> None:
    draft.add(cures=["grappled"])
    draft.give("swallowed")


@clause(rf"{USER} attaches to (?:the target|it)")
def _attach(draft: Draft, found: Match) -> None:
    draft.give("clung to")


@clause(rf"the target or a creature within 5 {FEET} of it can detach {USER} as an action")
def _detach(draft: Draft, found: Match) -> None:
    extend(draft.named("clung to"), "ends_on", "action", "help")


@clause(rf"{IT}gains 1 exhaustion level")
def _exhaustion(draft: Draft, found: Match) -> None:
    draft.give("exhaustion")


@clause(
    rf"{IT}(?:takes {ONE_DAMAGE}(?: plus {ONE_DAMAGE})*|loses (?P<loss>{AMOUNT}) hit points) "
    rf"at the start of each of (?P<whose>its|{USER}'s) turns"
)
def _ongoing_damage(draft: Draft, found: Match) -> None:
    if draft.during is None or "damage" in draft.during:
        raise NotUnderstood
    draft.during["damage"] = read_amount(found["loss"]) if found["loss"] else read_damage(found[0])
    draft.during["damage_on"] = "target" if found["whose"].lower() == "its" else "user"


@clause(rf"{IT}takes? (?:an extra )?{DAMAGE}")
def _damage(draft: Draft, found: Match) -> None:
    if draft.damage or draft.when or draft.scope or draft.during or draft.worsening:
        draft.add(damage=read_damage(found[0]))
    else:
        draft.damage = read_damage(found[0])


@clause(
    rf"(?:{IT}{BE} pushed|{USER} pushes the target) (?:up to )?(?P<feet>\d{{1,3}}) {FEET} "
    rf"(?:straight )?away(?: from (?:{USER}|itself|it|you))?"
)
def _push(draft: Draft, found: Match) -> None:
    draft.add(push=int(found["feet"]))


@clause(
    rf"(?:{IT}{BE} pulled|{USER} (?:pulls|moves) the target) (?:up to )?(?P<feet>\d{{1,3}}) {FEET} "
    rf"(?:straight )?toward (?:{USER}|itself|it|you)"
)
def _pull(draft: Draft, found: Match) -> None:
    draft.add(push=-int(found["feet"]))


@clause(
    rf"{ITS} hit point maximum (?:decreases|is reduced) by an amount equal to the "
    rf"(?:(?P<type>{DAMAGE_TYPE}) )?damage (?:taken|it took)"
    rf"(?P<heals>, and {USER} regains hit points equal to that amount)?"
)
def _drain(draft: Draft, found: Match) -> None:
    # A rider can drain only by its own damage, and this means the attack's.
    if "save" in draft.scope:
        raise NotUnderstood
    draft.add(drain=(found["type"] or "all").lower(), user_heals=bool(found["heals"]))


@clause(rf"{IT}(?:(?P<dies>dies)(?! and turns)|drops to 0 hit points)")
def _slay(draft: Draft, found: Match) -> None:
    draft.add(outcome="dies" if found["dies"] else "drops")


@clause(rf"{IT}dies(?: and turns to dust)? if(?: it is)? reduced to 0 hit points by this attack")
def _slay_at_zero(draft: Draft, found: Match) -> None:
    draft.add(outcome="dies_at_zero")


@clause(rf"{IT}(?:is subjected to the following effect|must make the following saving throw)")
def _rider(draft: Draft, found: Match) -> None:
    if draft.scope or draft.during:
        raise NotUnderstood
    draft.scope, draft.expects_save = {"when": draft.when} if draft.when else {}, True


@clause(
    rf"(?:{IT}{REPEATS} at the end of each of its turns"
    rf"|at the end of each of its turns, {TARGET} {REPEATS}){ENDING_IT}"
)
def _save_ends(draft: Draft, found: Match) -> None:
    draft.current()["save_ends"] = True


@clause(
    rf"{IT}{REPEATS} at the end of its next turn if it is still {CONDITION}{ENDING_IT}"
    r"|(?P<then>at which point|when) it repeats the save"
)
def _second_save(draft: Draft, found: Match) -> None:
    status = draft.current()
    # The repeated save ends it either way, so a duration would only cut that save short.
    if found["then"] and status.pop("duration", None) != {"edge": "end", "of": "target"}:
        raise NotUnderstood
    status["save_ends"] = True


@clause(rf"after (?P<time>{TIME}), it succeeds automatically")
def _longest(draft: Draft, found: Match) -> None:
    draft.current()["duration"] = {
        "rounds": read_rounds(found["time"]),
        "edge": "end",
        "of": "target",
    }


@clause(rf"this effect lasts (?P<until>{DURATION})")
def _lasts(draft: Draft, found: Match) -> None:
    draft.current()["duration"] = read_duration(found["until"])


@clause(
    r"(?:this effect ends for the target if|which ends early if|until) "
    rf"{TARGET} takes (?:any )?damage(?P<woken>,? or (?:until )?{WOKEN})?"
)
def _ends_on_damage(draft: Draft, found: Match) -> None:
    # After "While Poisoned" it ends only the second condition, which a status cannot say.
    if draft.during is not None:
        raise NotUnderstood
    extend(draft.current(), "ends_on", "damage", *(["help"] if found["woken"] else []))


@clause(rf"{USER} has advantage on the next attack roll it makes before the end of this turn")
def _next_attack(draft: Draft, found: Match) -> None:
    status = {"name": "poised", "advantage": ["attack"], "ends_on": ["attack"]}
    draft.add(status=status | {"duration": {"rounds": 0}}, on_user=True)
