"""Costly work gives the same result in a worker process, even if that process dies."""

import os
from contextlib import closing

import pytest

from lawbench_core import access, catalog, scoring, workers
from lawbench_core.answers.answer_sets import Part
from lawbench_core.answers.task_results import score_answers
from lawbench_core.errors import InputError, LawBenchError
from lawbench_core.leaderboard import kept, upload_progress, uploads
from lawbench_core.studies.analysis import demonstration, exports, report


def die_once(marker):
    if not marker.exists():
        marker.touch()
        os._exit(1)
    return os.getpid()


def test_work_is_done_again_if_its_process_dies_but_not_for_ever(tmp_path):
    with closing(workers.Workers()) as pool:
        assert pool.run(die_once, tmp_path / "died") != os.getpid()
        with pytest.raises(LawBenchError, match="stopped"):
            pool.run(os._exit, 1)
        assert pool.run(abs, -1) == 1


def test_answers_uploads_and_reports_are_the_same_from_a_worker(monkeypatch):
    example, answer = catalog.load("3-8", "starter")[0], "应当赔偿的" * 1000
    study = demonstration.open_demonstration()
    score, built = scoring.score_example(example, answer), report.build(study.id)
    with workers.serving():
        monkeypatch.setattr("lawbench_core.metrics.rouge.rouge_l", None)  # so it cannot be scored here
        assert scoring.score_example(example, answer) == score
        with pytest.raises(InputError):
            scoring.score("3-4", answer, "no term")
        part = Part("3-8.csv", f"id,prediction\n{example.id},{answer}".encode())
        sent = uploads.receive("upload:one", [part], "lawbench", "starter", "mine", None)
        uploads.keep_and_tell(sent, "official", access.is_open)
        assert upload_progress.of(sent.owner).told.failures == []
        (row,) = kept.listed([sent.owner])
        assert [s.value for s in score_answers(kept.answers_of(row), "official")] == [score.value]
        assert workers.run(report.build, study.id).overall == built.overall
        assert workers.run(exports.export, study.id, "answers", "csv", None, "en").content
