"""Extracting a 110-page PDF against pypdfium2 alone, and how long it holds up another thread.

python -m tests.benchmarks.pdf_speed [PDF]
"""

import os
import sys
import tempfile
import threading
import time
from pathlib import Path

import pypdfium2

from lawbench_core.data import documents
from lawbench_core.data.sources import public_files
from tests.support import MIRROR

ROUNDS = 5


def bare(content):
    with pypdfium2.PdfDocument(content) as pdf:
        return [page.get_textpage().get_text_range() for page in pdf]


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def longest_stall(content):
    worker = threading.Thread(target=documents.extract, args=(content, "sample.pdf"))
    worker.start()
    stalls = [0.0]
    while worker.is_alive():
        stalls.append(seconds(time.sleep, 0.001))
    return max(stalls)


def main():
    sample = MIRROR / public_files("biglaw")["blb-core/documents/19. Synopsys.pdf"].address
    content = Path(sys.argv[1] if len(sys.argv) > 1 else sample).read_bytes()
    rounds = []
    with tempfile.TemporaryDirectory() as folder:
        for number in range(ROUNDS):
            os.environ["LAWBENCH_HOME"] = str(Path(folder, str(number)))
            first, again = (seconds(documents.extract, content, "sample.pdf") for _ in range(2))
            rounds.append((seconds(bare, content), first, again))
        os.environ["LAWBENCH_HOME"] = folder
        stall = longest_stall(content)
    alone, first, again = map(min, zip(*rounds, strict=True))
    print(f"pypdfium2 alone   {alone:.3f} s for {len(bare(content))} pages")
    print(f"first extraction  {first:.3f} s  {first / alone:.2f} times (at most 1.5)")
    print(f"from the cache    {again:.3f} s  {again / alone:.2f} times")
    print(f"longest stall of another thread  {stall:.3f} s")


if __name__ == "__main__":
    main()
