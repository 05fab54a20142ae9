"""The views under /s/. The functions of `studies` check the token, the order and the time."""

import logging
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import lru_cache
from typing import TypeVar

from starlette.responses import FileResponse, JSONResponse, Response

from lawbench_core.errors import LawBenchError, Withheld
from lawbench_core.schema import Candidate
from lawbench_core.store.location import StoreUnavailable
from lawbench_core.studies import dealing, enrolment, lookup, open_book, organising, participation, review
from lawbench_core.studies.assessing import Assessor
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

T = TypeVar("T")

_log = logging.getLogger(__name__)


def entrance(visit: Visit) -> Response:
    with lookup.reading(visit.study_id) as (connection, study):
        full = dealing.is_full(connection, study)
    return visit.show(
        "entrance",
        study=study,
        notices=_notices(study.id, study.created_at),
        full=full,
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


def answer(visit: Visit) -> Response | Callable[[Visit], Response]:
    """Scores the answer. What is returned then stores it, in the thread that all writes wait for."""
    place, assessor = (visit.study_id, visit.token, visit.position), Assessor()
    picked, typed = visit.text("picked"), None
    attempt, kind = visit.choice("attempt", _ATTEMPTS), "answer" if picked else visit.choice("kind", _KINDS)
    text = visit.text("answer") if kind == "answer" else ""
    if (rivals := participation.rivals(*place, text, assessor)) and kind == "answer":
        if picked not in (rival.answer for rival in rivals):
            return _ask_which(visit, rivals)
        text, typed = picked, text

    def store(visit: Visit) -> Response:
        receipt = participation.submit(*place, attempt, kind, text, typed, assessor)
        if receipt.has_feedback or not receipt.stands:
            return visit.go(f"{visit.home}/items/{visit.position}", earlier=None if receipt.stands else 1)
        return visit.go(visit.home)

    return store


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
    lesson = lessons.at_hand(turn.example, given, turn.score) if turn.shows_key else None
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


def guarded(view: Callable[[Visit], T], visit: Visit) -> T | Response:
    try:
        try:
            return view(visit)
        except StoreUnavailable as error:
            _log.error("%s", error)  # the cause may name hosts and files, so only the log gets it
            raise StoreUnavailable("participant.store_failed") from error
    except LawBenchError as error:
        if not visit.is_answer or "text/html" not in visit.request.headers.get("accept", ""):
            raise
        # Without scripts the browser has left the form, so the answer comes back in a new one.
        status = getattr(error, "http_status", 403 if isinstance(error, Withheld) else 400)
        return visit.show("unsent", status_code=status, cause=error.message, rivals=())
