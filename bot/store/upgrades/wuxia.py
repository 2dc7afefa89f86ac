"""Format 1 read a terrain difficulty of 0 as none given."""

from typing import Any

# As format 1 had them, whatever the rules say later.
USUAL_DIFFICULTY = {"clear": None, "difficult": 15, "water": 20, "wall": 30}


def board(saved: dict[str, Any]) -> dict[str, Any]:
    """Terrain that was painted with a 0 keeps the usual difficulty that it was played with."""
    patches = [
        {**patch, "difficulty": USUAL_DIFFICULTY[patch["kind"]]}
        if patch.get("difficulty") == 0 and patch.get("kind") in USUAL_DIFFICULTY
        else patch
        for patch in saved.get("patches", ())
    ]
    return {**saved, "patches": patches}
