"""The check that every request for an organiser's page or action passes first."""

from fastapi import HTTPException, Request
from starlette.concurrency import run_in_threadpool

from lawbench_core.errors import Withheld
from lawbench_core.ui.pages.organiser import credentials
from lawbench_core.ui.shell import route_path, url

SESSION_COOKIE = "lawbench_organiser"
MAX_FORM_FIELDS = 25_000


async def require_organiser(request: Request) -> None:
    """Whatever is not a GET must also carry the form's token, as the field `csrf`."""
    if credentials.password() is None and not _wants_page(request):
        raise Withheld("organiser.off.text")
    if not await run_in_threadpool(session_of, request):
        if not _wants_page(request):
            raise Withheld("organiser.signed_out")
        wanted = route_path(request.scope) + (f"?{request.url.query}" if request.url.query else "")
        raise HTTPException(303, headers={"Location": url(request, "/organiser/sign-in", next=wanted)})
    if request.method not in {"GET", "HEAD"}:
        form = await request.form(max_files=51, max_fields=MAX_FORM_FIELDS, max_part_size=12_000_000)
        if not credentials.same(str(form.get("csrf", "")), form_token(request)):
            raise Withheld("organiser.stale_form")


def session_of(request: Request) -> str | None:
    return credentials.verified("session", request.cookies.get(SESSION_COOKIE, ""))


def form_token(request: Request) -> str:
    return credentials.form_token(request.cookies.get(SESSION_COOKIE, ""))


def _wants_page(request: Request) -> bool:
    return request.method == "GET" and "text/html" in request.headers.get("accept", "")
