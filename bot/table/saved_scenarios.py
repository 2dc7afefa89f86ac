"""Scenarios that a GM keeps on a server, with the people who play in them."""

from bot.importers.saves import StartingPoint, read_save
from bot.store.library import Library, Shelf
from bot.table.encounter import Encounter
from bot.table.messages import Request
from rules.model import Frozen


class Player(Frozen):
    name: str
    pieces: list[str]


def saved_scenarios(request: Request) -> Shelf:
    return Shelf(request.guild, request.user, "scenario")


def players_in(encounter: Encounter, pieces: set[str]) -> dict[str, bytes]:
    """Who plays which of these pieces, by seat, as the library stores it."""
    owned: dict[str, list[str]] = {}
    for piece in encounter.state.pieces.values():
        if piece.owner and piece.name in pieces:
            owned.setdefault(piece.owner, []).append(piece.name)
    return {
        seat: Player(name=encounter.seat(seat).name, pieces=names).model_dump_json().encode()
        for seat, names in owned.items()
    }


def open_saved(library: Library, request: Request, name: str, saved: bytes) -> StartingPoint:
    start, people = read_save(saved, seated=request.seated, uploaded=False), {}
    for seat, stored in library.players_of(saved_scenarios(request), name).items():
        player = Player.model_validate_json(stored)
        people[seat] = player.name
        for piece in filter(None, map(start.state.pieces.get, player.pieces)):
            piece.owner, piece.claimable = seat, False
    return start._replace(people=people)
