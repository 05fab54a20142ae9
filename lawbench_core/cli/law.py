"""`lawbench law show`, `search` and `check`"""

import typer


def register(app: typer.Typer) -> None:
    app.add_typer(typer.Typer(help="Look up and search Chinese statutes, and check citations."), name="law")
