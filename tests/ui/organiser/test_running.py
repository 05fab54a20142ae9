import re
from datetime import UTC, datetime

import pytest

from lawbench_core import access
from lawbench_core.studies import changes, collection, organising
from lawbench_core.ui.listening import Listening
from lawbench_core.ui.pages.organiser import address
from tests.studies.making import answer_all, make_study, sit_down
from tests.ui.organiser.signing import error_of, signed_in


@pytest.mark.parametrize(
    ("host", "settings", "headers", "query", "root"),
    [
        ("127.0.0.1", {}, {}, "", "http://127.0.0.1"),
        ("0.0.0.0", {}, {}, "", "http://192.168.1.5:7860"),
        ("0.0.0.0", {}, {}, "?address=10.0.0.2", "http://10.0.0.2:7860"),
        ("0.0.0.0", {}, {}, "?address=other.example", "http://192.168.1.5:7860"),
        (
            "127.0.0.1",
            {},
            {"x-forwarded-host": "a.example", "x-forwarded-proto": "https"},
            "",
            "https://a.example",
        ),
        ("127.0.0.1", {"LAWBENCH_PUBLIC_URL": "https://b.example/law/"}, {}, "", "https://b.example/law"),
        ("0.0.0.0", {"SPACE_HOST": "c.hf.space"}, {}, "", "https://c.hf.space"),
    ],
)
def test_the_link_is_one_that_a_phone_can_reach(monkeypatch, host, settings, headers, query, root):
    monkeypatch.setattr(address, "network_addresses", lambda: ["192.168.1.5", "10.0.0.2"])
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    study = make_study()
    page = (
        signed_in(monkeypatch, Listening(host))
        .get(f"/organiser/studies/{study.id}{query}", headers=headers)
        .text
    )
    link = re.search(r'id="link" href="(.*?)"', page)[1]
    assert link == f"{root}/s/{study.id}" and address.qr_code(link) in page
    assert ("--host 0.0.0.0" in page) == (root == "http://127.0.0.1")


def test_the_command_for_the_network_names_the_running_python(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for python, shown in (
        (tmp_path / "env" / "python", "env/python"),
        ("/my apps/python", '"/my apps/python"'),
    ):
        monkeypatch.setattr("sys.executable", str(python))
        command = address.Address("", "loopback").command
        assert command.replace("\\", "/") == f"{shown} -m lawbench_core serve --host 0.0.0.0"


def test_this_machines_addresses_are_found_without_a_socket(monkeypatch):
    monkeypatch.setattr("socket.socket", None)
    assert not [name for name in address.network_addresses() if name.startswith(("127.", "169.254."))]


def test_the_deadline_moves_in_the_organisers_zone_and_never_into_the_past(organiser):
    study = make_study()
    path = f"/organiser/studies/{study.id}/deadline"
    organiser.submit(path, deadline="2040-01-01T08:00", offset="-300")
    organiser.submit(path, change="minutes")
    refused = organiser.submit(path, deadline="2020-01-01T08:00")
    assert "has passed" in error_of(refused) and 'value="2020-01-01T08:00"' in refused.text
    assert organising.get(study.id).deadline == datetime(2040, 1, 1, 13, 10, tzinfo=UTC)
    organiser.submit(path, change="remove")
    assert organising.get(study.id).deadline is None


def test_a_roster_is_previewed_then_added_to_or_replaced(organiser):
    study = make_study(roster=["001"])
    path = f"/organiser/studies/{study.id}/roster"

    def listed():
        return [entry.id for entry in organising.roster(study.id)]

    assert "张三" in organiser.submit(path, pasted="007 张三").text and listed() == ["001"]
    assert "row 2" in organiser.submit(path, pasted="007 张三\n007 李四", action="add").text
    organiser.submit(path, pasted="007 张三", action="add")
    assert listed() == ["001", "007"]
    organiser.submit(path, files={"file": ("a.csv", "学号\n009".encode("gb18030"))}, action="replace")
    assert listed() == ["009"]


def test_a_person_is_shown_as_text_with_their_code_and_can_be_removed(organiser):
    study = make_study()
    answer_all(study, sit_down(study, "<i>甲"))
    path = f"/organiser/studies/{study.id}"
    for page in ("people", "people/1", "items/0", "items/0/answers/1"):
        assert "&lt;i&gt;甲" in organiser.get(f"{path}/{page}").text
    assert "甲" not in organiser.get(f"{path}/invitation").text
    assert organising.seat_of(study.id, 1).code in organiser.get(f"{path}/people/1").text
    assert organiser.submit(f"{path}/people/1/remove").status_code == 400
    organiser.submit(f"{path}/people/1/remove", sure="on")
    assert collection.collect(study.id).responses == () and organising.list_studies()[0].participants == 0
    sit_down(study, "<i>甲")
    assert "has since joined" in error_of(organiser.submit(f"{path}/changes/1/undo"))
    organiser.submit(f"{path}/people/2/remove", sure="on", erase="on")
    organiser.submit(f"{path}/changes/1/undo")
    assert len(collection.collect(study.id).responses) == 3


def test_a_name_corrected_on_the_roster_changes_in_people(organiser):
    study = make_study(roster=[{"id": "007", "name": "张山"}, "008"])
    sit_down(study, "007")
    organiser.submit(f"/organiser/studies/{study.id}/roster", pasted="007 张三", action="add")
    page = organiser.get(f"/organiser/studies/{study.id}/people").text
    assert "张三" in page and "张山" not in page


def test_with_codes_handed_out_an_id_alone_joins_nobody(organiser):
    study = make_study(roster=["007", "008"])
    here, early = f"/organiser/studies/{study.id}", sit_down(study, "008")

    def printed(page):
        return re.findall(r'class="personal-code">(.*?)<', page.text)

    def enter(code):
        return organiser.post(f"/s/{study.id}/resume", data={"code": code})

    first, second = printed(organiser.submit(f"{here}/codes"))
    assert organiser.post(f"/s/{study.id}/join", data={"who": "007"}).status_code == 400
    assert enter(first[:3] + second[3:]).status_code == 400
    assert enter(second).url.path.endswith(early)
    seat = enter(first.lower())
    assert first in seat.text and enter(first).url == seat.url
    organiser.submit(f"{here}/roster", pasted="009 王五", action="add")
    organiser.submit(f"{here}/people/2/remove", sure="on", renew="on")
    renewed, same, added = printed(organiser.get(f"{here}/codes"))
    assert (same, enter(first).status_code) == (second, 400)
    assert len({enter(code).url for code in (renewed, same, added)} | {seat.url}) == 4


def test_a_copy_is_the_study_as_it_stands_and_the_teacher_chooses_what_it_hides(organiser, monkeypatch):
    first = make_study(feedback="after_deadline")
    answer_all(first, token := sit_down(first, "甲"))
    organising.drop_item(first.id, 2)
    changes.correct_gold(first.id, 0, "A" if "A" not in first.items[0].example.gold else "B")
    first, student = organising.close_study(first.id), f"/s/{first.id}/{token}"
    monkeypatch.setattr("lawbench_core.catalog.load", None)
    page = organiser.submit(f"/organiser/studies/{first.id}/copy")
    twin = organising.get(page.url.path.rpartition("/")[2])
    assert (twin.items, twin.dropped, twin.definition.title) == (first.items, {2}, "Test (2)")
    assert 'id="sparing"' in page.text and "1 of 2 points" in organiser.get(student).text
    organiser.submit(f"{page.url.path}/open", others="hide")
    hidden = organiser.get(student).text
    assert "Another group" in hidden and 'id="total"' not in hidden
    assert 'id="hidden"' in organiser.get(f"/organiser/studies/{first.id}").text
    organiser.submit(f"{page.url.path}/others", others="keep")
    assert "1 of 2 points" in organiser.get(student).text and not access.is_open(first.items[1].example)


@pytest.mark.parametrize(
    "page", ["people/9", f"people/{10**30}", "items/-1", "items/3", "items/0/answers/9", "roster"]
)
def test_what_is_not_there_is_not_found(organiser, page):
    assert organiser.get(f"/organiser/studies/{make_study().id}/{page}").status_code == 404


def test_a_downloaded_backup_brings_a_deleted_study_back(organiser, tmp_path):
    study = make_study()
    answer_all(study, sit_down(study, "甲"))
    (tmp_path / "backup").write_bytes(organiser.get("/organiser/backup").content)
    assert "tick the box" in error_of(organiser.submit(f"/organiser/studies/{study.id}/delete"))
    organiser.submit(f"/organiser/studies/{study.id}/delete", sure="on")
    assert organising.list_studies() == []
    assert "own.csv is not a backup" in error_of(
        organiser.submit("/organiser/restore", {"file": ("own.csv", b"a")})
    )
    file = {"file": ("backup", (tmp_path / "backup").read_bytes())}
    assert 'id="restored"' in organiser.submit("/organiser/restore", file).text
    assert len(collection.collect(study.id).responses) == 3
    organiser.csrf = re.search(r'name="csrf" value="(\w+)"', organiser.get("/organiser").text)[1]
    assert "tick the box" in error_of(organiser.submit("/organiser/restore", file))
    assert 'id="restored"' in organiser.submit("/organiser/restore", file, replace="on").text
