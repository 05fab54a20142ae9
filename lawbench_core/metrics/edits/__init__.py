"""Edit F0.5 at character level, by the method of ChERRANT (MuCGEC, Zhang et al., 2022)."""

from lawbench_core.metrics.edits.alignment import MAX_PATHS, TooManyAlignments
from lawbench_core.metrics.edits.costs import SubstitutionCosts
from lawbench_core.metrics.edits.counting import count_edits, f_half, match_edits
from lawbench_core.metrics.edits.merging import Edit
from lawbench_core.metrics.edits.steps import MAX_CELLS, AlignmentTooLarge

__all__ = [
    "MAX_CELLS",
    "MAX_PATHS",
    "AlignmentTooLarge",
    "Edit",
    "SubstitutionCosts",
    "TooManyAlignments",
    "count_edits",
    "f_half",
    "match_edits",
]
