"""The organiser's pages, under /organiser. The `router` of each module here is put behind the rights check.

They are imported for the first organiser, so that start-up can do without them and the store.
"""

import pkgutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib import import_module

from fastapi import APIRouter, Depends, FastAPI, Request
from starlette.concurrency import run_in_threadpool
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from lawbench_core import settings
from lawbench_core.catalog.hooks import NavEntry
from lawbench_core.ui.pages.organiser import credentials, rights, signing_in
from lawbench_core.wording import say

NAV = NavEntry("/organiser", "ui.nav.organiser", 30)
BODY_LIMITS = {"/organiser/": 12_000_000, "/organiser/sign-in": 20_000, "/organiser/restore": 100_000_000}


@cache
def guarded() -> APIRouter:
    pages = APIRouter(dependencies=[Depends(rights.require_form_token)], redirect_slashes=False)
    for found in pkgutil.iter_modules(__path__):
        if own := getattr(import_module(f"{__name__}.{found.name}"), "router", None):
            pages.include_router(own)
    return pages


class _Door:
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        pages = await run_in_threadpool(self._open, Request(scope))
        await pages(scope, receive, send)

    def _open(self, request: Request) -> APIRouter:
        rights.require_organiser(request)
        return guarded()


router = APIRouter()
router.include_router(signing_in.open_router)
for _path in ("/organiser", "/organiser/{page:path}"):
    router.routes.append(Route(_path, _Door()))


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    if not settings.admin_password():
        password = credentials.password()
        print(
            say("organiser.one_time", password=password) if password else say("organiser.off.text"),
            flush=True,
        )
    yield
