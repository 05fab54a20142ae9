"""Taking a newer book from a clone."""

import json
import shutil

import pytest
from starlette.testclient import TestClient
from typer.testing import CliRunner

import lawbench_core as lb
from lawbench_core import cli, law
from lawbench_core.law import edition, index, notes, survey, titles, updating
from lawbench_core.law.rates import Rates
from lawbench_core.ui.server import create_app
from lawbench_core.wording import say
from tests.support import MIRROR, require

TRADE_MARKS = "民法商法/商标法(2026-06-26).md"
LABOUR = "社会法/劳动合同法(2012-12-28).md"


def text(title, *articles):
    body = "\n\n".join(f"第{number}条 {words}" for number, words in enumerate(articles, 1))
    return f"# 中华人民共和国{title}\n\n<!-- INFO END -->\n\n{body}\n"


@pytest.fixture
def pinned_clone():
    require((MIRROR / "X-STORAGE").is_dir(), "the reference data (set LAWBENCH_TEST_DATA)")
    return next(MIRROR.glob("X-STORAGE/Laws/*"))


@pytest.fixture
def clone(pinned_clone, tmp_path):
    """Links to the pinned files, so `write` replaces a file and never changes one."""
    folder = tmp_path / "mirror" / "LawRefBook" / "Laws" / "master"
    for file in (one for one in pinned_clone.rglob("*") if one.is_file()):
        (folder / file.relative_to(pinned_clone)).parent.mkdir(parents=True, exist_ok=True)
        (folder / file.relative_to(pinned_clone)).symlink_to(file)
    return folder


def write(file, content):
    file.unlink(missing_ok=True)
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(content.encode() if isinstance(content, str) else content)


def test_the_pinned_listing_is_what_the_pinned_files_say(pinned_clone):
    found, pinned = survey.read(pinned_clone)[0], edition.pinned()
    assert (found.laws, found.repeals) == (pinned.laws, pinned.repeals)
    assert found.as_json()["files"] == pinned.as_json()["files"]
    assert sum(repeal == ("2026-08-15", "生态环境法典") for repeal in found.repeals.values()) == 10
    assert titles.successor("环境噪声污染防治法") == "生态环境法典"  # by way of 噪声污染防治法
    assert updating.update(pinned_clone) == updating.Update("2026-06-03", "2026-06-03", ())


def test_an_update_says_what_changed_and_a_running_server_takes_it_up(clone, home, monkeypatch):
    client = TestClient(create_app(playground=False), base_url="http://127.0.0.1")
    assert "ends on 2026-06-03" in client.get("/law?lang=en").text
    written = notes.Cited("商标法", "1", "0")
    monkeypatch.setattr(
        notes, "every", lambda: [("1-2/7", notes.Note("商经", "", (written,), "", {}, "sound", "A"))]
    )
    write(clone / TRADE_MARKS, text("商标法", *["动态标志可以注册。"] * 86, "本法自2027年1月1日起施行。"))
    ending = (
        "本法自2099年1月1日起施行。《中华人民共和国拍卖法》同时废止。《中华人民共和国票据法》第三条同时废止。"
    )
    write(clone / "新部门法/月球法(2026-08-28).md", text("月球法", "月壤属于国家。", ending))
    write(clone / "刑法/刑法(2023-12-29).md", (clone / "刑法/刑法.md").read_bytes().replace(b"\n", b"\r\n"))
    (clone / "刑法/刑法.md").unlink()
    write(clone / "刑法/刑法(1979-07-06).md", text("刑法", "旧的第一条。"))
    for ignored in ("刑法/_index.md", "案例/某案.md", "scripts/说明.md"):
        write(clone / ignored, "")
    monkeypatch.setenv("LAWBENCH_MIRROR", str(clone.parents[2]))

    done = json.loads(CliRunner().invoke(cli.build(), ["law", "update", "--json"]).stdout)
    assert {one["law"]: (one["change"], one["since"]) for one in done["changes"]} == {
        "商标法": ("revised", "2027-01-01"),
        "月球法": ("added", "2099-01-01"),
        "拍卖法": ("repealed", "2099-01-01"),
        "刑法": ("earlier_versions", ""),
    }
    assert done["after"].startswith("2026-08-28+") and done["stale_notes"] == ["1-2/7"]
    assert updating.update(clone).changes == () and index.path().is_file()

    shutil.rmtree(clone)
    page = client.get("/law", params={"q": "月壤", "lang": "en"}).text
    assert "月球法第1条" in page and "takes effect on 2099-01-01" in page and "ends on 2026-08-28" in page
    statuses = [one.status for one in law.check("商标法第87条、第88条，拍卖法第1条")]
    assert statuses == ["found", "no_such_article", "found"]
    assert Rates.of(["商标法第87条"]).book == done["after"]
    assert "latest in this book" in say(law.show("商标法第1条")[0].dated)
    monkeypatch.setattr(edition, "today", lambda: "2099-01-01")
    assert law.show("拍卖法第1条")[0].standing == "repealed" and not index.path().exists()


@pytest.mark.parametrize(
    ("path", "change", "cause"),
    [
        (LABOUR, lambda old: old.decode()[:5000], "劳动合同法 of 2012-12-28 has lost articles"),
        (LABOUR, lambda old: old.decode().encode("gb18030"), "not UTF-8"),
        (LABOUR, lambda old: b"<html>429</html>", "not a law's text"),
        (LABOUR, None, "such as 劳动合同法"),
        ("民法典/附则.md", None, "民法典 of 2020-05-28 has lost articles"),
        ("民法商法/公司法(2023-12-29).md", None, "already has that of 2023-12-29"),
        ("db.sqlite3", lambda old: old[:9000], "db.sqlite3 cannot be read"),
        ("db.sqlite3", None, "has no db.sqlite3"),
    ],
)
def test_a_broken_book_is_refused_and_the_old_one_stays(clone, path, change, cause):
    write(clone / TRADE_MARKS, text("商标法", "新的第一条。"))
    if change:
        write(clone / path, change((clone / path).read_bytes()))
    else:
        (clone / path).unlink()
    with pytest.raises(lb.LawBenchError, match=cause):
        updating.update(clone)
    assert edition.current() is edition.pinned()


def test_a_stored_book_that_cannot_be_used_says_why():
    listing = {**edition.pinned().as_json(), "date": "2026-12-01"}
    for content, cause in ((json.dumps(listing | {"version": 2}), "format version 2"), ("{", "is damaged")):
        edition.adopt(content.encode())
        with pytest.raises(lb.LawBenchError, match=cause):
            law.show("刑法第1条")
    edition.adopt(json.dumps(listing | {"date": "2025-01-01"}).encode())
    assert edition.current() is edition.pinned()  # a later release's own book is newer
