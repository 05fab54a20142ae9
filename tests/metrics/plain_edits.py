"""The edit method written out literally, with no shortcut, to hold the fast version against."""

from collections import Counter
from functools import cache
from itertools import groupby

from pypinyin import Style, pinyin
from rapidfuzz.distance import Levenshtein

from lawbench_core.metrics.edits.punctuation import ALIGNMENT_PUNCTUATION, MERGE_PUNCTUATION


def plain_readings(character):
    return set(pinyin(character, style=Style.NORMAL, heteronym=True)[0])


def plain_costs(cilin=b"", confusions=b""):
    classes, look_alikes = {}, {}
    for line in cilin.decode("gbk").splitlines():
        code, *words = line.split(" ")
        for word in words:
            classes[word] = (code[0], code[1], code[2:4])
    for line in confusions.decode("utf-8").splitlines():
        character, *others = line.split(" ")
        look_alikes[character] = others

    @cache
    def cost(a, b):
        semantic = 4
        if a in classes and b in classes:
            semantic = sum(2 for x, y in zip(classes[a], classes[b], strict=True) if x != y)
        sound = 0.5
        if all("\u4e00" <= character <= "\u9fff" for character in (a, b)) and (
            plain_readings(a) & plain_readings(b)
            or a in look_alikes.get(b, [])
            or b in look_alikes.get(a, [])
        ):
            sound = 0
        marks = [a in ALIGNMENT_PUNCTUATION, b in ALIGNMENT_PUNCTUATION]
        punctuation = 0 if all(marks) else 0.499 if any(marks) else 0.25
        return semantic / 6 + sound + punctuation

    return cost


def plain_steps(source, target, cost):
    """For each cell, its cheapest steps as (kind, source characters, target characters)."""
    table, steps = {(0, 0): 0.0}, {}
    for i in range(len(source) + 1):
        for j in range(len(target) + 1):
            options = {}
            if i and j and source[i - 1] == target[j - 1]:
                options["M", 1, 1] = table[i - 1, j - 1]
            else:
                k = 1
                while k < min(i, j) and table[i - k, j - k] != table[i - k - 1, j - k - 1]:
                    if sorted(source[i - k - 1 : i]) == sorted(target[j - k - 1 : j]):
                        options["T", k + 1, k + 1] = table[i - k - 1, j - k - 1] + k
                        break
                    k += 1
                if i and j:
                    options["S", 1, 1] = table[i - 1, j - 1] + cost(source[i - 1], target[j - 1])
                if j:
                    options["I", 0, 1] = table[i, j - 1] + 1
                if i:
                    options["D", 1, 0] = table[i - 1, j] + 1
            table[i, j] = min(options.values(), default=0.0)
            steps[i, j] = [step for step, total in options.items() if total == table[i, j]]
    return steps


def plain_paths(source, target, cost, every_path=True):
    steps = plain_steps(source, target, cost)
    every_path = every_path and abs(len(source) - len(target)) <= 10

    waiting = [(len(source), len(target), [])]
    while waiting:
        i, j, path = waiting.pop()
        if i == j == 0:
            yield path
        for kind, up, back in steps[i, j] if every_path else steps[i, j][:1]:
            waiting.append((i - up, j - back, [(kind, i - up, i, j - back, j), *path]))


def joined(kind, spans):
    return (kind, spans[0][1], spans[-1][2], spans[0][3], spans[-1][4])


def merged_runs(path):
    spans = []
    for group, steps in groupby(path, lambda step: step[0] if step[0] in "MT" else "change"):
        run = list(steps)
        kinds = {step[0] for step in run}
        if group == "T" or kinds == {"I", "D"}:
            spans += run
        else:
            spans.append(joined(kinds.pop() if len(kinds) == 1 else "S", run))
    return spans


def fuses(three, source, target):
    kinds = "".join(span[0] for span in three)
    old = [source[span[1] : span[2]] for span in three]
    new = [target[span[3] : span[4]] for span in three]
    if kinds == "SMS":
        allowed = 1 if all(len(text) > 1 for text in (old[0], new[0], old[2], new[2])) else 0
        distances = Levenshtein.distance(old[0], new[2]), Levenshtein.distance(old[2], new[0])
        return max(distances) <= allowed
    if kinds not in ("DMI", "DTI", "IMD", "ITD"):
        return False
    a, b = (old[0], new[2]) if kinds[0] == "D" else (old[2], new[0])
    if a in MERGE_PUNCTUATION or b in MERGE_PUNCTUATION or abs(len(a) - len(b)) > 1:
        return False
    if min(len(a), len(b)) == 1:
        return a == b
    return Levenshtein.distance(a, b) <= 1 or any(a[k:] + a[:k] == b for k in range(len(a)))


def plain_edit_list(path, source, target):
    spans, edits = merged_runs(path), []
    while spans:
        if fuses(spans[:3], source, target):
            spans[:3] = [joined("T", spans[:3])]
        kind, start, end, target_start, target_end = spans.pop(0)
        old, new = source[start:end], target[target_start:target_end]
        if old == new:
            continue
        while kind == "S" and old and new and old[0] == new[0]:
            start, old, new = start + 1, old[1:], new[1:]
        while kind == "S" and old and new and old[-1] == new[-1]:
            end, old, new = end - 1, old[:-1], new[:-1]
        edits.append((start, end, new))
    return tuple(edits)


def plain_count_edits(source, target, cost, every_path=True):
    paths = plain_paths(source, target, cost, every_path)
    edit_lists = {plain_edit_list(path, source, target) for path in paths}
    return Counter(edit for edit_list in edit_lists for edit in set(edit_list))
