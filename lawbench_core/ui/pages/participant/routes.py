"""Every address under /s/. The functions of `studies` check the token, the order and the time."""

import logging
import re
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from functools import lru_cache

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response

from lawbench_core.errors import LawBenchError, Withheld
from lawbench_core.schema import Candidate
from lawbench_core.store.location import StoreUnavailable
from lawbench_core.studies import dealing, enrolment, open_book, organising, participation, review
from lawbench_core.studies.definition import MAX_ATTEMPTS
from lawbench_core.studies.records import Kind
from lawbench_core.ui import questions
from lawbench_core.ui.language import language_of
from lawbench_core.ui.pages import law
from lawbench_core.ui.pages.participant import lessons
from lawbench_core.ui.pages.participant.visit import Visit
from lawbench_core.wording import message, say

_RECRUITERS_IDS = ("pid", "PROLIFIC_PID", "sojumpparm")
_KINDS: dict[str, Kind] = {"answer": "answer", "dont_know": "dont_know", "skip": "skip"}
_ATTEMPTS = {str(number): number for number in range(1, MAX_ATTEMPTS + 1)}

_log = logging.getLogger(__name__)


def entrance(visit: Visit) -> Response:
    study = organising.get(visit.study_id)
    return visit.show(
        "entrance",
        study=study,
        notices=_notices(study.id, study.created_at),
        full=enrolment.is_full(study),
        nonce=enrolment.new_nonce(),
        recruited=next(filter(None, map(visit.text, _RECRUITERS_IDS)), ""),
    )


@lru_cache(maxsize=32)
def _notices(study_id: str, created_at: datetime) -> list[str]:
    """The kinds of content to warn of. Finding them reads every item."""
    found = (questions.content_notice(item.example) for item in organising.get(study_id).items)
    return sorted({notice.key.rpartition(".")[2] for notice in found if notice})


def join(visit: Visit) -> Response:
    consent = visit.text("consent") == "yes"
    token = enrolment.join(visit.study_id, visit.text("who"), consent=consent, nonce=visit.text("nonce"))
    return visit.go(f"{visit.home}/{token}")


def resume(visit: Visit) -> Response:
    client = visit.request.client.host if visit.request.client else ""
    token = enrolment.resume(
        visit.study_id, visit.text("code"), client, consent=visit.text("consent") == "yes"
    )
    return visit.go(f"{visit.home}/{token}")


def current(visit: Visit) -> Response:
    seat = participation.arrive(visit.study_id, visit.token)
    stage = participation.stage(seat)
    if stage == "item":
        if (item := seat.item(seat.cursor)).role == "practice" or seat.study.definition.feedback != "never":
            lessons.prepare(item.example)
        case = dealing.case_at(seat.study, seat.participant.hand, seat.cursor)
        return visit.show("item", study=seat.study, seat=seat, turn=review.current(seat), case=case)
    reviews = review.overview(seat) if stage == "done" else []
    return visit.show(stage, study=seat.study, seat=seat, reviews=reviews, total=review.total(seat, reviews))


def background(visit: Visit) -> Response:
    participation.give_background(visit.study_id, visit.token, visit.fields)
    return visit.go(visit.home)


def start(visit: Visit) -> Response:
    participation.start(visit.study_id, visit.token)
    return visit.go(visit.home)


def answer(visit: Visit) -> Response:
    place, text, picked = (
        (visit.study_id, visit.token, visit.position),
        visit.text("answer"),
        visit.text("picked"),
    )
    attempt, kind = visit.choice("attempt", _ATTEMPTS), "answer" if picked else visit.choice("kind", _KINDS)
    if kind == "answer" and (rivals := participation.rivals(*place, text)):
        if picked not in (rival.answer for rival in rivals):
            return _ask_which(visit, rivals)
        receipt = participation.submit(*place, attempt, kind, picked, typed=text)
    else:
        receipt = participation.submit(*place, attempt, kind, text)
    if receipt.has_feedback or not receipt.stands:
        return visit.go(f"{visit.home}/items/{visit.position}", earlier=None if receipt.stands else 1)
    return visit.go(visit.home)


def _ask_which(visit: Visit, rivals: Sequence[Candidate]) -> Response:
    """Nothing is stored, and the text stays in its box."""
    question, language = message("participant.item.which"), language_of(visit.request)
    if not visit.wants_json:
        return visit.show("unsent", cause=question, rivals=rivals)
    offered = [{"label": say(rival.label, language), "answer": rival.answer} for rival in rivals]
    return JSONResponse({"error": say(question, language), "candidates": offered}, 409)


def past_item(visit: Visit) -> Response:
    seat = participation.find(visit.study_id, visit.token)
    if visit.position == seat.cursor and participation.stage(seat) == "item":
        return visit.go(visit.home)
    turn = review.of_item(seat, visit.position)
    given = (turn.response.typed or turn.response.answer) if turn.response else ""
    # As with its key points, the law of an answer that is marked by hand waits for the mark.
    due = turn.revealed and (turn.value is not None or not turn.by_hand)
    lesson = lessons.at_hand(turn.example, given, turn.score) if due else None
    return visit.show("review", study=seat.study, seat=seat, turn=turn, lesson=lesson)


def give_up(visit: Visit) -> Response:
    participation.give_up(visit.study_id, visit.token, visit.position)
    return visit.go(f"{visit.home}/items/{visit.position}")


def retry(visit: Visit) -> Response:
    seat = participation.find(visit.study_id, visit.token)
    turn = review.to_retry(seat, visit.position)
    score = (
        review.retry(seat, visit.position, visit.text("answer")) if visit.request.method == "POST" else None
    )
    lesson = score and lessons.at_hand(turn.example, visit.text("answer"), score)
    return visit.show("retry", study=seat.study, seat=seat, turn=turn, score=score, lesson=lesson)


def book(visit: Visit) -> Response:
    query, on = visit.text("q"), visit.text("on")
    seat = open_book.consult(visit.study_id, visit.token, query)
    return law.show(
        visit.request, "participant/book.html", query, on, link=visit.book_link, visit=visit, seat=seat
    )


def document(visit: Visit) -> Response:
    found = review.document(participation.find(visit.study_id, visit.token), visit.position, visit.document)
    return FileResponse(found.path, filename=found.name, headers={"Cache-Control": "no-store"})


def answers(visit: Visit) -> Response:
    seat = participation.find(visit.study_id, visit.token)
    reviews = review.overview(seat)
    return visit.show(
        "answers", study=seat.study, seat=seat, reviews=reviews, total=review.total(seat, reviews)
    )


def finish(visit: Visit) -> Response:
    participation.finish(
        visit.study_id, visit.token, visit.choice("outside_help", {"yes": True, "no": False})
    )
    return visit.go(visit.home)


def withdraw(visit: Visit) -> Response:
    enrolment.withdraw(visit.study_id, visit.token)
    return visit.go(f"/s/{visit.study_id}", withdrawn=1)


ROUTES: dict[tuple[str, str], Callable[[Visit], Response]] = {
    ("GET", "{study_id}"): entrance,
    ("POST", "{study_id}/join"): join,
    ("POST", "{study_id}/resume"): resume,
    ("GET", "{study_id}/{token}"): current,
    ("POST", "{study_id}/{token}/background"): background,
    ("POST", "{study_id}/{token}/start"): start,
    ("POST", "{study_id}/{token}/items/{position}"): answer,
    ("GET", "{study_id}/{token}/items/{position}"): past_item,
    ("POST", "{study_id}/{token}/items/{position}/give-up"): give_up,
    ("GET", "{study_id}/{token}/items/{position}/retry"): retry,
    ("POST", "{study_id}/{token}/items/{position}/retry"): retry,
    ("GET", "{study_id}/{token}/items/{position}/documents/{document}"): document,
    ("GET", "{study_id}/{token}/answers"): answers,
    ("GET", "{study_id}/{token}/book"): book,
    ("POST", "{study_id}/{token}/finish"): finish,
    ("POST", "{study_id}/{token}/withdraw"): withdraw,
}

_PARTS = {
    "study_id": "(?P<study_id>[0-9A-Za-z]{1,40})",
    "token": "(?P<token>[0-9a-f]{32})",
    "position": "(?P<position>[0-9]{1,6})",
    "document": "(?P<document>[0-9]{1,4})",
}
_PATTERNS = [
    (method, re.compile(f"{path.format_map(_PARTS)}/?"), view) for (method, path), view in ROUTES.items()
]


def serve(request: Request, path: str, fields: Mapping[str, str]) -> Response:
    wanted = "POST" if request.method == "POST" else "GET"
    for method, pattern, view in _PATTERNS:
        if method == wanted and (found := pattern.fullmatch(path)):
            parts = found.groupdict()
            position, number = int(parts.get("position", 0)), int(parts.get("document", 0))
            return _guarded(
                view, Visit(request, fields, parts["study_id"], parts.get("token", ""), position, number)
            )
    raise HTTPException(404)


def _guarded(view: Callable[[Visit], Response], visit: Visit) -> Response:
    try:
        try:
            return view(visit)
        except StoreUnavailable as error:
            _log.error("%s", error)  # the cause may name hosts and files, so only the log gets it
            raise StoreUnavailable("participant.store_failed") from error
    except LawBenchError as error:
        if view is not answer or "text/html" not in visit.request.headers.get("accept", ""):
            raise
        # Without scripts the browser has left the form, so the answer comes back in a new one.
        status = getattr(error, "http_status", 403 if isinstance(error, Withheld) else 400)
        return visit.show("unsent", status_code=status, cause=error.message, rivals=())
