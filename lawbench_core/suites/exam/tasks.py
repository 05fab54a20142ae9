"""The tasks. Partial credit is a task of its own, so that the rule shows wherever a name does."""

from dataclasses import replace

from lawbench_core.schema import Task

SINGLE = Task(
    id="single-choice",
    suite="exam",
    level="closed",
    shape="option",
    metric="accuracy",
    options=tuple("ABCDEFGHIJ"),
    instruction="请选出唯一正确的选项。最后一行写“答案：”和该选项的字母。",
)
MULTIPLE = replace(
    SINGLE,
    id="multi-select",
    shape="labels",
    metric="all_or_nothing",
    instruction="请选出所有正确的选项，多选、少选、错选均不得分。最后一行写“答案：”和所选选项的字母。",
)
PARTIAL = replace(
    MULTIPLE,
    id="multi-select-partial",
    metric="partial_credit",
    instruction="请选出所有正确的选项，少选按比例得分，错选不得分。最后一行写“答案：”和所选选项的字母。",
)
TRUE_FALSE = replace(
    SINGLE,
    id="true-false",
    shape="label",
    options=("正确", "错误"),
    instruction="请判断下列说法是否正确。最后一行写“答案：”和你的判断（正确或错误）。",
)
TASKS = (SINGLE, MULTIPLE, PARTIAL, TRUE_FALSE)
