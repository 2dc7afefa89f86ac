import pytest

from rules.state.stat_block import Entry
from rules.systems.fifth.bestiary import coverage
from rules.systems.fifth.bestiary.actions import read_action

HIT = "Melee Attack Roll: +5, reach 5 ft. Hit: 6 (1d6 + 3) Piercing damage."


def test_nearly_all_actions_and_multiattacks_need_no_gm():
    actions, routines = list(coverage.actions()), list(coverage.multiattacks())
    assert (len(actions), len(routines)) == (598, 178)
    assert sum(not each.miss for each in actions) >= 0.95 * len(actions)
    assert sum(not each.miss for each in routines) >= 0.9 * len(routines)


@pytest.mark.parametrize(
    ("more", "miss"),
    [
        ("", ""),
        (" The newt then hums.", ""),
        (" The target ages 1d4 years.", "1d4"),
        (" At dusk, the target is Stunned.", "stunned"),
        (" At dusk, the target takes 5 Cold damage.", "takes 5 Cold damage"),
        (" It is then easy to hit, with Advantage.", "Advantage"),
        (" It has the Restrained condition until the web is destroyed.", "is restrained until"),
        (" At dusk, it bleeds for 6 (1d6 + 3) more.", "1d6 + 3"),
    ],
)
def test_an_action_counts_only_if_all_its_dice_damage_and_conditions_are_applied(more, miss):
    entry = Entry(section="actions", name="Bite", text=HIT + more)
    assert coverage.unapplied(entry, read_action(entry)) == miss
