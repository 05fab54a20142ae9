"""A short answer is marked as teachers mark: in points, in part, and by key points that can be mended."""

import pytest

from lawbench_core.data import packs
from lawbench_core.data.pack_format import Pack
from lawbench_core.data.rubric_format import Criterion, Rubric, as_gold
from lawbench_core.schema import Example
from lawbench_core.studies import change_log, changes, collection, organising, participation, rosters
from lawbench_core.suites.rubric.rubrics import from_gold
from lawbench_core.wording import say
from tests.endpoint import endpoint
from tests.papers import judge
from tests.studies.making import make_study, sit_down
from tests.ui.organiser.signing import error_of

KEY_POINTS = Rubric((Criterion("c1", "请求赔偿损失", 4), Criterion("c2", "请求返还不当得利", 2)))


@pytest.fixture
def study():
    """A question of 6 points, which two students have answered."""
    question = Example("quiz/rubric/1", "rubric", "", "甲可以怎样救济？", as_gold(KEY_POINTS), points=6)
    packs.install(Pack("quiz", "model-written", (question,)), withheld=True)
    study = make_study(items=[{"task": "rubric", "split": "quiz"}])
    for name in "甲乙":
        participation.submit(study.id, sit_down(study, name), 0, 1, "answer", "可以要求乙赔偿。")
    return study


def item(study):
    return f"/organiser/studies/{study.id}/items/0"


def points(study):
    return [
        r.mark if r.mark is None else round(6 * r.mark, 6) for r in collection.collect(study.id).responses
    ]


def test_part_of_a_key_point_and_a_total_are_given_in_points(organiser, study):
    page = organiser.submit(
        f"{item(study)}/answers/1", action="tick", **{"awarded:c1": "2", "met:c2": "on"}
    ).text
    assert "<strong>4</strong> <span>/ 6</span>" in page and "66.7" not in page and "/ 100" not in page
    assert 'name="awarded:c1" value="2"' in page
    assert "0 to 6" in error_of(organiser.submit(f"{item(study)}/answers/2", action="points", points="50"))
    assert (
        organiser.submit(f"{item(study)}/answers/2", action="tick", **{"awarded:c2": "3"}).status_code == 400
    )
    organiser.submit(f"{item(study)}/answers/2", action="points", points="4.5")
    assert points(study) == [4, 4.5]
    assert "4.5&nbsp;/&nbsp;6" in organiser.get(f"/organiser/studies/{study.id}/changes").text
    assert "4.25 / 6" in organiser.get(f"/organiser/studies/{study.id}/report").text
    assert "简答题" in organiser.get(item(study), params={"lang": "zh"}).text


def test_the_judge_does_not_overrule_a_total(organiser, study, monkeypatch):
    organiser.submit(f"{item(study)}/answers/1", action="points", points="1")
    with endpoint(judge({"c1": "可以要求乙赔偿"})) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        for number in (1, 2):
            assert organiser.submit(f"{item(study)}/answers/{number}/judge").is_success
    assert points(study) == [1, 4]


def test_ticks_follow_mended_key_points_and_an_undo(organiser, study):
    organiser.submit(f"{item(study)}/answers/1", action="tick", **{"awarded:c1": "2", "met:c2": "on"})
    organiser.submit(f"{item(study)}/answers/2", action="tick", **{"met:c2": "on"})
    organiser.submit(f"{item(study)}/answers/2", action="points", points="5")
    mended = {"text:c1": "请求乙赔偿", "points:c1": "3", "text:c2": "", "text:+1": "不能请求丙返还"}
    refused = organiser.submit(f"{item(study)}/key", action="key_points", **mended)
    assert "不能请求丙返还" in error_of(refused) and "请求乙赔偿</textarea>" in refused.text
    page = organiser.submit(f"{item(study)}/key", action="key_points", **mended, **{"points:+1": "3"}).text
    assert "Key points mended" in page and points(study) == [1.5, 5]
    mending = change_log.history(study.id)[0]
    added = from_gold(organising.get(study.id).items[0].example.gold)
    organiser.submit(
        f"{item(study)}/answers/2", action="tick", **{"met:c1": "on", f"met:{added.criteria[1].id}": "on"}
    )
    assert points(study) == [1.5, 6]
    changes.undo(study.id, mending.number)
    assert points(study) == [4, 4]
    assert all(organiser.get(f"{item(study)}/answers/{number}").is_success for number in (1, 2))


@pytest.mark.parametrize("kind", ["skip", "dont_know", None])
def test_a_student_without_an_answer_sees_the_key_points_once_feedback_is_out(organiser, study, kind):
    token = sit_down(study, "丙")
    if kind:
        participation.submit(study.id, token, 0, 1, kind)
    assert "不当得利" not in organiser.get(f"/s/{study.id}/{token}/items/0").text
    organising.close_study(study.id)
    assert "不当得利" in organiser.get(f"/s/{study.id}/{token}/items/0").text


CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1
,,,,,Manual Posting
    Points Possible,,,,,10
"One, Pupil",11,2027001,one,S1,8
"Two, Pupil",12,2027002,two,S1,9
"Student, Test",13,,3f9a,S1,
"""


def test_a_canvas_roster_gives_the_students_own_numbers():
    roster = rosters.read_roster(CANVAS.encode(), "canvas.csv")
    assert [(own.id, own.name) for own in roster.entries] == [
        ("2027001", "One, Pupil"),
        ("2027002", "Two, Pupil"),
    ]
    assert roster.problems == () and rosters.read_pasted(CANVAS, "pasted").entries == roster.entries
    (problem,) = rosters.read_roster(CANVAS.replace("2027002", "").encode(), "canvas.csv").problems
    assert "row 5" in say(problem)
