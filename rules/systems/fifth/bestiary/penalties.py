"""Clauses that hinder a target without being a condition, and clauses that are left to the GM."""

from rules.systems.fifth.bestiary.clauses import IT, ITS, LASTING, Match, clause
from rules.systems.fifth.bestiary.draft import Draft, extend
from rules.systems.fifth.bestiary.qualifiers import TURN, read_duration
from rules.systems.fifth.bestiary.wording import AMOUNT, FEET, USER, read_amount

FLAGS = {
    "can't take reactions": ("hindered", "no_reactions"),
    "can't take a bonus action or reaction": ("hindered", "no_reactions", "no_bonus_action"),
    "can't regain hit points": ("hindered", "no_healing"),
    "can take either an action or a bonus action on its turn, not both": (
        *("slowed", "action_or_bonus_action"),
    ),
    "speed is halved": ("slowed", "speed_halved"),
    "speed is 0": ("slowed", "speed_zero"),
}
ROLLS = {
    "attack rolls": ("attack",),
    "ability checks and attack rolls": ("check", "attack"),
    "attack rolls and ability checks": ("check", "attack"),
    "saving throws to maintain concentration": ("concentration",),
    "strength-based d20 tests": ("str attack", "str save", "str check"),
}
# These leave the clauses around them true, so the rest of their sentence can still be applied.
FOR_THE_GM = (
    r"is suffocating(?: unless it can breathe water)?",
    r"can't teleport",
    r"can't cast spells with a verbal component",
    rf"can't be targeted by {USER}'s \w+",
    r"can move or take one action on its turn, not both",
    rf"has total cover against attacks and other effects outside {USER}",
    rf"is pulled into {USER}'s space",
    rf"{USER} can't (?:bite|constrict|make [\w ]+ attacks|use its \w+)"
    r"(?: (?:on |against )?(?:another|other) targets?)?",
    rf"{USER} can make one [\w ]+ attack against it",
    rf"{USER} can detach itself by spending 5 {FEET} of its movement",
    rf"when {USER} moves, the engulfed target moves with it",
    rf"{USER} knows the target's [\w ]+",
    rf"at which point {USER} disappears",
    r"gains no benefit from finishing [\w ]+ rests?",
    rf"{ITS} hit point maximum doesn't return to normal when finishing a long rest",
    rf"{ITS} hit point maximum decreases by {AMOUNT} every \d+ hours that elapse",
    rf"(?:or )?until it ends its turn with {USER} out of line of sight",
)


@clause(rf"(?:{ITS} |{IT})(?P<words>{'|'.join(FLAGS)}){LASTING}")
def _flag(draft: Draft, found: Match) -> None:
    name, *flags = FLAGS[found["words"].lower()]
    extend(draft.hindrance(name), "flags", *flags)


@clause(rf"{ITS} speed (?:decreases|is reduced) by (?P<feet>\d{{1,3}}) {FEET}{LASTING}")
def _slower(draft: Draft, found: Match) -> None:
    draft.hindrance("slowed").setdefault("bonuses", {})["speed"] = -int(found["feet"])


@clause(rf"{IT}takes a -(?P<amount>\d) penalty to AC{LASTING}")
def _lower_ac(draft: Draft, found: Match) -> None:
    draft.hindrance("exposed").setdefault("bonuses", {})["ac"] = -int(found["amount"])


@clause(rf"{IT}has disadvantage on (?P<rolls>{'|'.join(ROLLS)}){LASTING}")
def _disadvantage(draft: Draft, found: Match) -> None:
    extend(draft.hindrance("weakened"), "disadvantage", *ROLLS[found["rolls"].lower()])


@clause(rf"{IT}has disadvantage on the next attack roll it makes before (?P<turn>{TURN})")
def _next_attack(draft: Draft, found: Match) -> None:
    duration = read_duration(f"until {found['turn']}")
    draft.give("off balance", disadvantage=["attack"], ends_on=["attack"], duration=duration)


@clause(rf"the next attack roll made against the target before (?P<turn>{TURN}) has advantage")
def _next_attacker(draft: Draft, found: Match) -> None:
    duration = read_duration(f"until {found['turn']}")
    draft.give("exposed", advantage=["attacked"], ends_on=["attacked"], duration=duration)


@clause(rf"{IT}subtracts (?P<amount>\d+ \(\dd\d{{1,2}}\)) from its damage rolls")
def _less_damage(draft: Draft, found: Match) -> None:
    draft.hindrance("weakened")["dice"] = {"damage": f"-{read_amount(found['amount'])}"}


@clause(
    rf"{IT}rolls (?P<die>\dd\d{{1,2}}) whenever it makes an ability check or attack roll "
    r"and subtracts the number rolled from the d20 test"
)
def _worse_rolls(draft: Draft, found: Match) -> None:
    draft.hindrance("weakened")["dice"] = dict.fromkeys(("attack", "check"), f"-{found['die']}")


@clause(rf"{IT}(?P<words>{'|'.join(FOR_THE_GM)})")
def _for_the_gm(draft: Draft, found: Match) -> None:
    words = found["words"].removeprefix("or ")
    if words.lower().startswith(("the ", "its ", "when ")):
        words = words[0].upper() + words[1:]
    elif words.startswith("at which point "):
        words = words.replace("at which point", "When it ends,")
    else:
        words = (
            f"It ends early if {words[6:]}" if words.startswith("until") else f"The target {words}"
        )
    status = draft.during["name"] if draft.during else ""
    where = f" (while {status})" if status else f" ({draft.test})" if draft.test else ""
    draft.notes.append(f"{words}{where}.")
