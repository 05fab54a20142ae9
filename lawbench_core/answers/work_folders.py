"""What to pass over in the folders that OpenCompass and EvalScope work in.

Both keep answers in `predictions/<model>/`, beside folders whose files have the same names.
"""

from pathlib import Path

_OWN_RECORDS = ("configs", "summary")
_BY_MODEL = ("results", "reports")
_STAGES = ("infer", "eval")


def holds_no_answers(folder: Path) -> bool:
    predictions = folder.parent / "predictions"
    if folder.name == "logs":  # a run that failed early has these and no predictions
        by_stage = {member.name for member in _members(folder)} <= set(_STAGES)
        return by_stage and (predictions.is_dir() or (folder.parent / "configs").is_dir())
    if folder.name == "timer":
        return (folder / "time.jsonl").is_file()
    if folder.name in _BY_MODEL and predictions.is_dir():
        return any((predictions / model.name).is_dir() for model in _members(folder))
    return folder.name in _OWN_RECORDS and predictions.is_dir()


def without_reviewed(files: list[Path]) -> list[Path]:
    """EvalScope writes its predictions again in `reviews/`, and only there with their golds."""
    reviewed = {
        file.parents[2] / "predictions" / file.parent.name / file.name
        for file in files
        if file.parent.parent.name == "reviews"
    }
    return [file for file in files if file not in reviewed]


def _members(folder: Path) -> list[Path]:
    return [member for member in folder.iterdir() if not member.name.startswith(".")]
