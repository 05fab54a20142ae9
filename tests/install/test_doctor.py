import json
import re

import pytest
from sqlalchemy import make_url
from typer.testing import CliRunner

from lawbench_core import cli
from lawbench_core.data import download
from lawbench_core.store import database
from lawbench_core.suites.lawbench import files
from tests.endpoint import KEY, Fault, Say, endpoint
from tests.studies.making import make_study
from tests.support import ROOT, free_port


def doctor(**env):
    """The findings by check, and all that was printed."""
    ran = CliRunner().invoke(cli.build(), ["doctor", "--json"], env=env, catch_exceptions=False)
    report = json.loads(ran.stdout)
    assert ran.exit_code == (not report["ok"]) == any(row["status"] == "error" for row in report["checks"])
    assert all(bool(row["advice"]) == (row["status"] != "ok") for row in report["checks"])
    found = {}
    for row in report["checks"]:
        found[row["check"]] = found.get(row["check"], "") + f"{row['status']}: {row['finding']} "
    return found, ran.output


def test_a_new_install_is_well_and_stays_untouched(home):
    found, _ = doctor(LAWBENCH_OFFLINE="0")
    statuses = {check: text.partition(":")[0] for check, text in found.items()}
    assert statuses == {"home": "ok", "data": "warning", "store": "ok", "endpoint": "ok"}
    assert not list(home.iterdir())


def test_data_from_a_mirror_and_damaged_data(mirror, tmp_path):
    assert doctor()[0]["data"].startswith("ok")
    assert doctor(LAWBENCH_MIRROR=str(tmp_path))[0]["data"].startswith("error")
    download.fetch(files.usual_files()[0]).write_bytes(b"[]")
    assert doctor()[0]["data"].startswith("error: Files that fail their checksum: 1,")


def test_folders_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    inside = str(tmp_path / "file" / "folder")
    found, _ = doctor(LAWBENCH_HOME=inside, LAWBENCH_SNAPSHOT_DIR=inside)
    assert found["home"].startswith("error") and found["snapshots"].startswith("error")
    assert doctor(LAWBENCH_SNAPSHOT_DIR=str(tmp_path / "unmounted"))[0]["snapshots"].startswith("warning")


def test_sqlite_whole_and_damaged(home):
    make_study()
    assert "studies in it: 1" in doctor()[0]["store"]
    database.close()
    (home / "studies.sqlite3").write_bytes(b"not a database" * 100)
    assert doctor()[0]["store"].startswith("error")


def test_postgresql_and_its_password(postgresql):
    url = make_url(postgresql)
    found, printed = doctor(LAWBENCH_DATABASE_URL=postgresql)
    assert found["store"].startswith("ok: PostgreSQL") and url.password not in printed
    for wrong in (
        url.set(password="hunter2").render_as_string(hide_password=False),
        f"postgresql://me:hunter2@127.0.0.1:{free_port()}/law",
        "postgresql://me:a@localhost/hunter2@127.0.0.1/law",
        "postgresql://me:hunter2",
        "hunter2",
    ):
        found, printed = doctor(LAWBENCH_DATABASE_URL=wrong)
        assert found["store"].startswith("error") and "hunter2" not in printed


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (["OK"], "ok: big answers"),
        ([Say("", reasoning="Hm", finish="length")], "ok: big answers"),
        ([Fault(400, "Could not finish: max_tokens or model output limit was reached.")], "ok: big answers"),
        ([Fault(400, "`max_tokens` must be greater than `thinking.budget_tokens`"), "OK"], "ok: big answers"),
        ([Fault(401, f"Incorrect API key: {KEY}")], "error"),
        (["OK", Fault(404)], "warning: The judge's model"),
    ],
)
def test_the_endpoint_is_called_and_its_key_never_shown(script, expected):
    with endpoint(*script) as server:
        found, printed = doctor(**server.env, LAWBENCH_MODEL="big")
    assert expected in found["endpoint"] and KEY not in printed
    assert server.calls[0].key == KEY and server.calls[0].body["max_tokens"] == 16


def test_a_space_with_faulty_settings():
    found, printed = doctor(
        SPACE_ID="someone/lawbench",
        OPENAI_BASE_URL=f"http://127.0.0.1:{free_port()}/v1",
        LAWBENCH_DAILY_CAP="many",
        LAWBENCH_ALLOWED_ENDPOINTS=KEY,
        LAWBENCH_PUBLIC_URL="example.org",
    )
    assert found["snapshots"].startswith("warning") and KEY not in printed
    assert "8080" in found["endpoint"] and "error" in found["endpoint"]
    assert found["settings"].count("error:") == 3 and "pages are off" in found["settings"]


def test_the_manual_lists_every_setting():
    code = "".join(
        (ROOT / "lawbench_core" / name).read_text(encoding="utf-8")
        for name in ("settings.py", "cli/hosting.py")
    )
    table = (ROOT / "docs/deployment.md").read_text(encoding="utf-8").partition("## Settings")[2]
    name = r"([A-Z]+(?:_[A-Z]+)+)"
    assert set(re.findall(f"`{name}`", table)) == {*re.findall(f'"{name}"', code), "FORWARDED_ALLOW_IPS"}
