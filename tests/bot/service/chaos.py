"""Seeded commands for any system: sensible ones from panels, and wild ones from autocomplete."""

from bot.importers.scenarios import bundled_scenarios
from bot.scheduling.waits import waits
from rules.actions.dispatch import legal_suggestions
from rules.commands.command import Call
from rules.commands.lexer import quote
from rules.commands.parameters import Upload
from rules.systems import SYSTEM_IDS

SCENARIOS = {
    system: [name for name, found in bundled_scenarios().items() if found.system == system]
    for system in SYSTEM_IDS
}
# These end the game, take files, or are slow by nature; other tests have them.
LEFT_OUT = ("encounter", "forget-me", "gm map", "gm roster", "gm save", "gm cogm", "token")
ODD_VALUES = (
    "0",
    "1",
    "2",
    "5",
    "-1",
    "99",
    "B2",
    "C3:D4",
    "B2-E2",
    "10n5e",
    "none",
    "@all",
    "é",
    "1d6",
)


def sensible(desk, rng):
    """A seat that the game is waiting for, with a command that it would offer them."""
    encounter = desk.service.context(desk.request("gm", "")).encounter
    awaited = waits(encounter)
    if not awaited:
        return None
    wait = rng.choice(awaited)
    seat = wait.seat or "gm"
    if wait.question:
        return (
            seat,
            f"react {quote(rng.choice(wait.question.options))} piece:{quote(wait.pieces[0])}",
        )
    sender = encounter.seat(seat)
    known = [name for name in wait.pieces if name in encounter.parse_context(sender).known.pieces]
    if not known:
        return seat, "end"
    offers = legal_suggestions(encounter.system, encounter.known(sender), sender, rng.choice(known))
    first = [offer.command for offer, _ in zip(offers, range(rng.randint(0, 4)), strict=False)]
    keep_going = encounter.system.id == "wars" and rng.random() < 0.8
    return seat, first[-1] if first else "status" if keep_going else "end"


def wild(desk, rng, seat):
    """Any command, with options taken from its suggestions or from thin air."""
    commands = desk.service.context(desk.request(seat, "")).registry.commands
    usable = [
        p
        for p, c in commands.items()
        if not p.startswith(LEFT_OUT) and (seat == "gm" or not c.gm_only)
    ]
    path, options = rng.choice(usable), {}
    for parameter in commands[path].parameters():
        if isinstance(parameter.type, Upload):
            continue
        if parameter.required or rng.random() < 0.25:
            request = desk.request(seat, Call(path=path, options=options))
            found = [value for value, _ in desk.service.suggest(request, parameter.name)]
            options[parameter.name] = rng.choice(
                found if found and rng.random() < 0.9 else ODD_VALUES
            )
    return str(Call(path=path, options=options))
