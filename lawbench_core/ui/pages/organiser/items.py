"""A study's items, the answers to each, and their marks."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response

from lawbench_core.errors import LawBenchError
from lawbench_core.models.judge import has_judge
from lawbench_core.studies import change_log, changes, collection, drafts, grading, lookup, organising
from lawbench_core.studies.records import Study
from lawbench_core.ui.pages.organiser import forms, marks
from lawbench_core.ui.pages.organiser.frame import Posted, StudyInPath, show
from lawbench_core.ui.pages.organiser.marks import Answer
from lawbench_core.ui.shell import redirect

router = APIRouter(prefix="/organiser/studies/{study_id}/items")


AnswerInPath = Annotated[Answer, Depends(marks.answer_of)]


@router.get("")
def items(request: Request, study: StudyInPath, page: int = 1) -> Response:
    by_hand = [item.number for item in study.items if grading.by_hand(item)]
    answers = marks.answers_to(study, *by_hand) if by_hand else []
    return show(
        request,
        "organiser/items.html",
        study=study,
        tab="items",
        mended=drafts.mended_golds(study),
        page=forms.page_of(study.items, page, 100),
        takers=collection.tally(study.id).by_item,
        waiting=Counter(answer.item.number for answer in answers if answer.waiting),
        agreement=marks.judge_agreement(answers),
    )


@router.get("/{item}")
def one_item(request: Request, study: StudyInPath, item: int, page: int = 1) -> Response:
    return _item_page(request, study, item, page)


@router.post("/{item}/key")
def change_key(request: Request, study: StudyInPath, item: int, form: Posted) -> Response:
    action, typed = forms.text(form, "action"), forms.text(form, "answer")
    try:
        if action == "key_points":
            changes.mend_key_points(study.id, item, form)
        elif action == "gold":
            changes.correct_gold(study.id, item, typed)
        else:
            changes.accept(study.id, item, typed, None if action == "take_back" else 1.0)
    except LawBenchError as error:
        return _item_page(request, study, item, 1, form, **forms.failed(error))
    return redirect(request, f"/organiser/studies/{study.id}/items/{item}")


def _item_page(
    request: Request,
    study: Study,
    item: int,
    page: int,
    typed: Mapping[str, Any] | None = None,
    **context: Any,
) -> Response:
    shown, answers = lookup.item(study, item), marks.answers_to(study, item)
    return show(
        request,
        "organiser/item.html",
        study=study,
        tab="items",
        mended=drafts.mended_golds(study),
        shown=shown,
        by_hand=grading.by_hand(shown),
        has_key_points=grading.has_key_points(shown),
        typed=typed or {},
        page=forms.page_of(answers, page, 50),
        waiting=[answer for answer in answers if answer.waiting],
        agreement=marks.judge_agreement(answers),
        judge=has_judge(),
        history=[change for change in change_log.history(study.id, item=item) if change.kind == "key"],
        **context,
    )


@router.post("/{item}/drop")
def drop(request: Request, study: StudyInPath, item: int, form: Posted) -> Response:
    organising.drop_item(study.id, item, "restore" not in form)
    return redirect(request, f"/organiser/studies/{study.id}/items/{item}")


@router.get("/{item}/answers/{participant}")
def one_answer(request: Request, answer: AnswerInPath, saved: bool = False) -> Response:
    return _answer_page(request, answer, saved=saved)


@router.post("/{item}/answers/{participant}")
def mark(request: Request, answer: AnswerInPath, form: Posted) -> Response:
    action = forms.text(form, "action")
    ticked = answer.has_criteria and action in {"tick", "tick_next"}
    try:
        marks.require_attempt(answer, forms.text(form, "attempt"))
        if action == "remove":
            changes.remove_attempt(answer.study.id, answer.who.number, answer.item.number)
            return redirect(request, f"/organiser/studies/{answer.study.id}/changes")
        if ticked:
            marks.tick(answer, form)
        else:
            points = "" if action == "clear" else forms.text(form, "points")
            marks.give_points(answer, points, to_twins="twins" in form)
    except LawBenchError as error:
        kept = {"ticks": marks.valid_ticks(answer, form)} if ticked else {"typed": forms.text(form, "points")}
        return _answer_page(request, answer, **kept, **forms.failed(error))
    if action in {"tick_next", "points_next"} and (following := marks.next_waiting(answer)):
        return redirect(request, following.path)
    return redirect(request, answer.path, saved=1)


@router.post("/{item}/answers/{participant}/judge")
def judge(request: Request, answer: AnswerInPath) -> Response:
    try:
        marks.ask_judge(answer)
    except LawBenchError as error:
        return _answer_page(request, answer, **forms.failed(error))
    return redirect(request, answer.path)


def _answer_page(request: Request, answer: Answer, ticks: object = None, **context: Any) -> Response:
    blank: dict[str, Any] = {"saved": False, "typed": None}
    return show(
        request,
        "organiser/answer.html",
        study=answer.study,
        tab="items",
        answer=answer,
        score=grading.explained(answer.item, answer.response),
        sheet=answer.sheet(ticks),
        twins=None if answer.has_criteria or answer.response.kind != "answer" else len(marks.twins(answer)),
        history=change_log.history(answer.study.id, item=answer.item.number, participant=answer.who.number),
        following=marks.next_waiting(answer),
        judge=has_judge(),
        **blank | context,
    )
