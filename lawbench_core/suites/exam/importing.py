"""Which task takes each kind of a teacher's questions."""

from lawbench_core.suites.exam.tasks import MULTIPLE, PARTIAL, SINGLE, TRUE_FALSE

KINDS = {"single": SINGLE.id, "multiple": MULTIPLE.id, "partial": PARTIAL.id, "true_false": TRUE_FALSE.id}
