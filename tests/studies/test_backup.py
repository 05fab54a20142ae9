import sqlite3
from contextlib import closing

import pytest

from lawbench_core import access
from lawbench_core.errors import InputError
from lawbench_core.store import backup, database, location, server_values, snapshots
from lawbench_core.store.location import StoreUnavailable
from lawbench_core.studies import collection, enrolment, organising, participation
from tests.studies.making import make_baseline, make_study, sit_down


def test_a_backup_goes_from_sqlite_to_postgresql_and_back(postgresql, tmp_path, monkeypatch):
    study = make_study(roster=["007", "008"])
    token = sit_down(study, "007")
    participation.submit(study.id, token, 0, 1, "answer", "甲\x00\ud800\x1b")
    organising.override_mark(study.id, 1, 0, 0.25, {"met": ["c1"]})

    def everything():
        return collection.collect(study.id), organising.roster(study.id), server_values.signing_secret()

    before = everything()
    for url in (postgresql, f"sqlite:///{tmp_path / 'other.sqlite3'}"):
        backup.write(tmp_path / "backup")
        monkeypatch.setenv("LAWBENCH_DATABASE_URL", url)
        assert backup.restore(tmp_path / "backup") == 1
        assert everything() == before
        assert participation.find(study.id, token).cursor == 1
    assert participation.find(study.id, sit_down(study, "008")).participant.number == 2


def test_a_restore_loses_nothing_by_accident(store, tmp_path):
    kept, file = make_study(), tmp_path / "backup"
    backup.write(file)
    later = make_study()
    with pytest.raises(InputError, match="--replace"):
        backup.restore(file)
    whole = file.read_bytes()
    for content in (b"", b"title: x", whole[: len(whole) // 2]):
        (tmp_path / "bad").write_bytes(content)
        with pytest.raises(InputError, match="not a backup"):
            backup.restore(tmp_path / "bad", replace=True)
    (tmp_path / "newer").write_bytes(whole)
    with closing(sqlite3.connect(tmp_path / "newer")) as newer, newer:
        newer.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StoreUnavailable, match="later release"):
        backup.restore(tmp_path / "newer", replace=True)
    assert [listing.id for listing in organising.list_studies()] == [later.id, kept.id]
    backup.restore(file, replace=True)
    assert [listing.id for listing in organising.list_studies()] == [kept.id]


def test_a_backup_needs_a_store_and_never_replaces_it(tmp_path):
    with pytest.raises(InputError, match="nothing to back up"):
        backup.write(tmp_path / "backup")
    make_study()
    with pytest.raises(InputError, match="live database"):
        backup.write(location.default_file())


@pytest.fixture
def bucket(tmp_path, monkeypatch):
    monkeypatch.setenv("LAWBENCH_SNAPSHOT_DIR", str(tmp_path / "bucket"))
    return tmp_path / "bucket"


def test_a_study_outlives_the_disk(bucket, tmp_path, monkeypatch):
    with snapshots.keeping():
        study = make_baseline()
        token = sit_down(study)
        participation.submit(study.id, token, 0, 1, "answer", "A")
    assert [path.name for path in bucket.iterdir()] == ["studies-snapshot.sqlite3"]
    database.close()
    monkeypatch.setenv("LAWBENCH_HOME", str(tmp_path / "new disk"))
    assert not access.is_open(study.items[0].example)
    assert participation.find(study.id, token).cursor == 1


def test_a_damaged_snapshot_is_neither_used_nor_overwritten(bucket):
    bucket.mkdir()
    location.snapshot_file().write_bytes(b"damaged" * 1000)
    with snapshots.keeping(), pytest.raises(StoreUnavailable):
        organising.list_studies()
    assert location.snapshot_file().read_bytes() == b"damaged" * 1000


def test_the_snapshot_of_another_database_is_set_aside(bucket, tmp_path, monkeypatch):
    theirs = make_study()
    snapshots.take()
    with monkeypatch.context() as without_bucket:
        without_bucket.delenv("LAWBENCH_SNAPSHOT_DIR")
        monkeypatch.setenv("LAWBENCH_HOME", str(tmp_path / "laptop"))
        make_study()
    snapshots.take()
    snapshots.take()
    (aside,) = set(bucket.iterdir()) - {location.snapshot_file()}
    backup.restore(aside, replace=True)
    assert [listing.id for listing in organising.list_studies()] == [theirs.id]


def test_withdrawal_leaves_no_trace_in_any_file(bucket, home):
    study = make_study(roster=[{"id": "id-of-leaver", "name": "name-of-leaver"}, "stayer"])
    token = sit_down(study, "id-of-leaver")
    participation.submit(study.id, token, 0, 1, "answer", "answer-of-leaver " * 2000)
    participation.submit(study.id, sit_down(study, "stayer"), 0, 1, "answer", "answer-of-stayer")
    snapshots.take()
    assert b"answer-of-leaver" in location.snapshot_file().read_bytes()
    enrolment.withdraw(study.id, token)
    files = [*home.glob("*.sqlite3"), *home.glob("*-wal"), *bucket.iterdir()]
    assert [file.name for file in files if b"of-leaver" in file.read_bytes()] == []
    assert b"answer-of-stayer" in location.snapshot_file().read_bytes()


def test_only_a_space_without_lasting_storage_is_at_risk(monkeypatch, tmp_path):
    assert not snapshots.at_risk()
    monkeypatch.setenv("SPACE_ID", "someone/lawbench")
    assert snapshots.at_risk()
    monkeypatch.setenv("LAWBENCH_SNAPSHOT_DIR", str(tmp_path))
    assert not snapshots.at_risk()
