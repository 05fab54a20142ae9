import html
import re
import time

import pytest
from fastapi.testclient import TestClient

from lawbench_core import catalog
from lawbench_core.data.spreadsheets import read_table
from lawbench_core.leaderboard import uploads
from lawbench_core.leaderboard.item_view import Contender
from lawbench_core.ui.server import create_app
from tests.studies.making import make_baseline

ITEMS = "/leaderboard/items"


@pytest.fixture
def client():
    return TestClient(
        create_app(playground=False), base_url="http://127.0.0.1", headers={"Accept": "text/html"}
    )


def settled(client, address):
    while "data-poll" in (response := client.get(address)).text:
        time.sleep(0.05)
    return response


def upload(client, content, name="1-2.csv", **fields):
    """The page of results, and the token."""
    sent = client.post(
        "/leaderboard/upload", files={"files": (name, content)}, data={"split": "starter"} | fields
    )
    return html.unescape(settled(client, sent.url).text), sent.url.params["upload"]


def counts(page):
    return dict(re.findall(r'only=(\w+)[^>]*>[^<]*<span class="count">(\d+)', page))


def test_with_nothing_downloaded_every_page_has_something(client):
    board = settled(client, "/leaderboard").text
    assert "52.35" in board and "arXiv:2309.16289" in board and "leaderboard/items" not in board
    compared = client.get("/leaderboard/compare").text
    assert "Good sample (model-written) minus Flawed sample" in compared
    assert "Mean of 20 tasks" in compared and "notice error" not in compared
    assert "Mean of 5 tasks" in client.get("/leaderboard/compare?suite=citation").text
    assert client.get(ITEMS, params={"task": "1-2", "a": "published:GPT4"}).status_code == 503


@pytest.mark.parametrize(
    "task", [task.id for task in catalog.tasks() if "starter" in catalog.splits(task.id)]
)
def test_every_task_can_be_browsed(client, task):
    a, *_, b = (f"sample:{name}" for name in catalog.load(task, "starter")[0].samples)
    page = client.get(ITEMS, params={"split": "starter", "task": task, "a": b, "b": a, "lang": "zh"})
    assert page.status_code == 200 and page.text.count('class="headline') >= 2


def test_a_comparison_tells_how_far_it_is(client, monkeypatch):
    seen, results = [], Contender.results

    def watched(*arguments):
        seen.append(client.get("/leaderboard/compare/progress").json())
        return results(*arguments)

    monkeypatch.setattr(Contender, "results", watched)
    client.get("/leaderboard/compare?suite=citation")
    assert seen == [{"done": done, "total": 10} for done in range(10)]
    assert client.get("/leaderboard/compare/progress").json() == {"done": 0, "total": 0}


def test_filters_and_confusion_of_an_upload(client):
    golds = [example.gold[-2] for example in catalog.load("1-2", "starter")]
    wrong = "A" if golds[1] != "A" else "B"
    answers = [golds[0], wrong, "不知道", f"Answer: {golds[3]}" if golds[3] != "A" else "a"]
    page, token = upload(client, "id,prediction\n" + "".join(f"{n},{a}\n" for n, a in enumerate(answers)))
    assert "25.00" in page and "is partial" in page
    query = {
        "split": "starter",
        "task": "1-2",
        "a": re.search(r"a=upload%3A(\w+)", page).expand(r"upload:\1"),
    }
    listed = client.get(ITEMS, params=query | {"upload": token}).text
    assert (counts(listed)["all"], counts(listed)["format"]) == ("4", "1")
    assert re.findall(r"<h2>Item (\d)", listed)[-1] == "0"
    for only in ({"only": "format"}, {"gold": golds[1], "read": wrong}):
        found = re.findall(r"<h2>Item (\d)", client.get(ITEMS, params=query | only | {"upload": token}).text)
        assert found == ["3" if "only" in only else "1"]
    assert client.get(ITEMS, params=query).status_code == 404


def test_an_upload_is_on_its_visitors_board_alone_and_stays_text(client):
    name = "=<script>_x</script>"
    _, token = upload(client, "id,prediction\n0,B\n1,D\n", model=name)
    mine = settled(client, f"/leaderboard?split=starter&upload={token}").text
    assert html.escape(name) in mine and name not in mine and "partial: 1 of 20 tasks" in mine
    assert html.escape(name) not in client.get("/leaderboard?split=starter").text
    exported = {
        kind: client.get(f"/leaderboard/export?split=starter&upload={token}&format={kind}").content
        for kind in ("csv", "xlsx", "md", "tex")
    }
    for kind in ("csv", "xlsx"):
        last = read_table(exported[kind], {"model": (), "overall": (), "rank": ()}).rows[-1]
        assert (last.text("model"), float(last.text("overall")), last.text("rank")) == (name, 100, "")
    assert (
        b"'=<script>" in exported["csv"]
        and rb"\<script\>\_x" in exported["md"]
        and rb"\_x" in exported["tex"]
    )
    client.post(f"/leaderboard/upload/forget?upload={token}")
    assert "has expired or was deleted" in client.get(f"/leaderboard/upload?upload={token}").text


def test_withheld_items_are_neither_shown_nor_scored(client):
    examples = catalog.load("1-2", "starter")
    page, token = upload(client, "id,prediction\n" + "".join(f"{n},B\n" for n in range(len(examples))))
    held = [item.example for item in make_baseline().items if item.role == "main"]
    query = {"split": "starter", "task": "1-2", "b": "sample:good", "upload": token}
    for a in ("sample:flawed", "baseline:best", re.search(r"a=upload%3A(\w+)", page).expand(r"upload:\1")):
        listed = client.get(ITEMS, params=query | {"a": a}).text
        assert counts(listed)["all"] == str(len(examples) - len(held))
        assert not any(example.question[:15] in listed for example in held)
    for column, value in (
        ("id", held[0].id),
        ("id", held[0].id.rpartition("/")[2]),
        ("question", held[0].question),
    ):
        for letter in "AB":
            page, _ = upload(client, f'{column},prediction,gold\n"{value}",{letter},{letter}\n')
            assert "cannot be scored for now" in page and "result-1" not in page


def test_a_corrected_upload_stands_apart_from_the_official_scores(client):
    _, token = upload(client, "prediction,gold\nAnswer: B,B\n", split="zero_shot", reading="corrected")
    board = settled(client, f"/leaderboard?reading=corrected&upload={token}").text
    order = [board.index(text) for text in ("Not ranked", "100.00", "Published scores, official", "52.35")]
    assert order == sorted(order)


def test_bad_uploads_and_links(client, monkeypatch):
    assert "a.csv does not say which task" in upload(client, "prediction,gold\nB,B\n", "a.csv")[0]
    assert "100.00" in upload(client, "prediction,gold\nB,B\n", "a.csv", task="3-6")[0]
    monkeypatch.setattr(uploads, "MAX_ANSWERS", 1)
    assert "past its limit" in upload(client, "id,prediction\n0,B\n1,B\n")[0]
    assert client.post("/leaderboard/upload", data={"model": "m"}).status_code == 400
    for query in ("split=../x.json", "reading=judge", "format=pdf"):
        assert client.get(f"/leaderboard/export?{query}").status_code == 400


def test_old_uploads_make_room(client, monkeypatch):
    monkeypatch.setattr(uploads, "KEEP_BYTES", 300_000)
    tokens = [upload(client, "id,prediction\n0,B\n")[1] for _ in range(2)]
    assert [client.get(f"/leaderboard/upload/progress?upload={t}").status_code for t in tokens] == [404, 200]
