"""No screen of the panel tells a table with secrets from one without."""

import pytest

from rules.systems import SYSTEM_IDS
from tests.bot.panel.phone import Phone
from tests.secrets.arena import LURKER, PLAYER, SPY, begin, set_up
from tests.secrets.twins import difference, received


@pytest.mark.parametrize("fog", ["off", "sight"])
@pytest.mark.parametrize("system", SYSTEM_IDS)
def test_the_panels_screens_show_no_secret(twins, system, fog):
    set_up(twins, system, fog)
    begin(twins)
    phones = [Phone(desk, PLAYER, long_ids=True) for desk in twins.desks]

    def compare(*labels):
        for phone in phones:
            phone.find(labels[0]) if labels else phone.open("Hero")
        assert not difference(*(received(phone.desk, phone.heard) for phone in phones)), labels
        if labels[1:]:
            compare(*labels[1:])

    compare()
    for label in [label for label in phones[0].labels if label.endswith("…")]:
        compare()
        compare(label)
        if "Column C" not in phones[0].labels:
            continue
        for secret in (SPY, LURKER):
            compare()
            compare(label, f"Column {secret.at[0]}", secret.at)
