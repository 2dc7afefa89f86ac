"""A small d20 fight: Aria, Borin, then the GM's Orc."""

DUEL = """
system = "d20"
[map]
size = "10x8"
[[pieces]]
name = "Aria"
at = "B2"
owner = "alice"
initiative = 20
melee = 4
[[pieces]]
name = "Borin"
at = "B6"
owner = "bob"
initiative = 15
[[pieces]]
name = "Orc"
at = "E4"
initiative = 10
defense = 2
"""
