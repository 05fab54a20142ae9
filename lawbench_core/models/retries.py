"""Which failed calls are made again, and after how long. Runs, the judge and Generate all ask here."""

from lawbench_core.models.failures import TRANSIENT, ModelError

ATTEMPTS = 3
THROTTLED_ATTEMPTS = 12  # a call that is turned away costs nothing, and most limits lift within a minute
FIRST_WAIT = 0.5  # seconds; doubles with each failure
_LONGEST_BACKOFF = 60.0


def backoff(failures: int, first_wait: float | None = None) -> float:
    return min(_LONGEST_BACKOFF, (FIRST_WAIT if first_wait is None else first_wait) * 2.0 ** (failures - 1))


def is_throttle(error: ModelError) -> bool:
    """The endpoint asks for fewer calls, so all calls to it should wait."""
    return error.kind == "rate_limit" or (bool(error.retry_after) and error.kind in TRANSIENT)


class Retries:
    """The failures of one call. Callers differ in `longest_wait`: the seconds that they can sit out."""

    def __init__(
        self, longest_wait: float, attempts: int = ATTEMPTS, first_wait: float | None = None
    ) -> None:
        self.failures = self._throttles = 0
        self._longest_wait, self._attempts, self._first_wait = longest_wait, attempts, first_wait

    def count_failure(self) -> bool:
        """Whether an attempt is left."""
        self.failures += 1
        return self.failures < self._attempts

    def wait_after(self, error: ModelError) -> float | None:
        """The seconds until the next attempt, or None to give up."""
        if is_throttle(error):
            self._throttles += 1
            again, count = self._throttles < THROTTLED_ATTEMPTS, self._throttles
        else:
            again, count = self.count_failure() and error.kind in TRANSIENT, self.failures
        wait = max(error.retry_after or 0.0, backoff(count, self._first_wait))
        return wait if again and wait <= self._longest_wait else None
