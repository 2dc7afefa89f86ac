"""Settings that make a property test quick, and the same on every run."""

from hypothesis import settings

quick = settings(derandomize=True, database=None, max_examples=200, deadline=None)
