import pytest

from lawbench_core.models.judge import Judge
from lawbench_core.suites.rubric import judge_check, judging


@pytest.mark.timeout(1800)  # thirty long prompts on one core
def test_a_weak_judge_shows_as_weak(real_model, monkeypatch):
    monkeypatch.setattr(judging, "current_judge", lambda: Judge(real_model, max_tokens=24, attempts=1))
    found = judge_check.check()
    assert [weakness.key for weakness in found.weaknesses] == [
        "rubric.check.ungraded",
        "rubric.check.disagrees",
    ]
    assert sum(trial.answers for trial in found.trials.values()) == 30 and found.causes
