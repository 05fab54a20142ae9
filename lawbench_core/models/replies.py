"""Read what an endpoint sends, whole or in pieces. Nothing about its shape is trusted."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from lawbench_core.data.reasoning import is_interrupted, split_reasoning
from lawbench_core.errors import excerpt
from lawbench_core.models.endpoint import Endpoint
from lawbench_core.models.failures import failure, from_response
from lawbench_core.schema import Message
from lawbench_core.wording import message

MAX_ANSWER = 100_000  # characters; the most that scoring takes
MAX_TEXT = 1_000_000  # characters, with the reasoning
MAX_DOCUMENT = 8 * 2**20  # bytes in one JSON document or event
MAX_STREAM = 128 * 2**20  # bytes; each token of a stream comes in an envelope

Finish = Literal["", "stop", "length", "refused", "unknown"]  # empty while the reply is under way

_NO_ROOM = "model_context_window_exceeded"  # Zhipu, Anthropic
_FINISHES: Mapping[str, Finish] = {
    **dict.fromkeys(("stop", "stop_sequence", "end_turn", "eos", "eos_token", "normal"), "stop"),
    **dict.fromkeys(("length", "max_tokens", "model_length", _NO_ROOM), "length"),
    **dict.fromkeys(("content_filter", "sensitive", "refusal"), "refused"),
    **dict.fromkeys(("safety", "recitation", "blocklist", "prohibited_content", "spii"), "refused"),  # Gemini
}


@dataclass(frozen=True)
class Reply:
    answer: str = ""
    reasoning: str = ""
    finish: Finish = ""
    prompt_tokens: int | None = None  # None if the endpoint does not count
    completion_tokens: int | None = None
    prompt_cut: bool = False  # the endpoint seems to have dropped part of the prompt
    sent: Mapping[str, object] = field(default_factory=dict)  # the parameters that it accepted
    reason: str = ""  # the endpoint's own words for any finish but "stop"

    @property
    def notices(self) -> tuple[Message, ...]:
        """What a person should know before trusting the answer."""
        names = [self.finish] * (self.finish not in ("", "stop")) + ["prompt_cut"] * self.prompt_cut
        return tuple(message(f"models.notice.{name}", reason=self.reason) for name in names)


def estimate_tokens(text: str) -> int:
    """About right for current tokenizers: 0.7 of a token a Chinese character, a quarter an ASCII one."""
    narrow = len(text.encode("ascii", "ignore"))
    return round(narrow / 4 + (len(text) - narrow) * 0.7)


class ReplyReader:
    """Takes a response's bytes. Servers ignore `stream` in both directions, so the body says which it is."""

    def __init__(self, endpoint: Endpoint, prompt_estimate: int, sent: Mapping[str, object]) -> None:
        self._endpoint, self._estimate, self._sent = endpoint, prompt_estimate, sent
        self._pending = bytearray()
        self._received = 0
        self._streamed: bool | None = None
        self._content = self._reasoning = ""
        self._has_text = self._refused = False
        self._finish: Finish = ""
        self._reason = ""
        self._usage: Mapping[str, Any] = {}
        self.done = False

    def feed(self, data: bytes) -> bool:
        """Whether the text grew."""
        before = len(self._content) + len(self._reasoning)
        self._received += len(data)
        self._pending += data
        if self._received > MAX_STREAM or len(self._pending) > MAX_DOCUMENT:
            raise failure("too_large")
        if self._streamed is None and len(start := self._pending.lstrip()) >= 6:
            self._streamed = start.startswith((b"data:", b"event:", b"id:", b"retry:", b":"))
        if self._streamed and b"\n" in data:
            *lines, self._pending = self._pending.split(b"\n")
            for line in lines:
                self._read_line(line)
        return len(self._content) + len(self._reasoning) > before

    def so_far(self) -> Reply:
        return Reply(*self._texts(finished=False))

    def end(self) -> Reply:
        if self._streamed:
            if self._pending.rstrip().endswith(b"}"):
                self._read_line(self._pending)
            if not self._finish:
                raise failure("broken_off")
        else:
            self._read_document(self._pending)
        finish: Finish = "refused" if self._refused else self._finish or "stop"
        if finish == "stop" and not self._has_text:
            raise failure("empty")
        answer, reasoning = self._texts(finished=True)
        if len(answer) > MAX_ANSWER:
            raise failure("too_large")
        if self._reason.lower() == _NO_ROOM and not (answer or reasoning):
            raise failure("context", detail=self._reason)
        reason = self._reason or ("refusal" if self._refused else "")
        read, written = (_count(self._usage.get(f"{side}_tokens")) for side in ("prompt", "completion"))
        cut = _seems_cut(self._estimate, read)
        return Reply(answer, reasoning, finish, read, written, cut, self._sent, reason)

    def _texts(self, *, finished: bool) -> tuple[str, str]:
        answer, inline = split_reasoning(self._content, finished=finished)
        reasoning = "\n".join(filter(None, (self._reasoning.strip(), inline)))
        return self._safe(answer), self._safe(reasoning)

    def _safe(self, text: str) -> str:
        # Joins the halves of a character that came in two events, and replaces lone ones.
        whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return self._endpoint.without_key(whole)

    def _read_line(self, line: bytearray) -> None:
        name, _, data = bytes(line).strip().partition(b":")
        if name not in (b"data", b"error") or self.done or not (data := data.strip()):
            return
        if data == b"[DONE]":
            self.done = True
        elif name == b"error":
            raise from_response(self._endpoint, 200, data.decode("utf-8", "replace"), {})
        else:
            self._read_document(data)

    def _read_document(self, data: bytes | bytearray) -> None:
        text = data.decode("utf-8-sig", "replace")
        try:
            document = json.loads(text)
        except (ValueError, RecursionError):
            raise failure("malformed") from None
        if not isinstance(document, dict):
            raise failure("malformed")
        if document.get("error") or document.get("object") == "error":
            raise from_response(self._endpoint, 200, text, {})
        if isinstance(document.get("usage"), dict):
            self._usage = document["usage"]
        match document.get("choices"):
            case [dict() as choice, *_]:
                self._read_choice(choice)
            case [] | None if self._streamed:
                pass
            case []:
                raise failure("empty")
            case _:
                raise failure("malformed")

    def _read_choice(self, choice: Mapping[str, Any]) -> None:
        part = choice.get("delta" if self._streamed else "message") or {}
        if not isinstance(part, dict):
            raise failure("malformed")
        self._content += _text(part.get("content")) + _text(part.get("refusal"))
        self._reasoning += _text(part.get("reasoning_content") or part.get("reasoning"))
        self._refused |= bool(part.get("refusal"))
        self._has_text |= part.get("content") is not None or bool(self._reasoning)
        if len(self._content) + len(self._reasoning) > MAX_TEXT:
            raise failure("too_large")
        self._read_finish(_text(choice.get("finish_reason")).strip())

    def _read_finish(self, reason: str) -> None:
        name = reason.partition(":")[0].strip().lower()  # Gemini: "content_filter: PROHIBITED_CONTENT"
        if is_interrupted(name):
            raise failure("broken_off")
        # A closing "stop" does not undo an earlier reason. DashScope writes "null" for none.
        if reason and name != "null" and not self._reason:
            self._finish = _FINISHES.get(name, "unknown")
            self._reason = "" if self._finish == "stop" else excerpt(self._safe(reason), 100)


def _text(value: object) -> str:
    if isinstance(value, list):
        parts = [part.get("text") for part in value if isinstance(part, dict)]
        return "".join(part for part in parts if isinstance(part, str))
    if not isinstance(value, str | None):
        raise failure("malformed")
    return value or ""


def _count(value: object) -> int | None:
    return value if type(value) is int and 0 <= value < 10**9 else None


def _seems_cut(estimate: int, counted: int | None) -> bool:
    """Ollama cuts a prompt to its context size in silence; only the token count gives it away."""
    if counted is None or counted < 1000:
        return False
    at_a_limit = any(abs(counted - 2**power) <= 8 for power in range(10, 18))
    return estimate > counted * (1.2 if at_a_limit else 2.5)
