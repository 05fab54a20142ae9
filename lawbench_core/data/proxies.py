"""The proxies that the environment names, which every HTTP client in the process reads for itself."""

import os
from urllib.request import getproxies

from lawbench_core.errors import InputError, LawBenchError

_VARIABLES = ("http_proxy", "https_proxy", "all_proxy")
_SCHEMES = ("http", "https", "socks5", "socks5h")


def prepare_proxies(error: type[LawBenchError] = InputError) -> None:
    """Call before a client is made. Desktops write SOCKS 5 as socks://, which httpx does not know."""
    for name, url in os.environ.items():
        if name.lower() in _VARIABLES and url.lower().startswith("socks://"):
            os.environ[name] = "socks5://" + url.partition("://")[2]
    for traffic, url in getproxies().items():
        name, (scheme, named, _) = f"{traffic}_proxy", url.lower().partition("://")
        if name in _VARIABLES and named and scheme not in _SCHEMES:
            raise error("models.failure.proxy", variable=name)  # not quoted: it may hold a password
