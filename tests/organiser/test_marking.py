import pytest

from lawbench_core.studies import collection, grading, participation
from tests.endpoint import Fault, endpoint
from tests.organiser.signing import error_of
from tests.studies.making import make_study, sit_down

CHOICE = [{"task": "1-2", "split": "starter", "pick": ["0"]}]  # its gold is B
RUBRIC = [{"task": "rubric", "split": "starter", "pick": ["1"]}]


def answered(study, *answers):
    for number, answer in enumerate(answers):
        token = sit_down(study, f"student {number}")
        participation.submit(study.id, token, 0, 1, "answer", answer)
    return f"/organiser/studies/{study.id}/items/0/answers/1", token


def values(study):
    return [grading.grade(study.items[0], r).value for r in collection.collect(study.id).responses]


def test_a_mark_overrides_one_answer_or_all_that_are_the_same(organiser):
    study = make_study(items=CHOICE)
    path, _ = answered(study, "A", "A", "C", "B")
    organiser.submit(path, points="50")
    assert values(study) == [0.5, 0, 0, 1]
    organiser.submit(path, points="100", twins="on")
    assert values(study) == [1, 1, 0, 1]
    organiser.submit(path, action="clear", points="100")
    assert values(study) == [0, 1, 0, 1]


@pytest.mark.parametrize("typed", ["101", "-1", "nan", "good"])
def test_a_bad_mark_is_refused_and_kept_in_its_box(organiser, typed):
    study = make_study(items=CHOICE)
    response = organiser.submit(answered(study, "B")[0], points=typed)
    assert "from 0 to 100" in error_of(response) and f'value="{typed}"' in response.text
    assert values(study) == [1]


def test_a_mark_never_lands_on_an_attempt_that_the_teacher_has_not_seen(organiser):
    study = make_study(items=CHOICE, attempts=2)
    path, token = answered(study, "A")
    participation.submit(study.id, token, 0, 2, "answer", "B")
    assert "answered again" in error_of(organiser.submit(path, points="10", attempt="1"))
    assert values(study) == [1]


def test_refused_ticks_stay_ticked(organiser):
    study = make_study(items=RUBRIC)
    response = organiser.submit(
        answered(study, "A memo.")[0], action="tick", **{"met:c2": "on", "met:c99": "on"}
    )
    assert "c99" in error_of(response) and 'name="met:c2" checked' in response.text
    assert values(study) == [None]


def test_a_judge_that_is_absent_or_fails_changes_no_mark(organiser, monkeypatch):
    study = make_study(items=RUBRIC)
    path, _ = answered(study, "A memo.")
    assert 'id="judge"' not in organiser.get(path).text
    assert "OPENAI" in error_of(organiser.submit(f"{path}/judge"))
    with endpoint(Fault(401)) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        assert "nothing was changed" in error_of(organiser.submit(f"{path}/judge"))
    assert values(study) == [None]
