"""A small board for any system, with secrets all around the player's piece.

  A B C D E F G H      H  Hero, whom alice plays     O  Orc, a visible foe
1 . . . . . | . . .    S  Spy, a hidden foe          Q  Quiet Scout, a hidden ally
2 . . . . Q | . . .    L  Lurker1, a foe in the fog  _  a secret door, north of E5
3 . . . . . | . . .
4 . . S . H + . L .    Under fog, columns F to H are unexplored, and hide walls, a door and
5 . . . . _ | . . .    terrain. The wall and the door before them are there for sight fog.
6 . O . . . | . . .
"""

from typing import NamedTuple

from rules.systems import system_named
from rules.visibility.seat_policy import SideSeats

PLAYER, NEWCOMER = "alice", "carol"
FOGS = ("off", "manual", "sight")


class Secret(NamedTuple):
    """`beyond` is the next cell on the straight line from Hero."""

    name: str
    at: str
    beyond: str


SPY = Secret("Spy", "C4", "B4")
SCOUT = Secret("Quiet Scout", "E2", "E1")
LURKER = Secret("Lurker1", "G4", "H4")

# A system needs no entry if its default piece fills one cell and can move and attack.
SHEETS = {"skirmish": "soldiers:1", "wars": "kind:infantry"}
# What Hero needs besides, in TOML, to use the commands that aim at cells.
HERO = {
    "d20": """attacks = [
        { name = "Sword" },
        { name = "Bow", range = "ranged" },
        { name = "Fireball", range = "ranged", area = "burst 5" },
        { name = "Breath", range = "ranged", area = "cone 15" },
    ]""",
    "5e": """attacks = "Longsword, Shortbow"
        spells = "Fire Bolt, Burning Hands, Thunderwave, Misty Step, Web, Shatter, Sleep"
        slots = [9, 9]""",
    "freeform": """hp = 9
        attacks = [
            { name = "Axe", roll = "+1", damage = "1" },
            { name = "Bomb", damage = "2", area = "burst 5" },
        ]""",
    "skirmish": """ranged = 4
        range = 100
        cr = 4
        tactics = ["covering-fire", "set-spikes"]
        commander = { name = "Tam", charisma = 9, soldier_ranks = 9 }""",
    "stances": 'weapon = "sword"\nweapon_skill = 2',
    "wuxia": "speed = 3\nranged = 2",
}
# Further pieces of the player's, next to Spy, where only some kinds can use those commands.
HELPERS = {
    "wars": ("Base C3 kind:base", "Digger C5 kind:construction", "Shaper D5 kind:geomancer"),
}


def set_up(twins, system_id, fog, grid=None):
    """Lays both tables out, ready to begin. Returns the pieces that only one of them has."""
    system, sheet = system_named(system_id), SHEETS.get(system_id, "")
    twins.start(_scenario(system_id, grid or system.grids[0], fog))
    twins.do(f"gm add Orc B6 side:foes {sheet}")
    for helper in HELPERS.get(system_id, ()):
        twins.do(f"gm add {helper} side:heroes")
    if fog == "manual":
        twins.do("gm fog A1:E6")
    if fog == "sight":
        twins.do("gm wall F1-F7")
        twins.do("gm wall F4-F5 door")
    secrets = [SPY]
    twins.secret.do("gm wall E5-F5 secret-door")
    twins.plain.do("gm wall E5-F5")
    twins.secret.do(f"gm add Spy {SPY.at} side:foes hidden:true {sheet}")
    # Traps: one where Hero will not go, and one under Spy.
    twins.secret.do("gm zone Pit A1 difficult damage:1d6 rounds:9 hidden:true")
    twins.secret.do(f"gm zone Snare {SPY.at} difficult hidden:true")
    ally = f'gm add "{SCOUT.name}" {SCOUT.at} side:heroes hidden:true {sheet}'
    if isinstance(system.seats, SideSeats):
        # A player who runs a side knows of its hidden pieces.
        twins.do(ally)
    else:
        twins.secret.do(ally)
        secrets.append(SCOUT)
    if fog != "off":
        twins.secret.do(f"gm add Lurker1 {LURKER.at} side:foes {sheet}")
        twins.secret.do("gm wall H1-H3")
        twins.secret.do("gm zone Web H5:H6 difficult rounds:1")
        twins.secret.do("gm wall H3-H4 door")
        twins.secret.do("gm terrain G3 elevation:5")
        for kind in list(system.terrain)[-1:]:
            twins.secret.do(f"gm terrain G5 {kind}")
        secrets.append(LURKER)
    return secrets


def begin(twins):
    """Initiative is rolled with the seed's own dice, which the export lists after the end."""
    heard = twins.do("encounter begin")
    for desk in twins.desks:
        while desk.state.waiting:
            desk.do(f'react "{desk.state.waiting[0].default}"')
        if "Hero" not in desk.active:
            desk.do("gm turn Hero")
    return heard


def end(desk):
    heard = desk.do("encounter end")
    if desk.state.phase != "ended":
        # It has asked whether to.
        desk.do(heard.button(heard.reply.rows[0][0].label))
    assert desk.state.phase == "ended"


def close_in(twins):
    """Puts Orc between Hero and the hidden ally, as if flanked, and Spy next to Hero."""
    twins.do("gm place Orc E3")
    twins.secret.do("gm place Spy D4")


def _scenario(system_id, grid, fog):
    sheet = "\n".join(
        '{} = "{}"'.format(*pair.split(":")) for pair in SHEETS.get(system_id, "").split()
    )
    return f"""
        system = "{system_id}"
        options = {{ fog = "{fog}" }}
        map = {{ grid = "{grid}", size = "8x6" }}
        [[pieces]]
        name = "Hero"
        side = "heroes"
        at = "E4"
        owner = "{PLAYER}"
        initiative = 99
        {sheet}
        {HERO.get(system_id, "")}
    """
