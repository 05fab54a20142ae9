"""Rubric tasks outside the playground's frame: their documents, marking, and the results."""

from fastapi import APIRouter

from lawbench_core.ui.pages.rubric import board, task
from lawbench_core.ui.pages.rubric.board import BOARD

__all__ = ["BOARD", "router"]

router = APIRouter()
router.include_router(task.router)
router.include_router(board.router)
