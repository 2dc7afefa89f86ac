"""Skirmish's part of the autoplay benchmark: room for whole armies, and a brawler with a front."""

from rules.geometry.cells import cell_name
from rules.systems.skirmish.autoplay.marches import Marches
from rules.systems.skirmish.shapes import COMPASS_WORDS
from rules.tactics.autoplay.candidates import Choice

ARMIES_BOARD = {"size": "20x12", "walls": ["I1-I3", "M11-M13"]}
# Each is the other's place with the board turned about.
PLACES = {
    "west": {"Fighter": "E4", "Skirmisher": "E7", "Archer": "B6", "Fourth": "B10"},
    "east": {"Fighter": "O8", "Skirmisher": "O5", "Archer": "S6", "Fourth": "R2"},
}


def drawn_up(piece):
    side, name = piece["side"], piece["name"].split()[0]
    # The lowest initiative goes first in skirmish.
    first = {"initiative": 30 - piece["initiative"]}
    return piece | first | {"at": PLACES[side][name], "facing": "e" if side == "west" else "w"}


def brawl(tactician):
    """Attacks the nearest foe if it can. If not, it turns or takes the shortest way to that foe."""
    army, call = tactician.piece, tactician.call
    if not tactician.foes or army.conduct.aims or not army.conduct.actions or army.has("routing"):
        return
    exchange = tactician.plans.exchange
    here, foe = exchange.here, exchange.foes[tactician.foes[0].name].pose
    for other in (each.pose for each in exchange.foes.values()):
        if here.touch(exchange.masks, other)[0] or (other is foe and army.ranged is not None):
            yield Choice(army.name, call("attack", target=other.army.name), "attack")
    marches, way = Marches(exchange, here, 1), here.way_to(foe)
    turn = Choice(army.name, call("skirmish turn", facing=COMPASS_WORDS[way]), "turn")
    if way != army.facing and (here.gap(foe) <= 2 or army.ranged is not None):
        yield turn
    for level in marches.distances([foe], army.pace // 5)[:-1]:
        if poses := list(marches.poses(level & marches.within[1])):
            widest = max(poses, key=lambda pose: pose.touch(exchange.masks, foe)[0])
            yield Choice(army.name, call("move", to=cell_name(widest.corner)), "move")
            break
    if way != army.facing:
        yield turn
