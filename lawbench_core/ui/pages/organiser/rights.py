"""The check that every request for an organiser's page or action passes first."""

from fastapi import HTTPException, Request

from lawbench_core.errors import Withheld
from lawbench_core.ui.pages.organiser import credentials
from lawbench_core.ui.shell import route_path, url

SESSION_COOKIE = "lawbench_organiser"
MAX_FORM_FIELDS = 25_000


def require_organiser(request: Request) -> None:
    if session_of(request):
        return
    if request.method != "GET" or "text/html" not in request.headers.get("accept", ""):
        raise Withheld("organiser.signed_out" if credentials.password() else "organiser.off.text")
    wanted = route_path(request.scope) + (f"?{request.url.query}" if request.url.query else "")
    raise HTTPException(303, headers={"Location": url(request, "/organiser/sign-in", next=wanted)})


async def require_form_token(request: Request) -> None:
    """Whatever is not a GET must carry it, as the field `csrf`."""
    if request.method not in {"GET", "HEAD"}:
        form = await request.form(max_files=51, max_fields=MAX_FORM_FIELDS, max_part_size=12_000_000)
        if not credentials.same(str(form.get("csrf", "")), form_token(request)):
            raise Withheld("organiser.stale_form")


def session_of(request: Request) -> str | None:
    return credentials.verified("session", request.cookies.get(SESSION_COOKIE, ""))


def form_token(request: Request) -> str:
    return credentials.form_token(request.cookies.get(SESSION_COOKIE, ""))
