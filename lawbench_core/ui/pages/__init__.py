"""Server-rendered pages. Each module or package here, and a suite's `pages`, may define:

router       a FastAPI router
NAV          a `NavEntry` for the header
lifespan     an async context manager that takes the app, entered while the server runs
BODY_LIMITS  bytes allowed in a request, by the start of its path, where 1 MB is too little
"""
