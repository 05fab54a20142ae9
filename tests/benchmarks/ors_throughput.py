"""The ORS server against an empty ors-sdk environment, its memory, and the replay of all GPT4's answers.

python -m tests.benchmarks.ors_throughput [speed] [memory] [replay]

`speed` uses plain http.client and reports its CPU. The others, which time nothing, use the SDK's client.
"""

import argparse
import asyncio
import json
import os
import random
import statistics
import sys
import tempfile
import time
import uuid
from contextlib import asynccontextmanager, suppress

import psutil

from tests.benchmarks.classroom import together
from tests.env.serving import gpt4_episodes, ors_server
from tests.support import MIRROR, free_port

os.environ["ORS_LOG_LEVEL"] = "WARNING"  # for both servers

import ors
from ors.client import AsyncORS, Task
from pydantic import BaseModel

CLIENTS = 64
CHOICE_TASKS = ("1-2", "2-2", "2-4", "2-8", "3-6")


class Answer(BaseModel):
    answer: str


class LawBench(ors.Environment):
    """Has our name, and does nothing."""

    @classmethod
    def list_splits(cls):
        return ["test"]

    @classmethod
    def list_tasks(cls, split):
        return [{}]

    def get_prompt(self):
        return [ors.TextBlock(text="?")]

    @ors.tool
    def submit(self, params: Answer) -> ors.ToolOutput:
        return ors.ToolOutput(blocks=[ors.TextBlock(text="")], reward=0.0, finished=True)


def serve_empty():
    import uvicorn

    port = free_port()
    print(f"http://127.0.0.1:{port}", flush=True)
    uvicorn.run(ors.Server([LawBench]).app, port=port, log_level="warning", timeout_keep_alive=60)


@asynccontextmanager
async def connected(url):
    client = AsyncORS(base_url=url)
    environment = client.environment("lawbench")
    while True:
        with suppress(OSError):
            await environment.list_splits()
            break
    yield environment
    await environment.client.close()


async def play(environment, episodes, abandon_every=0):
    """The episodes whose reward is not the expected one."""
    waiting, wrong = enumerate(episodes), []

    async def client():
        for number, (item, answer, reward) in waiting:
            if abandon_every and number % abandon_every == 0:
                asked, headers = {"task_spec": {"id": item}}, {"X-Session-ID": str(uuid.uuid4())}
                async with environment.client.post("/create", json=asked, headers=headers) as reply:
                    reply.raise_for_status()
                continue
            async with environment.session(
                Task(environment_name="lawbench", task_spec={"id": item})
            ) as session:
                await session.get_prompt()
                output = await session.call_tool("submit", {"answer": answer})
            if abs(output.reward - reward) > 1e-9:
                wrong.append((item, reward, output.reward))

    await asyncio.gather(*(client() for _ in range(CLIENTS)))
    return wrong


def family(process):
    server = psutil.Process(process.pid)
    return [server, *server.children()]


def timed(url, process, episodes):
    """Episodes a second, and the server's and the client's CPU milliseconds for each."""
    waiting, errors = iter(episodes), []

    def cpu():
        return sum(sum(member.cpu_times()[:2]) for member in family(process))

    def client(browser, *_):
        for item, answer, _ in waiting:
            steps = {
                "/create_session": {},
                "/create": {"env_name": "lawbench", "task_spec": {"id": item}},
                "/lawbench/prompt": None,
                "/lawbench/call": {"name": "submit", "input": {"answer": answer}},
                "/delete": {},
            }
            session = {"X-Session-ID": str(uuid.uuid4())}
            for path, sent in steps.items():
                body = None if sent is None else json.dumps(sent)
                reply = browser.send(path, body, "*/*", "application/json", **session)
                assert path != "/lawbench/call" or "reward" in reply, reply

    started, used, own = time.perf_counter(), cpu(), time.process_time()
    together(int(url.rpartition(":")[2]), CLIENTS, client, errors)
    assert not errors, errors
    each = 1000 / len(episodes)
    rate = len(episodes) / (time.perf_counter() - started)
    return rate, each * (cpu() - used), each * (time.process_time() - own)


async def speed(ours, server, by_task, options):
    command = ("-c", "from tests.benchmarks.ors_throughput import serve_empty; serve_empty()")
    with ors_server(command=command) as empty:
        async with connected(empty[0]):  # it is up
            pass
        for name, tasks in (("choice tasks", CHOICE_TASKS), ("all tasks", by_task)):
            episodes = random.Random(0).choices([e for t in tasks for e in by_task[t]], k=options.episodes)
            timed(*empty, episodes[:CLIENTS])
            rounds = [(*timed(*server, episodes), *timed(*empty, episodes)) for _ in range(options.rounds)]
            rate, cost, own, empty_rate, empty_cost, _ = map(statistics.median, zip(*rounds, strict=True))
            print(
                f"{name}: {rate:.0f} episodes/s, empty {empty_rate:.0f}, ratio {rate / empty_rate:.2f};"
                f" CPU ms an episode: server {cost:.2f}, empty {empty_cost:.2f}, client {own:.2f}"
            )


async def memory(ours, server, by_task, options):
    episodes = random.Random(0).choices([e for rows in by_task.values() for e in rows], k=60_000)
    sizes = []
    for start in range(0, len(episodes), 6000):
        await play(ours, episodes[start : start + 6000], options.abandon_every)
        sizes.append(psutil.Process(server[1].pid).memory_info().rss / 1e6)
    print(f"MB after each 6,000 episodes, one in {options.abandon_every} abandoned:", *map(round, sizes))
    print(f"last / fifth: {sizes[-1] / sizes[4]:.3f}")


async def replay(ours, server, by_task, options):
    episodes = [episode for rows in by_task.values() for episode in rows]
    wrong = await play(ours, episodes)
    print(f"replay: {len(episodes) - len(wrong)} of {len(episodes)} rewards are the original scorer's")
    if wrong:
        sys.exit(f"(item, expected, given): {wrong[:10]}")


async def main():
    jobs = {job.__name__: job for job in (speed, memory, replay)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", default=list(jobs))
    parser.add_argument("--episodes", type=int, default=2000, help="in each round of speed")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--abandon-every", type=int, default=2)
    options, by_task = parser.parse_args(), gpt4_episodes()
    for name in options.jobs:
        with (
            tempfile.TemporaryDirectory() as home,
            ors_server(LAWBENCH_HOME=home, LAWBENCH_MIRROR=MIRROR) as (url, process),
        ):
            async with connected(url) as ours:
                await play(ours, [episode for rows in by_task.values() for episode in rows[:4]])
                await jobs[name](ours, (url, process), by_task, options)


if __name__ == "__main__":
    asyncio.run(main())
