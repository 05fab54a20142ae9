"""The address at which a phone finds this server, and its QR code."""

import socket
import sys
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from markupsafe import Markup
from starlette.requests import Request

from lawbench_core import settings
from lawbench_core.ui.listening import listening

_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "vmware", "utun", "tun", "tap", "wg", "bridge")


@dataclass(frozen=True)
class Address:
    root: str
    reach: Literal["public", "network", "loopback", "no_network"]
    others: tuple[str, ...] = ()  # this machine's further addresses

    @property
    def command(self) -> str:
        """Starts the app for the network. It names this Python, since `make run` puts none on the path."""
        python = Path(sys.executable)
        if Path.cwd() in python.parent.parents:
            python = python.relative_to(Path.cwd())
        program = f'"{python}"' if " " in str(python) else python
        return f"{program} -m lawbench_core serve --host 0.0.0.0"


def address_of(request: Request) -> Address:
    """The query's `address` chooses among the machine's own."""
    if public := settings.public_url():
        return Address(public, "public")
    bound = listening(request)
    scheme = "https" if "https" in (request.url.scheme, request.headers.get("x-forwarded-proto")) else "http"
    host = (request.headers.get("x-forwarded-host") or request.headers.get("host", "")).split(",")[0].strip()
    asked = f"{scheme}://{host}{bound.prefix}"
    if not _only_here(urlsplit(asked).hostname or ""):
        return Address(asked, "public")
    if bound.host not in {"0.0.0.0", "::"} and _only_here(bound.host):
        return Address(asked, "loopback")
    own = network_addresses() if _only_here(bound.host) else [bound.host]
    if not own:
        return Address(asked, "no_network")
    first, *others = sorted(own, key=lambda name: name != request.query_params.get("address"))
    first = f"[{first}]" if ":" in first else first
    return Address(f"http://{first}:{bound.port}{bound.prefix}", "network", tuple(others))


def network_addresses() -> list[str]:
    """From the system's list of interfaces, so nothing is contacted. Those of containers and VPNs go last."""
    import psutil

    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name.lower().startswith(_VIRTUAL), entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
        if not _only_here(entry.address) and not ip_address(entry.address).is_link_local
    ]
    return [address for _, address in sorted(found, key=lambda entry: entry[0])]


def qr_code(link: str) -> Markup:
    import segno

    code = segno.make(link, error="m", micro=False)
    return Markup(code.svg_inline(omitsize=True, dark="#000", light="#fff", svgclass=None, lineclass=None))


def _only_here(host: str) -> bool:
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host.lower() == "localhost"
