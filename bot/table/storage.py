"""What people are told about a server's quota."""

from rules.caching import MEGABYTE
from rules.refusals import Illegal

# Fights that are already running may take the server this far past its quota.
MARGIN_PERCENT = 10
WAYS_TO_FREE_ROOM = (
    "To free room, use `/encounter forget` in a finished channel, `/encounter forget earlier:true` "
    "in one still in use, `/gm save remove:true` or `/character remove:true`."
)


def margin_bytes(quota: int) -> int:
    return quota * MARGIN_PERCENT // 100


def storage_report(used: int, quota: int) -> str:
    report = f"This server stores {_megabytes(used)} of its {_megabytes(quota)}."
    if used < quota:
        return report
    left = _megabytes(max(0, quota + margin_bytes(quota) - used))
    return f"{report} Running fights can store {left} more. {WAYS_TO_FREE_ROOM}"


def no_room(quota: int) -> Illegal:
    return Illegal(
        f"This server's {_megabytes(quota)} of storage has no room for that. Running fights can go "
        f"on for {_megabytes(margin_bytes(quota))} past it. {WAYS_TO_FREE_ROOM}"
    )


def no_margin(quota: int) -> Illegal:
    return Illegal(
        f"This server has used its {_megabytes(quota)} of storage and the "
        f"{_megabytes(margin_bytes(quota))} more for running fights. Nothing is lost, and play "
        f"goes on once there is room. {WAYS_TO_FREE_ROOM}"
    )


def _megabytes(size: int) -> str:
    return f"{size / MEGABYTE:,.1f}".removesuffix(".0") + " MB"
