"""What the answer controls offer. assets/scripts/controls.js turns the choice into answer text."""

from lawbench_core import catalog
from lawbench_core.schema import Example, Task
from lawbench_core.suites.lawbench.labels import CHARGES_ONLY_IN_GOLD

SEARCH_FROM = 30  # labels from which the list gets a search box
MISSPELT = {"婚后分局": "婚后分居"}
ENTITY_NAMES = {
    "犯罪嫌疑人": "ui.entity.suspect",
    "受害人": "ui.entity.victim",
    "被盗货币": "ui.entity.money",
    "物品价值": "ui.entity.value",
    "盗窃获利": "ui.entity.proceeds",
    "被盗物品": "ui.entity.goods",
    "作案工具": "ui.entity.tool",
    "时间": "ui.entity.time",
    "地点": "ui.entity.place",
    "组织机构": "ui.entity.organisation",
}


def choices(task: Task) -> tuple[str, ...]:
    if task.shape == "verdict":
        return task.options or ("Yes", "No")
    if task.metric == "accusation_f1":
        # GB 18030 lists common characters by their pinyin.
        return tuple(sorted({*task.options, *CHARGES_ONLY_IN_GOLD}, key=lambda name: name.encode("gb18030")))
    return task.options


def first_answer(example: Example) -> str:
    """What the answer box holds at the start: for proofreading, the sentence."""
    return example.question.partition("\n")[0] if catalog.get_task(example.task).shape == "sentence" else ""


def box_rows(task: Task) -> int:
    return {"text": 6, "sentence": 4}.get(task.shape, 2)


def box_label(task: Task) -> str:
    typed = task.shape in {"text", "short_text", "sentence"}
    return "ui.answer.label" if typed else "ui.answer.written"
