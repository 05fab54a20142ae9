"""A whole run: check the folder, ask, write the answer files, score."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from lawbench_core import scoring, settings
from lawbench_core.data.known_runs import remember
from lawbench_core.errors import InputError, LawBenchError
from lawbench_core.models.client import DEADLINE, Client
from lawbench_core.models.endpoint import Endpoint
from lawbench_core.runs import summary
from lawbench_core.runs.asking import Asking, unwritable
from lawbench_core.runs.folder import RunFolder
from lawbench_core.runs.journal import Journal
from lawbench_core.runs.plan import Plan
from lawbench_core.schema import Message, Progress
from lawbench_core.version import __version__
from lawbench_core.wording import message, say


@dataclass
class Run:
    """After `carry_out`, `record` is what run.json holds, and `stopped` says why it ended early."""

    plan: Plan
    path: Path
    key: str = field(default="", repr=False)
    reading: str | None = None
    concurrency: int = 8
    deadline: float = DEADLINE
    progress: Progress = lambda name, done, total: None
    warn: Callable[[Message], None] = lambda text: None
    record: dict[str, Any] = field(default_factory=dict, init=False)
    stopped: LawBenchError | None = field(default=None, init=False)
    interrupted: bool = field(default=False, init=False)

    def carry_out(self, *, score: bool = True) -> None:
        plan, selection = self.plan, self.plan.selection
        for task in selection.items:
            scoring.resolve_reading(task, self.reading)
        endpoint = Endpoint(plan.base_url, plan.model, self.key)
        client = Client(
            endpoint,
            temperature=plan.temperature,
            max_tokens=plan.max_tokens,
            deadline=self.deadline,
            warn=self.warn,
        )
        folder = RunFolder(self.path, plan)
        with folder.locked():
            earlier = folder.earlier_record()
            self.record = {**plan.settings(), "available": selection.available, "lawbench": __version__}
            self.record["started"] = (earlier or {}).get("started") or _now()
            with folder.journal(fresh=earlier is None) as journal:
                if earlier is None:
                    folder.write_record(self.record | summary.tally(selection, journal))
                self._remember()
                self._ask(client, journal)
                self.record |= {"updated": _now(), **summary.tally(selection, journal), "results": []}
                try:
                    folder.write_answers(journal)
                    folder.write_record(self.record)
                    if score and not self.interrupted:
                        self._score(journal)
                        folder.write_record(self.record)
                except OSError as error:
                    self.stopped = unwritable(error)
                    self.record["complete"] = False

    def _remember(self) -> None:
        try:
            remember(self.path)
        except (OSError, InputError) as error:
            self.warn(message("runs.not_listed", cause=str(error)))

    def _ask(self, client: Client, journal: Journal) -> None:
        items = [example for examples in self.plan.selection.items.values() for example in examples]
        # Items that failed before go last, so that they cannot keep the others from being tried.
        todo = sorted(
            (item for item in items if item.id not in journal.answered), key=lambda item: item.id in journal
        )
        if not todo:
            return
        asking = Asking(client, journal, self.concurrency, self.progress, self.warn)
        try:
            asyncio.run(asking.ask(todo, len(items)))
        except KeyboardInterrupt:
            self.interrupted = True
        self.stopped = asking.stopped

    def _score(self, journal: Journal) -> None:
        tasks = [task for task, count in self.record["counts"].items() if count["answered"]]
        for done, task in enumerate(tasks):
            self.progress(say("runs.scoring", task=task), done, len(tasks))
            try:
                self.record["results"].append(
                    summary.score_task(self.plan.selection, task, journal, self.reading)
                )
            except LawBenchError as error:
                self.stopped = self.stopped or LawBenchError("runs.unscored", task=task, cause=error.message)
        if any(f"|judge:{self.plan.model}|" in result["signature"] for result in self.record["results"]):
            self.warn(message("runs.own_judge", model=self.plan.model))


def dry_run(plan: Plan, path: Path) -> dict[str, Any]:
    """What is left to do. It calls nothing and writes nothing."""
    folder = RunFolder(path, plan)
    done = folder.answered() if folder.earlier_record() else set()
    rows = [
        summary.estimate(task, [item for item in examples if item.id not in done], plan.max_tokens)
        for task, examples in plan.selection.items.items()
    ]
    totals = {name: sum(row[name] for row in rows) for name in rows[0] if name != "task"}
    return {"dry_run": True, "answered": len(done), **totals, "tasks": rows}


def default_folder(plan: Plan) -> Path:
    name = f"{plan.model[-60:]}-{plan.selection.split_name}"
    return settings.home() / "runs" / re.sub(r"[^\w.-]+", "_", name).strip("._")


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
