"""A difficulty of 0 is a number, and not the lack of one."""

import json
from pathlib import Path

import pytest

from bot.store.upgrades import upgraded
from rules.state.seats import PUBLIC
from rules.systems.wuxia.state import WuxiaState
from tests.rules.systems.wuxia.arena import arena, foe, hard, hero, lane


@pytest.mark.parametrize("fog", ["off", "sight"])
@pytest.mark.parametrize("kind", ["difficult", "water", "wall"])
def test_terrain_of_difficulty_zero_takes_no_roll(kind, fog):
    terrain = [hard("C2", 0, kind), hard("C4", None, "water")]
    game = lane(hero(), foe(), terrain=terrain, options={"fog": fog})
    assert game.view(PUBLIC).overlay.facts["difficulty"] == {"C4": 20}
    game.do("@alice move C3")
    assert (game["Hero"].at, game.counter) == ("C3", 0)


def test_the_gm_can_paint_a_zero_and_clearing_brings_the_usual_number_back():
    game = lane(hero(), foe(), terrain=[hard("C2", 25, "water")])
    game.do("gm terrain C2 difficulty:0")
    assert game.facts["difficulty"] == {}
    game.do("gm terrain C2 clear")
    game.do("gm terrain C2 water")
    assert game.facts["difficulty"] == {"C2": 20}


def test_a_zero_is_hidden_like_any_other_target():
    game = arena(hero(), foe(), options={"hide_targets": True})
    game.do("gm terrain C2 water difficulty:0")
    assert "hidden difficulty" in game.events[0].text


def test_water_stored_in_format_one_with_a_zero_keeps_the_twenty_it_was_played_with():
    export = json.loads((Path(__file__).parents[3] / "saves/wuxia-stretch.json").read_text())
    saved = export["state"]
    saved["board"]["patches"] = [hard("A1", 0, "water")]
    game = arena(hero(), foe())
    game.state = WuxiaState.model_validate(upgraded(saved))
    assert game.facts["difficulty"]["A1"] == 20
