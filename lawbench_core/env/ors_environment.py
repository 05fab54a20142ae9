"""An episode in the form that ors-sdk serves."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar

import ors
from fastapi import HTTPException
from ors.types import JSONObject, RunToolError, RunToolOutput, RunToolSuccess
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from lawbench_core.env import remote
from lawbench_core.env.episodes import Episode, without_reasoning
from lawbench_core.env.remote import Workers
from lawbench_core.env.score_json import plain, reward_of
from lawbench_core.env.splits import Splits, task_spec
from lawbench_core.errors import DataUnavailable, LawBenchError, Withheld
from lawbench_core.schema import Example
from lawbench_core.wording import say


class Answer(BaseModel):
    model_config = ConfigDict(extra="forbid")

    answer: str = Field(description="Your final answer, in the form that the question asks for.")


class Citation(BaseModel):
    model_config = ConfigDict(extra="forbid")

    citation: str = Field(description="A law and an article, such as 刑法第266条, or a charge.")


class Words(BaseModel):
    model_config = ConfigDict(extra="forbid")

    words: str = Field(description="Words or a question, in Chinese.")


class LawBench(ors.Environment):
    """Each server makes a subclass with its own splits and workers."""

    splits: ClassVar[Splits]
    workers: ClassVar[Workers]
    book: ClassVar[str | None] = None
    inputs: ClassVar[dict[str, type[BaseModel]]] = {"submit": Answer}  # by tool

    def __init__(self, example: Example) -> None:
        # An abandoned episode stays for a while, so it holds nothing but this.
        self._episode = Episode(example, self.splits.reading, self.book)

    @classmethod
    def name(cls) -> str:
        return "lawbench"

    @classmethod
    def list_splits(cls) -> list[ors.Split]:  # type: ignore[override]
        return [ors.Split(name=name, type="test") for name in cls.splits.names]

    @classmethod
    async def list_tasks(cls, split: str) -> list[JSONObject]:
        with as_http():
            return [task_spec(example) for example in await cls.splits.examples(split)]

    async def get_prompt(self) -> list[ors.TextBlock]:
        example = self._episode._example
        with as_http():
            if example.documents:  # they may have to be read
                prompt = await asyncio.to_thread(remote.open_prompt, example)
            else:
                prompt = remote.open_prompt(example)
        return [ors.TextBlock(text=plain(prompt))]

    @ors.tool
    async def submit(self, params: Answer) -> ors.ToolOutput:
        """Submit your final answer. This ends the episode, and can be done only once."""
        example = self._episode._example
        said, _ = without_reasoning(params.answer)
        with self._episode._turn():
            score = self._episode._signed(await self.workers.score(example, said, self.splits.reading))
        verdict = score.status if score.status in ("excluded", "ungraded") else "scored"
        # The summary and the evidence quote the gold, which must not reach a model's context.
        names = ("status", "value", "metric", "reading", "parts", "depends_on")
        return ors.ToolOutput(
            blocks=[ors.TextBlock(text=say(f"env.ors.{verdict}", reward=score.reward))],
            metadata=plain(task_spec(example) | {name: getattr(score, name) for name in names}),
            reward=reward_of(score),
            finished=True,
        )

    async def _call_tool(self, name: str, input: JSONObject) -> RunToolOutput:
        """A refusal is the protocol's tool error. The SDK would log an exception's locals, gold included."""
        if name not in self.inputs:
            return await super()._call_tool(name, input)
        try:
            output = await getattr(self, name)(self.inputs[name].model_validate(input))
            return RunToolOutput(RunToolSuccess(output=output))
        except ValidationError:
            [key] = self.inputs[name].model_fields
            return RunToolOutput(RunToolError(error=say("env.ors.bad_input", tool=name, field=key)))
        except LawBenchError as error:
            return RunToolOutput(RunToolError(error=plain(error.message)))


class OpenBook(LawBench):
    inputs: ClassVar[dict[str, type[BaseModel]]] = {"submit": Answer, "lookup": Citation, "search": Words}

    @ors.tool
    async def lookup(self, params: Citation) -> ors.ToolOutput:
        """Read articles of Chinese law by their citation."""
        return _passage(await asyncio.to_thread(self._episode.lookup, params.citation))

    @ors.tool
    async def search(self, params: Words) -> ors.ToolOutput:
        """Find the five articles of Chinese law that best fit some words."""
        return _passage(await asyncio.to_thread(self._episode.search, params.words))


def _passage(text: str) -> ors.ToolOutput:
    return ors.ToolOutput(blocks=[ors.TextBlock(text=text)], finished=False)


@contextmanager
def as_http() -> Iterator[None]:
    try:
        yield
    except LawBenchError as error:
        status = 403 if isinstance(error, Withheld) else 503 if isinstance(error, DataUnavailable) else 400
        raise HTTPException(status, plain(error.message)) from None
