"""Under the defaults a test stays secret, and nothing but the teacher's act makes a pack public."""

import json
import re
from dataclasses import replace

import pytest

from lawbench_core import access, catalog
from lawbench_core.data import packs
from lawbench_core.data.pack_format import Pack
from lawbench_core.env import public_api
from lawbench_core.errors import InputError
from lawbench_core.store import backup, database, snapshots
from lawbench_core.studies import enrolment, organising, participation, publishing
from lawbench_core.ui.playground import navigation
from lawbench_core.ui.playground.sent import Link
from tests.studies.making import define, make_study
from tests.support import command
from tests.ui.organiser.signing import Client, signed_in

ROSTER = [{"id": "007", "name": "张三"}, {"id": "008", "name": "李四"}]


@pytest.fixture
def exam(tmp_path):
    sheet = tmp_path / "exam.csv"
    sheet.write_text("task,question,gold\n3-7,甲窃得800元和1200元。,2000元", encoding="utf-8")
    assert "pack publish exam" in command("pack", "import", sheet).stderr
    return catalog.load("3-7", "exam")[0]


def test_the_command_publishes_only_when_asked(exam):
    assert not access.is_open(exam)
    assert json.loads(command("pack", "publish", "exam", "--json").stdout)["access"] == "public"
    assert access.is_open(exam)
    assert command("pack", "withhold", "exam").returncode == 0 and not access.is_open(exam)
    assert command("pack", "publish", "other").returncode == 2


def test_a_class_on_a_private_pack_holds_feedback_however_it_is_made(exam, home, monkeypatch):
    own, file = {"task": "3-7", "split": "exam"}, {"task": "3-7", "split": str(home / "packs" / "exam.json")}
    starter = {"task": "1-2", "split": "starter"}
    assert [define(items=items).feedback for items in ([starter], [starter, own], [file])] == [
        "at_once",
        "after_deadline",
        "after_deadline",
    ]
    client = signed_in(monkeypatch)
    offered = re.search(r'name="feedback">.*?value="(\w*)" selected', client.get("/organiser/new").text, re.S)
    common = {"preset": "class", "title": "Test", "feedback": offered[1]}
    for chosen in ({"split": "exam", "task": "3-7"}, {"task": "3-7", "split:3-7": "exam"}, {"pick": exam.id}):
        page = client.submit("/organiser/new", **common, **chosen)
        assert organising.get(page.url.path.rpartition("/")[2]).definition.feedback == "after_deadline"
    page = client.submit("/organiser/new", **common | {"feedback": "at_once", "pick": exam.id})
    assert 'id="gives-away"' in page.text
    publishing.publish("exam")
    assert define(items=[own]).feedback == "at_once"


def test_a_right_guess_at_a_private_packs_name_looks_like_a_wrong_one(exam):
    client, task = Client(), catalog.get_task(exam.task)

    def told(name):
        item = exam.id.replace("exam", name)
        link = ",".join(f"{name}/1-2/{n}" for n in range(10))
        pages = (f"learn?id={item}", f"learn?challenge={link}", f"document?id={item}&key=0")
        replies = [client.get(f"/{path}") for path in (*pages, f"leaderboard?split={name}")]
        sent = {"id": item, "answer": "1", "fields": {}}
        replies += [client.post(path, json=sent) for path in ("/learn/answer", "/learn/law", "/rubric/marks")]
        with pytest.raises(InputError) as refusal:
            public_api._example(task.id, 0, name)
        playground = [
            navigation._task_and_split(asked, [task]) for asked in (Link(id=item), Link(split=name))
        ]
        texts = [f"{reply.status_code} {reply.text}" for reply in replies]
        return [text.replace(name, "NAME") for text in (*texts, str(refusal.value), repr(playground))]

    catalog.install_pack(Pack("quizz", "a test", (replace(exam, id=exam.id.replace("exam", "quizz")),)))
    assert told("quizz") == told("quizy")


def test_a_classmates_id_opens_nothing_and_locks_nobody_out():
    study = make_study(roster=ROSTER)
    for typed in ("007", "999"):
        with pytest.raises(InputError, match="personal code"):
            enrolment.join(study.id, typed)
    first, _ = json.loads(command("study", "codes", study.id, "--json").stdout)["codes"]
    token = enrolment.resume(study.id, first["code"], "here")
    assert participation.find(study.id, token).participant.name == first["name"] == "张三"
    assert organising.copy(study.id).by_code
    assert enrolment.join(make_study(roster=ROSTER, personal_codes=False).id, "007")


@pytest.mark.parametrize("since", [publishing.withhold, publishing.remove])
def test_restoring_a_backup_publishes_nothing(exam, tmp_path, since):
    publishing.publish("exam")
    backup.write(tmp_path / "backup")
    backup.restore(tmp_path / "backup")
    assert access.is_open(exam)
    since("exam")
    backup.restore(tmp_path / "backup", replace=True)
    assert packs.exists("exam") and not access.is_open(exam)


@pytest.mark.parametrize("then", ["pack list", "pack withhold exam", "pack import exam.csv --withhold"])
def test_a_crash_straight_after_withholding_leaves_the_pack_private(exam, tmp_path, monkeypatch, then):
    monkeypatch.setenv("LAWBENCH_SNAPSHOT_DIR", str(tmp_path / "bucket"))
    publishing.publish("exam")
    monkeypatch.chdir(tmp_path)
    assert command(*then.split()).returncode == 0
    database.close()
    monkeypatch.setenv("LAWBENCH_HOME", str(tmp_path / "new disk"))
    with snapshots.keeping():
        assert packs.exists("exam") and access.is_open(exam) == (then == "pack list")
