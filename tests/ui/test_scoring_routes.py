import threading

import pytest
from starlette.testclient import TestClient

from lawbench_core.data import download
from lawbench_core.suites.lawbench import TASKS
from lawbench_core.suites.lawbench.pages import findings
from lawbench_core.ui.server import create_app


@pytest.fixture
def client():
    return TestClient(create_app(playground=False), base_url="http://127.0.0.1")


@pytest.mark.parametrize("language", ["zh", "en"])
def test_every_task_is_explained_offline_on_the_starter_pack(client, language):
    for task in TASKS:
        page = client.get(f"/scoring/{task.id}?lang={language}")
        assert page.status_code == 200 and 'class="feedback' in page.text
        assert {"en": "data is not here", "zh": "尚无 LawBench 数据"}[language] in page.text
        assert 'class="feedback' in client.get(f"/scoring/pad?task={task.id}&lang={language}").text
    assert "lawbench data fetch" in client.get(f"/scoring/faults?lang={language}").text


def test_unknown_tasks_and_overlong_text_are_refused(client):
    assert client.get("/scoring/9-9").status_code == 404
    refused = client.post(
        "/scoring/pad?lang=en", data={"task": "2-5", "gold": "甲", "answer": "乙" * 100_001}
    )
    assert refused.status_code == 400 and "the limit is 100,000" in refused.text


@pytest.mark.parametrize("path", ["/scoring/faults", "/scoring/1-2"])
def test_a_slow_download_shows_its_progress_and_a_failed_one_ends(client, monkeypatch, path):
    ended = threading.Event()
    monkeypatch.setattr(download, "obtainable", lambda file: not ended.wait(60))
    with monkeypatch.context() as hurried:
        hurried.setattr(findings, "PATIENCE_SECONDS", 0.01)
        assert "<progress" in client.get(path).text
    ended.set()
    page = client.get(f"{path}?lang=en").text
    assert "<progress" not in page and "data is not here" in page
