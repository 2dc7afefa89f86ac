"""Whatever can be typed on a turn can be tapped, in every system."""

import pytest

from bot.commands.panel.home import NOT_LISTED
from bot.commands.panel.screen import names_actor
from bot.commands.registry import registry_for
from bot.importers.scenarios import bundled_scenarios
from rules.actions.dispatch import actions_of
from rules.commands.command import Call
from rules.commands.parameters import Flag, Number
from rules.engine.action import Action
from rules.systems import SYSTEM_IDS, system_named
from tests.bot.panel.phone import Phone, label_of
from tests.plays import read_script

NAVIGATION = ("Type it…", "Back", "Leave it out", "Retreat", "Next page", "Previous page")


def turn_actions(system):
    commands = actions_of(system_named(system)).commands.values()
    playable = (c for c in commands if issubclass(c, Action) and not c.gm_only)
    return [c for c in playable if c.when != "setup" and c.path not in NOT_LISTED]


def pick_any(phone, parameter):
    """Gives the option that is being asked for its first value, and returns that."""
    if phone.heard.reply.form or all(label in NAVIGATION for label in phone.labels):
        value = str(parameter.type.low) if isinstance(parameter.type, Number) else "1"
    else:
        value = next(label for label in phone.labels if label not in NAVIGATION)
        value = f"{value.split()[1]}1" if value.startswith("Column ") else value
    phone.set(value)
    return value


@pytest.mark.parametrize("system", SYSTEM_IDS)
def test_each_action_and_each_of_its_options_can_be_tapped_in(desk, system):
    """The rules then answer just as they answer the typed command."""
    desk.start(next(name for name, s in bundled_scenarios().items() if s.system == system))
    while desk.state.waiting:
        desk.do(f"react {desk.state.waiting[0].default}")
    gm, start = Phone(desk, "gm", long_ids=True), desk.record.head
    piece = desk.active[0]
    for command in turn_actions(system):
        gm.open(piece).find(label_of(command.path, system))
        options = {}
        for parameter in command.parameters():
            if parameter.name == "piece" and not parameter.required:
                options["piece"] = piece
                continue
            if not parameter.required and not gm.heard.reply.form:
                gm.tap(parameter.name)
            is_flag = isinstance(parameter.type, Flag)
            options[parameter.name] = "true" if is_flag else pick_any(gm, parameter)
        call = Call(path=command.path, options=options)
        if "Confirm" not in gm.labels:
            assert desk.refused(call) in gm.text, call
            continue
        head = desk.record.head
        gm.tap("Confirm")
        given = desk.service.store.encounters.entries(desk.record.id, head)
        assert call in [
            registry_for(system).read(e.command) for e in given if e.command.startswith(call.path)
        ]
        desk.send(f"gm rewind {start}")


@pytest.mark.parametrize(
    "scenario",
    ["taproom", "toll-house", "willow-bridge", "old-road", "pike-and-horse", "river-crossing"],
)
def test_a_scripted_fight_goes_the_same_way_when_it_is_tapped(desk, scenario):
    desk.start(scenario, begin=False)
    registry, tapped = registry_for(desk.state.system), 0
    actions = {command.path for command in turn_actions(desk.state.system)}
    told = ""
    for line, faces, expected in list(read_script(scenario))[:30]:
        seat, text = line[1:].split(" ", 1) if line.startswith("@") else ("gm", line)
        call = None if ";" in text else registry.read(text)
        piece = call and call.path in actions and actor_of(desk, seat, call)
        if piece:
            phone = Phone(desk, seat, long_ids=True).open(piece).draft(call)
            heard, tapped = phone.tap("Confirm", faces=faces).heard, tapped + 1
        else:
            heard = desk.do(line, *faces)
        # A turn that ends by itself is told of one command sooner.
        told = (told if text == "end" else "") + " ".join(heard.channel.split())
        assert all(
            words in told or words in told.replace(" against ", " ") for words in expected
        ), line
    assert tapped > 5


def actor_of(desk, seat, call):
    """The active piece that the typed command is for, if that is plain."""
    parsing = desk.service.context(desk.request(seat, "")).parse_context
    named = parsing.ready()
    if "piece" in call.options and names_actor(registry_for(desk.state.system), call):
        named = [parsing.piece(call.options["piece"])]
    playable = len(named) == 1 and named[0] in desk.active and not desk.state.waiting
    return named[0] if playable else None
