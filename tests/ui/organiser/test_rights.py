import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import timedelta

import pytest
from fastapi import FastAPI, routing

from lawbench_core.store import clock
from lawbench_core.studies import guesses
from lawbench_core.ui.listening import Listening
from lawbench_core.ui.pages import organiser as organiser_pages
from lawbench_core.ui.pages.organiser.rights import SESSION_COOKIE
from tests.studies.making import answer_all, make_study, sit_down
from tests.support import ROOT
from tests.ui.organiser.signing import PASSWORD, Client, error_of


def guarded_routes(client, study_id):
    """Every route of the app under /organiser, whoever added it."""
    app = client.app
    while not isinstance(app, FastAPI):
        app = app.app
    flattened = getattr(routing, "iter_route_contexts", iter)  # An older FastAPI keeps a flat list.
    found = [
        (method, re.sub(r"{[\w:]+}", "1", route.path.replace("{study_id}", study_id)))
        for route in flattened([*app.routes, *organiser_pages.guarded().routes])
        if route.path.startswith("/organiser") and route.path != "/organiser/sign-in"
        for method in route.methods or ()
    ]
    assert len(found) >= 30
    return found


def stored(home):
    with closing(sqlite3.connect(home / "studies.sqlite3")) as connection:
        return list(connection.iterdump())


def is_in(client):
    return client.get("/organiser").url.path == "/organiser"


@pytest.mark.parametrize("rights", ["none", "participant", "device", "public host"])
def test_no_route_serves_anyone_but_the_organiser(organiser, home, monkeypatch, rights):
    study = make_study(title="Secret title", feedback="never")
    token = sit_down(study, "Secret name")
    answer_all(study, token)
    stranger = Client()
    if rights == "participant":
        assert stranger.get(f"/s/{study.id}/{token}").status_code == 200
        stranger.cookies[SESSION_COOKIE] = stranger.csrf = token
    elif rights == "device":
        stranger.cookies[SESSION_COOKIE] = organiser.cookies["lawbench_organiser_device"]
    elif rights == "public host":
        monkeypatch.setenv("LAWBENCH_PUBLIC", "1")
        monkeypatch.delenv("LAWBENCH_ADMIN_PASSWORD")
        stranger = organiser
    before = stored(home)
    for method, path in guarded_routes(stranger, study.id):
        data = {"csrf": stranger.csrf, "sure": "on", "points": "0"} if method != "GET" else None
        for accept in ("text/html", "*/*"):
            response = stranger.request(method, path, data=data, headers={"accept": accept})
            assert response.status_code == 403 or response.url.path == "/organiser/sign-in", (method, path)
            assert "Secret" not in response.text
    assert stored(home) == before


def test_no_action_works_without_the_token_of_this_sign_in(organiser, home):
    study, other = make_study(), Client()
    answer_all(study, sit_down(study, "甲"))
    other.sign_in()
    before = stored(home)
    for method, path in guarded_routes(organiser, study.id):
        for fields in ({}, {"csrf": other.csrf}, {"csrf": "甲"}) if method != "GET" else ():
            assert organiser.request(method, path, data={"sure": "on", **fields}).status_code == 403, path
    assert stored(home) == before


def test_a_pass_works_on_another_server_until_it_expires_or_the_password_changes(organiser, monkeypatch):
    second = Client()
    second.cookies = organiser.cookies
    assert is_in(second)
    with monkeypatch.context() as changed:
        changed.setenv("LAWBENCH_ADMIN_PASSWORD", "another")
        assert not is_in(second)
    later = clock.now() + timedelta(hours=13)
    monkeypatch.setattr(clock, "now", lambda: later)
    assert not is_in(second)


def test_signing_out_ends_a_copied_pass_too(organiser):
    copy = Client()
    copy.cookies[SESSION_COOKIE] = organiser.cookies[SESSION_COOKIE]
    assert is_in(copy)
    organiser.submit("/organiser/sign-out")
    assert not is_in(organiser) and not is_in(copy)


def test_the_cookie_is_kept_from_scripts_other_sites_and_plain_http(monkeypatch):
    monkeypatch.setenv("LAWBENCH_ADMIN_PASSWORD", PASSWORD)
    cookie = Client(base_url="https://127.0.0.1").sign_in().history[0].headers.get_list("set-cookie")[0]
    assert {"HttpOnly", "Secure", "SameSite=lax"} <= set(cookie.split("; "))


def test_a_student_who_guesses_cannot_lock_the_teacher_out(organiser):
    organiser.submit("/organiser/sign-out")
    student = Client()
    assert {student.sign_in("wrong").status_code for _ in range(guesses.PER_CLIENT)} == {403}
    assert student.sign_in().status_code == 429
    assert organiser.sign_in().status_code == 200


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [
        ("/organiser/new?preset=baseline", "/organiser/new?preset=baseline"),
        ("//127.0.0.1:1/organiser", "/organiser"),
        ("/organiser/../leaderboard", "/organiser"),
    ],
)
def test_signing_in_leads_on_to_the_organisers_pages_only(monkeypatch, wanted, reached):
    monkeypatch.setenv("LAWBENCH_ADMIN_PASSWORD", PASSWORD)
    response = Client(Listening(root_path="/law")).post(
        "/law/organiser/sign-in", data={"password": PASSWORD, "next": wanted}
    )
    assert (str(response.url), response.status_code) == (f"http://127.0.0.1/law{reached}", 200)


def test_a_local_start_prints_a_password_and_a_public_one_says_what_to_set(capsys, monkeypatch):
    with Client() as client:
        printed = re.search(r"stops: (\S+)", capsys.readouterr().out)[1]
        assert "not right" in error_of(client.sign_in(""))
        assert client.sign_in(printed).status_code == 200
    monkeypatch.setenv("SPACE_ID", "someone/lawbench")
    with Client() as client:
        assert printed not in capsys.readouterr().out
        assert "LAWBENCH_ADMIN_PASSWORD" in client.get("/organiser").text
        assert client.sign_in(printed).status_code == 403


def test_starting_and_being_visited_needs_no_database(home):
    script = (
        "import sys; from tests.ui.organiser.signing import Client\n"
        "with Client() as client:\n"
        "    assert client.get('/organiser', headers={'cookie': 'lawbench_organiser=1.2'}).is_success\n"
        "assert 'sqlalchemy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=os.environ, check=True, capture_output=True)
    assert list(home.iterdir()) == []
