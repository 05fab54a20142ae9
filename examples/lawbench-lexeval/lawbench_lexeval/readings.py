"""The official reading gives the figures of LexEval's own scorer. The corrected one takes what was meant."""

import re
import string
from dataclasses import replace

from lawbench_core import plugin
from lawbench_core.plugin import Example, Score, Task

MARKS = (
    "！？｡。＂＃＄％＆＇（）＊＋，－／：；＜＝＞＠［＼］＾＿｀｛｜｝～"
    "｟｠｢｣､、〃》「」『』【】〔〕〖〗〘〙〚〛〜〝〞〟〰〾〿–—‘’‛“”„‟…‧﹏"
)
UNCOUNTED = re.compile(rf"[\s{re.escape(string.punctuation + MARKS)}]")
# That scorer takes each step by recursion, and gives 0 to an answer that overflows Python 3.11's stack.
MOST_STEPS = 989


def official(task: Task, example: Example, answer: str, explain: bool) -> Score:
    if task.shape == "text":
        return rouge_l(task, answer, example.gold, MOST_STEPS)
    stated = re.sub("[、.,;，和]", "", re.split("解析|分析", answer)[0])
    runs = [run for run in re.findall("[A-E]{1,5}", stated) if len(set(run)) == len(run)]
    letters = [*dict.fromkeys("".join(runs))]
    in_order = letters == sorted(letters) and re.fullmatch("(?=.)A?B?C?D?E?", example.gold)
    if task.shape == "labels" and in_order:  # the same score, explained letter by letter
        return plugin.grade_selection(task, letters, list(example.gold), {}, partial=False, explain=explain)
    # The letters must spell the gold, in its order.
    graded = plugin.grade_choice(task, ["".join(letters)] if letters else [], example.gold, explain)
    return replace(graded, read=letters)


def corrected(task: Task, example: Example, answer: str, explain: bool) -> Score:
    if task.shape == "text":  # by the same metric, so that the gap is the reading's alone
        return rouge_l(task, plugin.read_text(example, answer), plugin.read_text(example, example.gold))
    return plugin.grade_as_meant(task, example, answer, explain)


def rouge_l(task: Task, answer: str, gold: str, most_steps: float = float("inf")) -> Score:
    """As the package `rouge` counts it: the distinct words of one longest common subsequence."""
    said, wanted = (plugin.cut_words(UNCOUNTED.sub("", text.lower())) for text in (answer, gold))
    common, steps = common_words(wanted, said)
    if not common or steps > most_steps:
        return Score("scored", 0.0, task.metric, read=answer)
    precision, recall = len(common) / len(set(said)), len(common) / len(set(wanted))
    value = 2 * precision * recall / (precision + recall + 1e-8)
    return Score("scored", value, task.metric, parts={"precision": precision, "recall": recall}, read=answer)


def common_words(gold: list[str], answer: list[str]) -> tuple[set[str], int]:
    """With the steps that tracing them takes. A row of the table is a number: a clear bit adds a word."""
    places = dict.fromkeys(gold, 0)
    for place, word in enumerate(answer):
        if word in places:
            places[word] |= 1 << place
    rows = [full := (1 << len(answer)) - 1]
    for word in gold:
        hits = rows[-1] & places[word]
        rows.append((rows[-1] + hits | rows[-1] - hits) & full)
    common, steps, i, j = set(), 0, len(gold), len(answer)
    while i and j:
        steps += 1
        if gold[i - 1] == answer[j - 1]:
            common.add(gold[i - 1])
            i, j = i - 1, j - 1
        elif rows[i] >> (j - 1) & 1:
            j -= 1
        else:
            i -= 1
    return common, steps
