"""Large or third-party test files, in the folder that GRIDMARSHAL_SHARED names."""

import os
from pathlib import Path

import pytest


def shared_file(name):
    """Skips the test if there is no such folder."""
    folder = os.environ.get("GRIDMARSHAL_SHARED")
    if not folder:
        pytest.skip(f"GRIDMARSHAL_SHARED is not set, so the check that needs {name} was not run")
    return Path(folder) / name
