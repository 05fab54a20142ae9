"""The statute book against LawBench: coverage, search, the citation check, speed and memory.

python -m tests.benchmarks.statutes [PART…] [--verdicts 100 [--seed N]]

A PART is one of coverage, search, notes, moved, true_citations, planted, models, speed and memory.
With --verdicts, prints a sample of verdicts on the odd items of R1's and V3's answers instead, to be read.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np

import lawbench_core as lb
from lawbench_core import law
from lawbench_core.law import (
    book,
    charges,
    checking,
    citations,
    grounding,
    index,
    lesson,
    punishments,
    spelling,
    titles,
)
from lawbench_core.law.rates import Rates
from tests.support import LAWBENCH, MIRROR, ROOT

RECENT = ("Deepseek-R1", "Deepseek-V3")
MODELS = (*RECENT, "GPT4", "qwen-7b-chat-hf", "chatlaw-13b-hf", "llama-2-7b-chat")
HALVES = (("even, tuned on", 0), ("odd", 1))
PROSE = ("1-1", "3-2", "3-8")


def han(text):
    return "".join(spelling.han_runs(text))


def report(name, part, whole):
    print(f"{name}: {part} of {whole} ({part / whole:.1%})")


def numbers(example):
    return set(map(str, lb.score("3-1", example.gold, example.gold, reading="corrected").read))


def bases(articles):
    return {article.article.partition("-")[0] for article in articles}


def coverage():
    recited = [(example, law.behind(example)) for example in lb.load("1-1")]
    report("1-1 leads to an article", sum(len(found) == 1 for _, found in recited), 500)
    same = [found[0] for example, found in recited if found and han(found[0].text) == han(example.gold[3:])]
    report("1-1 gold has that article's characters", len(same), 500)
    print("  in a replaced version:", dict(Counter(one.law for one in same if one.standing == "replaced")))
    report(
        "3-1 leads to all its articles", sum(bases(law.behind(e)) == numbers(e) for e in lb.load("3-1")), 500
    )

    golds = [charge for example in lb.load("3-3") for charge in example.gold[3:].split(";")]
    report(
        "3-3 gold charges lead to an article", sum(bool(charges.articles_of(c)) for c in golds), len(golds)
    )
    print("  without one:", dict(Counter(c for c in golds if not charges.articles_of(c))))
    cases = {example.question.partition("罪名:")[0].strip(): example for example in lb.load("3-1")}
    pairs = [(e, cases[e.question.strip()]) for e in lb.load("3-3") if e.question.strip() in cases]
    apart = [(a, b) for a, b in pairs if not numbers(b) <= bases(law.behind(a))]
    report("3-3's articles hold all of 3-1's gold", len(pairs) - len(apart), len(pairs))
    for charged, cited in apart:
        print(f"  {charged.gold} -> {sorted(bases(law.behind(charged)))}; {cited.gold}")
    report(
        "3-3's articles hold one of 3-1's gold",
        sum(bool(numbers(b) & bases(law.behind(a))) for a, b in pairs),
        len(pairs),
    )

    terms = [(example, lesson.lesson(example, "", None)) for example in lb.load("3-4")]
    report("3-4 has ranges of punishment", sum(bool(found.ranges) for _, found in terms), 500)
    single = [found for _, found in terms if not any("several" in note.key for note in found.notes)]
    inside = sum(any(row.mark for table in found.ranges for row in table.rows) for found in single)
    report("3-4 gold for a single offence is in one of them", inside, len(single))
    named = [a for a in book.versions("刑法")[0].articles.values() if a.charges]
    print("  offences without a range of their own:", [a.article for a in named if not punishments.ranges(a)])


def found_among_five(name, queries):
    """From each query's number, its words, and the articles of which any one is right."""
    queries = [query for query in queries if query[2]]
    for half, parity in HALVES:
        found = [
            [(one.law, one.article) in wanted for one in law.search(words)]
            for number, words, wanted in queries
            if number % 2 == parity
        ]
        report(f"{name}, {half}: among five", sum(map(any, found)), len(found))
        report("  first", sum(any(hits[:1]) for hits in found), len(found))


def search():
    def first_cited(example):
        return {
            (m.law, m.article) for m in islice(citations.find(example.gold), 1) if book.find(m.law, m.article)
        }

    def rests_on(example):
        return {(one.law, one.article) for one in law.behind(example) if one.standing == "latest"}

    def listed(cited):
        return {(titles.named(name), number) for name, number in re.findall(r"(\S+?)([\d-]+)(?: |$)", cited)}

    for task, wanted in (("3-2", first_cited), ("3-8", rests_on)):
        found_among_five(f"Search, {task}", [(n, e.question, wanted(e)) for n, e in enumerate(lb.load(task))])
    lines = Path(__file__).with_name("everyday_queries.txt").read_text(encoding="utf-8").splitlines()
    queries = [line.split(" | ") for line in lines if not line.startswith("#")]
    found_among_five(
        "Search, everyday words", [(n, q, listed(cited)) for n, (q, cited) in enumerate(queries)]
    )


def notes():
    """An open book is searched with the question and its options, and should give an article of the note."""
    for task in ("1-2", "3-6"):
        noted = [(n, e.question, note) for n, e in enumerate(lb.load(task)) if (note := law.note(e))]
        print(f"{task}: {len(noted)} items have a note")
        queries = [(n, q, {(one.law, one.article) for one in note.articles}) for n, q, note in noted]
        found_among_five(f"Open book, {task}", queries)


def moved():
    for half, parity in HALVES:
        examples = lb.load("3-8")[parity::2]
        found = [grounding.of_gold(e, grounding.grounds_of(e, None), search=True) for e in examples]
        for kind in ("moved", "not_found"):
            count = sum(any(note.key.endswith(kind) for note in said) for _, said in found)
            report(f"3-8 golds with a citation that is {kind}, {half}", count, len(found))
        # Apart from how articles are found: does the gold have any eight characters of each in a row?
        strangers = [
            f"{example.id} {one.citation}"
            for example, (articles, _) in zip(examples, found, strict=True)
            for one in articles
            if not any(han(one.text)[n : n + 8] in han(example.gold) for n in range(len(han(one.text)) - 7))
        ]
        report("  articles shown that the gold does not quote", len(strangers), sum(len(a) for a, _ in found))
        print("  ", strangers)


def true_citations():
    texts = {
        "1-1, each gold quoted after its question's citation": [
            f"{example.question.partition('的内容')[0]}规定：“{example.gold[3:]}”"
            for example in lb.load("1-1")
        ],
        "3-2 golds": [example.gold for example in lb.load("3-2")],
    }
    for name, golds in texts.items():
        found = [citation for gold in golds for citation in law.check(gold)]
        report(f"Called invented or misquoted, {name}", sum(one.is_wrong for one in found), len(found))
        print("  ", dict(Counter((one.status, one.quotation) for one in found)))
        print("  ", [one.citation for one in found if one.is_wrong])


def answers(model, part=slice(None)):
    home = next(MIRROR.glob("WNJXYK/LawBench/*")) if model in RECENT else LAWBENCH
    for task in PROSE:
        records = json.loads((home / "predictions" / "zero_shot" / model / f"{task}.json").read_bytes())
        yield from (record["prediction"] or "" for record in list(records.values())[part])


def odd_answers():
    return [answer for model in RECENT for answer in answers(model, slice(1, None, 2))]


def planted():
    """Each 第…条 of a real answer in turn becomes one that no law has. A statute's own 本法第…条 is left."""
    outcomes = Counter()
    for answer in odd_answers():
        for found in re.finditer(f"第{spelling.NUMBER}条", answer):
            if not re.search("本(法|条例|办法|规定)[^。]{0,30}$", answer[: found.start()]):
                text = f"{answer[: found.start()]}第一千九百九十条{answer[found.end() :]}"
                marked = [
                    one.status for one in checking.each(text, search=False) if one.article[:4] == "1990"
                ]
                outcomes[marked[0] if marked else "not listed"] += 1
    for outcome, count in outcomes.most_common():
        report(f"An invented article in an odd answer: {outcome}", count, outcomes.total())


def models():
    for model in MODELS:
        print(model, Rates.of(answers(model)).as_json())


def verdicts(count, seed):
    found = []
    for answer in odd_answers():
        start = -1
        for one in law.check(answer):
            start = max(start, answer.find(one.text, start + 1))
            found.append((answer, start, one))
    for number, (answer, start, one) in enumerate(random.Random(seed).sample(found, count), 1):
        print(f"{number}. {one.citation}: {one.status}, {one.quotation}")
        print("   answer:", answer[max(0, start - 20) : start + len(one.text) + 70].replace("\n", "⏎"))
        if one.source and one.quotation:
            print(f"   {one.source.citation}:", one.source.text[:60].replace("\n", "⏎"))


def speed():
    def percentiles(name, function, inputs):
        list(map(function, inputs))
        times = []
        for value in inputs:
            start = time.perf_counter(), time.process_time()
            function(value)
            times.append((time.perf_counter() - start[0], time.process_time() - start[1]))
        for clock, (median, high) in zip(
            ("wall", "CPU"), 1000 * np.percentile(times, [50, 99], axis=0).T, strict=True
        ):
            print(f"{name}, {clock} time: median {median:.2f} ms, 99th percentile {high:.2f} ms")

    percentiles("Warm look-up", law.show, [one.citation for e in lb.load("1-1") for one in law.behind(e)])
    percentiles("Search", law.search, [example.question for example in lb.load("3-2")])


def in_a_new_process(code):
    """Seconds, and peak memory in MB."""
    script = f"import time; t = time.perf_counter(); {code}; print(time.perf_counter() - t); "
    script += "print(*[line.split()[1] for line in open('/proc/self/status') if 'VmHWM' in line])"
    ran = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True)
    seconds, kilobytes = ran.stdout.split()
    return float(seconds), int(kilobytes) / 1024


def memory():
    base = "import lawbench_core as lb; questions = [e.question for e in lb.load('3-2')]"
    use = f"{base}; from lawbench_core import law; [law.search(q) for q in questions]"
    every_law = f"{use}; from lawbench_core.law import book, titles; list(map(book.versions, titles.files()))"
    _, floor = in_a_new_process(base)
    index.path().unlink()
    for name, code in (
        ("Indexing, then 500 searches", use),
        ("500 searches", use),
        ("And every law read", every_law),
    ):
        seconds, peak = in_a_new_process(code)
        print(f"{name}: {seconds:.1f} s, {peak - floor:.0f} MB more at the peak")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--verdicts", type=int)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.setdefault("LAWBENCH_MIRROR", str(MIRROR))
        os.environ["LAWBENCH_HOME"] = home
        index.prepare()
        if arguments.verdicts:
            verdicts(arguments.verdicts, arguments.seed)
        else:
            for measure in (coverage, search, notes, moved, true_citations, planted, models, speed, memory):
                if measure.__name__ in arguments.parts or not arguments.parts:
                    measure()


if __name__ == "__main__":
    main()
