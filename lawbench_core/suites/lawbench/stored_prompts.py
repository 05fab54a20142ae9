"""What scoring needs from a prompt that was stored with a model's answer."""

import re
from collections.abc import Sequence

_WORKED_EXAMPLE = re.compile("下面是一个例子|请仿照示例")  # in every one-shot instruction
_SENTENCE_CUE = "句子：\n"
# What the published models' chat templates put straight after the sentence.
_TEMPLATE = re.compile(
    r"<[|/]?[A-Za-z_][\w|]{0,30}>|\[/?INST\]|#{2,3} ?\w{1,20} ?[:：]"
    r"|\s(?:ASSISTANT|Assistant|assistant|Response) ?[:：]"
)


def split_of(prompts: Sequence[str]) -> str | None:
    if not any(prompts):
        return None
    return "one_shot" if all(map(_WORKED_EXAMPLE.search, prompts)) else "zero_shot"


def question_in_prompt(task_id: str, prompt: str, reading: str | None = None) -> str:
    """Only 2-1 needs its question. The original scorer takes a chat template on that line for part of it."""
    if task_id != "2-1":
        return ""
    line = _sentence_line(prompt)
    template = _TEMPLATE.search(line)
    return line[: template.start()] if template and reading == "corrected" else line


def has_chat_template(prompt: str) -> bool:
    return _TEMPLATE.search(_sentence_line(prompt)) is not None


def _sentence_line(prompt: str) -> str:
    return prompt.replace("\r\n", "\n").partition(_SENTENCE_CUE)[2].partition("\n")[0]
