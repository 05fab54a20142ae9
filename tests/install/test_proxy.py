"""A real nginx with the manual's own configuration: only its ports and certificate are changed."""

import re
import shutil
import socket
import subprocess
import time

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.conftest import running_app
from tests.endpoint import Say, endpoint
from tests.install import visits
from tests.install.environments import succeed
from tests.support import ROOT, free_port, require

AROUND = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log access.log;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; scgi_temp_path scgi; uwsgi_temp_path uwsgi;
    {server}
}}
"""


@pytest.fixture(scope="module")
def model():
    with endpoint(Say("很长" * 400, pause=0.2)) as server:
        yield server


@pytest.fixture(scope="module")
def root(tmp_path_factory, model):
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    require(nginx and shutil.which("openssl"), "nginx and openssl")
    folder, port = tmp_path_factory.mktemp("nginx"), free_port()
    request = ("req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost")
    succeed("openssl", *request, "-keyout", "example.org.key", "-out", "example.org.crt", cwd=folder)
    manual = (ROOT / "docs" / "deployment.md").read_text(encoding="utf-8")
    (server,) = re.findall(r"```nginx\n(.*?)```", manual, re.DOTALL)
    settings = {"LAWBENCH_PUBLIC": 1, "LAWBENCH_ADMIN_PASSWORD": visits.PASSWORD, **model.env}
    with running_app(folder, "--root-path", "/law", **settings) as app:
        changes = {"443": f"127.0.0.1:{port}", "/etc/ssl": str(folder), "http://127.0.0.1:7860": app.url}
        server = re.sub("|".join(changes), lambda found: changes[found[0]], server)
        (folder / "nginx.conf").write_text(AROUND.format(server=server), encoding="utf-8")
        with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as proxy:
            try:
                while not accepts(port):
                    assert proxy.poll() is None, (folder / "error.log").read_text(encoding="utf-8")
                    time.sleep(0.05)
                yield f"https://localhost:{port}/law"
            finally:
                proxy.terminate()
    assert "/law/s/" not in (folder / "access.log").read_text(encoding="utf-8")


def accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def visitor(root, new_page):
    """Fails if a page asks for anything outside the app's path, or in vain."""
    strays = []

    def create(**options):
        page = new_page(ignore_https_errors=True, **options)
        page.on("request", lambda request: request.url.startswith(root) or strays.append(request.url))
        page.on("response", lambda response: response.status < 400 or strays.append(response.url))
        return page

    yield create
    assert strays == []


def test_the_playground_and_its_neighbours(root, visitor):
    page = visitor()
    page.goto(root)
    expect(page.locator("#question")).to_be_visible()
    visits.answer_in_the_playground(page, root)
    page.click("#generate")
    expect(page.locator("#answer textarea")).to_have_value(re.compile("^很长很"))  # long before the end
    page.click("#stop")
    for name in ("Leaderboard", "Scoring"):
        page.locator("header").get_by_role("link", name=name).click()
        expect(page).to_have_url(re.compile(f"^{root}/{name.lower()}"))


def test_a_class_from_sign_in_to_an_answer(root, visitor):
    teacher = visitor()
    visits.sign_in(teacher, root)
    cookies = [cookie for cookie in teacher.context.cookies() if "organiser" in cookie["name"]]
    assert cookies and all(cookie["secure"] and cookie["path"] == "/law/organiser" for cookie in cookies)
    visits.fill_in_a_class(teacher, root)
    teacher.click("#create")
    link = teacher.inner_text("#link")
    assert link.startswith(f"{root}/s/")
    visits.join_and_answer(visitor(phone=True), link, "可以起诉")
    teacher.click("#tab-people")
    expect(teacher.get_by_role("link", name="张三")).to_be_visible()


@pytest.fixture
def client(root):
    with httpx.Client(verify=False, trust_env=False, timeout=60) as client:
        yield client


def test_the_app_and_not_nginx_limits_a_body(root, new_page):
    page = new_page(ignore_https_errors=True)
    reply = page.request.post(f"{root}/gradio_api/run/score", data=b" " * 2_000_000)
    assert reply.status == 413 and "1 MB" in reply.json()["error"]


@pytest.mark.parametrize(("size", "times"), [(1_000_001, 20), (8_000_000, 20), (64_000_000, 2)])
def test_the_refusal_arrives_every_time(root, client, size, times):
    for _ in range(times):
        reply = client.post(f"{root}/gradio_api/run/score", content=b" " * size)
        assert reply.status_code == 413 and "1 MB" in reply.json()["error"]


def test_so_does_any_answer_that_is_given_before_the_body_is_read(root, client):
    for _ in range(20):
        assert client.post(f"{root}/organiser/nothing-here", content=bytes(900_000)).status_code < 500
        assert client.post(f"{root}/organiser/packs", content=bytes(11_000_000)).status_code < 500
