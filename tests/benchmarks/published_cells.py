"""Every published cell of LawBench, beside what `lawbench score` gives for the published answers.

python -m tests.benchmarks.published_cells CLONE [--model NAME ...]

CLONE is a clone of https://github.com/open-compass/LawBench.
Exits 1 if a cell outside 2-1 differs or is refused.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
SPLITS = ("zero_shot", "one_shot")
TOLERANCE = 1e-9
CLOCKED = "2-1"  # the original gives up on an item after ten seconds, so it does not reproduce itself
NEVER_ABSTAINS = "2-6"  # the original publishes 0 for its abstention rate, through a misspelt key


class Cell(NamedTuple):
    split: str
    model: str
    task: str

    def __str__(self):
        return "/".join(self)


def published_cells(clone, models):
    cells = {}
    for split in SPLITS:
        with (clone / "predictions" / split / "results.csv").open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                if not models or row["model_name"] in models:
                    cells[Cell(split, row["model_name"], row["task"])] = row
    return cells


def lawbench(home, *arguments):
    settings = {"LAWBENCH_HOME": home, "LAWBENCH_OFFLINE": "1", "LAWBENCH_MIRROR": ""}
    command = [sys.executable, "-m", "lawbench_core", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, env=os.environ | settings, capture_output=True, text=True)


def scored_cells(clone, folders, published):
    cells = {}
    with tempfile.TemporaryDirectory() as home:
        if (imported := lawbench(home, "data", "import", clone)).returncode == 2:
            sys.exit(imported.stderr)
        for position, (split, model) in enumerate(folders, start=1):
            scored = lawbench(home, "score", clone / "predictions" / split / model, "--json")
            if scored.returncode:
                print(scored.stderr, file=sys.stderr)
            for result in json.loads(scored.stdout)["results"] if scored.stdout else []:
                cells[Cell(split, model, result["task"])] = result
            so_far = compare(published, cells, set())
            print(
                f"{position}/{len(folders)} {split}/{model}: {so_far['equal']} of {so_far['checked']} equal,"
                f" {so_far['2-1']['differing']} of the others in {CLOCKED}",
                file=sys.stderr,
            )
    return cells


def not_in_clone(cells, published):
    """By task: "all", or the folders that lack the answers."""
    by_task = defaultdict(list)
    for cell in cells:
        by_task[cell.task].append(f"{cell.split}/{cell.model}")
    return {
        task: "all" if len(folders) == sum(cell.task == task for cell in published) else folders
        for task, folders in sorted(by_task.items())
    }


def compare(published, scored, absent):
    checked = [cell for cell in published if cell in scored]
    gaps = {cell: scored[cell]["score"] - float(published[cell]["score"]) for cell in checked}
    differing = {cell: gap for cell, gap in gaps.items() if not abs(gap) <= TOLERANCE}
    clocked = {cell: gap for cell, gap in differing.items() if cell.task == CLOCKED}
    worst = max(clocked, key=lambda cell: abs(clocked[cell]), default=None)
    return {
        "published": len(published),
        "checked": len(checked),
        "equal": len(checked) - len(differing),
        "outside_2-1": {
            "checked": sum(cell.task != CLOCKED for cell in checked),
            "differing": {str(cell): gap for cell, gap in differing.items() if cell not in clocked},
            "largest_difference": max((abs(gaps[c]) for c in checked if c.task != CLOCKED), default=0),
        },
        "2-1": {
            "checked": sum(cell.task == CLOCKED for cell in checked),
            "differing": len(clocked),
            "largest_difference": {str(worst): clocked[worst]} if worst else {},
        },
        "other_abstention_rate": [
            str(cell)
            for cell in checked
            if cell.task != NEVER_ABSTAINS
            and abs(scored[cell]["abstention_rate"] - float(published[cell]["abstention_rate"])) > TOLERANCE
        ],
        "refused": [str(cell) for cell in published if cell not in scored and cell not in absent],
        "not_checked": len(absent),
        "answers_not_in_clone": not_in_clone(absent, published),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--model", action="append", help="Only this model; may be repeated.")
    arguments = parser.parse_args()
    clone = arguments.clone.resolve()
    if not all((clone / "predictions" / split / "results.csv").is_file() for split in SPLITS):
        parser.error(f"{clone} lacks predictions/<split>/results.csv")
    published = published_cells(clone, arguments.model)
    absent = {cell for cell in published if not (clone / "predictions" / f"{cell}.json").is_file()}
    folders = sorted({(cell.split, cell.model) for cell in published if cell not in absent})
    if not folders:
        parser.error(f"{clone} holds no published answers to check")
    figures = compare(published, scored_cells(clone, folders, published), absent)
    print(json.dumps(figures, indent=1))
    sys.exit(
        bool(figures["outside_2-1"]["differing"] or figures["other_abstention_rate"] or figures["refused"])
    )


if __name__ == "__main__":
    main()
