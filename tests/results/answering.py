"""Answer files for tests, made from the starter pack."""

import json

from lawbench_core import catalog
from lawbench_core.data import exports


def records(task, sample="good", **fields):
    """The published format's records. Each further field is a function of the example."""
    return [
        {"origin_prompt": e.prompt, "prediction": e.samples[sample], "refr": e.gold}
        | {name: value(e) for name, value in fields.items()}
        for e in catalog.load(task, "starter")
    ]


def write_json(path, rows, keyed=True):
    path.parent.mkdir(parents=True, exist_ok=True)
    document = {str(n): row for n, row in enumerate(rows)} if keyed else rows
    path.write_text(json.dumps(document, ensure_ascii=False), encoding="utf-8")
    return path


def write_table(path, columns, rows):
    exports.write(exports.Sheet(columns, rows), path)
    return path


def write_model(folder, sample="good", tasks=("1-2", "2-4", "3-7")):
    for task in tasks:
        write_json(folder / f"{task}.json", records(task, sample, id=lambda e: e.id))
    return folder


def write_run(folder, planned, **fields):
    run = {"format": "lawbench-run", "version": 1, "model": "org/mine", "split": "starter", "tasks": planned}
    (folder / "run.json").write_text(json.dumps(run | {"complete": True} | fields), encoding="utf-8")
    return folder
