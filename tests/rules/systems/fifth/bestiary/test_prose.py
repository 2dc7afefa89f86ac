"""The parser, on invented monsters in both wordings."""

import pytest

from rules.state.stat_block import Damage, Entry, SheetAttack, StatBlock
from rules.systems.fifth.bestiary.conversion import convert
from rules.systems.fifth.piece import Combatant

NEW = "Melee Attack Roll: +5, reach 5 ft. Hit: 6 (1d6 + 3) Piercing damage"
OLD = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 6 (1d6 + 3) piercing damage"
BITE = {"name": "Bite", "bonus": 5, "reach": 5, "damage": "1d6+3 piercing"}
PRONE = {"name": "prone"}


def monster(*entries, **figures):
    listed = [Entry(section=(*e, "actions")[2], name=e[0], text=e[1]) for e in entries]
    fields = convert(StatBlock(name="Newt", entries=listed, **figures)).fields
    return Combatant(name="Newt", side="foes", **fields)


def deed(text, name="Bite"):
    return monster((name, text)).attacks[0].model_dump(mode="json")


@pytest.mark.parametrize(
    ("text", "effects"),
    [
        (f"{NEW}.", []),
        (f"{OLD}.", []),
        (
            f"{OLD}, and the target is knocked prone if it is a Large or smaller creature.",
            [{"when": {"max_size": "large"}, "status": PRONE}],
        ),
        (
            f"{NEW}, plus 3 (1d6) Cold damage if the attack roll had Advantage.",
            [{"when": {"advantage": True}, "damage": "1d6 cold"}],
        ),
        (
            f"{OLD}, or 2 (1d4) piercing damage if the newt has half of its hit points or fewer.",
            [{"when": {"user_bloodied": True}, "damage": "1d4 piercing", "instead": True}],
        ),
        (
            f"{NEW}. If the target is a Small or smaller creature and the newt moved 15+ feet "
            "straight toward it immediately before the hit, the target has the Prone condition.",
            [{"when": {"max_size": "small", "charge": 15}, "status": PRONE}],
        ),
        (
            f"{OLD}. If the target is a creature, it must succeed on a DC 11 Strength saving throw "
            "or be knocked prone.",
            [{"save": {"ability": "str", "dc": 11}, "status": PRONE}],
        ),
        (
            f"{OLD}, and the target must make a DC 12 Constitution saving throw, taking 9 (2d8) "
            "poison damage on a failed save, or half as much damage on a successful one.",
            [{"save": {"ability": "con", "dc": 12, "half": True}, "damage": "2d8 poison"}],
        ),
        (
            f"{OLD}, and the target is grappled (escape DC 13). Until this grapple ends, the "
            "target is restrained.",
            [{"status": {"name": "grappled", "also": ["restrained"], "escape_dc": 13}}],
        ),
        (
            f"{OLD}. If the target is a creature other than an elf or undead, it must succeed on a "
            "DC 10 Constitution saving throw or be paralyzed for 1 minute. The target can repeat "
            "the saving throw at the end of each of its turns, ending the effect on itself on a "
            "success.",
            [
                {
                    "when": {"not_types": ["undead", "elf"]},
                    "save": {"ability": "con", "dc": 10},
                    "status": {"name": "paralyzed", "duration": {"rounds": 10}, "save_ends": True},
                }
            ],
        ),
        (
            f"{OLD}. The target must succeed on a DC 13 Strength saving throw or take 7 (2d6) cold "
            "damage and be pushed 10 feet away and knocked prone.",
            [
                {
                    "save": {"ability": "str", "dc": 13},
                    "damage": "2d6 cold",
                    "status": PRONE,
                    "push": 10,
                }
            ],
        ),
    ],
)
def test_an_attack_and_its_rider(text, effects):
    assert deed(text) == BITE | ({"effects": effects} if effects else {})


@pytest.mark.parametrize(
    "rider",
    [
        ", plus 3 (1d6) Fire damage if the moon is full.",
        " plus 3 (1d6) Fire damage if the moon is full.",
        " plus 3 (1d6) Fire damage against a foe that is wet.",
        " plus 3 (1d6) Fire damage, unless the target is wet.",
        ", or 7 (1d8 + 3) Piercing damage if used with two hands.",
        ". If the moon is full, the target has the Prone condition.",
        ". If the target is a Small or smaller creature and wet, it has the Prone condition.",
        ", and the target has the Stunned condition if the moon is full.",
        ", and the target has the Stunned condition, unless the moon is full.",
        ", and the target is blinded and can't take reactions until the end of its next turn.",
        ", and the target can't take Reactions.",
        ". The newt can forgo this for a lick. The target has the Poisoned condition.",
        ". On a wet day, the target must succeed on a DC 9 Wisdom saving throw or be charmed.",
    ],
)
def test_what_is_not_understood_is_noted_and_never_applied(rider):
    read = deed(NEW + rider)
    assert rider.split()[-1] in read.pop("note")
    assert read == BITE


def test_damage_that_depends_on_something_unknown_is_not_dealt():
    read = deed(f"{NEW} if the target is asleep.")
    assert ("damage" not in read, read["roll"]) == (True, "1d6+3 piercing")
    assert "6 (1d6 + 3) Piercing damage if the target is asleep" in read["note"]


@pytest.mark.parametrize(
    "text",
    [
        "Dexterity Saving Throw: DC 14, each creature in a 40-foot-long, 10-foot-wide Line. "
        "Failure: 14 (4d6) Acid damage. Success: Half damage.",
        "The newt exhales acid in a 40-foot line that is 10 feet wide. Each creature in that line "
        "must make a DC 14 Dexterity saving throw, taking 14 (4d6) acid damage on a failed save, "
        "or half as much damage on a successful one.",
        "The newt spits a line of acid that is 40 ft. long and 10 ft. wide. Each creature in that "
        "line must make a DC 14 Dexterity saving throw. On a failed save, a creature takes "
        "14 (4d6) acid damage. On a successful save, it takes half as much damage.",
    ],
)
def test_a_breath(text):
    assert deed(text, "Spit (Recharge 5-6)") == {
        "name": "Spit",
        "save": {"ability": "dex", "dc": 14, "half": True},
        "area": {"shape": "line", "size": 40, "width": 10},
        "damage": "4d6 acid",
        "recharge": 5,
    }


def test_older_breath_weapons_share_one_recharge():
    save = "Each creature in that area must succeed on a DC 12 Strength saving throw or"
    newt = monster(
        (
            "Breath Weapons (Recharge 5-6)",
            "The newt uses one of the following breath weapons. Mud Breath. The newt exhales mud "
            f"in a 15-foot cone. {save} be knocked prone. Gale Breath. The newt exhales air in a "
            f"30-foot cone. {save} be pushed 10 feet away.",
        )
    )
    assert [(a.name, a.area.size, a.recharge, a.pool, a.note) for a in newt.attacks] == [
        ("Mud Breath", 15, 5, "Breath Weapons", ""),
        ("Gale Breath", 30, 5, "Breath Weapons", ""),
    ]


def test_an_older_fear_aura_and_legendary_actions():
    newt = monster(
        ("Bite", f"{OLD}."),
        (
            "Dread (Recharges after a Short or Long Rest)",
            "Each creature of the newt's choice that is within 30 feet of the newt and aware of it "
            "must succeed on a DC 12 Wisdom saving throw or become frightened for 1 minute.",
        ),
        ("Snap (Costs 2 Actions)", "The newt makes a bite attack.", "legendary actions"),
        legendary_uses=2,
    )
    _, dread, snap = newt.attacks
    assert (dread.area.shape, dread.area.size, dread.area.affects) == ("emanation", 30, "foes")
    assert (dread.uses, dread.short_rest, dread.note) == (1, True, "")
    assert dread.effects[0].status.name == "frightened"
    assert (snap.cost, snap.legendary_cost, snap.performs) == ("legendary", 2, ("Bite",))
    assert newt.legendary_actions == 2


@pytest.mark.parametrize(
    ("text", "routines"),
    [
        ("The newt makes two Claw attacks and one Bite attack.", ["2 Claw and 1 Bite"]),
        (
            "The giant newt makes two attacks, using Claw or Bite in any combination.",
            ["2 Claw or Bite"],
        ),
        (
            "The newt makes three attacks: one with its bite and two with its claws.",
            ["1 Bite and 2 Claw"],
        ),
        ("The newt makes two melee attacks.", ["2 Bite or Claw"]),
        ("The newt makes two attacks with its claws.", ["2 Claw"]),
        ("The newt makes two Claw attacks, or it makes three Bite attacks.", ["2 Claw", "3 Bite"]),
        (
            "The newt makes three Claw attacks. It can replace one attack with a use of Croak.",
            ["2 Claw and 1 Claw or Croak"],
        ),
        (
            "The newt makes three Claw attacks. It can replace two attacks with a use of Croak.",
            ["3 Claw", "1 Claw and 1 Croak"],
        ),
        (
            "The newt can use its Croak. It then makes two attacks: one with its bite and one with "
            "its claw.",
            ["1 Croak, 1 Bite and 1 Claw"],
        ),
        (
            "The newt makes two claw attacks. Alternatively, it makes one attack with its bite and "
            "casts one spell.",
            ["2 Claw", "1 Bite and 1 Spellcasting"],
        ),
    ],
)
def test_multiattack(text, routines):
    newt = monster(
        ("Multiattack", text), ("Bite", f"{NEW}."), ("Claw", f"{OLD}."), ("Croak", "Loud.")
    )
    assert ([routine.line() for routine in newt.multiattack], newt.notes) == (routines, [])


def test_a_multiattack_with_an_unknown_condition_is_left_to_the_gm():
    newt = monster(("Multiattack", "The newt makes two Bite attacks if wet."), ("Bite", f"{NEW}."))
    assert (newt.multiattack, newt.notes) == (
        [],
        ["Multiattack: It makes two Bite attacks if wet."],
    )


def test_spellcasting_in_both_wordings():
    newt = monster(
        (
            "Spellcasting",
            "The newt is a 3rd-level spellcaster. Its spellcasting ability is Wisdom (spell save "
            "DC 13, +5 to hit with spell attacks). It has these prepared: Cantrips (at will): fire "
            "bolt 1st level (4 slots): shield, Tasha's hideous laughter, pond call 2nd level "
            "(2 slots): web",
            "traits",
        ),
        ("Aid (2/Day)", "The newt casts Bless or Bane (level 2 version).", "bonus actions"),
        scores={"wis": 16},
    )
    assert [spell.model_dump() for spell in newt.spells] == [
        {"name": "Fire Bolt", "at_will": True},
        {"name": "Shield"},
        {"name": "Hideous Laughter"},
        {"name": "Web"},
        {"name": "Bless", "cost": "bonus_action", "uses": 2, "pool": "Aid"},
        {"name": "Bane", "cost": "bonus_action", "uses": 2, "pool": "Aid", "level": 2},
    ]
    assert (newt.level, newt.slots) == (3, [4, 2])
    assert (newt.spell_dc, newt.spell_attack, newt.spell_mod) == (13, 5, 3)
    assert "pond call" in newt.notes[0]


def test_traits_are_automated_only_when_their_text_is_the_usual_rule():
    newt = monster(
        ("Legendary Resistance (2/Day)", "It can succeed instead.", "traits"),
        ("Regeneration", "The newt regains 5 hit points at the start of its turn.", "traits"),
        ("Pack Tactics", "The newt deals more damage beside a friend.", "traits"),
        resistances=["cold", "slashing from nonmagical attacks"],
    )
    assert newt.features == ["Legendary Resistance 2", "Regeneration 5"]
    assert newt.resist == ["cold"]
    assert newt.notes == [
        "Pack Tactics: The newt deals more damage beside a friend.",
        "Resistances: slashing from nonmagical attacks.",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Hit:",
        "Melee Attack Roll: soon. Hit: hard.",
        f"{NEW} plus 9 (999d999) Fire damage.",
        "Wisdom Saving Throw: DC 10, each creature in a 2-foot Cone. Second Failure: . Success:",
        "The newt rolls 0d0 in a 999-foot cone.",
        "the newt " * 2000,
    ],
)
def test_broken_prose_still_makes_a_piece(text):
    newt = monster(
        ("Bite", text), ("Bite", text, "reactions"), ("Multiattack", text), ("X", text, "traits")
    )
    assert [attack.name for attack in newt.attacks][:2] == ["Bite", "Bite 2"]


def test_a_character_keeps_its_figures_and_is_told_what_was_left_out():
    bow = SheetAttack(
        name="Crossbow, light", bonus=5, damage=[Damage(dice="1d8+3", type="piercing")]
    )
    fields, left_out, _ = convert(
        StatBlock(
            name="Wren",
            is_character=True,
            classes={"wizard": 3},
            speeds={"walk": 30, "swim": 30},
            attacks=[bow],
            spells=["magic missile", "Pond Call"],
            features=["Elven Lineage"],
        )
    )
    wren = Combatant(name="Wren", side="heroes", **fields)
    assert (wren.attacks[0].range, wren.attacks[0].long_range, wren.hit_die) == (80, 320, 6)
    assert [spell.name for spell in wren.spells] == ["Magic Missile"]
    assert wren.is_a(("elf",))
    assert left_out == ["swim speed", "the spell Pond Call"]
