"""`/help` explains everything in the skirmish tables."""

import pytest

from rules.systems.skirmish.conditions import CONDITIONS
from rules.systems.skirmish.system import Skirmish
from rules.systems.skirmish.tactics import TACTICS, UNUSED


@pytest.fixture
def ask(desk):
    desk.start("pike-and-horse")
    return lambda topic: desk.do(f"help {topic}").private


def test_every_tactic_gives_its_rule_cost_and_numbers(ask):
    for name, tactic in TACTICS.items():
        text = ask(name)
        assert tactic.rule
        assert tactic.rule.replace("`", "") in text.replace("`", "")
        assert "Cost: " in text
        assert (f"check at DC {tactic.dc}" in text) == bool(tactic.dc)
        for amount in (tactic.attack, tactic.ac, tactic.reflex, tactic.spell_dc, tactic.morale):
            assert not amount or f"{amount:+}" in text


def test_every_formation_maneuver_and_action_gives_its_cost(ask):
    forms = [*TACTICS["change-formation"].forms, *TACTICS["combat-maneuver"].forms]
    actions = [action.path.split()[-1] for action in Skirmish.actions if not action.gm_only]
    for name in [*forms, *actions]:
        assert "Cost: " in ask(name), name


def test_every_terrain_condition_and_unused_tactic_gives_its_effect(ask):
    effects = {**Skirmish.terrain, **UNUSED, **{n: CONDITIONS[n].help for n in Skirmish.conditions}}
    for name, effect in effects.items():
        assert effect.replace("`", "") in ask(name).replace("`", "")


@pytest.mark.parametrize(
    ("topic", "words"),
    [
        ("pike-square", "double damage"),
        ("defensive wall", "-2 to hit, +2 AC, +1 Reflex, -1 to spell DCs"),
        ("screening-defense", "DC 20"),
        ("false-retreat", "both of the army's actions"),
        ("hedgehog", "From closed. 36 on foot cover 5 squares at density 8"),
        ("scatter", "From open. 36 on foot cover 36 squares at density 1"),
        ("flanking", "+2 to hit against a foe's flank, and +4 against its back"),
        ("charge", "+2 to hit that foe, and -2 AC"),
        ("spikes", "density times 2.5"),
        ("trip", "-4 AC in melee"),
    ],
)
def test_the_figures_are_those_of_the_rules(ask, topic, words):
    assert words in ask(topic)
