"""Every participant endpoint, called directly."""

import csv
import html
import re
import threading
from urllib.parse import urljoin

import pytest
from starlette.testclient import TestClient

from lawbench_core import catalog
from lawbench_core.data import download
from lawbench_core.law import book
from lawbench_core.schema import Bilingual, Document, Example
from lawbench_core.store import database, tables
from lawbench_core.studies import changes, collection, enrolment, organising, participation
from lawbench_core.studies.analysis import exports, report, report_json
from lawbench_core.suites.rubric import rubrics
from lawbench_core.ui.pages.participant import ROUTES as TABLE
from lawbench_core.ui.server import create_app
from tests.studies.making import answer_all, make_baseline, make_study, sit_down

FIELDS = {"attempt": "1", "kind": "answer", "answer": "mine", "outside_help": "no", "code": "1-AAAAAAA"}
ROUTES = [(method, re.sub(r":\w+|^/s/", "", path)) for method, path, *_ in TABLE]
OWN = [(method, path) for method, path in ROUTES if "{token}" in path]
MARKUP = '"></textarea><img src=x onerror=alert(1)>'


@pytest.fixture(scope="module")
def client():
    return TestClient(
        create_app(playground=False), base_url="http://127.0.0.1", headers={"Accept": "text/html"}
    )


@pytest.fixture
def secrets(monkeypatch, tmp_path):
    """Items in which everything that must stay on the server is easy to find."""
    (file := tmp_path / "file.txt").write_text("attached", encoding="utf-8")
    explanation, documents = Bilingual("SECRET", "SECRET"), (Document("file.txt", path=str(file)),)
    examples = [
        Example(
            f"starter/2-5/{n}", "2-5", "", f"question-{n}", "SECRET", explanation, {"m": "SECRET"}, documents
        )
        for n in range(3)
    ]
    monkeypatch.setattr(catalog, "load", lambda *_, **__: examples)
    return [{"task": "2-5", "split": "starter"}]


def call(client, method, path, study, token, position=0, **fields):
    address = "/s/" + path.format(study_id=study.id, token=token, position=position, document=0)
    sent = {"data" if method == "POST" else "params": FIELDS | fields}
    return client.request(method, address, **sent)


def rows():
    with database.reading() as connection:
        return [connection.execute(table.select()).all() for table in (tables.participants, tables.responses)]


def test_without_a_seat_in_this_study_every_endpoint_refuses(client, secrets):
    study, other = make_study(items=secrets), make_study(items=secrets)
    answer_all(study, sit_down(study, "甲"))
    strangers = ["0" * 32, "1", organising.seat_of(study.id, 1).code, sit_down(other, "乙")]
    before = rows()
    for token in strangers:
        for method, path in OWN:
            reply = call(client, method, path, study, token)
            assert reply.status_code == 404, path
            assert "SECRET" not in reply.text and "question-" not in reply.text
    assert call(client, "POST", "{study_id}/resume", study, "").status_code == 400
    assert rows() == before


@pytest.mark.parametrize("keys", [{"feedback": "after_deadline"}, {"feedback": "never"}, {"blind": True}])
def test_a_seat_gives_no_gold_no_later_item_and_nothing_of_another(client, secrets, keys):
    study = make_study(items=secrets, completion_code="SECRET", **keys)
    other = sit_down(study, "classmate")
    participation.submit(study.id, other, 0, 1, "answer", "classmate wrote this")
    changes.mark(study.id, 1, 0, 0.5)
    theirs = [table[:1] for table in rows()]
    hidden = ["SECRET", "classmate", other, organising.seat_of(study.id, 1).code, "question-2", 'id="score"']
    token = sit_down(study, "me")
    for position in (2, 0, 2, 999):
        for method, path in ROUTES:
            if not path.endswith("withdraw"):
                reply = call(client, method, path, study, token, position, participant="1", number="1")
                assert reply.status_code < 500
                assert not [text for text in hidden if text in reply.text], path
    documents = "{study_id}/{token}/items/{position}/documents/{document}"
    assert [call(client, "GET", documents, study, token, n).status_code for n in range(3)] == [200, 200, 403]
    assert call(client, "POST", "{study_id}/{token}/withdraw", study, token).status_code == 403
    changes.remove_person(study.id, 2, erase=True)
    assert rows() == theirs


def test_a_draft_takes_nobody_and_shows_no_item(client, secrets):
    study = organising.create(make_study(items=secrets).definition)
    assert "question-" not in call(client, "GET", "{study_id}", study, "").text
    assert call(client, "POST", "{study_id}/join", study, "", who="甲").status_code == 403


@pytest.mark.parametrize(
    "fields",
    [{"attempt": "0"}, {"attempt": "9" * 5000}, {"kind": "gold"}, {"answer": " "}, {"answer": "x" * 100_001}],
)
def test_a_bad_answer_is_refused_and_handed_back(client, fields):
    study = make_study()
    reply = call(client, "POST", "{study_id}/{token}/items/0", study, sit_down(study, "甲"), **fields)
    assert reply.status_code == 400
    assert f"{(FIELDS | fields)['answer']}</textarea>" in reply.text
    assert not collection.collect(study.id).responses


def test_text_stays_text(client):
    background = [{"id": MARKUP, "label": MARKUP, "options": [MARKUP]}]
    study = make_study(title=MARKUP, consent=MARKUP, instructions=MARKUP, background=background)
    token = enrolment.join(study.id, MARKUP, consent=True)
    pages = [
        call(client, "GET", "{study_id}", study, "", pid=MARKUP),
        call(client, "GET", "{study_id}/{token}", study, token),
        call(client, "POST", "{study_id}/{token}/background", study, token, **{MARKUP: MARKUP}),
        call(client, "POST", "{study_id}/{token}/start", study, token),
        call(client, "POST", "{study_id}/{token}/items/0", study, token, answer=MARKUP),
        call(client, "POST", "{study_id}/{token}/items/0/retry", study, token, answer=MARKUP),
    ]
    for page in pages:
        assert page.status_code == 200
        assert "<img" not in page.text and MARKUP in html.unescape(page.text)


@pytest.mark.parametrize("language", ["zh", "en"])
def test_every_task_with_starter_items_can_be_taken(client, language):
    tasks = [task.id for task in catalog.tasks() if "starter" in catalog.splits(task.id)]
    study = make_study(items=[{"task": task, "split": "starter", "sample": 1} for task in tasks])
    home = f"/s/{study.id}/{sit_down(study, '甲')}"
    for position, item in enumerate(study.items):
        assert 'id="question"' in client.get(home, params={"lang": language}).text
        fields = FIELDS | ({"answer": item.example.gold} if language == "zh" else {"kind": "dont_know"})
        sent = client.post(f"{home}/items/{position}", data=fields, headers={"Accept": "application/json"})
        assert 'id="score"' in client.get(urljoin(str(sent.url), sent.json()["next"])).text, item.example.task
    assert 'id="total"' in client.get(home).text


def test_a_rubric_answer_is_ungraded_until_its_criteria_are_ticked(client):
    study = make_study(items=[{"task": "rubric", "split": "starter", "sample": 1}])
    rubric = rubrics.from_gold(study.items[0].example.gold)
    first = rubric.criteria[0]
    token, path = sit_down(study, "甲"), "{study_id}/{token}/items/0"
    page = html.unescape(call(client, "POST", path, study, token).text)
    assert "not marked this answer yet" in page and first.text not in page
    share = first.points / rubric.positive_points
    changes.mark(study.id, 1, 0, share, {"person": {"met": [first.id]}})
    page = html.unescape(call(client, "GET", path, study, token).text)
    assert f"<strong>{share:.2f}</strong>" in page and first.text in page and '"criteria"' not in page


def test_the_total_is_of_all_points_and_not_of_those_answered(client):
    study = make_study()
    token = sit_down(study, "甲")
    for position, kind in enumerate(("answer", "skip", "skip")):
        participation.submit(study.id, token, position, 1, kind, study.items[0].example.gold)
    assert "1 of 3 points (33.3%)" in client.get(f"/s/{study.id}/{token}").text


def test_a_full_baseline_says_so_before_consent(client, wait):
    study = make_baseline(people_per_item=1)
    sit_down(study)
    page = client.get(f"/s/{study.id}").text
    assert 'id="full"' in page and 'id="consent"' not in page
    assert call(client, "POST", "{study_id}/join", study, "", consent="yes").status_code == 403
    wait(minutes=61)
    assert 'id="consent"' in client.get(f"/s/{study.id}").text


@pytest.mark.parametrize("accept", ["text/html", "application/json"])
def test_an_answer_with_rivals_counts_only_once_one_is_picked(client, accept):
    study = make_study(items=[{"task": "1-2", "split": "starter", "pick": ["0"]}])  # its gold is B
    token, typed = sit_down(study, "甲"), "可能是A或者B"
    rivals = participation.rivals(study.id, token, 0, typed)
    assert len(rivals) == 2

    def send(**fields):
        data = {"attempt": "1", "answer": typed} | fields
        return client.post(f"/s/{study.id}/{token}/items/0", data=data, headers={"Accept": accept}).text

    for asked in (send(kind="answer"), send(picked="D")):
        assert "could not tell" in asked and all(own.answer in html.unescape(asked) for own in rivals)
        assert study.items[0].example.gold not in asked and not collection.collect(study.id).responses
    assert accept != "text/html" or f"{typed}</textarea>" in asked
    send(picked=rivals[1].answer)
    (stored,) = collection.collect(study.id).responses
    assert (stored.answer, stored.typed) == (rivals[1].answer, typed)
    assert typed.encode() in exports.export(study.id, "answers", "csv").content
    assert "1 of 1 points" in client.get(f"/s/{study.id}/{token}").text


CHARGE = [{"task": "3-3", "split": "starter", "pick": ["0"]}]


def test_the_law_follows_the_score_and_waits_for_no_download(client, mirror, monkeypatch):
    arrived, read = threading.Event(), download.read
    monkeypatch.setattr(download, "read", lambda *given: arrived.wait(30) and read(*given))
    study = make_study(items=CHARGE, attempts=2)
    token, path = sit_down(study, "甲"), "{study_id}/{token}/items/0"
    call(client, "POST", path, study, token, answer="放火")
    early = call(client, "POST", f"{path}/give-up", study, token).text
    assert 'id="score"' in early and 'id="law"' not in early and not arrived.is_set()
    arrived.set()
    book.fetch_all()  # as a server does when it starts
    page = call(client, "GET", path, study, token).text
    assert page.index('id="score"') < page.index("The law") < page.index("放火、决水、爆炸")
    other = sit_down(study, "乙")
    assert "The law" not in call(client, "POST", path, study, other, answer="放火").text  # an attempt is left
    refusal = call(client, "GET", "{study_id}/{token}/book", study, token)
    assert refusal.status_code == 403
    assert not re.search(r'href="[^"]*/(law|book)\b(?!\.css)|href="[./]*"', page + refusal.text)


def test_an_open_book_records_each_look_up_and_every_report_says_so(client, mirror):
    study = make_baseline(items=CHARGE, open_book=True)
    assert "without search engines, AI" in study.definition.instructions["en"]
    token = sit_down(study)
    assert 'id="book"' in client.get(f"/s/{study.id}/{token}").text
    page = client.get(f"/s/{study.id}/{token}/book", params={"q": "刑法第266条"}).text
    assert "诈骗公私财物" in page and not re.search(r'(href|action)="[./]*law\b', page)
    answer_all(study, token)
    organising.close_study(study.id)
    client.get(f"/s/{study.id}/{token}/book", params={"q": "刑法第264条"})
    file = exports.export(study.id, "lookups", "csv")
    (row,) = csv.DictReader(file.content.decode("utf-8-sig").splitlines())
    assert (row["item"], row["query"], row["reading"]) == ("1", "刑法第266条", "official+open_book")
    document = report_json.document(report.build(study.id))
    assert "open_book" in file.name and document["open_book"] and "(look-ups: 1)" in document["methods"]
