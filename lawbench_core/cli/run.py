"""`lawbench run`."""

import math
import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from lawbench_core import catalog
from lawbench_core.cli import law_rates
from lawbench_core.cli.options import VoteFlag, task_list
from lawbench_core.cli.terminal import (
    JsonFlag,
    print_json,
    print_table,
    progress_bar,
    warn,
)
from lawbench_core.errors import InputError
from lawbench_core.wording import message, points, say, signed

if TYPE_CHECKING:
    from lawbench_core.runs.running import Run


def register(app: typer.Typer) -> None:
    app.command("run")(run)


def _finite(number: float | None) -> float | None:
    if number is not None and not math.isfinite(number):
        raise typer.BadParameter("give a finite number.")
    return number


def run(
    model: Annotated[str, Option(help="The model's name at the endpoint.")],
    base_url: Annotated[str | None, Option(help="The endpoint. Default: OPENAI_BASE_URL.")] = None,
    out: Annotated[Path | None, Option(help="The run's folder. Default: under LAWBENCH_HOME.")] = None,
    tasks: Annotated[str | None, Option(help="Task ids, with commas. Default: all of the suite.")] = None,
    suite: Annotated[str | None, Option(help="A suite's id. Default: the first.")] = None,
    split: Annotated[
        str | None, Option(help="A split, a pack or a pack's file. Default: the suite's.")
    ] = None,
    limit: Annotated[int | None, Option(min=1, help="A seeded sample of this many items a task.")] = None,
    seed: Annotated[int | None, Option(help="Sent with each call, and picks the sample of --limit.")] = None,
    concurrency: Annotated[int, Option(min=1, max=512, help="Calls under way at once.")] = 8,
    temperature: Annotated[float, Option(min=0, max=2, callback=_finite)] = 0.0,
    max_tokens: Annotated[int | None, Option(min=1, help="For each reply. Default: the endpoint's.")] = None,
    deadline: Annotated[float, Option(min=0.01, callback=_finite, help="Seconds for each call.")] = 600.0,
    key_env: Annotated[str | None, Option(help="The variable with the key. Default: OPENAI_API_KEY.")] = None,
    reading: Annotated[str | None, Option(help="How answers are scored. Default: the suite's.")] = None,
    no_score: Annotated[bool, Option("--no-score", help="Only collect the answers.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Estimate calls and tokens; call nothing.")] = False,
    name: Annotated[str | None, Option(help="The run's name in results. Default: the model's.")] = None,
    system: Annotated[str | None, Option(help="A system prompt, or a file that holds one.")] = None,
    template: Annotated[
        str | None, Option(help="A prompt with {instruction} and {question}, or a file that holds one.")
    ] = None,
    extra_body: Annotated[
        str | None, Option(help="JSON to add to each request: the thinking switch.")
    ] = None,
    top_p: Annotated[float | None, Option(min=0, max=1, callback=_finite)] = None,
    samples: Annotated[int, Option(min=1, max=256, help="Replies for each item; the mean counts.")] = 1,
    vote: VoteFlag = False,
    open_book: Annotated[bool, Option("--open-book", help="Put retrieved articles first.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Put tasks to an OpenAI-compatible endpoint and score the answers. Run it again to resume."""
    from lawbench_core.models.endpoint import run_endpoint
    from lawbench_core.runs import prompting, running
    from lawbench_core.runs.plan import Plan, select

    named = task_list([tasks or ""], suite)
    if tasks is not None and not named:
        raise InputError("runs.no_tasks")
    endpoint = run_endpoint(model, base_url, key_env, warn, calling=not dry_run)
    asked = prompting.Prompting(
        _text_or_file(system) if system else None,
        template and _text_or_file(template),
        None if extra_body is None else prompting.parse_extra_body(extra_body),
    )
    if samples > 1 and not temperature:
        warn(message("runs.cold_samples"))
    with progress_bar() as progress:
        selection = select(named, suite, split, limit, seed or 0, progress)
        if open_book:
            asked = replace(asked, open_book=prompting.opened_book())
        sampling = temperature, max_tokens, top_p
        plan = Plan(
            endpoint.model, endpoint.base_url, selection, *sampling, asked, samples, name or None, seed
        )
        folder = out or running.default_folder(plan)
        job = running.Run(plan, folder, endpoint.key, reading, concurrency, deadline, progress, warn, vote)
        if not dry_run:
            job.carry_out(score=not no_score)
    if dry_run:
        (print_json if as_json else _print_estimate)(running.dry_run(plan, folder))
    else:
        raise typer.Exit(_report(job, as_json))


def _text_or_file(given: str) -> str:
    from lawbench_core.data import decoding

    if not os.path.isfile(given):  # noqa: PTH113 (Path raises for a long text)
        return given
    return decoding.decode(decoding.read_bytes(Path(given)), given).replace("\r\n", "\n").rstrip("\n")


def _report(job: "Run", as_json: bool) -> int:
    from lawbench_core.models.failures import FATAL, ModelError
    from lawbench_core.results.files.discovery import discover
    from lawbench_core.runs.summary import FLAWS

    record = job.record
    counts: Counter[str] = sum(map(Counter, record["counts"].values()), Counter())
    if not counts["answered"] and isinstance(job.stopped, ModelError) and job.stopped.kind in FATAL:
        raise job.stopped
    scored = [row["task"] for row in record["results"] if row["n"]]
    checked = law_rates.checked_in(discover([job.path]).files) if scored else []
    if as_json:
        stopped = str(job.stopped) if job.stopped else None
        cited = law_rates.as_json(checked)
        print_json({**record, "folder": str(job.path), "stopped": stopped, "law_citations": cited})
    else:
        _print_results(record, job.path)
        law_rates.print_rates(checked, scored)
    for name in FLAWS:
        if counts[name]:
            reasons = "; ".join(record["finish_reasons"].get(name, "–"))
            warn(message(f"runs.note.{name}", count=counts[name], of=counts["answered"], reasons=reasons))
    first = {item["kind"]: item for item in reversed(record["unanswered"])}
    for kind, count in Counter(item["kind"] for item in record["unanswered"]).items():
        warn(message("runs.note.unanswered", count=count, **first[kind]))
    if job.stopped and all(item["reason"] != str(job.stopped) for item in first.values()):
        warn(job.stopped.message)
    # Under the reading "manual" an answer waits for a grader, and another run would not help.
    scored = [row for row in record["results"] if "|reading:manual|" not in row["signature"]]
    for suite in {catalog.get_task(row["task"]).suite for row in record["results"] if row not in scored}:
        warn(message(f"{suite}.note.grade_next", folder=str(job.path)))
    unjudged = sum(row["ungraded"] + row["n"] - record["tasks"][row["task"]] for row in scored)
    if unjudged:
        warn(message("runs.note.unjudged", count=unjudged))
    if not record["complete"]:
        warn(message("runs.partial", answered=counts["answered"], planned=job.plan.size))
    return 130 if job.interrupted else int(bool(job.stopped or unjudged or not record["complete"]))


def _print_results(record: Mapping[str, Any], folder: Path) -> None:
    results = {row["task"]: row for row in record["results"]}
    beside = next((catalog.suite_of(t).lenient_reading for t in results if "gap" in results[t]), None)
    rows = []
    for task, count in record["counts"].items():
        result = results.get(task, {})
        figures = [points(result.get(name)) for name in ("score", "abstention_rate")]
        figures[1:1] = [points(result.get(beside)), signed(result.get("gap"))] if beside else []
        planned = record["tasks"][task] * record["samples"]
        rows.append([task, count["answered"], planned, *figures, result.get("signature", "")])
    marks = ["partial"] * (not record["complete"]) + ["sampled"] * (record["tasks"] != record["available"])
    title = ", ".join(
        [record["name"] or record["model"], record["split"], *(say(f"runs.mark.{mark}") for mark in marks)]
    )
    columns = _columns("task answered planned score abstained signature")
    columns[4:4] = [beside.capitalize(), say("board.column.gap")] if beside else []
    print_table(columns, rows, title)
    print(say("runs.tokens", **record["tokens"]))
    if record["tokens"]["uncounted_replies"]:
        print(say("runs.uncounted", **record["tokens"]))
    print(say("runs.saved", folder=folder))


def _print_estimate(estimate: Mapping[str, Any]) -> None:
    names = ["calls", "skipped", "prompt_tokens", "completion_tokens"]
    rows = [*estimate["tasks"], {**estimate, "task": say("runs.column.all")}]
    cells = [[row["task"], *(f"{row[name]:,}" for name in names)] for row in rows]
    print_table(_columns("task " + " ".join(names)), cells)
    print(say("runs.estimate", answered=estimate["answered"]))


def _columns(names: str) -> list[str]:
    return [say(f"runs.column.{name}") for name in names.split()]
