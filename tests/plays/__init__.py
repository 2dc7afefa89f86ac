"""Whole fights as scripts, each named after the bundled scenario that it plays.

A script runs from `encounter begin`, a command a line, as typed at the terminal. `!dice 12 7` gives
exactly the next command's dice, `= words` is something that the channel must have been told by the
last command, and `#` starts a comment.
"""

from pathlib import Path

SCRIPTS = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.txt"))}


def read_script(name):
    return parse_script(SCRIPTS[name])


def parse_script(path):
    """Each command, with its dice and the words expected of it."""
    steps, faces = [], []
    for line in map(str.strip, path.read_text(encoding="utf-8").splitlines()):
        if line.startswith("!dice"):
            faces = [int(face) for face in line.split()[1:]]
        elif line.startswith("="):
            steps[-1][2].append(line[1:].strip())
        elif line and not line.startswith("#"):
            steps.append((line, faces, []))
            faces = []
    return steps
