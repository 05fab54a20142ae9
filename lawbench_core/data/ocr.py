"""The text on a picture of a page, by RapidOCR, which the extra `ocr` installs with its models."""

import threading
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lawbench_core import settings

if TYPE_CHECKING:
    from PIL.Image import Image

VERSION = 1  # of the engine and its settings, for the cache
SIDE = 2200  # pixels: a letter page at 200 dpi

# Named, so that the engine never looks for them on the network.
_MODELS = {"Det": "PP-OCRv6_det_small", "Rec": "PP-OCRv6_rec_small", "Cls": "ch_ppocr_mobile_v2.0_cls_mobile"}

_reading = threading.Lock()  # one page already takes every core


def available() -> bool:
    return settings.ocr() and all(map(find_spec, ("rapidocr", "onnxruntime")))


def read(page: "Image") -> str:
    """Line by line. Pieces that stand at one height, such as a transcript's line number, make one line."""
    with _reading:
        found = _engine()(page)
    pieces = [
        (box[:, 1].mean(), box[:, 1].max() - box[:, 1].min(), box[:, 0].min(), text)
        for box, text in (zip(found.boxes, found.txts, strict=True) if found.txts else ())
    ]
    lines: list[list[tuple[float, str]]] = []
    level = 0.0
    for middle, height, left, text in sorted(pieces):
        if not lines or middle - level > height / 2:
            lines.append([])
            level = middle
        lines[-1].append((left, text.strip()))
    return "\n".join(" ".join(text for _, text in sorted(line)) for line in lines)


@cache
def _engine() -> Any:
    import onnxruntime
    import rapidocr

    onnxruntime.disable_telemetry_events()
    folder = Path(rapidocr.__file__).with_name("models")
    paths = {f"{part}.model_path": str(folder / f"{name}.onnx") for part, name in _MODELS.items()}
    # The classifier of upside-down lines turns some upright ones over.
    options = {"Global.log_level": "error", "Global.max_side_len": SIDE, "Global.use_cls": False}
    return rapidocr.RapidOCR(params=paths | options)
