"""The list of studies."""

from fastapi import APIRouter, Request, Response

from lawbench_core.ui.pages.organiser.frame import show

router = APIRouter()


@router.get("/organiser")
def home(request: Request) -> Response:
    from lawbench_core.studies import organising

    return show(request, "organiser/home.html", studies=organising.list_studies())
