"""Offline scoring of the 1,997 golds of cat4-1, against eyecite alone on the same texts.

python -m tests.benchmarks.citation_speed
"""

import logging
import time
from functools import partial

from eyecite import get_citations

import lawbench_core as lb
from lawbench_core.suites.citation import golds

ROUNDS = 3
SLOW_SAMPLE = 200  # eyecite needs 15 ms for a text with a caption


def seconds(work):
    golds.case.cache_clear()
    start = time.process_time()
    work()
    return time.process_time() - start


def parse(texts):
    for text in texts:
        get_citations(text)


def score(examples, texts):
    for example, text in zip(examples, texts, strict=False):
        lb.score("cat4-1", text, example.gold)


def main():
    logging.disable(logging.WARNING)
    examples = lb.load("cat4-1")
    answers = {
        "bare citations": [golds.case(example.gold).cited[0].text for example in examples],
        "whole golds": [example.gold for example in examples[:SLOW_SAMPLE]],
        "another item's gold": [example.gold for example in examples[7 : SLOW_SAMPLE + 7]],
    }
    for name, texts in answers.items():
        rounds = [
            (seconds(partial(parse, texts)), seconds(partial(score, examples, texts))) for _ in range(ROUNDS)
        ]
        theirs, ours = map(min, zip(*rounds, strict=True))
        print(
            f"{name:20} eyecite {theirs:.2f} s, scoring with evidence {ours:.2f} s, ratio {ours / theirs:.2f}"
        )
    for name, piece in {
        "citations": "A v. B, 1 U.S. 12; ",
        "names": "Aa v. ",
        "verdicts": "the case for ",
        "blanks": "_",
    }.items():
        for task, gold in (("cat1", "1 U.S. 1"), ("cat4-2", "No, Roe v. Wade, 1 U.S. 1")):
            half, whole = (
                seconds(partial(lb.score, task, piece * (n // len(piece)), gold)) for n in (50_000, 100_000)
            )
            print(f"{task}, longest answer of {name}: {whole:.2f} s, {whole / half:.1f} times half of it")


if __name__ == "__main__":
    main()
