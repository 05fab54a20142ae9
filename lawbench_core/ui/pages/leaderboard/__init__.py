"""The leaderboard, and the pages behind it: a cell's items, a comparison, an upload."""

from fastapi import APIRouter

from lawbench_core.leaderboard.uploads import MAX_BYTES
from lawbench_core.ui.pages.leaderboard import board, comparison, items, upload
from lawbench_core.ui.shell import NavEntry

NAV = NavEntry("/leaderboard", "ui.nav.leaderboard", 10)
BOARD = NavEntry("/leaderboard", "lawbench.name", 0)
BODY_LIMITS = {"/leaderboard/upload": MAX_BYTES}

router = APIRouter()
for _page in (board, items, comparison, upload):
    router.include_router(_page.router)
