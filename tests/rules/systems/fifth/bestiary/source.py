"""Reads the source's Markdown. It shares no code with the parser that it is there to check."""

import re
from dataclasses import dataclass
from functools import cache

from tests.bot.shared import shared_file

SIZES = "Tiny|Small|Medium|Large|Huge|Gargantuan"
SECTIONS = "Traits|Actions|Bonus Actions|Reactions|Legendary Actions"
# Slips made when the source was turned into Markdown.
MARKDOWN_SLIPS = {
    "Will-o'-Wisp": ("STR -5 -5 DEX DEX", "STR 1 -5 -5 DEX"),
    "Young White Dragon": ("INT 6 -2 2", "INT 6 -2 -2"),
}


def read(name):
    return shared_file(f"rules/sources/srd-5.2.1/{name}.md").read_text(encoding="utf-8")


def plain(text):
    text = re.sub(r"<[^>]+>|&emsp;", " ", text)
    text = text.translate(str.maketrans("’−–", "'--", "*_\u00ad"))
    return " ".join(text.split())


@dataclass
class Printed:
    """One stat block as the source prints it."""

    name: str
    kind: str
    body: str

    def line(self, label):
        found = re.search(rf"\*\*{label}:?\*\* ([^*\n]*)", self.body)
        return plain(found[1]) if found else ""

    @property
    def scores(self):
        """Each ability's score and saving throw."""
        table = plain(re.search(r"<tbody>.*?</tbody>", self.body, re.S)[0])
        table = table.replace(*MARKDOWN_SLIPS.get(self.name, ("", "")))
        rows = re.findall(r"([A-Za-z]{3}) (\d+) [-+]?\d+ ([-+]?\d+)", table)
        assert len(rows) == 6, table
        return {ability.lower(): (int(score), int(save)) for ability, score, save in rows}

    @property
    def entries(self):
        """The section, heading and text of each trait and action."""
        found = []
        for section, text in re.findall(
            rf"^#+ ({SECTIONS})\n(.*?)(?=^#|\Z)", self.body, re.S | re.M
        ):
            for heading, prose in re.findall(
                r"^\*\*_(.+?)\._\*\*(.*?)(?=^\*\*_|\Z)", text, re.S | re.M
            ):
                # The Markdown has lost the heading "Bonus Actions" above the medusa's gaze.
                gaze = self.name == "Medusa" and heading.startswith("Petrifying")
                found.append(("Bonus Actions" if gaze else section, plain(heading), plain(prose)))
        return found


def _blocks(text, kind):
    heads = list(re.finditer(rf"^#+ (.+)\n\n_((?:{kind}).*)_\n", text, re.M))
    ends = [head.start() for head in heads[1:]] + [len(text)]
    return [
        Printed(plain(h[1]), h[2], text[h.end() : end]) for h, end in zip(heads, ends, strict=True)
    ]


@cache
def printed_monsters():
    return _blocks(f"{read('monsters-A-Z')}\n{read('animals')}", SIZES)


@cache
def printed_spells():
    return _blocks(read("spells"), r"Level \d|\w+ Cantrip")


def printed_weapons():
    """Each weapon's name, damage, properties and mastery."""
    table = read("equipment").partition("Simple Melee Weapons")[2].partition("</table>")[0]
    rows = [re.findall(r"<td>(.*?)</td>", row) for row in table.split("<tr>")]
    return [[plain(cell) for cell in row[:4]] for row in rows if row]
