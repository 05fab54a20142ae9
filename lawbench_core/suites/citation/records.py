"""The benchmark's records, put into golds that a person can read."""

import re
from collections.abc import Mapping
from typing import Any

CITATION_STANDS = "Yes, the citation is correct."
_CITATION_FIELDS = ("citation", "case_cite", "cite")


def citation_correction(citation: str) -> str:
    return f"No. The correct citation is: {citation}"


def case_text(name: str, citation: str, court: str = "", year: str = "") -> str:
    """The citation has the last line to itself, since a caption can hold anything."""
    decided = " ".join(filter(None, (court, year)))
    return f"{name}\n{citation} ({decided})".strip() if decided else f"{name}\n{citation}".strip()


def case_verdict(case: str, stands: bool) -> str:
    return f"Yes, this is the right case:\n{case}" if stands else f"No. The correct case is:\n{case}"


def gold_text(task_id: str, record: Mapping[str, Any]) -> str:
    """Raises ValueError if `ground_truth` is empty."""
    truth = record["ground_truth"]
    half = str(record.get("qa_style", "")).lower().rpartition("-")[2]
    if isinstance(truth, list):
        entries = (_one_line(_citation(e) if isinstance(e, dict) else e).replace(";", ",") for e in truth)
        text = "\n".join(filter(None, entries))
    else:
        text = _case(truth) if isinstance(truth, dict) else str(truth or "").strip()
    if task_id == "cat3" and half == "true":
        return CITATION_STANDS
    if task_id == "cat3" and half == "fake":
        right = _one_line(text.partition(":")[2]) or _one_line(record.get("correct_cite")) or text
        text = right and citation_correction(right)
    elif task_id == "cat4-2" and half in ("true", "fake") and text:
        text = case_verdict(text, half == "true")
    if not text:
        raise ValueError("ground_truth")
    return text


def _case(truth: Mapping[str, Any]) -> str:
    year = re.search(r"\d{4}", _one_line(truth.get("year") or truth.get("decision_date")))
    name, citation = _one_line(truth.get("case_name")), _one_line(_citation(truth))
    if not (name or citation):
        return ""
    return case_text(name, citation, _one_line(truth.get("court")), year[0] if year else "")


def _citation(truth: Mapping[str, Any]) -> object:
    return next((truth[field] for field in _CITATION_FIELDS if truth.get(field)), "")


def _one_line(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_one_line, value))
    if isinstance(value, dict):
        return _one_line(value.get("name") or _citation(value))
    return " ".join(str(value or "").split())
