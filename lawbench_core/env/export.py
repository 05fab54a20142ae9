"""An environment's prompts as train and test files, in rows that both TRL and verl read."""

import hashlib
import json
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, BinaryIO

from lawbench_core import catalog
from lawbench_core.data.atomic import replacing
from lawbench_core.env.episodes import Environment
from lawbench_core.env.rewards import ROW_VERSION
from lawbench_core.env.score_json import plain
from lawbench_core.errors import InputError, LawBenchError, excerpt
from lawbench_core.schema import Example

FORMATS = ("jsonl", "parquet")

Row = dict[str, Any]


def export(
    environment: Environment, folder: Path, kind: str, test_fraction: float, seed: int
) -> dict[Path, int]:
    """Writes `train.<kind>` and `test.<kind>`, and returns how many rows each has."""
    if kind not in FORMATS:
        raise InputError("tables.unknown_format", format=excerpt(kind), known=", ".join(FORMATS))
    if not 0 <= test_fraction <= 1:
        raise InputError("env.export.fraction", fraction=test_fraction)
    if kind == "parquet" and not find_spec("pyarrow"):
        raise LawBenchError("env.missing_extra", extra="parquet")
    examples = list(environment._examples())
    if not examples:
        raise InputError("env.export.empty")
    train: list[Row] = []
    test: list[Row] = []
    for position, (example, group) in enumerate(zip(examples, groups(examples), strict=True)):
        row = _row(example, group, position, environment._reading)
        (test if _draw(seed, group) < test_fraction else train).append(row)
    paths = folder / f"train.{kind}", folder / f"test.{kind}"
    # Both are written before either is replaced: a new train file beside an old test file would leak.
    with replacing(paths[0]) as train_stream, replacing(paths[1]) as test_stream:
        for rows, stream in ((train, train_stream), (test, test_stream)):
            if kind == "parquet":
                _write_parquet(rows, (train or test)[0], stream)
            else:
                stream.writelines(map(_line, rows))
    return {paths[0]: len(train), paths[1]: len(test)}


def groups(examples: Sequence[Example]) -> list[str]:
    """For each example a key that it shares with all that have its case or its question, even by a chain."""
    parents: dict[str, str] = {}

    def root(case: str) -> str:
        while (parent := parents.setdefault(case, case)) != case:
            parents[case] = parents[parent]
            case = parent
        return case

    cases = [catalog.case_of(example) for example in examples]
    case_by_question: dict[str, str] = {}
    for example, case in zip(examples, cases, strict=True):
        twin = case_by_question.setdefault("".join(example.question.split()), case)
        first, second = sorted((root(case), root(twin)))
        parents[second] = first
    return [root(case) for case in cases]


def _draw(seed: int, group: str) -> float:
    """Depends on no other item, so a case falls on the same side in every export with this seed."""
    digest = hashlib.sha256(f"{seed}/{group}".encode("utf-8", "surrogatepass")).digest()
    return int.from_bytes(digest[:6]) / 2**48


def _row(example: Example, group: str, position: int, reading: str | None) -> Row:
    shared = {"id": example.id, "question": example.question, "lawbench_version": ROW_VERSION}
    if reading:  # the rewards follow it
        shared["reading"] = reading
    row: Row = plain(
        {
            **shared,
            "task": example.task,
            "case": group,
            "prompt": [{"role": "user", "content": catalog.model_prompt(example)}],
            "gold": example.gold,
            "data_source": f"{catalog.get_task(example.task).suite}/{example.task}",
            "reward_model": {"style": "rule", "ground_truth": example.gold},
            "extra_info": {**shared, "index": position},
        }
    )
    return row


def _line(row: Row) -> bytes:
    text = json.dumps(row, ensure_ascii=False)
    for character in "\x85\u2028\u2029":  # some readers end a line at these
        text = text.replace(character, f"\\u{ord(character):04x}")
    return f"{text}\n".encode()


def _write_parquet(rows: list[Row], sample: Row, stream: BinaryIO) -> None:
    import pyarrow
    from pyarrow import parquet

    schema = pyarrow.Table.from_pylist([sample]).schema  # an empty side has columns too
    parquet.write_table(pyarrow.Table.from_pylist(rows, schema), stream)
