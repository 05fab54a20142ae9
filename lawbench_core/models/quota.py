"""Today's calls on the host's key, counted on disk so that a restart does not reset them."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from lawbench_core import settings
from lawbench_core.data.atomic import write_atomically
from lawbench_core.errors import Withheld

VERSION = 1


def today() -> str:
    return datetime.now(UTC).date().isoformat()


@dataclass(frozen=True)
class Allowance:
    """A visitor's share of one day. `visitor` is the browser's token, `address` its network address."""

    visitor: str
    address: str = ""
    day: str = field(default_factory=lambda: today())

    def left(self) -> int:
        counts = _read(self.day)
        return max(0, min(cap - counts[name] for name, cap in self._caps().values()))

    def spend(self) -> None:
        with _changing(self.day) as counts:
            for whose, (name, cap) in self._caps().items():
                if counts[name] >= cap:
                    raise Withheld(f"models.cap.{whose}", cap=cap)
                counts[name] += 1

    def refund(self) -> None:
        if self.day == today():
            with _changing(self.day) as counts:
                counts.subtract(name for name, _ in self._caps().values())

    def _caps(self) -> dict[str, tuple[str, int]]:
        caps = {
            "visitor": (self._name("visitor", self.visitor or self.address), settings.visitor_cap()),
            "day": ("all", settings.daily_cap()),
        }
        if self.address:
            # Tokens cost nothing to make, but a whole class may share one address.
            cap = max(settings.visitor_cap(), settings.daily_cap() // 2)
            caps["address"] = (self._name("address", self.address), cap)
        return caps

    def _name(self, kind: str, value: str) -> str:
        return hashlib.sha256(ascii((self.day, kind, value)).encode("ascii")).hexdigest()[:20]


def _path() -> Path:
    # A Space loses its own disk on every restart.
    return (settings.snapshot_folder() or settings.home()) / "model_calls.json"


def _read(day: str) -> Counter[str]:
    """Where the count cannot be kept, the host's key is not used."""
    try:
        stored = json.loads(_path().read_bytes())
        if stored["version"] > VERSION:
            raise Withheld("models.cap.newer")
        return Counter({k: int(n) for k, n in stored["counts"].items()} if stored["day"] == day else {})
    except FileNotFoundError:
        return Counter()
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        raise Withheld("models.cap.uncounted") from None


@contextmanager
def _changing(day: str) -> Iterator[Counter[str]]:
    from filelock import FileLock

    try:
        settings.home().mkdir(parents=True, exist_ok=True)
        with FileLock(settings.home() / "model_calls.lock", timeout=20, poll_interval=0.005):
            counts = _read(day)
            yield counts
            stored = {"version": VERSION, "day": day, "counts": +counts}
            write_atomically(_path(), json.dumps(stored).encode("ascii"))
    except OSError:
        raise Withheld("models.cap.uncounted") from None
