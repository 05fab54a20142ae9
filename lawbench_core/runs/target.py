"""The endpoint and key that a run's options and the settings name together."""

import os
from collections.abc import Callable
from urllib.parse import urlsplit

from lawbench_core import settings
from lawbench_core.errors import InputError
from lawbench_core.models.endpoint import OPENAI, Endpoint
from lawbench_core.schema import Message
from lawbench_core.wording import message


def target(
    model: str, base_url: str | None, key_env: str | None, warn: Callable[[Message], None], *, calling: bool
) -> Endpoint:
    """The key comes from the environment, since a command line is seen by others and kept in a history."""
    paired = settings.base_url()
    key = os.environ.get(key_env, "") if key_env else settings.api_key() or ""
    if calling and key_env and not key:
        raise InputError("runs.no_key")  # not quoted: it may be the key itself
    if calling and not (base_url or paired or key):
        raise InputError("runs.no_endpoint")
    endpoint = Endpoint(base_url or paired or OPENAI, model, key)
    if key and paired and not key_env and _host(Endpoint(paired, model)) != _host(endpoint):
        warn(message("runs.key_kept"))
        return Endpoint(endpoint.base_url, model)
    return endpoint


def _host(endpoint: Endpoint) -> str:
    return urlsplit(endpoint.base_url).netloc
