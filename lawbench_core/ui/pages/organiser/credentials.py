"""The organiser's password, and the signed passes that a browser keeps once it has given it.

The key is made of the database's secret and the password. So every server on one database accepts a pass,
and none does after the password has changed.
"""

import hmac
import secrets
from datetime import timedelta
from functools import cache
from typing import Literal

from lawbench_core import settings
from lawbench_core.store import clock, location
from lawbench_core.studies import codes

Purpose = Literal["session", "device"]
LIFETIMES: dict[Purpose, timedelta] = {"session": timedelta(hours=12), "device": timedelta(days=365)}

_ENDED = "organiser/ended/"


def password() -> str | None:
    """None where the pages are off."""
    return settings.admin_password() or (None if settings.public_host() else _one_time_password())


def issue(purpose: Purpose) -> str:
    from lawbench_core.store import server_values

    name = f"{int((clock.now() + LIFETIMES[purpose]).timestamp())}-{secrets.token_hex(12)}"
    return f"{name}.{_signature(server_values.signing_secret(), purpose, name)}"


def verified(purpose: Purpose, offered: str) -> str | None:
    """The name of a pass that is ours and still good. Asking creates no database."""
    if not offered or password() is None or not location.exists():
        return None
    from lawbench_core.store import server_values

    name, _, signature = offered.partition(".")
    if not same(signature, _signature(server_values.signing_secret(), purpose, name)):
        return None
    expired = int(name.partition("-")[0]) <= clock.now().timestamp()
    return None if expired or server_values.get(_ENDED + name) else name


def end(name: str) -> None:
    """A copy of the pass must stop working too, so it is remembered until it would have run out."""
    from lawbench_core.store import server_values

    server_values.put(_ENDED + name, True, LIFETIMES["session"])


def form_token(session_pass: str) -> str:
    """What a form must send back. Another site can make a browser send the pass, but cannot read it."""
    return hmac.digest(_bytes(session_pass), b"form", "sha256").hex()[:32]


def same(one: str, other: str) -> bool:
    return hmac.compare_digest(_bytes(one), _bytes(other))


def _signature(secret: str, purpose: Purpose, name: str) -> str:
    key = hmac.digest(_bytes(secret), _bytes(password() or ""), "sha256")
    return hmac.digest(key, _bytes(f"{purpose}/{name}"), "sha256").hex()


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


@cache
def _one_time_password() -> str:
    return "-".join(codes.random_code(4) for _ in range(3)).lower()
