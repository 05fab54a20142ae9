"""The server's time. No time that a browser reports is ever used."""

from datetime import UTC, datetime


def now() -> datetime:
    return datetime.now(UTC)
