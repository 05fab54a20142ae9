"""`lawbench run` over all 10,000 zero-shot items, against a loopback endpoint of fixed latency.

    python tests/benchmarks/run_throughput.py [--latency 0.5] [--concurrency 64] [--limit N]

The ideal is `concurrency` calls each `latency`. It passes if the whole command, from start-up to the last
answer file, reaches 90% of that, and memory grows by under 10% after the first fifth of the calls.
Scoring is left out: scoring_speed.py measures it.
"""

import argparse
import asyncio
import json
import re
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[2]
# Long enough that 10,000 replies held in memory would show: 60 MB.
MESSAGE = {"content": "[正确答案]A<eoa>", "reasoning_content": "本案应当适用有关规定。" * 270}
USAGE = {"prompt_tokens": 500, "completion_tokens": 2000}
BODY = json.dumps({"choices": [{"message": MESSAGE, "finish_reason": "stop"}], "usage": USAGE}).encode()
RESPONSE = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s" % (
    len(BODY),
    BODY,
)


async def measure(options, folder):
    arrivals, memory = [], []

    async def serve(reader, writer):
        # Bare asyncio, so that the endpoint takes next to nothing of the machine.
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while head := await reader.readuntil(b"\r\n\r\n"):
                await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))
                arrivals.append(time.perf_counter())
                await asyncio.sleep(options.latency)
                writer.write(RESPONSE)
        writer.close()

    server = await asyncio.start_server(serve, "127.0.0.1", 0, backlog=1024)
    url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
    command = [sys.executable, "-m", "lawbench_core", "run", "--model", "fixed", "--base-url", url]
    command += ["--out", folder, "--concurrency", str(options.concurrency), "--limit", str(options.limit)]

    async def start(*more):
        return await asyncio.create_subprocess_exec(
            *command, *more, cwd=ROOT, stdout=asyncio.subprocess.DEVNULL
        )

    assert await (await start("--dry-run")).wait() == 0  # fetches the data
    began = time.perf_counter()
    child = await start("--no-score")
    process, ended, cpu = psutil.Process(child.pid), asyncio.create_task(child.wait()), 0.0
    while not (await asyncio.wait([ended], timeout=0.1))[0]:
        with suppress(psutil.NoSuchProcess):
            memory.append((len(arrivals), process.memory_info().rss / 2**20))
            cpu = sum(process.cpu_times()[:2])
    whole = time.perf_counter() - began
    server.close()
    record = json.loads(Path(folder, "run.json").read_bytes())
    assert ended.result() == 0
    assert len(arrivals) == sum(record["tasks"].values())
    return arrivals, memory, whole, cpu


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--latency", type=float, default=0.5)
    parser.add_argument("--concurrency", type=int, default=64)
    parser.add_argument("--limit", type=int, default=500, help="items a task")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        arrivals, memory, whole, cpu = asyncio.run(measure(options, folder))
    calls = len(arrivals)
    ideal = calls * options.latency / options.concurrency
    calling = arrivals[-1] + options.latency - arrivals[0]
    early = next(size for seen, size in memory if seen >= calls / 5)
    peak = max(size for _, size in memory)
    print(f"{calls:,} calls, ideal {ideal:.1f} s, {1000 * cpu / calls:.1f} ms of CPU a call")
    print(f"this script, with its endpoint: {1000 * time.process_time() / calls:.1f} ms of CPU a call")
    print(f"first call to last reply: {calling:.1f} s, {ideal / calling:.1%} of the ideal throughput")
    print(f"whole command:            {whole:.1f} s, {ideal / whole:.1%}")
    print(f"memory: {early:.0f} MB after a fifth of the calls, {peak:.0f} MB at the peak")
    return 0 if ideal / whole >= 0.9 and peak < 1.1 * early else 1


if __name__ == "__main__":
    sys.exit(main())
