"""Attacks typed as plain lines, in d20 and freeform."""

import random

import pytest

from rules.commands.lexer import read_pairs
from rules.refusals import Refusal
from rules.scenario.roster import make_piece
from rules.systems import system_named
from tests.rules.table import Game, piece


def read(system, text):
    return make_piece(system_named(system), "Mira", {"side": "heroes", "attacks": text}).attacks


def given(attack):
    return attack.model_dump(exclude_defaults=True)


SWORD = {"name": "Longsword", "bonus": 5, "damage": "1d8+3 slashing"}
BOW = {"name": "Shortbow", "damage": "1d6+2 piercing", "long_range": 320}
FIREBALL = {"name": "Fireball", "area": "burst 20", "damage": "8d6 fire"}
RANGED = {"range": "ranged"}
D20 = {
    "Longsword +5 1d8+3 slashing": SWORD,
    "• Longsword – +5 – 1d8+3 Slashing": SWORD,
    "- Longsword (+5 TO HIT, 1D8+3 SLASHING)": SWORD,
    "2. **Longsword**: 1d20+5, 1d8+3 slashing damage.": SWORD,
    "Longsword | +5 | 1d8+3 slashing": SWORD,
    "Longsword+5 1d8+3 slashing": SWORD,
    "Longsword 1d8+3 slashing +5 to hit": SWORD,
    "Longsword attack +5 damage: 1d8+3 slashing": SWORD,
    "Sword 1d20 + 5 to hit": {"name": "Sword", "bonus": 5},
    "Sword 1d20 +5 to hit": {"name": "Sword", "bonus": 5},
    "Sword 1d8 +5 to hit": {"name": "Sword", "bonus": 5, "damage": "1d8"},
    "Sword 1d8+3 +5": {"name": "Sword", "bonus": 5, "damage": "1d8+3"},
    "Sword - 1d20+5 - 1d8 + 3": {"name": "Sword", "bonus": 5, "damage": "1d8 + 3"},
    "Sword +1: +6, 1d8+4": {"name": "Sword +1", "bonus": 6, "damage": "1d8+4"},
    "Club −1 1d4–1": {"name": "Club", "bonus": -1, "damage": "1d4-1"},
    "Shortbow: +4 to hit, 1d6+2 piercing, range 80/320": BOW
    | RANGED
    | {"bonus": 4, "increment": 80},
    "Sling ranged +2": {"name": "Sling", "bonus": 2} | RANGED,
    "Sling +2 range: 30 ft.": {"name": "Sling", "bonus": 2, "increment": 30} | RANGED,
    "Fireball, burst 20, 8d6 fire": FIREBALL | RANGED,
    "Fireball 8d6 fire 20-foot radius": FIREBALL | RANGED,
    "Sweep: touch, cone 10": {"name": "Sweep", "area": "cone 10"},
    "Pike effect 5 reach 10": {"name": "Pike", "effect": 5, "reach": 10},
    "Vampiric Touch +3": {"name": "Vampiric Touch", "bonus": 3},
    "Whip, trip, requires advantage": {
        "name": "Whip",
        "special": "trip",
        "requires_combat_advantage": True,
    },
    "Bite. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) fire.": {
        "name": "Bite",
        "bonus": 4,
        "reach": 5,
        "damage": "1d6 + 2 fire",
    },
    "Brand 1d8 slashing plus 2d6 fire": {"name": "Brand", "damage": "1d8 slashing + 2d6 fire"},
    "Gaze 1d6 sanity damage": {"name": "Gaze", "damage": "1d6 [sanity]"},
    "Dart 1 piercing": {"name": "Dart", "damage": "1 piercing"},
    "Cure: heals 1d8+3": {"name": "Cure", "heal": "1d8+3"},
    "Healing Word heals 5 hp, 60 ft": {"name": "Healing Word", "heal": "5", "increment": 60}
    | RANGED,
    "Bite": {"name": "Bite"},
}
FREEFORM = {
    "Longsword +5 1d8+3 slashing": {"name": "Longsword", "roll": "+5", "damage": "1d8+3 slashing"},
    "Shortbow: +4 to hit, 1d6+2 piercing, range 80/320": BOW | {"roll": "+4", "range": 80},
    "Fireball, burst 20, 8d6 fire": FIREBALL,
    "Hack: 2d6+1 to hit, 1d10, reach 1.5": {
        "name": "Hack",
        "roll": "2d6+1",
        "damage": "1d10",
        "range": 1.5,
    },
}
LINES = [("d20", *case) for case in D20.items()] + [("freeform", *c) for c in FREEFORM.items()]


@pytest.mark.parametrize(("system", "line", "fields"), LINES)
def test_a_line_is_read_and_is_shown_as_one_that_reads_the_same(system, line, fields):
    (attack,) = read(system, line)
    assert given(attack) == fields
    assert read(system, attack.line()) == [attack]


@pytest.mark.parametrize(
    ("system", "line", "named"),
    [
        ("d20", "Sword +5 1d8 slashng", "“slashng” is not understood"),
        ("d20", "Sword " + "1d6+1 fire+" * 40 + "?", "“+?” is not understood"),
        ("d20", "Sword 5 1d8", "“5” is not understood"),
        ("d20", "Sword +5 1d8+STR", "“+STR” is not understood"),
        ("d20", "Fireball 8d6 DC 15", "“DC” is not understood"),
        ("d20", "Bow +4 range 9 m", "“m” is not understood"),
        ("d20", "Sword +1 +6 1d8", "“+1” and “+6”"),
        ("d20", "Sword 1d8, 1d10", "“1d8” and “1d10”"),
        ("d20", "+5 1d8", "start with the attack's name"),
        ("d20", "1d8 fire", "start with the attack's name"),
        ("d20", '[{name = "Pike", reach = 10}]', "`Longsword +5 1d8+3 slashing`"),
        ("d20", "Hack 2d6 to hit", "“2d6” must be one bonus"),
        ("d20", "Dagger +4, reach 5, range 20/60", "two attacks"),
        ("d20", "Dagger +4, melee, range 20", "two attacks"),
        ("d20", "Bow range 320/80", "shorter range first"),
        ("d20", "Cure Wounds 1d8+3", "`heals 1d8+3` or `damage 1d8+3`"),
        ("d20", "Cure: +5, heals 1d8", "only a reach or a range"),
        ("d20", "Cure: heals -1d8", "no minus sign"),
        ("d20", "Trip: heals 1d8", "another name"),
        ("freeform", "Pike effect 5", "“effect 5” means nothing"),
        ("freeform", "Bow +4 ranged", "“ranged” needs a distance"),
        ("freeform", "Cure: heals 1d8", "`heal` command"),
    ],
)
def test_what_is_not_understood_is_refused_by_name(system, line, named):
    with pytest.raises(Refusal) as refusal:
        read(system, line)
    assert named in str(refusal.value)


@pytest.mark.parametrize("system", ["d20", "freeform"])
def test_any_line_is_refused_or_reads_back_the_same(system):
    words = [*" ".join(D20).split(), "attack", "heal", "range", ":", ",", "none", "0", "[x]"]
    dice, accepted = random.Random(1), 0
    for _ in range(3000):
        line = " ".join(dice.choices(words, k=dice.randint(1, 5)))
        try:
            attacks = read(system, line)
        except Refusal:
            continue
        accepted += 1
        assert read(system, "\n".join(attack.line() for attack in attacks)) == attacks, line
    assert accepted > 300


@pytest.mark.parametrize(
    "text",
    [
        "speed:25\nattacks: Bite +4 1d6\nClaw: 1d4, range: 10\nreach: 10",
        "speed:25, reach:10, Attacks=Bite +4 1d6; Claw 1d4, range:10",
        'speed:25 attacks:"Bite +4 1d6; Claw 1d4, range:10", reach:10',
        "speed:25\r\nattacks:\r\n- Bite +4 1d6\r\n- Claw 1d4 range 10\r\nreach:10",
    ],
)
def test_attacks_can_stand_among_other_stats(text):
    pairs = read_pairs(text)
    assert [(a.name, a.range) for a in read("freeform", pairs.pop("attacks"))] == [
        ("Bite", None),
        ("Claw", 10),
    ]
    assert pairs == {"speed": "25", "reach": "10"}


def test_one_word_of_attacks_leaves_the_next_stat_alone():
    assert read_pairs("attacks:none speed:25") == {"attacks": "none", "speed": "25"}


@pytest.mark.parametrize("system", ["d20", "freeform"])
def test_lines_work_wherever_attacks_are_given(system):
    lines = "Bite +4 1d6; Claw +2 1d4"
    listed = piece("Orc", "foes", "A1", attacks=["Bite +4 1d6", {"name": "Claw", "damage": "1d4"}])
    game = Game(system, listed, piece("Imp", "foes", "A2"), begin=False)
    game.do(f'gm add Rat A3 attacks:"{lines}"')
    game.do(f'@alice join Mira attacks:"{lines}"')
    game.do(f'gm set Imp attacks "{lines}"')
    for name in ("Orc", "Rat", "Mira", "Imp"):
        attacks = game.state.pieces[name].attacks
        assert [(a.name, a.damage) for a in attacks] == [("Bite", "1d6"), ("Claw", "1d4")]


@pytest.mark.parametrize(("system", "cure"), [("d20", "heals 1d8+3"), ("freeform", "`heal`")])
@pytest.mark.parametrize("dice", ["-1d8-3", "-1d8+3", "-5"])
def test_negative_damage_is_refused_but_a_stored_piece_with_it_still_works(system, cure, dice):
    game = Game(system, piece("Orc", "foes", "A1", attacks=["Mend 1d8"]), begin=False)
    assert cure in game.refused(f'gm set Orc attacks "Mend: damage {dice}"')
    with pytest.raises(Refusal, match="would not heal"):
        read(system, [{"name": "Mend", "damage": dice}])
    game.state.pieces["Orc"].attacks[0].damage = dice
    game.do("gm set Orc speed 20")
    assert game.state.pieces["Orc"].attacks[0].damage == dice


@pytest.mark.parametrize(("at", "note"), [("C1", ""), ("E1", "long range"), ("H1", "out of range")])
def test_freeform_says_when_a_shot_is_at_long_range(at, note):
    archer = piece("Aria", "heroes", "A1", initiative=9, attacks="Bow range 10/20")
    told = Game("freeform", archer, piece("Orc", "foes", at, initiative=1)).do("attack Orc")
    assert (f"That is {note}." in told) if note else ("That is" not in told)
