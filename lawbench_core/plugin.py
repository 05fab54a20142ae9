"""What a package needs to add a suite. These names are public; docs/plugins.md shows their use."""

from lawbench_core.graders.labels import grade_choice, grade_set
from lawbench_core.schema import Example, ItemId, Score, Task
from lawbench_core.suite import Suite

__all__ = ["Example", "ItemId", "Score", "Suite", "Task", "grade_choice", "grade_set"]
