"""The round engine, and the table that runs it."""

from . import events

__all__ = ["events"]
