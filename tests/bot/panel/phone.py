"""Someone tapping the panel at a `Desk`, with every screen checked against Discord's limits."""

import re
from dataclasses import replace

from bot.commands.registry import registry_for
from bot.table.buttons import fits_in_id
from bot.table.messages import MENU, Click
from rules.commands.parameters import Flag
from tests.bot.desk import Desk


class DiscordDesk(Desk):
    """Its commands come from Discord, where a turn can end by itself."""

    def request(self, seat, what, **more):
        request = super().request(seat, what, **more)
        # Only at the terminal are a scenario's owners seated without joining.
        return replace(request, seated=str(what).startswith("encounter start"))


def choices(reply, menu=None):
    """Each label on the screen, in a button or a menu, with its id."""
    found = {}
    for button in (button for row in reply.rows for button in row):
        if menu and button.id != MENU + menu:
            continue
        pairs = zip(button.choices, button.values, strict=True) if button.choices else ()
        for label, id_ in pairs or [(button.label, button.id)]:
            found.setdefault(label, id_)
    return found


def check_limits(reply, long_ids):
    buttons = [button for row in reply.rows for button in row]
    assert len(reply.rows) <= 5
    assert all(0 < len(row) <= (1 if row[0].choices else 5) for row in reply.rows)
    assert len({button.id for button in buttons}) == len(buttons)
    for button in buttons:
        assert len(set(button.values)) == len(button.choices) <= 25
        assert long_ids or all(map(fits_in_id, (button.id, *button.values))), button


def fight(*pieces, system="d20", board='size = "12x10"'):
    """A scenario. Each piece is its name, its cell and more of its keys, in the order of play."""
    text = f'system = "{system}"\n[map]\n{board}\n'
    for number, (name, at, *more) in enumerate(pieces):
        keys = [f'name = "{name}"', f'at = "{at}"' * bool(at), f"initiative = {50 - number}", *more]
        text += "[[pieces]]\n" + "\n".join(keys) + "\n"
    return text


ALICE, BOB = 'owner = "alice"', 'owner = "bob"'


class Phone:
    """`long_ids` allows those that only the Discord process can shorten, as for many options."""

    def __init__(self, desk, seat, *, long_ids=False):
        self.long_ids = long_ids
        self.desk, self.seat, self.heard = desk, seat, None

    def open(self, piece=None):
        return self._send(f'panel "{piece}"' if piece else "panel")

    def tap(self, *labels, faces=()):
        for label in labels:
            assert label in self.labels, (label, self.text, self.labels)
            self._send(Click(choices(self.heard.reply)[label]), *faces)
        return self

    def turn_to(self, label, menu):
        """Turns the menu's pages until the label shows. False if it never does."""
        for way in ("Previous page", "Next page"):
            while label not in self.labels and (turn := choices(self.heard.reply, menu).get(way)):
                self._send(Click(turn))
        return label in self.labels

    def find(self, label, menu="more"):
        self.turn_to(label, menu)
        return self.tap(label)

    def write(self, text):
        return self._send(Click(self.heard.reply.form.id, text))

    def _send(self, what, *faces):
        self.heard = self.desk.do(what, *faces, seat=self.seat)
        check_limits(self.heard.reply, self.long_ids)
        return self

    @property
    def labels(self):
        return list(choices(self.heard.reply))

    @property
    def text(self):
        return self.heard.private

    def set(self, value):
        """Answers the chooser, from its lists if they have the value."""
        if self.heard.reply.form:
            return self.write(value)
        cell = re.fullmatch(r"([A-Z]+)\d+", value)
        if value not in self.labels and cell and any(c.startswith("Column") for c in self.labels):
            return self.find(f"Column {cell[1]}", "columns").find(value, "rows")
        if self.turn_to(value, "values"):
            return self.tap(value)
        return self.tap("Type it…").write(value)

    def draft(self, call):
        """From the first screen, taps a command in, as far as its confirmation."""
        registry = registry_for(self.desk.state.system)
        self.find(label_of(call.path, registry.prefix))
        for parameter in registry.find(call.path).parameters():
            value, name = call.options.get(parameter.name), parameter.name
            if value is None or (name == "piece" and not parameter.required):
                continue
            if not parameter.required and not self.heard.reply.form:
                self.tap(name)
            if not isinstance(parameter.type, Flag):
                self.set(value)
        return self


def label_of(path, system):
    return path.removeprefix(f"{system} ").replace("-", " ").capitalize() + "…"
