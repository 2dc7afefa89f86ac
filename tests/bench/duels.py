"""Simulated fifth edition duels against their exact odds.

The odds come from a Markov chain over both duellists' hit points. It takes its figures from the
rules as written, and shares no code with the game.
"""

import math
from collections import Counter
from functools import cache
from itertools import islice, product
from typing import NamedTuple

from bot.importers.scenarios import scenario_state
from rules.systems import autoplayer_for, system_named
from rules.tactics.autoplay.simulation import simulate
from tests.bench.figures import Figure

# In standard errors. A fair simulation misses by more about once in 370 seeds.
TOLERANCE = 3
D20 = range(1, 21)


class Duellist(NamedTuple):
    """`damage` is the number of dice, their sides and the modifier.

    fortitude: the Constitution save bonus of one with Undead Fortitude.
    """

    hp: int
    ac: int
    initiative: int
    attacks: int
    bonus: int
    damage: tuple[int, int, int]
    fortitude: int | None = None


# The hero is written out from its figures, and the monster comes from the bestiary.
DUELS = {
    "Guard": (Duellist(9, 14, 3, 1, 4, (1, 6, 2)), Duellist(11, 16, 1, 1, 3, (1, 6, 1))),
    "Zombie": (Duellist(10, 13, 2, 1, 4, (1, 6, 2)), Duellist(15, 8, -2, 1, 3, (1, 8, 1), 3)),
    "Owlbear": (Duellist(49, 18, 0, 2, 7, (2, 6, 4)), Duellist(59, 13, 1, 2, 7, (2, 8, 5))),
}


@cache
def _after_attack(attacker, target, hp):
    """The chance of each number of hit points that one attack leaves."""
    count, sides, modifier = attacker.damage
    left = Counter()
    for face in D20:
        if face == 1 or (face < 20 and face + attacker.bonus < target.ac):
            left[hp] += 1 / 20
            continue
        dice = 2 * count if face == 20 else count
        for total, ways in _sums(dice, sides).items():
            chance, damage, stays_up = ways / sides**dice / 20, total + modifier, 0
            if damage >= hp and target.fortitude is not None and face < 20:
                stays_up = sum(roll + target.fortitude >= 5 + damage for roll in D20) / 20
            left[1] += chance * stays_up
            left[max(0, hp - damage)] += chance * (1 - stays_up)
    return left


@cache
def _sums(dice, sides):
    return Counter(map(sum, product(range(1, sides + 1), repeat=dice)))


@cache
def _after_turn(attacker, target, hp):
    left = {hp: 1}
    for _ in range(attacker.attacks):
        before, left = left, Counter()
        for start, chance in before.items():
            for end, then in (_after_attack(attacker, target, start) if start else {0: 1}).items():
                left[end] += chance * then
    return left


@cache
def _wins(mover, other, own_hp, other_hp):
    """The chance that the duellist whose turn it is wins."""

    def changes(attacker, target, attacker_hp, hp):
        """The chance that its turn changes nothing, and that it changes something and wins."""
        turn = _after_turn(attacker, target, hp)
        wins = (
            chance * (1 - _wins(target, attacker, left, attacker_hp) if left else 1)
            for left, chance in turn.items()
            if left != hp
        )
        return turn[hp], sum(wins)

    idle, wins = changes(mover, other, own_hp, other_hp)
    other_idle, other_wins = changes(other, mover, other_hp, own_hp)
    # Solved from x = wins + idle * (1 - y) and y = other_wins + other_idle * (1 - x).
    return (wins + idle * (1 - other_wins - other_idle)) / (1 - idle * other_idle)


def exact_chance(hero, monster):
    """That the hero wins. It is listed first, so it wins a tie for initiative."""
    rolls = product(D20, repeat=2)
    first = sum(own + hero.initiative >= other + monster.initiative for own, other in rolls) / 400
    leading = _wins(hero, monster, hero.hp, monster.hp)
    return first * leading + (1 - first) * (1 - _wins(monster, hero, monster.hp, hero.hp))


def simulated_share(name, games):
    hero = DUELS[name][0]
    sheet = {
        "hp": hero.hp,
        "ac": hero.ac,
        "initiative_bonus": hero.initiative,
        "attacks_per_action": hero.attacks,
        "attacks": "Blade +{} {}d{}+{} slashing".format(hero.bonus, *hero.damage),
    }
    pieces = [
        {"name": "Hero", "side": "heroes", "owner": "alice", "at": "A1", **sheet},
        {"name": name, "side": "foes", "monster": name, "at": "B1"},
    ]
    state = scenario_state({"system": "5e", "map": {"size": "4x3"}, "pieces": pieces}, seated=True)
    system = system_named("5e")
    results = islice(simulate(system, state, name, autoplayer_for(system)), games)
    return sum(result.winner == "heroes" for result in results) / games


def run(games):
    for name, pair in DUELS.items():
        exact, share = exact_chance(*pair), simulated_share(name, games)
        errors = abs(share - exact) / math.sqrt(exact * (1 - exact) / games)
        unit = f"standard errors: {share:.1%} won, for an exact {exact:.1%}"
        yield Figure(f"5e: {games} duels with the {name}", errors, TOLERANCE, unit)
