"""How real papers import, unedited. Give the folder that holds clones of the collections named below.

python -m tests.benchmarks.real_papers CLONES [--even-years] [--verbose]

Each collection's truth is cut out by a few patterns that fit that collection alone, and share no code with
the importer. A question is right if an item has its stem, its options, its key and its points.
"""

import argparse
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import docx

from lawbench_core import importing
from lawbench_core.catalog import content


class Truth(NamedTuple):
    stem: str
    options: tuple[str, ...]  # none for a true-or-false question
    key: str | None  # None where the source itself gives no one answer
    points: float = 1


def bare(text):
    return re.sub(r"[\W_]", "", text)


def lettered(text, marks=r"[.．:：]"):
    """The text before A, and that after each letter in turn."""
    parts, letter = [], "A"
    while found := re.search(rf"(?<![A-Za-z]){letter}\s?{marks}", text):
        parts.append(text[: found.start()])
        text, letter = text[found.end() :], chr(ord(letter) + 1)
    return [*parts, text]


def truth(stem, options, key, points=1):
    verdicts = {"对": "正确", "正确": "正确", "错": "错误", "错误": "错误"}
    options = list(filter(None, map(bare, options)))
    if len(options) == 2 and set(options) <= set(verdicts) and key in ("A", "B"):
        return Truth(bare(stem), (), verdicts[options["AB".index(key)]], points)
    return Truth(bare(stem), tuple(options), key and "".join(sorted(key)), points)


def fashuo(path):
    """Questions are numbered through. Single choices earn 1 point and multiple ones 2, in every year."""
    text = path.read_text(encoding="utf-8")
    text = re.sub(r"(?m)^(?:.{0,5}法硕小精灵.{0,3}|-- \d+ of \d+ --|\d+)$", "", text)
    text = re.sub(r"(?m)^1\s+现被.*$|(?<=法》)1(?=中)", "", text)  # a footnote and its mark
    paper, key = re.split(r"(?m)^.*参考答案.*$", text, maxsplit=1)
    number = 1
    for points, section in enumerate(re.split(r"(?m)^[一二三]\s*、.*", paper)[1:3], 1):
        while start := re.search(rf"(?m)^{number}\s*[.．、]", section):
            section = section[start.end() :]
            end = re.search(rf"(?m)^{number + 1}\s*[.．、]", section)
            own = section[: end.start()] if end else section
            own = re.split(r"(?m)^.{0,16}回答第?\s*\d+", own)[0]  # the facts of the questions that follow
            own = (
                re.sub(r"(?m)^([A-D])(?!\s*[.．])", r"\1.", own)
                if len(re.findall("[A-D][.．]", own)) < 4
                else own
            )
            stem, *options = re.split(r"(?<![A-Za-z])[A-DＡ-Ｄ]\s*[.．]", own)
            heads = re.findall(r"(?<![A-Za-z])([A-DＡ-Ｄ])\s*[.．]", own)
            options = [words for _, words in sorted(zip(map(narrow, heads), options, strict=True))]
            said = re.search(rf"(?m)^{number}\s*[.．、]\s*【答案】\s*([A-DＡ-Ｄ]*)(.*)", key)
            letters = narrow(said[1]) if said and "也有" not in said[2] else ""
            # Two letters under a heading that allows one are no one answer either.
            yield truth(
                stem, options, letters if letters and (points == 2 or len(letters) == 1) else None, points
            )
            number += 1


def narrow(letters):
    return letters.translate(str.maketrans("ＡＢＣＤ", "ABCD"))


def enforcement(path):
    """A stem, then "正确答案：", then options that run to the next id or numbered question."""
    lines = [line.strip() for p in docx.Document(path).paragraphs for line in p.text.split("\n")]
    lines = list(filter(None, lines))
    for at, line in enumerate(lines):
        if line.startswith("正确答案"):
            below = []
            for following in lines[at + 1 : at + 8]:
                if not re.match("[A-H]", following):
                    break
                below.append(following)
            stem, text = re.sub(r"^\d[.、]", "", lines[at - 1]), " ".join(below)
            if not text.startswith("A") and "A" in stem:
                stem, _, first = stem.rpartition("A")
                text = f"A.{first} {text}"
            key = "".join(re.findall("[A-H]", line))
            yield truth(
                stem,
                lettered(text, "[.．:：、]?" if len(lettered(text)) < 3 else "[.．:：]")[1:],
                key or None,
            )


def ethics(path):
    for block in re.split("-{20,}", path.read_text(encoding="utf-8")):
        if found := re.search(r"(?ms)^\d+\. (.*?)\n(   .*)参考答案：(.*?)$", block):
            stem, options, key = found.groups()
            if "true." in options:
                yield Truth(bare(stem), (), {"✔": "正确", "❌": "错误"}.get(key.strip()))
            else:
                yield truth(
                    stem, re.split(r"(?m)^   [A-H]\.", options)[1:], "".join(re.findall("[A-H]", key)) or None
                )


def keyed(stem, options, key):
    key = key.strip()
    if verdict := {"对": "正确", "正确": "正确", "错": "错误", "错误": "错误"}.get(key):
        return Truth(bare(stem), (), verdict)
    return truth(stem, options, key if re.fullmatch("[A-H]+", key) else None)


def party_rules(path):
    """A number and a tab open a question. Paragraphs are sometimes run together."""
    text = "\n".join(paragraph.text for paragraph in docx.Document(path).paragraphs)
    for asked, key in re.findall(r"(?s)\d\t(.*?)正确答案：\s*([A-H]+|[对错])", text):
        stem, *options = lettered(asked, "、")
        yield keyed(stem, options, key)


def site_safety(path):
    text = re.sub(r"(?m)^广东省建筑施工企业综合类专职安全生产管理人员.*题库$", "", path.read_text("utf-8"))
    for asked, key in re.findall(r"(?ms)^\d+\.(.*?)正确答案[:：]\s*([A-H]+)", text):
        stem, *options = lettered(asked, r"\.")
        yield keyed(stem, options, key)


def safety_review(path):
    choices, verdicts = path.read_text("utf-8").split("三、判断题")
    for asked, key in re.findall(r"(?ms)^\s*\d+、((?:(?!^\s*\d+、).)*?)答案[:：]\s*([A-H]*)", choices):
        stem, *options = lettered(asked, "[、.．]")
        yield keyed(stem, options, key)
    for stem, key in re.findall(r"(?ms)^\s*\d+、(.*?)[(（]\s*(正确|错误)\s*[)）]", verdicts):
        yield keyed(stem, [], key)


def network_security(path):
    pattern = r"(?ms)^\d+\. \(..题, 1.0 分\)\s*(?:\(1分\))?(.*?)^我的答案.*?正确答案:([A-H]+|[对错])"
    for asked, key in re.findall(pattern, path.read_text("utf-8")):
        stem, *options = re.split(r"(?m)^[A-H]\. ", asked)
        yield keyed(stem, options, key)


def project_management(path):
    """Options are rows of a Markdown table, the right one starred. Gaps to fill are not counted."""
    for asked in re.split(r"(?m)^\d+\. ", path.read_text("utf-8"))[1:]:
        stem = asked.partition("\n")[0]
        if rows := re.findall(r"(?m)^\s*\|\s*(\\?\*?)\s*\|\s*([a-h])\.\s*\|(.*)", asked):
            key = "".join(letter.upper() for star, letter, _ in rows if star)
            yield keyed(stem, [words for _, _, words in rows], key)
        elif found := re.fullmatch(r"(.*)\(([TF])\)\s*", stem):
            yield keyed(found[1], [], "对" if found[2] == "T" else "错")


# By the name of the clone: its files, and how their truth is found.
COLLECTIONS = {
    "fashuo-archive": ("真题/_文本/*.txt", fashuo),  # dongyunhao536-ops
    "xingzhengzhifakaoshi": ("data/*.docx", enforcement),  # fanpink
    "BUAA-Engineering-Ethics": ("题库.txt", ethics),  # TonyYu02
    "XuZhouDangJian": ("题库.docx", party_rules),  # qzh1991
    "my-exam": ("题库.txt", site_safety),  # chenzhenhui2021-collab
    "tk": ("题库.txt", safety_review),  # doublebean19831204
    "jisuanjiwangluoanquan": ("题库.txt", network_security),  # Moranjianghe
    "neu-Project-Management-": ("题库.md", project_management),  # mushroom0322
}


def outcomes(path, truths, verbose, file=None):
    """right; named (by a problem); other text; WRONG (key or points); not found."""
    data, name = (file or path).read_bytes(), (file or path).name
    # One collection is past the limit of 2,000 questions, so it goes in as two files.
    halves = re.split(rb"(?m)^(?=1500\.)", data) if name.endswith(".txt") else [data]
    drafts = [importing.read(half, name) for half in halves]
    questions = [(question, draft) for draft in drafts for question in draft.questions]
    named = {id(draft): {line for problem in draft.problems for line in problem.lines} for draft in drafts}
    flagged = {id(question) for question, draft in questions if named[id(draft)].intersection(question.lines)}
    by_end = defaultdict(list)
    for question, _ in questions:
        by_end[bare(question.stem)[-8:]].append(question)
    for own in truths:
        found = [
            q for q in by_end[own.stem[-8:]] if own.stem.endswith(bare(q.stem)) or own.stem in bare(q.stem)
        ]
        found = found or [q for q, _ in questions if own.stem[2:22] in bare(q.stem)]
        read = [(q, tuple(map(bare, content.split_options(q.item)[1].values()))) for q in found if q.item]
        same = [(q, options) for q, options in read if (q.item.gold, q.item.points) == (own.key, own.points)]
        if any(options == own.options and is_stem(q, own) for q, options in same):
            outcome = "right"
        elif any(id(q) in flagged for q in found):
            outcome = "named" if own.key else "no key, named"
        else:
            outcome = "other text" if same else "WRONG" if read else "not found"
        if verbose and outcome != "right":
            print(
                outcome,
                name[:24],
                own,
                [(q.id, q.stem, q.options, q.keys) for q in found[:1]],
                file=sys.stderr,
            )
        yield outcome


def is_stem(question, own):
    """The truth may hold only the last line of a stem, or its number."""
    read = bare(content.split_options(question.item)[0])
    return read.endswith(own.stem) or read.endswith(own.stem.lstrip("0123456789"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--only", help="One collection.")
    parser.add_argument("--even-years", action="store_true", help="Of fashuo-archive, only those.")
    parser.add_argument("--verbose", action="store_true", help="Show each question that is not right.")
    given = parser.parse_args()
    for name, (pattern, cut) in COLLECTIONS.items():
        counts = defaultdict(Counter)
        for path in sorted((given.clones / name).glob(pattern)) if given.only in (None, name) else ():
            group = ""
            if cut is fashuo:
                group = ", odd years" if int(path.name[:4]) % 2 else ", even years"
                if given.even_years and "odd" in group:
                    continue
                if (pdf := path.parent.parent / f"{path.stem}.pdf").exists():
                    counts[f"{group}, PDF"].update(outcomes(path, list(cut(path)), given.verbose, pdf))
            counts[group].update(outcomes(path, list(cut(path)), given.verbose))
        for group, own in sorted(counts.items()):
            keyed = own.total() - own["no key, named"]
            print(f"{name}{group}: {own['right']} of {keyed} right ({own['right'] / keyed:.1%}); {dict(own)}")


if __name__ == "__main__":
    main()
