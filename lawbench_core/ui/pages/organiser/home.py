"""The list of studies, and the backup of them all."""

import tempfile
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request, Response

from lawbench_core.store import clock, snapshots
from lawbench_core.ui.pages.organiser.frame import download, show

router = APIRouter()


@router.get("/organiser")
def home(request: Request) -> Response:
    return home_page(request)


@router.get("/organiser/backup")
def backup() -> Response:
    from lawbench_core.store import backup as backups

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"studies-{clock.now():%Y%m%d-%H%M}.sqlite3"
        backups.write(path)
        return download(path.read_bytes(), path.name, "application/vnd.sqlite3")


def home_page(request: Request, **context: Any) -> Response:
    from lawbench_core.studies import organising

    studies = organising.list_studies()
    return show(request, "organiser/home.html", studies=studies, at_risk=snapshots.at_risk(), **context)
