"""What users stored with the second release opens, whole."""

import csv
import json
import re
from pathlib import Path

import pytest

import lawbench_core as lb
from lawbench_core import access
from lawbench_core.studies import change_log, changes, enrolment, organising, participation
from tests.endpoint import Say, endpoint
from tests.release.conftest import SECOND
from tests.release.test_stored_files import figures, printed
from tests.support import command
from tests.ui.organiser.signing import Client, error_of, signed_in

CLASSES = json.loads((SECOND / "classes.json").read_bytes())
MIDTERM, PRACTICE, TOKENS = CLASSES["midterm"], CLASSES["practice"], CLASSES["tokens"]


def rows(file):
    return list(csv.DictReader(Path(file).read_text(encoding="utf-8-sig").splitlines()))


def assert_grade_book_is_as_it_was(name):
    printed("study", "export", CLASSES[name], "--table", "grades", "--out", "now.csv")
    then = rows(SECOND / f"{name}-grades.csv")
    assert [{column: row[column] for column in then[0]} for row in rows("now.csv")] == then


def test_every_command_prints_the_figures_that_it_printed(second):
    printed("study", "regrade", PRACTICE, "--from", "practice-grades.csv", "--apply")
    for step in json.loads((SECOND / "expected.json").read_bytes()):
        now = dict(figures(printed(*step["command"])))
        # A class's report sets people beside models that today's reader scores.
        then = {
            place: figure
            for place, figure in figures(step["result"])
            if {"models", "notes"}.isdisjoint(place)
        }
        assert {place: now.get(place, "gone") for place in then} == pytest.approx(then, abs=1e-9)


@pytest.mark.parametrize("restored", [False, True])
def test_classes_keep_their_grades_and_a_test_stays_secret(second, restored, monkeypatch):
    if restored:
        monkeypatch.setenv("LAWBENCH_HOME", str(second / "empty"))
        assert printed("study", "restore", "backup.sqlite") == {"studies": 2}
    assert_grade_book_is_as_it_was("midterm")
    printed("study", "regrade", PRACTICE, "--from", SECOND / "practice-grades.csv", "--apply")
    assert_grade_book_is_as_it_was("practice")
    assert not access.is_open(lb.load("single-choice", "midterm")[0])
    assert access.is_open(lb.load("single-choice", "week2")[0]) != restored  # restoring publishes nothing
    board = {row["model"]: row for row in printed("leaderboard", "--split", "starter")["rows"]}
    assert board["uploaded"]["scores"] == {"1-2": 0.2}


def test_a_papers_marks_are_the_releases_own_until_the_teacher_regrades(second):
    """That release read nothing from 我觉得是C."""
    assert printed("study", "report", MIDTERM)["marked_on_upgrade"] == 0
    change = printed("study", "regrade", MIDTERM)["changes"][0]
    assert (change["answer"], change["old"], change["new"]) == ("我觉得是C", 0, 2)
    assert_grade_book_is_as_it_was("midterm")


def test_marks_that_may_have_changed_are_named_and_a_grade_book_brings_the_old_ones_back(second, monkeypatch):
    client, folder = signed_in(monkeypatch), f"/organiser/studies/{PRACTICE}"
    assert all('id="doubtful"' in client.get(folder + page).text for page in ("", "/report", "/regrade"))
    assert "marked again on upgrading" in command("study", "export", PRACTICE, "--table", "grades").stderr
    client.submit(f"{folder}/close")
    assert "marked again when" in client.get(f"/s/{PRACTICE}/{TOKENS['Bo']}/items/5").text
    assert change_log.history(PRACTICE)[0].kind == "upgrade"

    def send(book, **fields):
        return client.submit(f"{folder}/regrade", files={"file": ("grades.csv", book)}, **fields)

    assert "not this class" in error_of(send((SECOND / "midterm-grades.csv").read_bytes()))
    book = (SECOND / "practice-grades.csv").read_bytes()
    assert "another reading" in error_of(send(book.replace(b"corrected", b"official")))
    book = book.replace(b",0.4,", b",0.25,")  # as if the release had read that answer otherwise
    send(book, seal=re.search(r'name="seal" value="(\w+)"', send(book).text)[1])
    printed("study", "export", PRACTICE, "--table", "grades", "--out", "now.csv")
    assert [(row["Item 6"], row["Notes"]) for row in rows("now.csv")] == [("1.0", ""), ("0.25", "")]
    assert change_log.history(PRACTICE)[0].kind == "regrade"
    assert 'id="doubtful"' not in client.get(folder).text


def test_every_change_is_on_record_and_can_be_undone(second, monkeypatch):
    client, folder = signed_in(monkeypatch), f"/organiser/studies/{MIDTERM}"
    pages = ["", "/changes", "/codes", "/people/2", "/items/2", "/items/5/answers/2", "/report"]
    assert {client.get(folder + page).status_code for page in pages} == {200}
    recorded = change_log.history(MIDTERM)[-len(CLASSES["changes"]) :]
    assert [[change.kind, bool(change.undone_at)] for change in recorded] == CLASSES["changes"]
    for change in recorded:
        if change.kind != "attempt":  # that one has been answered again
            changes.undo(MIDTERM, change.number)
    printed("study", "export", MIDTERM, "--table", "grades", "--out", "now.csv")
    assert [row["Points"] for row in rows("now.csv")] == ["9.0", "3.0", "1.0", "4.0", ""]


def test_students_come_back_to_their_marks_and_an_open_class_goes_on(second):
    assert enrolment.resume(MIDTERM, CLASSES["codes"][1], "here") == TOKENS["李四"]
    page = Client().get(f"/s/{MIDTERM}/{TOKENS['李四']}/answers").text
    assert "7 of 15" in page
    last = len(organising.get(PRACTICE).items) - 1
    assert participation.submit(PRACTICE, TOKENS["Bo"], last, 2, "answer", "C").stands
    assert printed("study", "report", PRACTICE)["totals"]["lowest"] == 52.4


def test_a_definition_and_a_sheet_still_make_a_class_and_a_pack(second):
    assert printed("study", "create", "midterm.yaml")["items"] == 6
    printed("pack", "import", "midterm.csv", "--name", "again")
    for task in ("single-choice", "multi-select", "multi-select-partial", "true-false"):
        then, now = ([(e.gold, e.points) for e in lb.load(task, pack)] for pack in ("midterm", "again"))
        assert then == now


def test_a_finished_run_resumes_without_a_call(second):
    record = second / "run" / "run.json"
    with endpoint(Say("A")) as server:
        record.write_text(json.dumps(json.loads(record.read_bytes()) | {"base_url": server.url}), "utf-8")
        where = ["--base-url", server.url, "--split", "starter", "--tasks", "1-2,3-4", "--out", "run"]
        printed("run", "--model", "scripted", *where)
    assert server.calls == []
