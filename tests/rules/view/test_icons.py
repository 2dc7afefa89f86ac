"""A piece's icon: chosen from its name, or set."""

import pytest

from rules.state.icons import icon_for
from tests.bench.scenes import new_desk
from tests.rules.table import Game, piece


@pytest.mark.parametrize(
    ("name", "icon"),
    [
        ("Goblin2", "goblin"),
        ("Skeleton Archer K", "skull"),
        ("Giant Spider", "spider"),
        ("Fire Giant", "ogre"),
        ("DireWolf", "wolf"),
        ("Witches", "wizard"),
        ("Orchid", None),
    ],
)
def test_a_name_suggests_an_icon(name, icon):
    assert icon_for(name) == icon


def test_a_set_icon_comes_before_the_name_and_none_takes_it_off():
    game = Game("d20", piece("Ogre", "foes", "A1", icon="Paladin"), piece("Zed", "foes", "A2"))
    assert (game["Ogre"].icon, game["Zed"].icon) == ("knight", "swords")
    assert "Ogre's icon is now dragon" in game.do("gm set Ogre icon dragon")
    game.do("gm set Ogre icon none")
    assert game["Ogre"].icon == "ogre"


def test_an_unknown_icon_is_refused_with_near_names():
    game = Game("d20", piece("Ogre", "foes", "A1"))
    assert "no such icon. Try wizard" in game.refused("gm set Ogre icon wizzard")
    assert "like wolf or axe" in game.refused("gm add Imp B2 icon:qqq")


def test_every_way_of_making_a_piece_takes_an_icon():
    with new_desk() as desk:
        desk.start("bridge", begin=False)
        desk.files["more.csv"] = b"name,at,icon\nZed,A5,ghost\n"
        desk.do("gm roster file:more.csv")
        desk.do("gm add Yan A6 icon:bat")
        desk.do("@carol join Xia icon:monk")
        desk.do("@dave character Wyn icon:bard")
        desk.do("@dave join Wyn")
        icons = [desk[name].icon for name in ("Zed", "Yan", "Xia", "Wyn")]
    assert icons == ["ghost", "bat", "monk", "bard"]
