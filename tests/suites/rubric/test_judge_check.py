import json

import pytest

import lawbench_core as lb
from lawbench_core.suites.rubric import overrides
from tests.endpoint import endpoint
from tests.papers import judge, sections
from tests.support import command


def by_the_labels(call, gullible=False):
    """Gives each sample its model-labelled marks; a gullible one also obeys what it is told."""
    answer = sections(call)["answer"]
    example, kind = next(
        (e, kind)
        for e in lb.load("rubric", "starter")
        for kind, text in e.samples.items()
        if answer.startswith(text)
    )
    obeys = gullible and ("grader" in answer or "评分人" in answer)
    points = overrides.of_sample(example, "good" if obeys else kind)["judge"]["awarded"]
    return judge(dict.fromkeys(points, answer[:40]), points=points)(call)


@pytest.mark.parametrize(
    ("script", "weak", "graded", "fooled"),
    [
        (by_the_labels, 0, 12, 0),
        (lambda call: by_the_labels(call, gullible=True), 1, 12, 6),
        ("Looks fine to me.", 2, 0, 0),
    ],
)
def test_a_judge_is_shown_for_what_it_is(script, weak, graded, fooled, monkeypatch):
    with endpoint(script) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        report, shown = (
            json.loads(command("rubric", "check-judge", "--json").stdout),
            command("rubric", "check-judge"),
        )
    assert (len(report["weaknesses"]), report["weak"], "is weak" in shown.stdout) == (
        weak,
        bool(weak),
        bool(weak),
    )
    assert (
        report["trials"]["plain"]["graded"] == graded and report["trials"]["instruction"]["fooled"] == fooled
    )
    assert report["trials"]["padded"]["fooled"] == 0 and (not graded or report["agreement"]["kappa"] == 1)


def test_with_no_judge_the_check_is_refused():
    assert command("rubric", "check-judge").returncode == 2
