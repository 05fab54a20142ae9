"""The CPU time of every page of a class, of Learn's, and of each `lawbench study` command.

    python -m tests.benchmarks.class_pages [CLASS ...] [--only pages|commands] [--keep FOLDER]

Each cell is the first use and then the second, in ms. Pages are asked for in the order of the table, in a new
process for each class. What a server leaves to a worker is done in that process, and so is counted. A command
is a process of its own each time. It needs the benchmark's data (`LAWBENCH_MIRROR`, or the network).
"""

import argparse
import multiprocessing
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lawbench_core import catalog, workers
from tests.support import ROOT

TAPPED, WRITTEN = ("1-2", "2-4", "3-3", "3-6", "2-5"), ("3-6", "3-3", "2-7", "3-2", "3-8")
# Students, tasks, items of each, and whose answers they give. No two written answers are the same.
CLASSES = {
    "small": (30, TAPPED, 4, "GPT4"),
    "large": (2000, TAPPED, 10, "GPT4"),
    "long": (200, WRITTEN, 4, "Deepseek-R1"),
}
PASSWORD = "benchmark"


def answers_of(model, task):
    from lawbench_core.data import download
    from lawbench_core.results import stored

    download.read(catalog.get_suite().published_answers("zero_shot")[model][task])
    found = stored.stored_answers_by_task(task, "zero_shot").values()
    return [f"{own.reasoning}\n{own.text}".strip() for each in found for own in each if own.model == model]


def fill(name):
    """A class that everyone has finished, with one more item that waits for the teacher's marks."""
    from lawbench_core.law import index
    from lawbench_core.store import database, tables
    from lawbench_core.studies import collection, definition_file, organising
    from lawbench_core.studies.records import Participant, Response

    students, tasks, each, model = CLASSES[name]
    items = [{"task": task, "sample": each} for task in tasks]
    items += [{"task": "rubric", "split": "starter", "sample": 1}]
    roster = [{"id": f"{n:06}", "name": f"学生{n}"} for n in range(1, students + 3)]
    keys = {"preset": "class", "title": name, "seed": 1, "items": items, "roster": roster, "open_book": True}
    study = organising.create(definition_file.parse(keys | {"simulated": True}), opened=True)
    texts, chance = {task: answers_of(model, task) for task in tasks}, random.Random(1)

    def respond(number, item):
        text = chance.choice(texts.get(item.example.task) or texts[tasks[-1]])
        text += f"（{number}）" * ("<eoa>" not in text)
        return Response(number, item.number, "answer", text, 30 * chance.random())

    hand = tuple(range(len(study.items)))
    people = [Participant(n, own["name"], own["id"], hand=hand) for n, own in enumerate(roster[:-2], 1)]
    collection.add_simulated(study.id, people, (respond(p.number, i) for p in people for i in study.items))
    with database.writing() as connection:  # so that the last two on the roster can still come
        real = study.definition.document() | {"simulated": False}
        connection.execute(tables.studies.update().values(definition=real))
    index.prepare()
    database.close()


def facts(name):
    from lawbench_core.store import database
    from lawbench_core.studies import enrolment, organising, roster_codes

    study = organising.get(organising.list_studies()[0].id)
    known = {
        "id": study.id,
        "last": len(study.items) - 1,
        "codes": [code for _, code in roster_codes.sheet(study.id)[-2:]],
        "token": enrolment.resume(study.id, organising.seat_of(study.id, 1).code, ""),
        "answers": answers_of(CLASSES[name][3], "3-6")[:2],
        "essays": answers_of(CLASSES[name][3], "3-8")[:2],
    }
    database.close()
    return known


def pages(known):
    from tests.ui.organiser.signing import Client

    with workers.collecting_nothing():
        client = Client()
    workers.collect_briefly()
    times = {}

    def twice(name, ask):
        """`ask` takes 0 and then 1."""
        replies = []
        for turn in (0, 1):
            began = time.process_time()
            replies.append(ask(turn))
            times.setdefault(name, []).append(time.process_time() - began)
            assert replies[-1].is_success, (name, replies[-1].text[:2000])
        return replies

    def get(root, *paths, shown=""):
        for path in paths:
            twice(f"GET {shown or root}{path}", lambda _, path=path: client.get(root + path))

    def learn(name, **fields):
        return twice(f"POST /learn/{name}", lambda _: client.post(f"/learn/{name}", json=fields))[0].json()

    get("/learn", "", "?id=zero_shot/3-3/0", "?view=progress")
    ids = learn("deal")["reply"]
    met = {f"zero_shot/{task}/{n}": n % 2 for task in WRITTEN for n in range(min(500, known["met"] // 5))}
    given = {name: {"value": 0, "text": "B"} for name in list(met)[:1000]}
    for name in ("answer", "law", "working"):
        learn(name, id="zero_shot/3-6/0", answer=known["answers"][0])
    for name in ("answer", "law"):
        essays = [{"id": f"zero_shot/3-8/{n}", "answer": text} for n, text in enumerate(known["essays"])]
        twice(
            f"POST /learn/{name}, an essay",
            lambda n, to=name, own=essays: client.post(f"/learn/{to}", json=own[n]),
        )
    learn("result", challenge=",".join(ids), given={name: {"value": 0, "text": "B"} for name in ids})
    learn("progress", met=met)
    learn("practise", met=met)
    learn("mistakes", given=given)
    learn("schedule", histories={name: [[1_700_000_000_000, 0]] for name in list(met)[:200]})
    learn("review", ids=list(met)[:200])

    entrance = f"/s/{known['id']}"
    get(entrance, "", shown="/s/ID")
    seated = twice(
        "POST /s/ID/resume", lambda n: client.post(f"{entrance}/resume", data={"code": known["codes"][n]})
    )
    seats = [reply.url.path for reply in seated]
    twice("POST …/start, and the item", lambda n: client.post(f"{seats[n]}/start"))
    answered = [{"attempt": 1, "kind": "answer", "answer": text} for text in known["answers"]]
    twice("POST …/items/0, and its feedback", lambda n: client.post(f"{seats[n]}/items/0", data=answered[n]))
    last = known["last"]
    paths = ("", "/answers", f"/items/{last - 1}", f"/items/{last - 1}/retry", "/book?q=盗窃")
    get(f"{entrance}/{known['token']}", *paths, shown="/s/ID/TOKEN")

    twice("POST /organiser/sign-in, and the list", lambda _: client.sign_in(PASSWORD))
    get(
        "/organiser",
        "/new",
        "/browse?task=3-3&words=盗窃&leave_out=sensitive",
        "/packs",
        "/results",
        "/guide/",
    )
    get("/organiser", "/template", "/plan", "/plan?task=1-2&task=3-8&width=15", "/backup")
    root = f"/organiser/studies/{known['id']}"
    paths = f"""/ /progress /invitation /definition /people /people/1 /roster /codes /codes?kind=xlsx
        /items /items/0 /items/{last} /items/0/answers/1 /items/{last - 1}/answers/1 /items/{last}/answers/1
        /changes /regrade /projector /projector?item={last - 1}&reveal=1&live=1 /report /report/html
        /report/svg /report/tex /export /export/grades.xlsx /export/grades.csv /export/answers.csv
        /export/items.csv /export/data.xlsx"""
    get(root, *(path.rstrip("/") for path in paths.split()), shown="…")

    def submit(name, path, *forms):
        twice(f"POST {name}", lambda n: client.submit(root + path, **forms[n % len(forms)]))

    submit("a mark", f"/items/{last}/answers/1", {"action": "points_next", "points": "0"})
    submit("a corrected gold", "/items/0/key", *({"action": "gold", "answer": own} for own in "AB"))
    submit("a copy", "/copy", {})
    submit("close", "/close", {})
    twice("POST /organiser/demo", lambda _: client.submit("/organiser/demo"))
    return {re.sub(r"items/[1-9]\d*|item=\d+", lambda m: named(m[0], last), k): v for k, v in times.items()}


def named(part, last):
    return re.sub(r"\d+", "BY_HAND" if part.endswith(str(last)) else "WRITTEN", part)


def commands(known, folder):
    study, times = known["id"], {}
    definition = "preset: class\ntitle: New\nitems: [{task: 1-2, sample: 50}]"
    (folder / "new.yaml").write_text(definition, encoding="utf-8")
    for line in (
        *("list", "codes ID", "close ID", "open ID", "report ID", "report ID --out r.html", "regrade ID"),
        *(
            "export ID",
            "export ID --table grades",
            "export ID --out answers.csv",
            "plan --task 1-2 --task 3-8",
        ),
        *("backup copy", "restore copy --replace", "create new.yaml", "demo"),
    ):
        for _ in (0, 1):
            began = os.times()
            command = [sys.executable, "-m", "lawbench_core", "study", *line.replace("ID", study).split()]
            subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
            times.setdefault(f"lawbench study {line}", []).append(sum(os.times()[2:4]) - sum(began[2:4]))
    return times


def apart(home, function, *arguments):
    os.environ["LAWBENCH_HOME"] = str(home)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def measure(name, only, kept):
    if not (kept / name).exists():
        apart(kept / name, fill, name)
    with tempfile.TemporaryDirectory() as folder:
        home = shutil.copytree(kept / name, Path(folder, "home"))
        known = apart(home, facts, name) | {"met": CLASSES[name][0]}
        times = commands(known, Path(folder)) if only != "pages" else {}
        if only != "commands":
            times = apart(home, pages, known) | times
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("classes", nargs="*", default=list(CLASSES), metavar="CLASS", help=", ".join(CLASSES))
    parser.add_argument("--only", choices=["pages", "commands"])
    parser.add_argument("--keep", type=Path, help="a folder for the filled classes, to use them again")
    options = parser.parse_args()
    for name in ("LAWBENCH_DATABASE_URL", "LAWBENCH_SNAPSHOT_DIR"):  # never the user's own studies
        os.environ.pop(name, None)
    os.environ.update(LAWBENCH_ADMIN_PASSWORD=PASSWORD, PYTHONPATH=str(ROOT))
    with tempfile.TemporaryDirectory() as folder:
        columns = [measure(name, options.only, options.keep or Path(folder)) for name in options.classes]
    print("| | " + " | ".join(options.classes) + " |\n" + "|---" * (len(columns) + 1) + "|")
    for row in columns[0]:
        cells = (" / ".join(f"{1000 * seconds:,.0f}" for seconds in column[row]) for column in columns)
        print(f"| {row} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
