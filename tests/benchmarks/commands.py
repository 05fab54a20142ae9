"""First and second use of the commands and pages that score, rank and look up the law.

    python -m tests.benchmarks.commands [--only commands|pages]

Each command starts with a home of its own, which is empty or has just the statute book. The pages share one
process and home, in the order of the table. Give `LAWBENCH_MIRROR`, or the times include the network's.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lawbench_core import catalog
from lawbench_core.data import download
from tests.support import ROOT

MODELS = ("GPT4", "Deepseek-R1")
COMMANDS = (
    *("--help", "tasks", "law show 刑法第266条", "law search 无因管理", "score GPT4/1-2.json"),
    *("score GPT4 --reading official", "score GPT4", "score Deepseek-R1", "compare Deepseek-R1 GPT4"),
    *("leaderboard", "leaderboard --reading corrected", "leaderboard Deepseek-R1"),
    "leaderboard --only Deepseek-R1,Deepseek-V3,GPT4 --against GPT4",
    *("audit", "audit Deepseek-R1", "audit --reading strict"),
)
WITH_THE_BOOK = ("score GPT4", "score Deepseek-R1", "law search 无因管理", "law check answers.txt")
PAIR = "a=published:Deepseek-R1&b=published:GPT4"
PAGES = (
    *("/leaderboard", "/leaderboard?reading=corrected", "/leaderboard?split=mini", "/leaderboard/subjects"),
    *(
        "/leaderboard/export?format=xlsx",
        f"/leaderboard/items?task=3-8&{PAIR}",
        f"/leaderboard/compare?{PAIR}",
    ),
    *("/leaderboard/upload", "/scoring", "/scoring/pad", "/scoring/3-1", "/scoring/2-1", "/scoring/faults"),
    *("/law", "/law?q=刑法第266条", "/law?q=房东不退押金"),
)


def lawbench(line, folder, home):
    """Seconds on the clock, and of CPU time with the workers'."""
    began, settings = os.times(), {"LAWBENCH_HOME": str(home), "PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "lawbench_core", *line.split()]
    subprocess.run(command, cwd=folder, env=os.environ | settings, check=True, capture_output=True)
    ended = os.times()
    return ended.elapsed - began.elapsed, sum(ended[2:4]) - sum(began[2:4])


def commands(folder, book):
    print("| Command | First use: clock, CPU | Second use |\n|---|---|---|")
    for line, has_book in [*((own, False) for own in COMMANDS), *((own, True) for own in WITH_THE_BOOK)]:
        home = folder / "home"
        if has_book:
            shutil.copytree(book, home)
        uses = ("{:.1f}, {:.1f}".format(*lawbench(line, folder, home)) for _ in range(2))
        print(f"| `{line}`{', with the book' * has_book} | {' | '.join(uses)} |")
        shutil.rmtree(home, ignore_errors=True)


def pages():
    from tests.ui.organiser.signing import Client

    def milliseconds(path):
        began = time.perf_counter()
        client.get(path).raise_for_status()
        return f"{1000 * (time.perf_counter() - began):,.0f}"

    client = Client()
    print("| Page | First use, in ms | Second use |\n|---|---|---|")
    for path in PAGES:
        print(f"| `{path}` | {milliseconds(path)} | {milliseconds(path)} |")


def write_answers(folder):
    from lawbench_core.results.files.records import read_records

    for model in MODELS:
        (folder / model).mkdir()
        for task, file in catalog.get_suite().published_answers("zero_shot")[model].items():
            (folder / model / f"{task}.json").write_bytes(download.read(file))
    records = read_records(folder / "Deepseek-R1" / "3-2.json", "3-2.json")
    (folder / "answers.txt").write_text("\n".join(r.response.texts[0] for r in records), encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", choices=["commands", "pages"])
    only = parser.parse_args().only
    with tempfile.TemporaryDirectory() as name:
        folder, book = Path(name), Path(name, "book")
        lawbench("law search 无因管理", folder, book)
        os.environ["LAWBENCH_HOME"] = str(shutil.copytree(book, folder / "server"))
        write_answers(folder)
        if only != "pages":
            commands(folder, book)
        if only != "commands":
            pages()


if __name__ == "__main__":
    main()
