"""Format 1's d20 move under way, as a `Walk`."""

from typing import Any

Json = dict[str, Any]


def walk(frame: Json, mover: Json) -> Json:
    """Format 1 kept the cost of the last place walked and the height of the last free one."""
    cells, (last_free, height) = frame["walked"], frame["last_room"]
    walked = [
        {
            "to": cell,
            "altitude": height if count <= last_free else mover["altitude"],
            "spent": frame["spent"] * (count - 1) / max(1, len(cells) - 1),
        }
        for count, cell in enumerate(cells, 1)
    ]
    steps = [dict(step) for step in frame["steps"]]
    for step in steps:
        step["provokes"] = step.pop("opens_to")
    return {
        "type": "walk",
        "piece": frame["piece"],
        "steps": steps,
        "walked": walked,
        "pace": frame["pace"],
        "paused": frame["interrupted"],
    }
