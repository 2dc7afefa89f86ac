"""A d20 test with all that bears on it: attack rolls, saving throws and ability checks."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import fsum

from rules.dice.modifiers import Modifiers
from rules.dice.odds import D20_FACES
from rules.dice.source import Dice
from rules.systems.fifth.battlefield import FifthBattlefield
from rules.systems.fifth.conditions import HELPLESS
from rules.systems.fifth.effects import Save
from rules.systems.fifth.piece import Combatant
from rules.systems.fifth.state import RollMode
from rules.systems.fifth.terms import SKILLS, Ability
from rules.tactics.bonuses import RollBonus
from rules.words import listed

ASKED_FOR = "as asked"


@dataclass(frozen=True)
class D20Test:
    """`advantage` and `disadvantage` are the sources of each. Any of both cancel out."""

    bonus: RollBonus
    advantage: Sequence[str] = ()
    disadvantage: Sequence[str] = ()

    @property
    def mode(self) -> RollMode | None:
        if bool(self.advantage) == bool(self.disadvantage):
            return None
        return "advantage" if self.advantage else "disadvantage"

    @property
    def reasons(self) -> str:
        """`advantage: flanking`, or nothing for a plain roll."""
        good, bad = (listed(dict.fromkeys(each)) for each in (self.advantage, self.disadvantage))
        if good and bad:
            return f"advantage ({good}) cancels disadvantage ({bad})"
        return f"{self.mode}: {good or bad}" if self.mode else ""

    def roll(self, dice: Dice) -> tuple[int, int, str]:
        """The face that counts, the total, and the sum written out."""
        faces = [dice.roll(20) for _ in range(2 if self.mode else 1)]
        face = max(faces) if self.mode == "advantage" else min(faces)
        added = self.bonus.roll(dice)
        shown = "; ".join(filter(None, [", ".join(map(str, faces)), self.reasons]))
        return face, face + added.total, added.after(f"d20 ({shown})", face)

    def chance(self, succeeds: Callable[[int, int], object]) -> float:
        """The chance that `succeeds(face, total)` holds."""
        added = self.bonus.chances().items()
        # Of the 400 ways for two d20s to fall, face f is the higher in 2f - 1.
        lean = {"advantage": 1, "disadvantage": -1, None: 0}[self.mode]
        in_400 = {face: 20 + lean * (2 * face - 21) for face in D20_FACES}
        wins = (p * in_400[f] for n, p in added for f in D20_FACES if succeeds(f, f + n))
        return min(1.0, fsum(wins) / 400)


def d20_bonus(piece: Combatant, base: int, stats: Iterable[str]) -> RollBonus:
    """The base, with exhaustion and whatever the piece's conditions add to those stats."""
    fixed, dice = Modifiers().plus(base), []
    for stat in stats:
        fixed += Modifiers(tuple(part for part in piece.bonuses(stat) if part[0]))
        dice += piece.bonus_dice(stat)
    return RollBonus(fixed.plus(-2 * piece.exhaustion, "exhaustion"), dice)


def leanings(piece: Combatant, *rolls: str) -> tuple[list[str], list[str]]:
    """The piece's conditions that give advantage on any of these rolls, then disadvantage."""
    statuses, wanted = [status for status, _ in piece.statuses()], set(rolls)
    return (
        [status.name for status in statuses if wanted.intersection(status.advantage)],
        [status.name for status in statuses if wanted.intersection(status.disadvantage)],
    )


def asked_for(mode: RollMode | None, good: list[str], bad: list[str]) -> None:
    if mode:
        (good if mode == "advantage" else bad).append(ASKED_FOR)


def is_dodging(piece: Combatant) -> bool:
    return piece.has("dodging") and not piece.incapacitated and piece.best_speed > 0


def save_ability(piece: Combatant, save: Save) -> Ability:
    choices = [save.ability, *filter(None, [save.or_ability])]
    return max(choices, key=piece.save_bonus)


def certain_failure(piece: Combatant, save: Save) -> str | None:
    """Why the piece fails with no roll."""
    if piece.is_a(save.fails):
        return f"it is a {piece.type}"
    physical = save_ability(piece, save) in ("str", "dex")
    return next((f"it is {name}" for name in HELPLESS if physical and piece.has(name)), None)


def certain_success(piece: Combatant, save: Save) -> bool:
    """A creature that does not sleep can have `sleep` among its immunities."""
    sleepless = save.unless_immune == "exhaustion" and (
        "sleep" in piece.immune or piece.knows("Trance") or piece.is_a(("elf",))
    )
    return sleepless or save.unless_immune in piece.immune


def save_test(
    piece: Combatant,
    save: Save,
    *,
    magical: bool = False,
    cover: int = 0,
    concentration: bool = False,
    roll: RollMode | None = None,
    damaged: bool = False,
) -> D20Test:
    ability = save_ability(piece, save)
    rolls = ("save", f"{ability} save", *["concentration"] * concentration)
    good, bad = leanings(piece, *rolls)
    good += ["Magic Resistance"] * (magical and piece.knows("Magic Resistance"))
    good += ["dodging"] * (ability == "dex" and is_dodging(piece)) + ["damaged"] * damaged
    bad += [piece.type] * piece.is_a(save.disadvantage)
    asked_for(roll, good, bad)
    bonus = d20_bonus(piece, piece.save_bonus(ability), rolls)
    covered = ability == "dex" and not save.ignores_cover
    return D20Test(bonus.plus(cover * covered, "cover"), good, bad)


def check_test(
    battlefield: FifthBattlefield,
    piece: Combatant,
    ability: Ability,
    skill: str | None = None,
    roll: RollMode | None = None,
) -> D20Test:
    rolls = ("check", f"{ability} check", *[f"{skill} check"] * bool(skill))
    good, bad = leanings(piece, *rolls)
    bad += ["frightened"] * battlefield.is_afraid(piece)
    asked_for(roll, good, bad)
    base = piece.skill_bonus(skill) if skill else piece.modifier(ability)
    return D20Test(d20_bonus(piece, base, rolls), good, bad)


def skill_test(battlefield: FifthBattlefield, piece: Combatant, skill: str) -> D20Test:
    return check_test(battlefield, piece, SKILLS[skill], skill)


def initiative_test(piece: Combatant) -> D20Test:
    good, bad = leanings(piece, "check", "dex check")
    good += ["invisible"] * piece.has("invisible")
    bad += [name for name in ("incapacitated", "surprised") if piece.has(name)]
    base = piece.modifier("dex") if piece.initiative_bonus is None else piece.initiative_bonus
    return D20Test(d20_bonus(piece, base, ("check", "dex check")), good, bad)


def shares_initiative(piece: Combatant, other: Combatant) -> bool:
    """Two of the GM's of one kind do, unless only one is surprised, or the like."""
    alike = (piece.side, _kind(piece)) == (other.side, _kind(other))
    ours = piece.in_party or other.in_party
    return alike and not ours and initiative_test(piece) == initiative_test(other)


def _kind(piece: Combatant) -> object:
    """Outside the bestiary, that is the same figures under one name, as in Thug1 and Thug2."""
    return piece.monster or (
        piece.name.rstrip("0123456789 "),
        piece.ac,
        piece.max_hp,
        piece.attacks,
    )


def evades(piece: Combatant, save: Save) -> bool:
    able = piece.knows("Evasion") and not piece.incapacitated
    return able and save.half and save_ability(piece, save) == "dex"
