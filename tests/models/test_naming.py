import pytest

from lawbench_core.errors import InputError, Withheld
from lawbench_core.models import hosting
from lawbench_core.models.judge import current_judge, has_judge
from lawbench_core.models.naming import host_endpoint
from tests.endpoint import KEY, MODEL, endpoint
from tests.support import command, free_port


@pytest.fixture
def host(monkeypatch):
    monkeypatch.setattr("lawbench_core.models.naming._listed", {})
    with endpoint("B") as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


def test_the_only_model_listed_is_taken_and_asked_for_once(host):
    assert [host_endpoint().model, current_judge().model] == [MODEL, MODEL]
    assert host.listings == [f"Bearer {KEY}"]


def test_a_named_model_needs_no_list(host, monkeypatch):
    monkeypatch.setenv("LAWBENCH_MODEL", "mine")
    assert (host_endpoint().model, has_judge(), host.listings) == ("mine", True, [])


@pytest.mark.parametrize("listed", [[], ["a", "b"], [None], "unreachable"])
def test_otherwise_the_missing_setting_is_named_and_nothing_is_spent(host, monkeypatch, listed):
    host.models = listed
    if listed == "unreachable":
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{free_port()}/v1")
    with pytest.raises(InputError, match="Set LAWBENCH_MODEL"):
        hosting.grant(hosting.Caller("a"))
    with pytest.raises(InputError, match="Set LAWBENCH_JUDGE_MODEL"):
        current_judge()
    assert "LAWBENCH_MODEL" in command("doctor").stdout
    assert (host.calls, hosting.Caller("a").allowance.left()) == ([], 20)


def test_a_visitors_endpoint_is_listed_with_their_key_and_only_if_allowed(host):
    with pytest.raises(Withheld):
        hosting.grant(hosting.Caller("a", base_url=host.url, key="mine"))
    assert hosting.grant(hosting.Caller("a", base_url=host.url, exposed=False)).model == MODEL
    assert host.listings == [None]
