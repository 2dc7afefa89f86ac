"""Reads the attack roll or the saving throw that is made as a spell is cast."""

import re

from rules.systems.fifth.bestiary.draft import Draft
from rules.systems.fifth.bestiary.outcomes import read_outcome
from rules.systems.fifth.bestiary.wording import (
    ABILITY,
    DAMAGE,
    DAMAGE_TYPE,
    Fields,
    every,
    find,
    read_ability,
    read_damage,
    start,
    whole,
)

ATTACK = r"make a (?:ranged|melee) spell attack against (?:the target|one creature within reach)"
SAVE = (
    r"(?:when the \w+ appears, )?(?P<who>the target|(?:each|any) (?:creature|target|humanoid)[^,]*?"
    r"|(?:one|up to \w+) (?:creature|humanoid|beast)s? [^,]*?|you touch a creature, which) "
    rf"(?:makes|must make|must (?:each )?succeed on) an? (?P<ability>{ABILITY}) saving throw"
    r"(?P<rest>.*)"
)
HALF = r"(?:half as much damage|half the initial damage)"
ON_SUCCESS = rf"on a successful save, [\w ]+ takes {HALF}(?: only)?"
TYPE_CHOSEN = r"damage of a type you choose: [\w, ]+"
AGAIN = r"also makes? (?:this|that) save .*enters .* or ends its turn there"
MOST_TARGETS = 30


def read_first_roll(deed: Fields, prose: list[str]) -> list[str] | None:
    """Returns the sentences that are left to the GM, or None if no roll is made at once."""
    index = next((i for i, s in enumerate(prose) if find("saving throw|spell attack", s)), None)
    if index is None:
        return None
    sentence, rest = prose[index], prose[index + 1 :]
    if whole(ATTACK, sentence) and rest and (hit := start("on a hit, (.*)", rest[0])):
        if "range" not in deed and not find("within reach", sentence):
            return None
        deed |= {"spell_attack": True} | ({} if "range" in deed else {"reach": 5})
        return [*_read_result(deed, hit[1], rest[0]), *rest[1:]]
    found = whole(SAVE, sentence)
    if found is None or find("its turn|enters", found["who"]):
        return None
    if not deed.keys() & {"area", "range", "reach"}:
        return None
    if start("each|any", found["who"]) and "area" not in deed:
        deed["targets"] = MOST_TARGETS
    deed["save"] = {"ability": read_ability(found["ability"])}
    if find("humanoid", found["who"]):
        deed["only"] = {"types": ["humanoid"]}
    return _with_zone(deed, _read_save_result(deed, sentence, found["rest"], rest))


def _with_zone(deed: Fields, rest: list[str]) -> list[str]:
    """An area stays on the map only if something still happens in it after the first save."""
    if "zone" not in deed:
        return rest
    again = next((sentence for sentence in rest if find(AGAIN, sentence)), None)
    if again and "damage" in deed:
        deed["zone"] |= {"triggers": ["appears", "enters", "end"], "once_a_turn": True}
        return [each for each in rest if each != again and not find("only once per turn", each)]
    if deed["area"]["shape"] == "wall":
        deed["zone"]["triggers"] = ["appears"]
    else:
        del deed["zone"]
    return rest


def _read_save_result(deed: Fields, sentence: str, ending: str, rest: list[str]) -> list[str]:
    if found := whole(
        rf", taking ({DAMAGE}) on (?:a )?failed save or {HALF} on a successful one", ending
    ):
        deed["damage"], deed["save"]["half"] = read_damage(found[1]), True
        return rest
    if failure := whole(r",? or (.*)", ending):
        return [*_read_result(deed, failure[1], sentence), *rest]
    if not ending and rest and (failure := start("on a failed save, (.*)", rest[0])):
        left, rest = _read_result(deed, failure[1], rest[0]), rest[1:]
        if "damage" in deed and any(start(ON_SUCCESS, each) for each in rest):
            deed["save"]["half"] = True
            rest = [each for each in rest if not whole(ON_SUCCESS, each)]
        return [*left, *rest]
    return [sentence, *rest] if ending else rest


def _read_result(deed: Fields, words: str, sentence: str) -> list[str]:
    """Applies its damage, and a condition only if that lasts until a next turn."""
    if chosen := find(TYPE_CHOSEN, words):
        deed["choices"] = every(DAMAGE_TYPE, chosen[0])
        words = re.sub(TYPE_CHOSEN, "chosen damage", words)
    subject = "(?:(?:the target|it|a creature|a target) )?"
    if damage := start(rf"{subject}takes? ({DAMAGE})(?:,? and |$)", words):
        deed["damage"], words = read_damage(damage[1]), words[damage.end() :]
    draft, understood = read_outcome(Draft(), words)
    if understood and find("next turn$", words) and not draft.notes and not draft.damage:
        deed["effects"] = draft.effects
        return []
    if damage is None:
        return [sentence]
    return [f"{'On a hit' if 'spell_attack' in deed else 'On a failure'}, also: {words}"] * bool(
        words
    )
