"""Signing in and out. The sign-in page is the only one that is open to everyone."""

import re
from typing import Annotated
from urllib.parse import parse_qs

from fastapi import APIRouter, Form, Request, Response

from lawbench_core import settings
from lawbench_core.errors import LawBenchError
from lawbench_core.schema import Message
from lawbench_core.ui.pages.organiser import credentials, rights
from lawbench_core.ui.shell import redirect, render, url
from lawbench_core.wording import message

DEVICE_COOKIE = "lawbench_organiser_device"

open_router = APIRouter()
router = APIRouter()

_OWN_PAGE = re.compile(r"/organiser(/[\w-]+(\.\w+)?)*", re.ASCII)


@open_router.get("/organiser/sign-in")
def sign_in_page(request: Request, next: str = "") -> Response:
    return _onward(request, next) if rights.session_of(request) else _page(request, next)


@open_router.post("/organiser/sign-in")
def sign_in(
    request: Request, password: Annotated[str, Form()] = "", next: Annotated[str, Form()] = ""
) -> Response:
    secret = credentials.password()
    if secret is None:
        return _page(request, next)
    from lawbench_core.studies import guesses

    device = credentials.verified("device", request.cookies.get(DEVICE_COOKIE, ""))
    client = device or (request.client.host if request.client else "")
    try:
        right = guesses.check(
            password.strip(), secret, target="organiser", client=client, trusted=bool(device)
        )
    except LawBenchError as error:
        return _page(request, next, error.message, getattr(error, "http_status", 400))
    if not right:
        return _page(request, next, message("organiser.sign_in.wrong"), 403)
    response = _onward(request, next)
    keep(request, response, rights.SESSION_COOKIE, "session")
    if not device:
        keep(request, response, DEVICE_COOKIE, "device")
    return response


@router.post("/organiser/sign-out")
def sign_out(request: Request) -> Response:
    if session := rights.session_of(request):
        credentials.end(session)
    response = redirect(request, "/organiser/sign-in")
    response.set_cookie(rights.SESSION_COOKIE, "", max_age=0, path=None)
    return response


def _page(request: Request, wanted: str, error: Message | None = None, status: int = 200) -> Response:
    off = credentials.password() is None
    return render(
        request,
        "organiser/sign_in.html",
        status_code=403 if off else status,
        off=off,
        one_time=not settings.admin_password(),
        on_space=settings.on_space(),
        next=wanted,
        error=error,
    )


def _onward(request: Request, wanted: str) -> Response:
    path, _, query = wanted.partition("?")
    if not _OWN_PAGE.fullmatch(path) or path == "/organiser/sign-in":
        return redirect(request, "/organiser")
    return Response(status_code=303, headers={"Location": url(request, path, **parse_qs(query))})


def keep(request: Request, response: Response, cookie: str, purpose: credentials.Purpose) -> None:
    # With no path, the browser sends it to this page's folder alone, whatever path a proxy puts in front.
    response.set_cookie(
        cookie,
        credentials.issue(purpose),
        max_age=int(credentials.LIFETIMES[purpose].total_seconds()),
        path=None,
        secure="https" in (request.url.scheme, request.headers.get("x-forwarded-proto")),
        httponly=True,
        samesite="lax",
    )
