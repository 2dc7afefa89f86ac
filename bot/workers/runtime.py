"""The code inside a worker process: starting up, running one job, and ending with the bot."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from types import FrameType
from typing import Any, ClassVar

import psutil
from sqlalchemy.exc import OperationalError

from bot.service.pipeline import GameService
from bot.store.receipts import Receipt
from bot.store.store import Store
from bot.workers.errors import DatabaseFailed, JobFailed, Overrun, Preempted, ResultLost, summary
from rules.caching import MEGABYTE

if sys.platform == "linux":
    import fcntl
    import resource

Job = Callable[[GameService], Any]
# An exception at an arbitrary line could leave a connection or an import half done. So a job is
# not interrupted in these packages, nor in anything that they call.
UNSAFE_CALLERS = ("sqlalchemy", "psycopg", "importlib")
# In these it could leave a lock or a transaction held, but what they call is safe.
UNSAFE_MODULES = ("bot.store", "rules.caching", "contextlib", "threading")


class Interrupt(BaseException):
    """Not an `Exception`, so that no handler in the job can swallow it."""


class Current:
    """This process's service, and the receipt of the job that is running, if one is."""

    service: ClassVar[GameService]
    receipt: ClassVar[Receipt | None] = None


def start(url: str, quota_mb: int, most_memory_mb: int) -> int:
    """Returns the process's id."""
    _end_with_parent()
    Current.service = GameService(Store(url), quota_mb=quota_mb)
    if sys.platform != "win32":
        signal.signal(signal.SIGUSR1, _interrupt)
    if sys.platform == "linux":
        # The bot checks memory only now and then. The kernel stops a sudden leap between checks.
        ceiling = psutil.Process().memory_info().data + most_memory_mb * MEGABYTE
        resource.setrlimit(resource.RLIMIT_DATA, (ceiling, ceiling))
    return os.getpid()


def run(job: Job, receipt: Receipt) -> Any:
    """Errors leave as summaries, so that no secret in their text can reach a log."""
    receipts = Current.service.store.receipts
    try:
        with receipts.issuing(receipt):
            try:
                Current.receipt = receipt
                return job(Current.service)
            finally:
                Current.receipt = None
    except Interrupt:
        raise Preempted from None
    except Exception as error:
        if receipt.issued and receipts.is_stored(receipt):
            raise ResultLost(summary(error)) from None
        raise job_error(error) from None


def job_error(error: Exception) -> Exception:
    if isinstance(error, MemoryError):
        return Overrun("the memory that it may use")
    return (DatabaseFailed if isinstance(error, OperationalError) else JobFailed)(summary(error))


def _interrupt(_signal: int, frame: FrameType | None) -> None:
    """Abandons the job if that is safe here. The bot asks again until it is."""
    if frame is None or Current.receipt is None or Current.receipt.issued:
        return
    modules = []
    while frame:
        modules.append(frame.f_globals.get("__name__", ""))
        frame = frame.f_back
    if modules[0].startswith(UNSAFE_MODULES) or any(m.startswith(UNSAFE_CALLERS) for m in modules):
        return
    Current.receipt = None
    raise Interrupt


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    if sys.platform == "linux":
        # That thread cannot run during a long call into C. So also have the kernel send SIGIO,
        # which ends the process, when the parent's end of this pipe closes.
        fcntl.fcntl(parent.sentinel, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(parent.sentinel, fcntl.F_SETFL, os.O_ASYNC)
