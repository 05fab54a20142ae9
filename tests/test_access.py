import subprocess
import sys
from dataclasses import replace
from datetime import timedelta

import pytest

from lawbench_core import access, catalog
from lawbench_core.errors import Withheld
from lawbench_core.store import clock, location
from lawbench_core.studies import organising, participation, review, withholding
from tests.studies.making import answer_all, define, make_baseline, make_study, sit_down
from tests.support import ROOT, lawbench


def test_without_a_store_nothing_is_imported_or_created(home):
    script = (
        "import sys; from lawbench_core import access, catalog;"
        "assert access.is_open(catalog.load('1-2', 'starter')[0]); assert 'sqlalchemy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
    assert not list(home.iterdir())


def test_a_case_is_withheld_in_every_task_split_and_copy(mirror):
    study = make_baseline(items=[{"task": "3-1", "pick": [0]}], practice=[{"task": "3-1", "pick": [1]}])
    secret = study.items[0].example
    for task in ("3-1", "3-4", "3-5"):
        for split in ("zero_shot", "one_shot"):
            (closed,) = [example for example in catalog.load(task, split) if not access.is_open(example)]
            assert secret.question[10:60] in closed.question
    with pytest.raises(Withheld):
        access.require_open(replace(secret, id="own/3-1/a", case="my case"))
    organising.close_study(study.id)
    access.require_open(secret)


@pytest.mark.parametrize(
    ("feedback", "is_open"), [("at_once", True), ("after_deadline", False), ("never", False)]
)
def test_a_class_withholds_from_opening_to_deadline(feedback, is_open, monkeypatch):
    deadline = clock.now() + timedelta(hours=1)
    study = organising.create(define(feedback=feedback, deadline=deadline))
    example = study.items[0].example
    assert access.is_open(example)
    organising.open_study(study.id)
    assert access.is_open(example) == is_open
    monkeypatch.setattr(clock, "now", lambda: deadline)
    assert access.is_open(example)


def test_a_class_with_feedback_does_not_give_a_blind_study_away():
    lesson, blind = make_study(), make_baseline()
    token = sit_down(lesson, "甲")
    answer_all(lesson, token)
    assert not any(turn.has_feedback for turn in review.overview(participation.find(lesson.id, token)))
    organising.delete_study(blind.id)
    assert all(turn.revealed for turn in review.overview(participation.find(lesson.id, token)))


def test_a_change_by_another_process_is_seen(monkeypatch):
    monkeypatch.setattr(withholding, "FRESH_SECONDS", 0.01)
    study = organising.create(define(preset="baseline"))
    assert access.is_open(study.items[0].example)
    assert lawbench("study", "open", study.id).returncode == 0
    assert not access.is_open(study.items[0].example)


def test_a_store_that_cannot_be_read_withholds_everything():
    location.default_file().write_bytes(b"damaged" * 1000)
    assert not access.is_open(catalog.load("1-2", "starter")[0])
