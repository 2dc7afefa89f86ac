"""Rosters with the headings and values of real trackers and bestiaries."""

import pytest

from bot.importers.roster_columns import match_columns
from tests.bot.importers.samples import case
from tests.bot.importers.test_rosters import add

BESTIARY = """\
Monster,Size,Type,Armor Class,Hit Points,Speed,STR,DEX,CON,INT,CR,Damage,Actions,Notes,Notes
Goblin,Small humanoid,fey,"15 (hide, shield)",7 (2d6),30 ft.,8,14 (+2),9,9,1/4,5 (1d6+2),Stabs.,a,b
"Dragon, Red",H,dragon,19,256,"40 ft., climb 40 ft., fly 80 ft.",27,10,25,16,17,2d10 fire,Bites.,,
Ooze,Large,ooze,8,22/30,—,12,6,16,1,2,,,,
"""
RATS = "".join(f"Rat {n},Tiny,beast,10,1,20 ft.,2,11,9,2,0,,,,\n" for n in range(600))


def sheet(desk, name, *fields):
    return tuple(getattr(desk.state.pieces[name], field) for field in fields)


def test_a_character_column_has_the_names(desk):
    assert "“Character” as `name`" in add(desk, case("character-heading.csv")).private
    assert sheet(desk, "Aria", "hp") == (12,)


def test_an_initiative_modifier_is_not_a_fixed_initiative(desk):
    assert "“initiative_mod” as `dex`" in add(desk, case("init-mod.csv")).private
    assert sheet(desk, "Aria", "dex", "initiative") == (2, None)


def test_a_dex_score_becomes_a_modifier_and_armour_class_stays_the_total(desk):
    told = add(desk, case("dex-score.csv")).private
    assert "`dex` is a modifier" in told
    assert "14 as +2" in told
    assert sheet(desk, "Goblin", "dex", "defense") == (2, 15 - 10 - 2)


@pytest.mark.parametrize(("cell", "dex"), [("3", 3), ("+14", 14), ("-1", -1)])
def test_a_dex_modifier_is_kept(desk, cell, dex):
    add(desk, f"name,dex\nImp,{cell}\n")
    assert sheet(desk, "Imp", "dex") == (dex,)


def test_a_bestiary_is_read_and_each_guess_is_said(desk):
    told = add(desk, BESTIARY).private
    fields = "size", "defense", "dex", "hp", "max_hp", "speed", "fly"
    assert sheet(desk, "Goblin", *fields) == ("small", 3, 2, 7, 7, 30, None)
    assert sheet(desk, "Dragon, Red", *fields) == ("huge", 9, 0, 256, 256, 40, 80)
    assert sheet(desk, "Ooze", *fields) == ("large", 0, -2, 22, 30, 30, None)
    assert sheet(desk, "Goblin", "damage")[0].replace(" ", "") == "1d6+2"
    for words in ("“7 (2d6)” as hp 7", "speed 40, fly 80", "“Stabs.”", "“str”", "side foes"):
        assert words in told


@pytest.mark.parametrize(
    ("system", "expected"),
    [
        ("d20", {"hp": 9, "defense": 2, "dex": 2}),
        ("wuxia", {"health": 9}),
        ("stances", {"endurance": 9}),
        ("skirmish", {"soldier_hp": 9, "ac": 14, "dex": 0}),
        ("wars", {"hp": 9}),
    ],
)
def test_headings_go_to_whatever_fields_the_system_has(desk, system, expected):
    text = "Combat tracker,,,,\nCharacter Name,Player,Hit Points,AC,Init. Bonus\nAria,Ann,9,14,2\n"
    assert add(desk, text, system).reply.error is None
    assert sheet(desk, "Aria", *expected, "owner") == (*expected.values(), "ann")


@pytest.mark.parametrize(
    ("header", "signed", "fields"),
    [
        ("Name,HP,Current HP,Armour Class,Init Bonus", [], "name max_hp hp ac init"),
        ("Player,PC,Max HP,HP,Initiative", [], "owner name max_hp hp initiative"),
        ("Player,Initiative,Speed (ft),INT", [1], "name init speed"),
        ("Monster,Name,maxHP,Qty", [], "name max_hp quantity"),
    ],
)
def test_several_columns_for_one_thing(header, signed, fields):
    system = ("name", "owner", "initiative", "hp", "max_hp", "ac", "init", "speed", "size")
    columns = match_columns(system, header.split(","), signed)
    assert [column.field for column in columns.values()] == fields.split()


def test_rows_are_picked_by_name_from_a_long_bestiary(desk):
    text = BESTIARY + RATS + "Broken,Odd,,lots,,,,,,,,,,,,extra\n"
    assert "`names:` picks rows" in add(desk, text).reply.error
    add(desk, text, more='names:"goblin x2, ooz, Rat 7" side:pack')
    add(desk, text, more='names:"2 Goblin; Dragon, Red"')
    assert [(p.name, p.side) for p in desk.state.pieces.values()] == [
        *((name, "pack") for name in ("Goblin1", "Goblin2", "Ooze", "Rat 7")),
        *((name, "foes") for name in ("Goblin3", "Goblin4", "Dragon, Red")),
    ]


def test_toml_rows_can_be_picked_too(desk):
    add(desk, 'pieces = [{name = "Imp", at = "A1"}, {name = "Orc"}]', more='names:"Imp x2"')
    assert [(t.name, t.at) for t in desk.view().tokens] == [("Imp1", "A1"), ("Imp2", "B1")]


def test_repeated_rows_are_numbered_with_the_hidden_last(desk):
    told = add(desk, "name,qty,hidden\nOrc,1,yes\nOrc,2,\nImp,0,\n").private
    pieces = desk.state.pieces.values()
    assert {p.name: p.hidden for p in pieces} == {"Orc1": False, "Orc2": False, "Orc3": True}
    assert "Orc1, Orc2 and Orc3" in told
    assert "quantity of 0: line 4" in told


@pytest.mark.parametrize(
    ("text", "more", "cause"),
    [
        (BESTIARY, "names:Gobln", "Did you mean Goblin?"),
        (BESTIARY, 'names:"Goblin x600"', "limit is 500"),
        (BESTIARY, 'names:"Goblin x0"', "asks for none"),
        ("name,speed\nOrc,9 m\n", "", "speed cannot be “9 m”"),
        ("name,hp\nOrc,10-15\n", "", "hp cannot be “10-15”"),
        ('name,hp\nOrc,"1,000 (big)"\n', "", "hp cannot be"),
        ("name,AC\nOrc,plate\n", "", "“plate”"),
        ("name,qty\nOrc,some\n", "", "Line 2: the quantity “some”"),
    ],
    ids=lambda value: value[-20:],
)
def test_what_is_unclear_is_refused(desk, text, more, cause):
    assert cause in add(desk, text, more=more).reply.error
    assert not desk.state.pieces


def test_whole_numbers_saved_with_a_decimal_point_are_read_as_usual(desk):
    add(desk, "name,ac,dex\nImp,12.0,14.0\n")
    assert sheet(desk, "Imp", "dex", "defense") == (2, 0)


@pytest.mark.parametrize("system", ["d20", "freeform"])
def test_a_trackers_init_is_what_was_rolled(desk, system):
    told = add(desk, "Init,Name\n18,Aria\n7.5,Orc\n", system).private
    assert sheet(desk, "Aria", "initiative") + sheet(desk, "Orc", "initiative") == (18, 7)
    assert "“Init” as `initiative`" in told
    assert "“7.5” as initiative 7" in told


@pytest.mark.parametrize("cell", ["3", "+12"])
def test_a_small_or_signed_init_is_a_bonus_in_freeform(desk, cell):
    add(desk, f"name,init\nAria,{cell}\n", "freeform")
    assert sheet(desk, "Aria", "initiative") == (None,)


def test_dice_for_hit_points_and_initiative(desk):
    add(desk, "Name,HP,Init Bonus,Attack\nOrc,2d8+6,d20+1,+5\nRat,1d4-1,-1,+0\n")
    assert sheet(desk, "Orc", "hp", "dex", "melee") == (15, 1, 5)
    assert sheet(desk, "Rat", "hp") == (1,)


def test_an_attack_column_can_hold_whole_attacks(desk):
    add(desk, "Name,Attack\nWolf,Bite +4 2d4+2\n", "freeform")
    assert [attack.name for attack in desk.state.pieces["Wolf"].attacks] == ["Bite"]


def test_a_markdown_rule_is_not_a_piece_and_a_number_column_is_left_out(desk):
    told = add(desk, "| # | Name |\n|---|:---:|\n| 2 | Aria |\n").private
    assert list(desk.state.pieces) == ["Aria"]
    assert "“#”" in told


@pytest.mark.parametrize("system", ["d20", "freeform"])
def test_current_hit_points_below_zero_are_zero(desk, system):
    told = add(desk, "Name,Max HP,Current HP\nOrc,7,-3\n", system).private
    assert sheet(desk, "Orc", "hp", "max_hp") == (0, 7)
    assert "“-3” as hp 0" in told
