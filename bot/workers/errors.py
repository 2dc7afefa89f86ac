"""The ways in which a job ends without a result."""

import traceback

from rules.refusals import Refusal


class Busy(Refusal):
    """The job never started, because too much was waiting."""

    def __init__(self) -> None:
        super().__init__("The bot is too busy just now, so nothing happened. Try again shortly.")


class Stopped(Exception):
    """The job's worker did not finish it. Unless this is a `ResultLost`, nothing was written."""


class Overrun(Stopped):
    """The job passed a limit. The argument names it, like "3 s of computing"."""


class Preempted(Stopped):
    """The job was slow, and was stopped to let others run."""


class WorkerDied(Stopped):
    """The worker crashed, or was killed from outside."""


class ResultLost(Stopped):
    """The job failed after it had written to the database."""


class OutcomeUnknown(Stopped):
    """The worker is gone, and the database could not be asked whether the job had written."""


class JobFailed(Exception):
    """The job raised an error. The argument is its `summary`."""


class DatabaseFailed(JobFailed):
    """The job could not use the database."""


def summary(error: BaseException) -> str:
    """An error's type and place in the code, but not its text, which may name a hidden piece."""
    if isinstance(error, JobFailed | Stopped):
        return f"{type(error).__name__} {error}"
    return f"{type(error).__name__}\n{''.join(traceback.format_tb(error.__traceback__))}"
