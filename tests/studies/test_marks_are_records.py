"""A mark stays as it was earned, whatever a later scorer says, until the teacher changes it."""

import json
import re

import pytest

from lawbench_core import scoring
from lawbench_core.errors import InputError
from lawbench_core.studies import change_log, changes, participation, regrading
from lawbench_core.studies.analysis import outcomes, report, report_json
from tests.studies.making import make_study, sit_down
from tests.support import command
from tests.ui.organiser.signing import signed_in


@pytest.fixture
def quiz(store):
    """One item whose gold is B. Two students have it right, and one wrong."""
    study = make_study(items=[{"task": "1-2", "split": "starter", "pick": ["0"]}])
    tokens = [sit_down(study, name) for name in "甲乙丙"]
    for token, answer in zip(tokens, ("B", "答案是B", "答案是C"), strict=True):
        participation.submit(study.id, token, 0, 1, "answer", answer)
    return study, tokens


def upgrade(monkeypatch):
    """To a scorer that reads only bare letters."""
    real = scoring.score_example
    monkeypatch.setattr(scoring, "scorer_version", lambda *_: "9.9")
    monkeypatch.setattr(
        scoring,
        "score_example",
        lambda e, answer, *more, **keys: real(e, answer * (len(answer) == 1), *more, **keys),
    )


def values(study):
    return [outcome.value for _, outcome in outcomes.grade_study(study.id).outcomes]


def test_a_later_scorer_changes_no_page_report_or_export(quiz, monkeypatch):
    (study, tokens), version = quiz, scoring.scorer_version("1-2", "corrected")
    assert report.build(study.id).earlier_scorers == ()
    upgrade(monkeypatch)
    client = signed_in(monkeypatch)
    assert values(study) == [1, 1, 0]
    assert "1 of 1" in client.get(f"/s/{study.id}/{tokens[1]}/answers").text
    assert f"given by scorer {version}" in client.get(f"/s/{study.id}/{tokens[1]}/items/0").text
    assert "1&nbsp;/&nbsp;1" in client.get(f"/organiser/studies/{study.id}/people/2").text
    assert ",乙,Finished,1,1,0,0,1.0," in client.get(f"/organiser/studies/{study.id}/export/grades.csv").text
    assert version in client.get(f"/organiser/studies/{study.id}/export/answers.csv").text
    document = report_json.document(report.build(study.id))
    assert document["earlier_scorers"] == (version,) and "stored when they were earned" in document["methods"]
    assert "stored when they were earned" in client.get(f"/organiser/studies/{study.id}/report/md").text
    assert change_log.history(study.id) == []


def test_undoing_a_mended_gold_brings_back_the_very_marks(quiz, monkeypatch):
    study, _ = quiz
    upgrade(monkeypatch)
    changes.accept(study.id, 0, "答案是C", 0.5)
    assert values(study) == [1, 1, 0.5]
    changes.correct_gold(study.id, 0, "A")
    assert values(study) == [0, 0, 0.5]
    changes.remove_attempt(study.id, 2, 0)
    for change in change_log.history(study.id):
        changes.undo(study.id, change.number)
    assert values(study) == [1, 1, 0]


def test_regrade_shows_what_would_change_and_can_be_undone(quiz, monkeypatch):
    study, _ = quiz
    participation.submit(study.id, sit_down(study, "丁"), 0, 1, "answer", "选B")
    participation.submit(study.id, sit_down(study, "戊"), 0, 1, "answer", "选B")
    upgrade(monkeypatch)
    client, folder = signed_in(monkeypatch), f"/organiser/studies/{study.id}"

    def seal():
        return re.search(r'name="seal" value="(\w+)"', client.get(f"{folder}/regrade").text)[1]

    seen = seal()
    changes.mark(study.id, 5, 0, 0.5)
    assert client.submit(f"{folder}/regrade", seal=seen).status_code == 400
    listed = json.loads(command("study", "regrade", study.id, "--json").stdout)["changes"]
    assert [(own["name"], own["old"], own["new"]) for own in listed] == [("乙", 1, 0), ("丁", 1, 0)]
    assert values(study) == [1, 1, 0, 1, 0.5]
    assert "→ 9.9" in client.submit(f"{folder}/regrade", seal=seal()).text
    assert values(study) == [1, 0, 0, 0, 0.5] and report.build(study.id).earlier_scorers == ()
    client.submit(f"{folder}/changes/{change_log.history(study.id)[0].number}/undo", whole="1")
    assert values(study) == [1, 1, 0, 1, 0.5]


def test_a_regrade_is_refused_once_a_gold_has_changed(quiz, monkeypatch):
    study, _ = quiz
    upgrade(monkeypatch)
    plan = regrading.by_todays_scorer(study.id)
    changes.correct_gold(study.id, 0, "A")
    with pytest.raises(InputError, match="since this preview"):
        regrading.apply(plan)
