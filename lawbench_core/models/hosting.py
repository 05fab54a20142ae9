"""Which endpoint and key a visitor's call uses: the host's, under caps, or the visitor's own."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, field

from lawbench_core import settings
from lawbench_core.errors import InputError, Withheld
from lawbench_core.models import client
from lawbench_core.models.endpoint import OPENAI, Endpoint, normal_url
from lawbench_core.models.failures import FATAL, ModelError
from lawbench_core.models.naming import has_host, host_endpoint, own_endpoint
from lawbench_core.models.quota import Allowance
from lawbench_core.models.replies import Reply

PROVIDERS = (
    OPENAI,
    "https://api.deepseek.com/v1",
    "https://dashscope.aliyuncs.com/compatible-mode/v1",
    "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
    "https://open.bigmodel.cn/api/paas/v4",
    "https://api.moonshot.cn/v1",
    "https://api.siliconflow.cn/v1",
    "https://api.anthropic.com/v1",
    "https://generativelanguage.googleapis.com/v1beta/openai",
    "https://api.mistral.ai/v1",
    "https://openrouter.ai/api/v1",
    "https://router.huggingface.co/v1",
)
_UNBILLED = FATAL | {"unreachable", "rate_limit"}


@dataclass(frozen=True)
class Caller:
    """A visitor, and what they typed into the model settings."""

    visitor: str  # a token that the browser keeps over a reload
    address: str = ""
    base_url: str = ""
    model: str = ""
    key: str = field(default="", repr=False)
    exposed: bool = True  # whether they may be a stranger

    @property
    def allowance(self) -> Allowance:
        return Allowance(self.visitor, self.address)

    @property
    def brings_own(self) -> bool:
        """With neither a key nor an address, the call is the host's, whatever model was typed."""
        return bool(self.key.strip() or self.base_url.strip())


def allowed_endpoints(*, exposed: bool) -> tuple[str, ...] | None:
    """Where visitors may send their own key; None means anywhere. `exposed`: strangers can reach us."""
    if listed := settings.allowed_endpoints():
        return () if listed == ("none",) else tuple(map(normal_url, listed))
    return PROVIDERS if exposed or settings.public_host() else None


def can_generate(caller: Caller) -> bool:
    return caller.brings_own or has_host()


def grant(caller: Caller) -> Endpoint:
    """The endpoint for a visitor's call. If it is the host's, the call is counted now."""
    if caller.brings_own:
        return _own_endpoint(caller)
    endpoint = host_endpoint()
    if endpoint is None:
        raise InputError("models.no_endpoint")
    caller.allowance.spend()
    return endpoint


async def generate(
    caller: Caller,
    endpoint: Endpoint,
    prompt: str,
    *,
    system: str = "",
    warn: client.Warn = lambda text: None,
) -> AsyncGenerator[Reply, None]:
    """Stream an answer from the endpoint that `grant` gave. A call that cost the host nothing is refunded."""
    allowance = caller.allowance  # of the day on which the call began
    max_tokens = None if caller.brings_own else settings.max_tokens()
    try:
        stream = client.stream(endpoint, prompt, system=system, max_tokens=max_tokens, warn=warn)
        async with aclosing(stream) as replies:
            async for reply in replies:
                yield reply
    except ModelError as error:
        if not caller.brings_own and error.kind in _UNBILLED:
            await asyncio.to_thread(allowance.refund)
        raise


def model_name(caller: Caller) -> str:
    """The model that answers this visitor; empty where the endpoint's only one will. Asks nobody."""
    return caller.model.strip() if caller.brings_own else settings.model() or ""


def _own_endpoint(caller: Caller) -> Endpoint:
    if not caller.base_url.strip():
        raise InputError("models.key_without_url")  # a guess could send the key to the wrong provider
    url = normal_url(caller.base_url)
    allowed = allowed_endpoints(exposed=caller.exposed)
    if allowed is not None:
        # Providers document their address with and without /v1.
        if not any(url.removesuffix("/v1") == one.removesuffix("/v1") for one in allowed):
            refusal = "models.not_allowed" if allowed else "models.none_allowed"
            raise Withheld(refusal, allowed=", ".join(allowed))
        if not caller.key.strip():  # the host's own server may ask for none, and has caps
            raise InputError("models.url_without_key")
    return own_endpoint(url, caller.model, caller.key)
