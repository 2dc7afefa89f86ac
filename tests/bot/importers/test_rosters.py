"""Rosters as spreadsheets and editors save them."""

import pytest

from bot.importers.rosters import read_roster
from rules.systems import SYSTEM_IDS, system_named

CLEAN = "name,side,at,melee\nAria,heroes,C3,6\nOrc,foes,H4,3\n"


def add(desk, text, system="d20", more=""):
    if not desk.record:
        desk.do(f"encounter start system:{system} size:30x30")
    desk.files["roster"] = text.encode() if isinstance(text, str) else text
    return desk.send(f"gm roster roster {more}")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("\n", "\r\n"),
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        CLEAN.replace(",", " , "),
        "\ufeff" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        "The party, and foes,,,\n,,,\n" + CLEAN + ",,,\n\nTotal,,,9\n# by Sam\n",
        ',Name,SIDE,At,Melee,Notes,\n0,"Aria",heroes,c3,+6,"tall,\nkind",\n1,Orc,foes,h4,3.0,,\n',
        '[[pieces]]\nName = "Aria"\nside = "heroes"\nat = "C3"\nmelee = 6\n'
        '[[pieces]]\nname = "Orc"\nat = "H4"\nmelee = "3"\n',
    ],
)
def test_every_usual_form_gives_the_same_pieces(desk, text):
    assert add(desk, text).reply.error is None
    assert [(t.name, t.side, t.at, t.stats["melee"]) for t in desk.view().tokens] == [
        ("Aria", "heroes", "C3", 6),
        ("Orc", "foes", "H4", 3),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN + "Imp,foes,A1,lots\n", "Line 4: Imp: melee cannot be “lots”"),
        (CLEAN + "Imp,foes,A1,1.000\n", "Line 4: “1.000” is unclear"),
        (CLEAN + "Imp,foes,C3,1\n", "Line 4: Aria is in the way"),
        (CLEAN + "orc,foes,A1,1\n", "Line 4: The name orc is taken"),
        (CLEAN + "Imp,foes,ZZ9,1\n", "Line 4: ZZ9 is off the board"),
        (CLEAN + ",foes,A1,1\n", "Line 4: it has no name"),
        (CLEAN + "Imp,foes,A1,1,2\n", "Line 4 has “2” in column E"),
        (CLEAN + "Made by Sam\n", "Line 4, “Made by Sam”, has one cell"),
        (CLEAN.replace("Aria", '"Aria'), "Line 2 opens a quote"),
        (CLEAN.replace("melee", "mele"), "Did you mean melee?"),
        (CLEAN.replace("melee", "Side"), "“side” twice"),
        (CLEAN.replace("name", "who"), "column called name"),
        (CLEAN.encode("utf-16"), "UTF-8"),
        (b"PK\x03\x04", "workbook"),
        ("name,side\n", "no pieces"),
        ("name\n" + "".join(f"Rat{n}\n" for n in range(501)), "limit is 500"),
        ("[[pieces]]\nname = “Aria”\n", "straight quotes"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_fault_is_named_and_nobody_is_added(desk, text, cause):
    assert cause in add(desk, text).reply.error
    assert not desk.state.pieces


@pytest.mark.parametrize("system", SYSTEM_IDS)
def test_rows_with_no_place_are_given_room_in_any_system(desk, system):
    desk.do(f"encounter start system:{system} size:30x30")
    text = "name,side,at,owner\nAnn,red,,Alice\nBen,red,,\nCat,blue,,-\nDan,blue,H16,\n"
    assert add(desk, text).reply.error is None
    cells = [cell for token in desk.view().tokens for cell in token.cells]
    assert len(cells) == len(set(cells)) >= 4
    assert (desk["Dan"].at, desk["Ann"].owner, desk["Cat"].owner) == ("H16", "alice", None)
    desk.do("encounter begin")


def test_a_column_of_the_gms_own_is_left_out_and_named(desk):
    assert "no such field: “loot”" in add(desk, "name,loot\nRat,cheese\n").private


def test_they_gather_where_the_gm_says(desk):
    add(desk, "name\nRat\nBat\n", more="at:B2")
    assert (desk["Rat"].at, desk["Bat"].at) == ("B2", "B1")


def test_a_cell_can_hold_a_list_of_tables():
    data = b'name;attacks\nImp;[{ name = "Sting", effect = 2 }]\n'
    (row,) = read_roster(system_named("d20"), "a.csv", data).rows
    assert row.fields["attacks"] == [{"name": "Sting", "effect": 2}]


def test_hidden_reinforcements_are_not_told_to_the_channel(desk):
    desk.start("bridge")
    heard = add(desk, "name,hidden\nRat,no\nLurker,TRUE\n")
    assert "Rat" in heard.channel
    assert "Lurker" not in heard.channel
    assert "Lurker" in heard.private
