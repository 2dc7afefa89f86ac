"""Laying out a system's `/help` topics."""

from collections.abc import Mapping


def index(entries: Mapping[str, str]) -> str:
    """One topic that lists them all."""
    return "\n".join(f"`{name}`: {text}" for name, text in entries.items())


def one_each(entries: Mapping[str, str]) -> dict[str, str]:
    """A topic for each, which starts with its name."""
    return {
        name: f"{name.replace('-', ' ').capitalize()}: {text}" for name, text in entries.items()
    }


def costs(entries: Mapping[str, str]) -> dict[str, str]:
    """For each command, the line that goes above its own explanation."""
    return {name: f"Cost: {text}" for name, text in entries.items()}
