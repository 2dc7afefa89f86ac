"""Stat blocks as text."""

import re
import textwrap

import pytest

from bot.importers.creatures.importer import creatures_in
from bot.importers.creatures.phrases import defenses
from rules.refusals import Unreadable
from tests.bot.importers.creatures.samples import NEW_LAYOUT, OLD_LAYOUT, read, texts
from tests.bot.shared import shared_file


def test_the_2014_layout_wrapped_as_from_a_pdf():
    reading = read(OLD_LAYOUT)
    block = reading.block
    assert (block.name, block.size, block.type) == ("Bog Warden", "large", "monstrosity")
    assert (block.ac, block.hp, block.challenge, block.legendary_uses) == (15, 68, "3", 2)
    assert (block.speeds, block.hover) == ({"walk": 30, "fly": 40, "swim": 20}, True)
    assert list(block.scores.values()) == [18, 8, 16, 7, 12, 9]
    assert block.saves == {"str": 6, "wis": 3}
    assert block.skills == {"sleight of hand": 1, "stealth": 3}
    assert block.resistances[:2] == ["cold", "bludgeoning from nonmagical attacks"]
    assert block.condition_immunities == ["poisoned", "prone"]
    assert [(entry.section, entry.name) for entry in block.entries] == [
        ("traits", "Innate Spellcasting"),
        ("traits", "Mud Skin"),
        ("actions", "Maul"),
        ("actions", "Peat"),
        ("actions", "Marsh Gas (Recharges after a Short or Long Rest)"),
        ("legendary actions", "Wade"),
    ]
    assert "11 (2d6 + 4) bludgeoning damage" in texts(block)["Maul"]
    assert "a 10-foot pool" in texts(block)["Mud Skin"]
    assert reading.left_out == ["lair actions"]


def test_the_2024_layout_in_markdown():
    block = read(NEW_LAYOUT).block
    assert (block.name, block.ac, block.hp, block.initiative) == ("Lamp Imp", 13, 9, 5)
    assert (list(block.scores.values()), block.saves) == ([6, 16, 14, 10, 11, 13], {"dex": 5})
    assert (block.immunities, block.condition_immunities) == (["fire", "poison"], ["poisoned"])
    assert texts(block) == {
        "Wick": "Melee Attack Roll: +5, reach 5 ft. Hit: 5 (1d4 + 3) Fire damage.",
        "Gutter out": "The imp hides.",
    }


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n\r\n"),
        lambda text: f"\ufeffMy monsters\n\n```md\n{text}```",
        lambda text: text.replace(" ", "\xa0"),
        lambda text: re.sub("(Armor Class|Hit Points|Speed) ", r"\1\n", text),
        lambda text: re.sub("(Armor Class|Hit Points|Speed|Skills) ", r"- **\1:** ", text),
        lambda text: text.replace("Maul.", "Maul:"),
        lambda text: re.sub(
            r"STR DEX.*\n.*",
            "STR\n18\n(+4)\nDEX\n8 (-1)\nCON 16 INT 7 Wisdom: 12, Cha 9",
            text,
        ),
    ],
)
def test_the_ways_in_which_it_is_pasted_read_alike(change):
    assert read(change(OLD_LAYOUT)).block == read(OLD_LAYOUT).block


def test_text_that_has_lost_its_line_breaks_is_read_with_a_warning():
    reading = read(" ".join(NEW_LAYOUT.replace("Gutter out", "Gutter Out").split()))
    assert (reading.block.hp, reading.block.saves) == (9, {"dex": 5})
    assert list(texts(reading.block)) == ["Wick", "Gutter Out"]
    assert "no line breaks" in reading.notes[0]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("68 (8d10 + 24)", "8d10 + 24", "hit points, “8d10 + 24”"),
        ("68 (8d10", "1,068 (8d10", "hit points"),
        (" 9 (−1)", "", "STR score"),
        ("BOG WARDEN\n", "", "no name"),
    ],
)
def test_an_unclear_figure_is_refused(old, new, cause):
    with pytest.raises(Unreadable, match=re.escape(cause)):
        read(OLD_LAYOUT.replace(old, new))


def test_a_choice_between_figures_is_told():
    notes = read(
        OLD_LAYOUT.replace("natural armor", "18 in mud").replace("18 (+4)", "18 (+5)")
    ).notes
    assert notes == [
        "STR 18 does not give +5. The score is used.",
        "Its AC is “15 (18 in mud)”, and 15 is used.",
    ]


def test_a_qualifier_stays_with_the_types_that_it_limits():
    assert defenses("Acid, cold, piercing and slashing from nonmagical weapons") == [
        "acid",
        "cold",
        "piercing from nonmagical weapons",
        "slashing from nonmagical weapons",
    ]
    assert defenses("Bludgeoning, Fire, Slashing") == ["bludgeoning", "fire", "slashing"]


def _as_printed(markdown):
    bare = re.sub(r"<[^>]*>|[*_#]|&emsp;", "", markdown)
    return "\n".join(textwrap.fill(line.strip(), 52) for line in bare.splitlines() if line.strip())


@pytest.mark.parametrize("shape", [str, _as_printed])
def test_every_monster_of_the_source(shape):
    files = (shared_file(f"rules/sources/srd-5.2.1/{n}.md") for n in ("monsters-A-Z", "animals"))
    source = "\n".join(file.read_text(encoding="utf-8") for file in files)
    blocks = [creature.read().block for creature in creatures_in(shape(source).encode())]
    printed = re.split(r"(?m)^#+ (.*)\n\n_.*_\n\n(?=\*\*AC)", source)[1:]
    assert len(blocks) == 330
    for block, name, text in zip(blocks, printed[::2], printed[1::2], strict=True):
        figures = (re.search(rf"\*\*{label}\*\* (\d+)", text)[1] for label in ("AC", "HP", "Speed"))
        assert (block.name, block.ac, block.hp, block.speeds["walk"]) == (name, *map(int, figures))
        assert len(block.scores) == 6
        for ability, score in re.findall(r"<strong>(\w+)</strong></td>\s*<td>(\d+)<", text):
            assert block.scores[ability.lower()] == int(score), name
        for entry, bonus in re.findall(r"\*\*_(.*?)\._\*\* _\w+ Attack Roll:_ (\+\d+)", text):
            assert f"Attack Roll: {bonus}" in texts(block)[entry.replace("–", "-")], name
        names = re.findall(r"(?m)^\*\*_(?!First|Second|Third)(.*?)\._\*\*", text)
        assert {each.replace("–", "-") for each in names} <= texts(block).keys(), name


def test_entries_under_an_unknown_heading_are_named_as_left_out():
    assert read(NEW_LAYOUT.replace("Bonus Actions", "Tricks")).left_out == ["Gutter out"]


def test_a_dragons_breaths_stay_under_the_recharge_that_they_share():
    breaths = (
        "Breath Weapons (Recharge 5-6). The warden uses one of the following breath weapons.\n"
        "Mud Breath. It sticks.\nSleep Breath. It lulls.\nPeat."
    )
    entries = texts(read(OLD_LAYOUT.replace("Peat.", breaths)).block)
    assert entries["Breath Weapons (Recharge 5-6)"].endswith("It sticks. Sleep Breath. It lulls.")
