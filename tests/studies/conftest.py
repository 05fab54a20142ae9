import os
import secrets
import shutil
import subprocess
import tempfile
from datetime import timedelta
from pathlib import Path

import pytest
from sqlalchemy import create_engine, make_url

from lawbench_core.store import clock, database
from tests.support import free_port, require


@pytest.fixture(scope="session")
def postgresql_server():
    """The URL of LAWBENCH_TEST_DATABASE_URL, or of a cluster that lasts as long as the tests."""
    if url := os.environ.get("LAWBENCH_TEST_DATABASE_URL"):
        yield url
        return
    programs = sorted(Path("/usr/lib/postgresql").glob("*/bin"))
    require(programs, "PostgreSQL (install it, or set LAWBENCH_TEST_DATABASE_URL)")
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root

    with tempfile.TemporaryDirectory(prefix="lawbench-postgresql-") as folder:

        def run(program, *arguments):
            command = [programs[-1] / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        if user:
            shutil.chown(folder, user)
        port, password = free_port(), secrets.token_hex(8)
        Path(folder, "password").write_text(password, encoding="utf-8")
        run(
            "initdb",
            "-U",
            "postgres",
            "-A",
            "password",
            "--pwfile=password",
            "-E",
            "UTF8",
            "--no-locale",
            "-N",
        )
        options = f"-p {port} -h 127.0.0.1 -k {folder} -F"
        run("pg_ctl", "-w", "-l", f"{folder}/log", "-o", options, "start")
        try:
            yield f"postgresql://postgres:{password}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


@pytest.fixture
def postgresql(postgresql_server):
    """The URL of an empty schema, so that tests touch nothing else in the database."""
    url, schema = make_url(postgresql_server), f"test_{secrets.token_hex(6)}"
    engine = create_engine(url.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE SCHEMA {schema}")
        yield url.update_query_dict({"options": f"-csearch_path={schema}"}).render_as_string(
            hide_password=False
        )
        database.close()
        connection.exec_driver_sql(f"DROP SCHEMA {schema} CASCADE")
    engine.dispose()


@pytest.fixture(params=["sqlite", "postgresql"])
def store(request, monkeypatch):
    """Runs a test on each database."""
    if request.param == "postgresql":
        monkeypatch.setenv("LAWBENCH_DATABASE_URL", request.getfixturevalue("postgresql"))
    return request.param


@pytest.fixture
def wait(monkeypatch):
    """Stops the server's clock. `wait(minutes=5)` moves it on."""
    moment = [clock.now()]
    monkeypatch.setattr(clock, "now", lambda: moment[0])

    def move(**span):
        moment[0] += timedelta(**span)

    return move
