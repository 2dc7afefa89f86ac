"""Someone tapping the panel at a `Desk`, with every screen checked against Discord's limits."""

from dataclasses import replace

from bot.table.buttons import fits_in_id
from bot.table.messages import Click
from tests.bot.desk import Desk


class DiscordDesk(Desk):
    """Its commands come from Discord, where a turn can end by itself."""

    def request(self, seat, what, **more):
        request = super().request(seat, what, **more)
        # Only at the terminal are a scenario's owners seated without joining.
        return replace(request, seated=str(what).startswith("encounter start"))


def choices(reply):
    """Each label on the screen, in a button or a menu, with its id."""
    found = {}
    for button in (button for row in reply.rows for button in row):
        pairs = zip(button.choices, button.values, strict=True) if button.choices else ()
        for label, id_ in pairs or [(button.label, button.id)]:
            found.setdefault(label, id_)
    return found


def check_limits(reply):
    buttons = [button for row in reply.rows for button in row]
    assert len(reply.rows) <= 5
    assert all(0 < len(row) <= (1 if row[0].choices else 5) for row in reply.rows)
    assert len({button.id for button in buttons}) == len(buttons)
    for button in buttons:
        assert len(set(button.values)) == len(button.choices) <= 25
        assert all(map(fits_in_id, (button.id, *button.values))), button


def fight(*pieces, system="d20", board='size = "12x10"'):
    """A scenario. Each piece is its name, its cell and more of its keys, in the order of play."""
    text = f'system = "{system}"\n[map]\n{board}\n'
    for number, (name, at, *more) in enumerate(pieces):
        keys = [f'name = "{name}"', f'at = "{at}"' * bool(at), f"initiative = {50 - number}", *more]
        text += "[[pieces]]\n" + "\n".join(keys) + "\n"
    return text


ALICE, BOB = 'owner = "alice"', 'owner = "bob"'


class Phone:
    def __init__(self, desk, seat):
        self.desk, self.seat, self.heard = desk, seat, None

    def open(self, piece=None):
        return self._send(f'panel "{piece}"' if piece else "panel")

    def tap(self, *labels, faces=()):
        for label in labels:
            assert label in self.labels, (label, self.text, self.labels)
            self._send(Click(choices(self.heard.reply)[label]), *faces)
        return self

    def find(self, label):
        """Taps it, turning the pages of a menu until it shows."""
        for turn in ("Previous page", "Next page"):
            while label not in self.labels and turn in self.labels:
                self.tap(turn)
        return self.tap(label)

    def write(self, text):
        return self._send(Click(self.heard.reply.form.id, text))

    def _send(self, what, *faces):
        self.heard = self.desk.do(what, *faces, seat=self.seat)
        check_limits(self.heard.reply)
        return self

    @property
    def labels(self):
        return list(choices(self.heard.reply))

    @property
    def text(self):
        return self.heard.private
