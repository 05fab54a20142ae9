"""A real `lawbench env serve`, and GPT4's published answers with the original scorer's reward for each."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager

from tests.support import LAWBENCH, ROOT, SHARED

SERVE = ("-m", "lawbench_core", "env", "serve", "--port", "0")


@contextmanager
def ors_server(*arguments, command=SERVE, **env):
    """The server's address and process."""
    with subprocess.Popen(
        [sys.executable, *command, *map(str, arguments)],
        env={**os.environ, "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1", **{k: str(v) for k, v in env.items()}},
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        try:
            yield re.search(r"http://[\d.]+:\d+", process.stdout.readline())[0], process
        finally:
            process.terminate()


def gpt4_episodes():
    """By task, (item id, answer, reward). 2-2's answers are in another order, and are joined by text."""
    expected = _read(SHARED / "conformance/items/zero_shot/GPT4.json")
    episodes = {}
    for task, values in expected.items():
        questions = [row["question"] for row in _read(LAWBENCH / f"data/zero_shot/{task}.json")]
        episodes[task] = []
        for key, row in _read(LAWBENCH / f"predictions/zero_shot/GPT4/{task}.json").items():
            index, value = int(key), values[int(key)]
            if task == "2-2":
                index = _same_question(row, questions)
            if index is not None:
                reward = _f05(*value[:3]) if task == "2-1" else min(1, max(0, value[0] or 0))
                episodes[task].append((f"zero_shot/{task}/{index}", row["prediction"], reward))
    return episodes


def _same_question(row, questions):
    prompt = row["origin_prompt"]
    text = prompt if isinstance(prompt, str) else prompt[0]["prompt"]
    return next((n for n, question in enumerate(questions) if text.endswith(f"\n{question}")), None)


def _f05(tp, fp, fn):
    precision, recall = tp / (tp + fp) if fp else 1, tp / (tp + fn) if fn else 1
    return round(1.25 * precision * recall / (0.25 * precision + recall), 4) if precision + recall else 0


def _read(path):
    return json.loads(path.read_bytes())
