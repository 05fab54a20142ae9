"""Rubric tasks outside the playground's frame: their documents, and the marking of a model's answers."""

from fastapi import APIRouter

from lawbench_core.suites.rubric.pages import marking, task

router = APIRouter()
router.include_router(task.router)
router.include_router(marking.router)
