"""Costly work gives the same result in a worker process, even if that process dies."""

import os
import subprocess
import sys
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from starlette.testclient import TestClient

from lawbench_core import access, catalog, scoring, workers
from lawbench_core.errors import InputError, LawBenchError
from lawbench_core.results import submissions, upload_progress, uploading, uploads
from lawbench_core.results.answer_sets import Part
from lawbench_core.results.task_results import score_answers
from lawbench_core.studies.analysis import demonstration, exports, report
from lawbench_core.ui import feedback
from lawbench_core.ui.server import create_app
from tests.studies.making import make_study, sit_down
from tests.support import ROOT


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


def test_a_job_that_kills_its_process_costs_a_command_only_that_job():
    jobs = ["1", "__import__('os')._exit(1)", "2", "3"]
    with workers.spread(eval, jobs, 2) as finished:
        assert dict(finished) == dict(zip(jobs, (1, None, 2, 3), strict=True))


def test_answers_uploads_and_reports_are_the_same_from_a_worker(monkeypatch):
    example, answer = catalog.load("3-8", "starter")[0], "应当赔偿的" * 1000
    study = demonstration.open_demonstration()
    score, built = scoring.score_example(example, answer), report.build(study.id)
    taught = feedback.lesson(example, answer)
    with workers.serving():
        monkeypatch.setattr("lawbench_core.metrics.rouge.rouge_l", None)  # so it cannot be scored here
        assert scoring.score_example(example, answer) == score
        assert feedback.lesson(example, answer) == taught
        with pytest.raises(InputError):
            scoring.score("3-4", answer, "no term")
        part = Part("3-8.csv", f"id,prediction\n{example.id},{answer}".encode())
        sent = uploads.receive("upload:one", [part], "lawbench", "starter", "mine", None)
        uploading.start(sent, "official", access.is_open)
        uploading.wait(sent.owner)
        assert upload_progress.of(sent.owner).told.failures == []
        (row,) = submissions.listed([sent.owner])
        assert [s.value for s in score_answers(submissions.answers_of(row), "official")] == [score.value]
        assert workers.run(report.build, study.id).overall == built.overall
        assert workers.run(exports.export, study.id, "answers", "csv", None, "en").content


def test_visitors_take_turns(monkeypatch):
    monkeypatch.setattr(workers, "MAX_PROCESSES", 1)
    served, go, pool = [], threading.Event(), workers.Workers()
    monkeypatch.setattr(workers._Worker, "call", lambda _, work, sent: (go.wait() and work(*sent), None))

    def ask(name):
        workers.visitor.set(name[0])
        pool.run(served.append, name)

    with ThreadPoolExecutor(6) as threads:
        for number, name in enumerate(("a1", "a2", "a3", "a4", "b1", "c1")):
            threads.submit(ask, name)
            while pool._idle or sum(map(len, list(pool._queues.values()))) < number:
                time.sleep(0.001)
        go.set()
    assert served == ["a1", "a2", "b1", "c1", "a3", "a4"]


def test_a_class_goes_on_while_long_answers_wait_for_a_worker(monkeypatch):
    waiting, go, study = threading.Semaphore(0), threading.Event(), make_study()
    run = workers.Workers.run

    def held(pool, work, *sent, patient):
        waiting.release()
        go.wait()
        return run(pool, work, *sent, patient=patient)

    def answer(token, text):
        sent = {"attempt": 1, "kind": "answer", "answer": text}
        return 'id="score"' in client.post(f"/s/{study.id}/{token}/items/0", data=sent).text

    monkeypatch.setattr(workers.Workers, "run", held)
    monkeypatch.setattr(workers, "MAX_PROCESSES", 1)
    client, tokens = TestClient(create_app(playground=False)), [sit_down(study, name) for name in "甲乙丙丁"]
    with workers.serving(), ThreadPoolExecutor(4) as threads:
        try:
            long = [threads.submit(answer, token, "A" + "。" * 5000) for token in tokens[1:]]
            assert all(waiting.acquire(timeout=60) for _ in long)
            assert threads.submit(answer, tokens[0], "A").result(60)
        finally:
            go.set()
        assert [sent.result() for sent in long] == [True] * 3


def number_printed_by(script):
    return int(subprocess.check_output([sys.executable, "-c", script], cwd=ROOT))


@pytest.mark.parametrize("setting", ["collect_seldom", "collect_briefly"])
def test_cycles_that_grew_old_before_they_were_dropped_are_freed(setting):
    script = f"""
import collections, gc
from lawbench_core import workers
workers.{setting}()
class Connection:
    def __init__(self): self.itself = self
waiting = collections.deque(maxlen=200_000)
for _ in range(3_000_000):
    waiting.append(Connection())
print(sum(type(found) is Connection for found in gc.get_objects()))
"""
    assert 200_000 <= number_printed_by(script) < 700_000


def test_a_server_frees_its_young_cycles_a_few_at_a_time():
    script = """
import gc
from lawbench_core import workers
workers.collect_seldom()
workers.collect_briefly()
freed = []
gc.callbacks.append(lambda phase, found: freed.append(found["collected"]))
for _ in range(200_000):
    cycle = []
    cycle.append(cycle)
print(max(freed))
"""
    assert 0 < number_printed_by(script) < 5_000


def test_large_bytes_reach_a_worker_whole_without_a_copy_here():
    files = [bytes([number]) * size for number, size in enumerate((0, 1, 65_535, 65_536, 20_000_000, 0))]
    with closing(workers.Workers()) as pool:
        assert pool.run(tuple, files) == tuple(files)
        tracemalloc.start()
        try:
            assert pool.run(len, files) == len(files)
            assert tracemalloc.get_traced_memory()[1] < 2_000_000
        finally:
            tracemalloc.stop()


@pytest.mark.parametrize("delay", [0, 0.001, 0.003, 0.01])
def test_closing_also_ends_a_process_that_is_just_starting(delay):
    with ThreadPoolExecutor(workers.MAX_PROCESSES) as threads, closing(workers.Workers()) as pool:
        calls = [threads.submit(pool.run, time.sleep, 10) for _ in range(workers.MAX_PROCESSES)]
        time.sleep(delay)
    assert all(isinstance(call.exception(), LawBenchError) for call in calls)


def test_each_keeps_the_order_of_the_jobs_and_reports_every_one(monkeypatch):
    monkeypatch.setattr(workers, "cores", lambda: 2)
    reports = []
    assert workers.each(abs, [-3, 0, -1], lambda *report: reports.append(report[1:])) == [3, 0, 1]
    assert reports == [(0, 3), (1, 3), (2, 3), (3, 3)]
