import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from hypothesis import given
from hypothesis import strategies as st

from lawbench_core import catalog
from lawbench_core.data import packs
from lawbench_core.data.pack_format import Pack
from lawbench_core.errors import InputError
from lawbench_core.schema import Document, Example
from lawbench_core.store import database, location, server_values, tables
from lawbench_core.store.location import StoreUnavailable
from lawbench_core.studies import changes, collection, enrolment, guesses, lookup, organising, participation
from lawbench_core.studies.records import Participant, Response
from tests.studies.making import make_study, sit_down
from tests.support import ROOT

AWKWARD = "a\x00b\ud800c\udc00\ud83d\ude00😀\x1b0041\\u0041'; DROP TABLE responses;--\r\n甲"


def test_migrations_give_the_tables_that_the_code_uses(store):
    with database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_sqlite_commits_reach_the_disk():
    with database.reading() as connection:
        pragmas = [
            connection.exec_driver_sql(f"PRAGMA {n}").scalar() for n in ("journal_mode", "synchronous")
        ]
    assert pragmas == ["wal", 2]


def test_servers_that_start_at_once_agree_on_one_schema_and_secret(store):
    script = (
        "import alembic.command; from lawbench_core.store import server_values;"
        "print(flush=True); input(); print(server_values.signing_secret())"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    servers = [subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, **pipes) for _ in range(3)]
    for server in servers:
        server.stdout.readline()
    for server in servers:
        server.stdin.write(b"\n")
        server.stdin.flush()
    printed = {server.communicate()[0].decode().strip() for server in servers}
    assert printed == {server_values.signing_secret()}


def test_a_store_of_the_first_release_still_opens():
    """first_release.sql must never change: users have such files."""
    with closing(sqlite3.connect(location.default_file())) as old:
        old.executescript(Path(__file__).with_name("first_release.sql").read_text(encoding="utf-8"))
    (listing,) = organising.list_studies()
    collected = collection.collect(listing.id)
    (person,), (response,) = collected.participants, collected.responses
    assert (person.name, person.external_id, response.answer, response.mark) == ("甲", "007", "乙\x00", 0.5)
    assert collected.study.items[0].example.gold == "回答:乙"
    token = enrolment.resume(listing.id, organising.seat_of(listing.id, 1).code, "school")
    assert participation.stage(participation.find(listing.id, token)) == "done"


def test_a_newer_schema_is_refused(store):
    with database.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    database.close()
    with pytest.raises(StoreUnavailable, match="later release"):
        organising.list_studies()


@pytest.mark.parametrize(
    "url", ["mysql://me:hunter2@127.0.0.1/x", "hunter2", "sqlite://", "postgresql://me:a@hunter2@127.0.0.1/x"]
)
def test_a_wrong_url_is_refused_without_its_password(monkeypatch, url):
    monkeypatch.setenv("LAWBENCH_DATABASE_URL", url)
    with pytest.raises(InputError, match="must look like") as caught:
        organising.list_studies()
    assert "hunter2" not in str(caught.value)


def test_reading_creates_no_database(home):
    assert (organising.list_studies(), server_values.get("x")) == ([], None)
    with pytest.raises(lookup.NotFound):
        participation.find("nothing", "nobody")
    assert not location.exists() and not list(home.iterdir())


def test_any_text_survives(store):
    study = make_study()
    participation.submit(study.id, sit_down(study, "甲"), 0, 1, "answer", AWKWARD)
    changes.mark(study.id, 1, 0, 0.5, {"note": AWKWARD})
    (response,) = collection.collect(study.id).responses
    assert (response.answer, response.mark, response.mark_detail) == (AWKWARD, 0.5, {"note": AWKWARD})
    with pytest.raises(lookup.NotFound):
        organising.get(AWKWARD)


@given(st.text(st.sampled_from('\x00\x1b\ud800\udfff01bd\\"甲')))
def test_stored_text_is_storable_and_comes_back(text):
    for kind in (tables.AnyText(), tables.Json()):
        stored = kind.process_bind_param(text, None)
        assert b"\x00" not in stored.encode("utf-8")
        assert kind.process_result_value(stored, None) == text


def test_a_study_opens_whole_when_its_pack_is_gone(store):
    example = Example("own/2-5/a", "2-5", "读", "谁？", "回答:甲", documents=(Document("合同", "全文"),))
    path = packs.install(Pack("own", "model-written", (example,)))
    study = make_study(items=[{"task": "2-5", "split": "own"}])
    path.unlink()
    lookup._frozen_part.cache_clear()
    assert [item.example for item in organising.get(study.id).items] == [example]


def test_a_study_keeps_the_files_of_its_documents(store, tmp_path, monkeypatch):
    (file := tmp_path / "lease.pdf").write_bytes(b"%PDF\x00\xff")
    example = Example(
        "starter/2-5/a", "2-5", "", "谁？", "甲", documents=(Document("lease", path=str(file)),)
    )
    monkeypatch.setattr(catalog, "load", lambda *_, **__: [example])
    study = make_study(items=[{"task": "2-5", "split": "starter"}])
    file.unlink()
    assert Path(study.items[0].example.documents[0].path).read_bytes() == b"%PDF\x00\xff"


def test_simulated_answers_go_only_into_a_simulated_study(store):
    people, answers = [Participant(1, "甲", hand=(0, 1))], [Response(1, 0, answer="A", seconds=4)]
    with pytest.raises(InputError, match="simulated"):
        collection.add_simulated(make_study().id, people, answers)
    study = make_study(simulated=True)
    collection.add_simulated(study.id, people, answers)
    collection.add_simulated(study.id, people, answers)
    collected = collection.collect(study.id)
    assert [person.number for person in collected.participants] == [1, 2]
    assert [(r.participant, r.answer, r.seconds) for r in collected.responses] == [(1, "A", 4), (2, "A", 4)]


def test_server_values(store, wait):
    server_values.put("boards/a", {"rows": [1]})
    server_values.put("boards/a", {"rows": [2]})
    assert server_values.setdefault("boards/a", 0) == {"rows": [2]}
    server_values.remove("boards/a")
    assert server_values.get("boards/a") is None
    assert [server_values.count("n", 1, timedelta(minutes=1)) for _ in range(2)] == [1, 2]
    wait(minutes=1)
    assert server_values.count("n", 1, timedelta(minutes=1)) == 1


def guess(text, target="a", client="school", **options):
    try:
        return guesses.check(text, "right", target=target, client=client, **options)
    except guesses.TooManyGuesses:
        return None


def test_guesses_sent_at_once_are_limited_and_stop_nobody_else(store, wait):
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(guess, ["wrong"] * 30)).count(False) == guesses.PER_CLIENT
    assert guess("right") is None
    assert guess("right", client="home")
    assert all(guess("right", target="b") for _ in range(2 * guesses.PER_CLIENT))
    wait(minutes=1)
    assert guess("right")


def test_many_addresses_share_one_limit_that_spares_a_trusted_client(wait):
    assert [guess("wrong", client=str(n)) for n in range(105)].count(False) == guesses.PER_SECRET
    assert guess("right", client="teacher's browser", trusted=True)
