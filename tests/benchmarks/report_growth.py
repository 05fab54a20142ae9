"""How a study's report and exports grow, up to 2,000 participants and 100,000 answers.

python tests/benchmarks/report_growth.py [--students 2000] [--xlsx] [--json]

Times are CPU seconds. `growth` is the time for all students over that for a quarter of them: 4 is linear.
Every typed answer is different, so that no score can be reused.
"""

import argparse
import json
import os
import random
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from lawbench_core.store import database
from lawbench_core.studies import collection, definition_file, organising
from lawbench_core.studies.analysis import exports, report
from lawbench_core.studies.records import Participant, Response
from lawbench_core.ui.pages.organiser.reports import documents

CHOSEN, TYPED = ("1-2", "2-4", "3-3", "3-6"), "2-5"


def fill(students):
    items = [{"task": task, "split": "starter"} for task in (*CHOSEN, TYPED)]
    keys = {"preset": "baseline", "title": "Growth", "items": items, "simulated": True, "exclusion": {}}
    study, chance = organising.create(definition_file.parse(keys)), random.Random(1)
    hand = tuple(item.number for item in study.counted_items)
    groups = [{"training": chance.choice(["none", "student"])} for _ in range(students)]
    people = [Participant(n + 1, f"S{n}", background=own, hand=hand) for n, own in enumerate(groups)]

    def respond(person, item):
        text = chance.choice(list(item.example.samples.values()))
        text += str(person.number) * (item.example.task == TYPED)
        return Response(person.number, item.number, "answer", text, 30 * chance.random())

    responses = [respond(person, item) for person in people for item in study.counted_items]
    collection.add_simulated(study.id, people, responses)
    return study.id, len(responses)


def measure(students, xlsx):
    study_id, answers = fill(students)
    jobs = {
        "report": lambda: documents.file(report.build(study_id), "html", "en"),
        "answers_csv": lambda: exports.export(study_id, "answers", "csv"),
        "grades_xlsx": lambda: exports.export(study_id, "grades", "xlsx"),
    }
    if xlsx:
        jobs["data_xlsx"] = lambda: exports.export(study_id, "data", "xlsx")
    seconds = {}
    for name, job in jobs.items():
        start = time.process_time()
        job()
        seconds[name] = round(time.process_time() - start, 2)
    return {"students": students, "answers": answers, "seconds": seconds}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=2000)
    parser.add_argument("--xlsx", action="store_true", help="also time the workbook of all answers")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(LAWBENCH_HOME=home, LAWBENCH_OFFLINE="1")
        os.environ.pop("LAWBENCH_DATABASE_URL", None)
        sizes = (3, max(1, options.students // 4), options.students)  # the first only warms up
        _, small, large = (measure(size, options.xlsx) for size in sizes)
        database.close()
    growth = {
        name: round(own / max(0.01, small["seconds"][name]), 1) for name, own in large["seconds"].items()
    }
    if options.json:
        print(json.dumps({"runs": [small, large], "growth": growth}))
    else:
        print(small, large, {"growth": growth}, sep="\n")


if __name__ == "__main__":
    main()
