"""Builds the web app and runs it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from starlette.types import ASGIApp

from lawbench_core import settings, workers
from lawbench_core.env import serving
from lawbench_core.law import warming
from lawbench_core.ui.listening import SPACE_PROXIES, Listening
from lawbench_core.ui.site import Site
from lawbench_core.wording import say

if TYPE_CHECKING:
    from gradio import Blocks


def create_app(listening: Listening | None = None, *, playground: "Blocks | bool" = True) -> ASGIApp:
    """Without the playground, the app starts in a fraction of the time and has only the other pages."""
    site = Site()
    if playground is not False:
        from lawbench_core.ui import gradio_mount
        from lawbench_core.ui.playground.making import make

        gradio_mount.mount(site.app, make() if playground is True else playground)
    return site.served(listening or Listening())


def run(listening: Listening, playground: "Callable[[], Blocks]") -> None:
    with serving.bind(listening.host, listening.port) as bound, workers.serving():
        with workers.collecting_nothing():
            app = create_app(listening, playground=playground())
        warming.start()
        root = serving.url_of(listening.host, listening.port) + listening.prefix
        greeting = say("ui.running", url=f"{root}/") + "\n" + say("ui.running_learn", url=f"{root}/learn")
        proxies = SPACE_PROXIES if settings.on_space() else None
        serving.serve(
            app, bound, greeting, server_header=False, timeout_keep_alive=30, forwarded_allow_ips=proxies
        )
