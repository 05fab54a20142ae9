"""`lawbench serve`"""

from typing import Annotated

import typer

from lawbench_core import settings


def register(app: typer.Typer) -> None:
    app.command()(serve)


def serve(
    host: Annotated[
        str | None,
        typer.Option(
            envvar="GRADIO_SERVER_NAME",
            help="The address to listen on; 0.0.0.0 opens the app to the local network.",
            show_default="127.0.0.1",
        ),
    ] = None,
    port: Annotated[
        int, typer.Option(envvar="GRADIO_SERVER_PORT", min=1, max=65535, help="The port to listen on.")
    ] = 7860,
    root_path: Annotated[
        str, typer.Option(envvar="GRADIO_ROOT_PATH", help="The path under which a proxy serves the app.")
    ] = "",
) -> None:
    """Start the web app."""
    from lawbench_core.data.proxies import prepare_proxies

    prepare_proxies()  # Gradio makes a client as it is imported
    from lawbench_core.ui.listening import Listening
    from lawbench_core.ui.server import run

    run(Listening(host or ("0.0.0.0" if settings.on_space() else "127.0.0.1"), port, root_path))
