"""A whole run: check the folder, ask, write the answer files, score."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from lawbench_core import catalog, scoring, settings
from lawbench_core.data.known_runs import remember
from lawbench_core.errors import InputError, LawBenchError
from lawbench_core.models.client import DEADLINE, Client
from lawbench_core.models.endpoint import Endpoint
from lawbench_core.results.files.discovery import RUN_VERSION
from lawbench_core.runs import summary
from lawbench_core.runs.asking import Asking, AskingEndpoint, unwritable
from lawbench_core.runs.calling import Calling, Function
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
    vote: bool = False
    function: Function | None = None  # answers in place of an endpoint
    listed: bool = True  # on the leaderboard
    resumed: int = field(default=0, init=False)  # answers that the folder held before
    error: BaseException | None = field(default=None, init=False)  # the function's first
    record: dict[str, Any] = field(default_factory=dict, init=False)
    stopped: LawBenchError | None = field(default=None, init=False)
    interrupted: bool = field(default=False, init=False)

    def carry_out(self, *, score: bool = True) -> None:
        plan, selection = self.plan, self.plan.selection
        for task in selection.items:
            scoring.resolve_reading(task, self.reading)
        asking_with = self._asking()
        folder = RunFolder(self.path, plan)
        with folder.locked():
            earlier = folder.earlier_record()
            self.record = {**plan.settings(), "available": selection.available, "lawbench": __version__}
            if earlier and "model_seed" not in earlier:  # its answers so far were asked without one
                self.plan = replace(plan, model_seed=None)
                del self.record["model_seed"]
            self.record["setup"] = "|".join(plan.prompting.setup)
            self.record |= {"reading": self.reading, "vote": self.vote}
            self.record["started"] = (earlier or {}).get("started") or _now()
            with folder.journal(fresh=earlier is None) as journal:
                if earlier is None or earlier["version"] < RUN_VERSION:  # the journal is about to be newer
                    folder.write_record(self.record | summary.tally(plan, journal))
                if self.listed:
                    self._remember()
                self._ask(asking_with(journal), journal)
                self.record |= {"updated": _now(), **summary.tally(plan, journal), "results": []}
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

    def _asking(self) -> Callable[[Journal], Asking]:
        """Raises for a bad endpoint, before the folder is touched."""
        plan, pace = self.plan, (self.concurrency, self.progress)
        if (function := self.function) is not None:
            return lambda journal: Calling(function, self.deadline, journal, *pace)
        client = Client(
            Endpoint(plan.base_url or "", plan.model, self.key),
            temperature=plan.temperature,
            max_tokens=plan.max_tokens,
            top_p=plan.top_p,
            extra_body=plan.prompting.extra_body,
            deadline=self.deadline,
            warn=self.warn,
        )
        return lambda journal: AskingEndpoint(client, self.plan, journal, *pace, self.warn)

    def _ask(self, asking: Asking, journal: Journal) -> None:
        calls = [call for task in self.plan.selection.items for call in self.plan.calls(task)]
        # Items that failed before go last, so that they cannot keep the others from being tried.
        todo = sorted((c for c in calls if c.key not in journal.answered), key=lambda c: c.key in journal)
        self.resumed = len(calls) - len(todo)
        if not todo:
            return
        try:
            asking.ask(todo, len(calls))
        except KeyboardInterrupt:
            self.interrupted = True
        self.stopped, self.error = asking.stopped, asking.error

    def _score(self, journal: Journal) -> None:
        tasks = [task for task, count in self.record["counts"].items() if count["answered"]]
        for done, task in enumerate(tasks):
            self.progress(say("runs.scoring", task=task), done, len(tasks))
            try:
                self.record["results"].append(
                    summary.score_task(self.plan, task, journal, self.reading, self.vote)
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
        summary.estimate(plan, task, [call for call in plan.calls(task) if call.key not in done])
        for task in plan.selection.items
    ]
    totals = {name: sum(row[name] for row in rows) for name in rows[0] if name != "task"}
    return {"dry_run": True, "answered": len(done), **totals, "tasks": rows}


def default_folder(plan: Plan) -> Path:
    """Suites share the names of splits, so the one that comes second gets a folder with its id."""
    name = f"{(plan.name or plan.model)[-60:]}-{plan.selection.split_name}"
    usual = settings.home() / "runs" / re.sub(r"[^\w.-]+", "_", name).strip("._")
    suites = [catalog.get_task(task).suite for task in plan.selection.items]
    own = usual.with_name(f"{usual.name}-{suites[0]}")
    others = (usual / f"{task.id}.json" for task in catalog.tasks() if task.suite not in suites)
    return own if own.exists() or any(file.exists() for file in others) else usual


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
