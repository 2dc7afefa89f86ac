"""Format 1's skirmish move under way, as a `March`."""

from typing import Any

Json = dict[str, Any]


def walk(frame: Json, mover: Json) -> Json:
    """Format 1 kept each step as an offset, so places are counted from where the army is now."""
    strides, taken = frame["strides"], frame["taken"]
    x, y = mover["at"]
    x -= sum(stride["step"][0] for stride in strides[:taken])
    y -= sum(stride["step"][1] for stride in strides[:taken])
    places = [{"to": [x, y], "spent": 0}]
    for stride in strides:
        x, y = x + stride["step"][0], y + stride["step"][1]
        places.append({"to": [x, y], "spent": stride["spent"]})
    return {
        "type": "walk",
        "piece": frame["piece"],
        "walked": places[: taken + 1],
        "steps": places[taken + 1 :],
        "pace": frame["verb"],
        "provoked": frame["provoked"],
        "seen_from": taken if mover["hidden"] or mover["fogged"] else 0,
        "charges": [
            [name, len(strides) - number]
            for number, stride in enumerate(strides, 1)
            for name in stride["charges"]
        ],
        "passed": frame["passed"],
        "trodden": frame["trodden"],
    }
