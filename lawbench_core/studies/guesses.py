"""Limit wrong guesses at passwords and codes, across all servers.

Only wrong guesses count, and they count against the secret that was guessed at. So 200 students behind one
address never add up, and one who mistypes a code stops nobody else.
"""

import hashlib
import hmac
from datetime import timedelta

from lawbench_core.errors import Withheld
from lawbench_core.store import server_values

WINDOW = timedelta(minutes=1)
PER_CLIENT = 10
PER_SECRET = 100  # from all clients together, since an attacker can have many addresses


class TooManyGuesses(Withheld):
    """The guess was not looked at."""

    http_status = 429


def check(guess: str, secret: str, *, target: str, client: str, trusted: bool = False) -> bool:
    """Whether the guess is right. `target` names the secret, and `client` the guesser: usually an address.

    A `trusted` client, such as a browser that has signed in before, is not held up by the guesses of others.
    """
    limits = {_key(target, client): PER_CLIENT} | ({} if trusted else {_key(target): PER_SECRET})
    # Counted before the look, so that guesses sent at once cannot all slip under the limit.
    for key, limit in limits.items():
        if server_values.count(key, 1, WINDOW) > limit:
            raise TooManyGuesses("studies.too_many_guesses")
    right = hmac.compare_digest(_digest(guess), _digest(secret))
    if right:
        for key in limits:
            server_values.count(key, -1, WINDOW)
    return right


def _key(*parts: str) -> str:
    return f"guesses/{_digest(ascii(parts))[:32]}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()
