"""Learn's pages, and what their scripts ask for. The work is in `ui/learn/`."""

from collections.abc import Callable
from functools import partial
from random import Random

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, HTTPException
from fastapi.routing import APIRoute
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Match
from starlette.types import Scope

from lawbench_core import catalog
from lawbench_core.catalog.hooks import NavEntry
from lawbench_core.errors import DataUnavailable
from lawbench_core.schema import ItemId, Language
from lawbench_core.ui import questions
from lawbench_core.ui.language import language_of
from lawbench_core.ui.learn import challenge, learning, sent, views
from lawbench_core.ui.learn.sent import Sent
from lawbench_core.ui.shell import render

NAV = NavEntry("/learn", "learn.nav", 5)
router = APIRouter()

# Their own, since one may wait for a download while the other pages need theirs.
_threads = CapacityLimiter(256)
# A class's taps take a millisecond each, and many threads would spend more than that on taking turns.
_taps = CapacityLimiter(2)
_MAX_TAP = 300  # bytes
_warm: set[tuple[str, str]] = set()  # the splits and tasks whose data and dictionaries are loaded

Reply = Callable[[Sent, Language], object]

_REPLIES: dict[str, Reply] = {
    "answer": views.answer,
    "law": views.law,
    "working": views.working,
    "result": views.result,
    "progress": views.tally,
    "mistakes": views.mistakes,
    "deal": lambda asked, language: [one.id for one in challenge.deal(Random(), asked.met, language)],
    "schedule": lambda asked, _: learning.schedule(asked.histories),
    "review": lambda asked, _: learning.to_review(asked.ids),
    "practise": lambda asked, language: learning.practice(asked.met, Random(), asked.subject, language).id,
}


@router.get("/learn")
def page(request: Request) -> Response:
    template, context = views.page(request.query_params, language_of(request))
    return render(request, template, status_code=200, headers=None, **context)


@router.post("/learn/{name}")
async def respond(request: Request, name: str) -> Response:
    if name not in _REPLIES:
        raise HTTPException(404)
    body = await request.body()
    data = ItemId.parse(sent.parse(body).id)[:2] if name == "answer" and len(body) <= _MAX_TAP else None
    call = partial(_respond, _REPLIES[name], body, language_of(request))
    response = await to_thread.run_sync(call, limiter=_taps if data in _warm else _threads)
    if data and questions.is_tapped(catalog.get_task(data[1])):
        _warm.add(data)
    return response


def _respond(reply: Reply, body: bytes, language: Language) -> Response:
    try:
        return JSONResponse({"reply": reply(sent.parse(body), language)})
    except DataUnavailable as error:  # its advice is for the host
        raise DataUnavailable("learn.no_data") from error


class _RoundLink(APIRoute):
    """A link to `/` that names a round. Any other is the playground's."""

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        asked = QueryParams(scope.get("query_string", b""))
        return super().matches(scope) if any(name in asked for name in views.ROUNDS) else (Match.NONE, {})


def _to_learn(request: Request) -> Response:
    return RedirectResponse(f"./learn?{request.query_params}")


router.add_api_route("/", _to_learn, route_class_override=_RoundLink)
